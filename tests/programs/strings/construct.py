# The arguments of str(), bytes() and bytearray(), and the built-in functions about text.
# dialect: python
from checks import show_each


class Three:
    def __index__(self):
        return 3


class Packet:
    def __bytes__(self):
        return b"packet"


class Broken:
    def __bytes__(self):
        return "text"


show_each(
    lambda: (str(), str(object=1), str(b"a"), str(b"a", encoding="ascii"), str(b"\xff", errors="ignore")),
    lambda: (bytes(), bytes(2), bytes(Three()), bytes(Packet()), bytes([Three()]), bytes(range(300, 0))),
    lambda: (bytes("é", encoding="utf-8"), bytearray("é", "ascii", "replace"), bytearray(source=b"x")),
    lambda: (bytearray(), bytearray(True), bytearray(i for i in range(3)), bytes(memoryview(b"abc"))),
    lambda: bytes(Broken()),
    lambda: bytes(-1),
    lambda: bytes(1.5),
    lambda: bytes("text"),
    lambda: bytes([256]),
    lambda: bytes([10**30]),
    lambda: bytes(b"x", "utf-8"),
    lambda: str("text", "utf-8"),
    lambda: "é".encode("no such encoding"),
    lambda: "é".encode("ascii", "no such handler"),
    lambda: ("ab" * Three(), Three() * b"a", "ab" * -1, "é" * 3, 2 * bytearray(b"xy"), "" * 2**60),
    lambda: "ab" * 1.5,
    lambda: "ab" + b"c",
    lambda: b"ab" + "c",
    lambda: "ab" < b"c",
    lambda: "ab" - "b",
    lambda: (b"" + b"a", b"a" + bytearray(b"b"), bytearray(b"a") + b"b", b"a" + memoryview(b"b")),
    lambda: (97 in b"abc", b"abc".find(99), b"abca".count(Three())),
    lambda: 300 in b"abc",
    lambda: 1 in "abc",
    lambda: (chr(0), chr(0xE9), chr(0x10FFFF), ord("€"), ord(b"\xff"), ord(bytearray(b"a"))),
    lambda: chr(0x110000),
    lambda: ord("ab"),
    lambda: ord(1),
    lambda: (repr("it's"), repr("'\""), repr("\xe9\x80\uffff\U0001f600"), ascii(["é"]), repr(b"'\xff")),
    lambda: (bytes.fromhex("0A ff"), bytearray.fromhex("00"), b"\x01\x02\x03".hex(sep=b":", bytes_per_sep=2)),
    lambda: bytes.fromhex("abc"),
    lambda: b"ab".hex("::"),
    lambda: ("a b c".split(maxsplit=1), "a,b,c".rsplit(sep=",", maxsplit=1), "aaa".replace("a", "b", count=2)),
    lambda: ("a\nb".splitlines(keepends=True), "a\tb".expandtabs(tabsize=3), "-".join(c for c in "abc")),
    lambda: "-".join(("a", 1)),
    lambda: str.upper(1),
    lambda: "abc".center(5, "ab"),
)
