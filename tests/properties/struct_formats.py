# Random struct formats: their sizes, the packed bytes and the way back.
# dialect: python
import random
import struct

random.seed(5)


def pick(code, order):
    if code in "efd":
        return random.uniform(-1, 1) * 2.0 ** random.randint(-27, 16 if code == "e" else 128)
    if code == "?":
        return random.choice((0, 2, "", "a"))
    if code == "c":
        return bytes([random.getrandbits(8)])
    bits = 8 * struct.calcsize(order + code)
    least = -(1 << bits - 1) if code.islower() else 0
    greatest = least + (1 << bits) - 1
    if random.randrange(30) == 0:
        return random.choice((least - 1, greatest + 1, 1 << 70))
    return random.choice((least, greatest, random.randint(least, greatest)))


for _ in range(2000):
    order = random.choice(("", "@", "=", "<", ">", "!"))
    layout, values = order, []
    for _ in range(random.randrange(6)):
        code = random.choice("xcbB?hHiIlLqQefdsp" + ("nN" if order in "@" else ""))
        count = random.choice((1, 1, 0, 2, 11))
        layout += ("" if count == 1 else str(count)) + code + random.choice(("", "", " "))
        if code in "sp":
            values.append(b"abcdefghijklm"[: random.randrange(14)])
        elif code != "x":
            values += [pick(code, order) for _ in range(count)]
    size = struct.calcsize(layout)
    try:
        packed = struct.pack(layout, *values)
    except (struct.error, OverflowError):
        print(layout, size, "out of range")
        continue
    buffer = bytearray(b"\xff" * (size + 3))
    struct.pack_into(layout, buffer, 1, *values)
    print(layout, size, packed, buffer[1:-2] == packed, buffer[0], buffer[-2])
    print(struct.unpack(layout, packed), struct.unpack_from(layout, buffer, -size - 2))

for bits in range(0, 1 << 16, 61):
    (half,) = struct.unpack("<e", bits.to_bytes(2, "little"))
    print(half, half != half or struct.pack(">e", half))
