# Where MicroPython takes a str for bytes, or bytes for a str, and where it does not.
import binascii
import struct

from checks import show

print(b"%s /%s" % ("GET", "index"), b"Length: %s" % 12, b"%c" % "x")
print(b"%(name)s" % {"name": 1}, b"{}:{:03d}\xff".format("host", 80), bytearray(b"{}").format(1))
print("{:s}|{:>4}".format(b"ab", b"c"))
print(b"a" + "é", "b" in b"abc", 300 in b"abc", b"a" < "b", bytearray(b"a") == "a")
print(b"abc".startswith("a"), "abc".endswith((b"x", b"c")))
line = bytearray("GET", "utf-8")
line.extend(" /")
line += "x"
print(line, bytes(memoryview("é")), int.from_bytes("ab", "big"), struct.unpack("2B", "ab"))
print(bytes(b"a", "utf-8"), str("a", "utf-8"), sum(["a", "b"], ""))
print(binascii.hexlify("ab", ", "), b"ab".hex(": "), binascii.b2a_base64("a", False))
print("\ud800".encode(), ord(b"\xed\xa0\x80".decode()))
print(1, 2, sep=b"-", end=b"!\n")
print("{:.2d} {:,s} {:#s} {:.f} {:,x} {:,n}".format(5, "a", "b", 1.5, 0x123456, 1234))

show(lambda: "a" + b"b")
show(b"a b".split, " ")
show(b"ab".find, "a")
show(b",".join, ["a"])
show(b"a".decode, "latin-1")
