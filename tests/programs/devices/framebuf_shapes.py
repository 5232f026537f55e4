# Seeded drawing in every format gives the bytes that MicroPython gives.
# no gcstress
from array import array

import framebuf
from seeded import below, seed


def near():
    return below(44) - 10


def corners():
    return array("h", [near() for _ in range(2 + 2 * below(40))])


def sprite():
    return bytes(range(200)), 9, 7, below(7)


ARGUMENTS = [
    ("pixel", lambda: (near(), near(), below(3) * below(999))),
    ("hline", lambda: (near(), near(), near(), below(70000))),
    ("vline", lambda: (near(), near(), near(), below(70000))),
    ("rect", lambda: (near(), near(), near(), near(), below(70000), below(2))),
    ("line", lambda: (near(), near(), near(), near(), below(70000))),
    ("ellipse", lambda: (near(), near(), below(20), below(20), 0x1234, below(2), below(16))),
    ("poly", lambda: (below(9) - 4, below(9) - 4, corners(), 0x1235, below(2))),
    ("scroll", lambda: (near() - 12, near() - 12)),
    ("blit", lambda: (sprite(), near(), near(), below(4) - 1)),
    ("blit", lambda: (sprite()[:3] + (5,), near(), near(), 7, (b"\1\7\2\0", 4, 1, framebuf.GS8))),
]

seed(5)
for name, arguments in ARGUMENTS:
    digests = []
    for layout in range(7):
        digest = 0
        for _ in range(12):
            pixels = bytearray(bytes(range(256)) * 8)
            width = 1 + below(28)
            frame = framebuf.FrameBuffer(pixels, width, 1 + below(28), layout, width + below(4))
            getattr(frame, name)(*arguments())
            digest = (digest * 31 + int.from_bytes(pixels, "little")) % 99991
        digests.append(digest)
    print(name, digests)
