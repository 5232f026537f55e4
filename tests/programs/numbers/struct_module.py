# struct where it follows MicroPython, its errors, and values that fight back.
# no reference: MicroPython's formats, with CPython's messages
import array
import gc
import struct

print(struct.error is ValueError, struct.pack(b"<2H", 1), struct.pack("3s", "ab"))
print(struct.unpack("<" + "bx" * 40, struct.pack("<" + "bx" * 40, *range(40))) == tuple(range(40)))

for attempt in (
    lambda: struct.calcsize("z"),
    lambda: struct.calcsize("2"),
    lambda: struct.calcsize("<n"),
    lambda: struct.pack("c", b"ab"),
    lambda: struct.unpack("h", b"a"),
    lambda: struct.unpack_from("h", b"abc", offset=-4),
    lambda: struct.pack_into("h", bytearray(3), 2, 1),
    lambda: struct.unpack("O", b"\x08" * 8),
):
    try:
        attempt()
    except ValueError as error:
        print(type(error).__name__, error)

# Packed objects stay alive, and the same object always packs alike.
packed = struct.pack("5O", [1, 2], 3, None, "text", 1.5)
gc.collect()
objects = struct.unpack("5O", packed)
print(objects, struct.pack("5O", *objects) == packed)
print(array.array("B", [-1])[0], array.array("h", [(1 << 70) + 0x8000])[0])

buffer = bytearray(b"abcd")
try:
    struct.pack_into("2h", buffer, 0, 0, "not an int")
except TypeError:
    print(buffer)


class Shrinker:
    def __index__(self):
        buffer[:] = b""
        return 1


try:
    struct.pack_into("i", buffer, 0, Shrinker())
except ValueError as error:
    print(error, buffer)
