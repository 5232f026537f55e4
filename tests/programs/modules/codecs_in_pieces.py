# Decoding a byte at a time, the codecs that are not for text, and one of the program's own.
# dialect: python
import codecs

from checks import show

TEXT = "a\\é€😀\n"
for name in ("utf-8", "utf_8_sig", "UTF-16", "utf-32-be", "unicode_escape", "latin1"):
    data = b"".join(codecs.iterencode(TEXT, name, "replace"))
    pieces = codecs.iterdecode((data[i : i + 1] for i in range(len(data))), name)
    print(codecs.lookup(name).name, data, ascii("".join(pieces)))
decoder = codecs.getincrementaldecoder("utf-8")()
print(decoder.decode(b"a\xe2\x82"))
show(decoder.decode, b"", True)
print(codecs.encode("Hello", "rot13"), codecs.decode(b"6162", "hex"), codecs.encode(b"a", "base64"))


def search(name):
    if name == "back_wards":
        return codecs.CodecInfo(
            lambda text, errors="strict": (text[::-1].encode(), len(text)),
            lambda data, errors="strict": (bytes(data).decode()[::-1], len(data)),
        )


show("ab".encode, "backwards")
codecs.register(search)
print("ab".encode("Back wards"), str(b"ab", "back-wards"))
