# Drivers store whole words in a buffer and rely on it keeping the low bits.
import struct
from array import array

from checks import show

buffer = bytearray(3)
word = 0x1AA
buffer[0] = word >> 8
buffer[1] = word
buffer[2] = ~5
buffer.append(0x141)
print(buffer, bytearray([300, -1]))
memoryview(buffer)[0] = -1
print(buffer, array("h", [40000]), array("B", [-1]))
show(bytes, [256])

print(struct.pack("<H", -1), struct.pack("B", 256), struct.pack("<h", 40000))
print(struct.pack("<2H", 1), struct.pack("B", 1, 2), struct.pack("<f", 1e100))
print(struct.unpack("<H", b"\x01\x00trailing"), struct.unpack("B", b"ab", 1))
show(struct.unpack, "<H", b"a")

# The bytes are raw items, not one item each.
words = array("h")
words.extend(b"\x01\x01\x02\x02")
words += [7]
print(words, words + array("b", [3, 3]), array("h", b"\x01\x01\x02"))
words[0:1] = array("H", [65535])
buffer += (1, 2)
print(words, buffer)
