# no reference: the font is libmpy's own, and a board overruns its buffers on these arguments
from array import array

import framebuf
from checks import show


def picture(frame, width, height):
    for y in range(height):
        print("".join(".#"[frame.pixel(x, y)] for x in range(width)))


def glyph(code):
    pixels = bytearray(8)
    framebuf.FrameBuffer1(pixels, 8, 8).text(bytes([code]), 0, 0)
    return bytes(pixels)


frame = framebuf.FrameBuffer(bytearray(40), 40, 8, framebuf.MONO_VLSB)
frame.text("-Mpy 7", -8, 0)
picture(frame, 40, 8)
print("distinct glyphs:", len({glyph(code) for code in range(32, 128)}))
print("others are boxes:", glyph(0) == glyph(200) == glyph(127))

# Shapes that reach far outside cost only what is visible.
pixels = bytearray(3)
frame = framebuf.FrameBuffer(pixels, 8, 3, framebuf.MONO_HLSB)
frame.line(-(10**30), 1, 10**30, 1, 1)
print(pixels)
frame.poly(0, 0, array("q", [-(2**60), -(2**60), 2**60, -(2**60), 0, 2**60]), 1, True)
print(pixels)
frame.blit((b"\x00\xff", 2, 1, framebuf.GS8), 0, 0, -1, (b"\x01", 1, 1, framebuf.GS8))
print(pixels)


class Unfinished(framebuf.FrameBuffer):
    def __init__(self):
        pass


show(Unfinished().fill, 1)
show(bytes, Unfinished())
show(framebuf.FrameBuffer, b"read-only", 1, 1, framebuf.GS8)
show(framebuf.FrameBuffer, pixels, 1, 1, 7)
