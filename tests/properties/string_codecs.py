# Decoding random bytes and encoding random text, with each error handler.
# dialect: python
from checks import outcome
from seeded import below, pick, seed

seed(5)


BYTES = b"a\x00\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xdf\xe0\xe4\xed\xef\xf0\xf3\xf8\xff"
HANDLERS = "strict ignore replace backslashreplace surrogateescape surrogatepass".split()
CHARACTERS = "a\xe9\u20ac\U0001f600" + chr(0xD800) + chr(0xDC80)

for _ in range(3000):
    data = bytes([pick(BYTES) for _ in range(below(6))])
    text = "".join([pick(CHARACTERS) for _ in range(below(4))])
    encoding = pick(("utf-8", "UTF8", "ascii"))
    errors = pick(HANDLERS)
    print(data, encoding, errors, outcome(data.decode, encoding, errors))
    print(ascii(text), outcome(text.encode, encoding, pick((errors, "xmlcharrefreplace"))))
    print(data.hex(), data.hex("-", below(7) - 3), bytes.fromhex(data.hex(" ")) == data)
