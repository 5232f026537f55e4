# Each encoding with each error handler, and what its errors tell.
# dialect: python
from checks import outcome, raises, show_error

ENCODINGS = ("latin-1", "cp1252", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "UTF_32_BE")
HANDLERS = ("strict", "ignore", "replace", "backslashreplace", "surrogateescape", "surrogatepass")

for encoding in (*ENCODINGS, "unicode_escape", "raw_unicode_escape"):
    for text in ("", "a\n\\é", "€😀"):
        data = text.encode(encoding, "xmlcharrefreplace")
        print(encoding, data, ascii(data.decode(encoding)))
for encoding in ENCODINGS:
    print(encoding, *(outcome("a\udc80".encode, encoding, errors) for errors in HANDLERS))
for encoding, data in (
    ("cp1252", b"a\x81\x80"),
    ("utf-8-sig", b"\xef\xbb\xbf\xef\xbb\xbfa"),
    ("utf-16", b"\xfe\xff\x00a\xdc\x80"),
    ("utf-16-le", b"\x00\xd8a\x00b"),
    ("utf-32", b"\x00\x00\xfe\xff\x00\x11\x00\x00"),
    ("utf-32-le", b"\x00\xd8\x00\x00a"),
    ("unicode_escape", b"\\101\\x4g\\\n\\u20ac\\"),
):
    print(encoding, *(outcome(data.decode, encoding, errors) for errors in HANDLERS))

for error in (
    raises(UnicodeEncodeError, "aéèb".encode, "ascii"),
    raises(UnicodeEncodeError, "aĀ".encode, "cp1252"),
    raises(UnicodeDecodeError, b"ab\xe2\x82".decode),
    raises(UnicodeDecodeError, b"a\x00\x00\xdc".decode, "utf-16"),
):
    print(error.encoding, ascii(error.object), error.start, error.end, error.reason, "|", error)
print(b"a".decode("utf-8", "unheard of"))
show_error(b"\xff".decode, "utf-8", "unheard of")
show_error("a".encode, "unheard-of")
