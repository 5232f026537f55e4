# maketrans() and translate().
from checks import show_each


class Vowels:
    def __getitem__(self, code):
        if chr(code) in "aeé":
            return chr(code).upper()
        raise KeyError(code)


show_each(
    lambda: str.maketrans("aé", "€b", "c"),
    lambda: "abcéa".translate(str.maketrans("aé", "€b", "c")),
    lambda: "abc".translate(str.maketrans({"a": "one", 98: None, "c": 0x1F600})),
    lambda: "a café".translate(Vowels()),
    lambda: "\0\1\2".translate(["x", None]),
    lambda: "a".translate({97: -1}),
    lambda: "a".translate({97: 1.5}),
    lambda: str.maketrans("ab", "c"),
    lambda: str.maketrans({"ab": 1}),
    lambda: str.maketrans("ab"),
    lambda: b"hello".translate(bytes.maketrans(b"el", b"\xffL"), b"o"),
    lambda: bytearray(b"hello").translate(None, delete=b"l"),
    lambda: b"hello".translate(b"short"),
    lambda: bytes.maketrans(b"a", b""),
)
