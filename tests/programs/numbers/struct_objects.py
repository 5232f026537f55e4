# Struct, iter_unpack, and the errors of the python dialect.
# dialect: python
import struct

from checks import show_error

point = struct.Struct("<hH")
buffer = bytearray(10)
point.pack_into(buffer, -4, -1, 2)
print(point, point.size, point.format, buffer, point.unpack_from(buffer, offset=6))
print(list(point.iter_unpack(point.pack(1, 2) * 2)), list(struct.iter_unpack("B", b"")))
print(struct.pack(">F", 1 + 2j), struct.unpack("<D", struct.pack("<D", -0.5j)), struct.calcsize("bD"))
print(issubclass(struct.error, ValueError))


class Header(struct.Struct):
    def __init__(self):
        super().__init__(">2s?")


print(Header().unpack(b"ab\x02"))
show_error(point.pack, 1)
show_error(point.pack, 1 << 15, 0)
show_error(point.pack, "a", 0)
show_error(point.unpack, b"abcde")
show_error(point.unpack_from, b"abcd", 1)
show_error(point.iter_unpack, b"abc")
show_error(struct.pack, "s", "a")
show_error(struct.pack, "<f", 1e100)
show_error(struct.calcsize, "O")
