# Every encoding of base64 and binascii both ways, and what each refuses.
# dialect: python
import base64
import binascii
import io

from checks import show

for name in ("b64", "urlsafe_b64", "b32", "b32hex", "b16", "a85", "b85", "z85"):
    encode, decode = getattr(base64, name + "encode"), getattr(base64, name + "decode")
    samples = [b"\xfb\xff\0\0\0\0\0\0a"[:size] for size in range(10)]
    print(name, *map(encode, samples), all(decode(encode(s).decode()) == s for s in samples))
    show(decode, "AB=\x7f")
print(base64.a85encode(b"    abcdefg", foldspaces=True, wrapcol=4, adobe=True))
print(base64.a85decode("<~y@:\nE_W~>", foldspaces=True, adobe=True))
print(base64.b32decode("m1rgg===", casefold=True, map01="L"), base64.b64decode("Y\nQ=="))
for text in ("Y\nQ==", "=YQ==", "YQ==YQ==", "YQ=a", "YWJj=", "YQ=", "Y"):
    show(base64.b64decode, text, validate=True)
file = io.BytesIO()
base64.encode(io.BytesIO(b"a" * 60), file)
print(file.getvalue(), base64.decodebytes(file.getvalue()) == b"a" * 60)

print(binascii.b2a_uu(b"ab\0\0"), binascii.a2b_uu(binascii.b2a_uu(b"ab\0\0", backtick=True)))
quoted = binascii.b2a_qp("é= \r\n.\r\n".encode() + b"x" * 80)
print(quoted, binascii.a2b_qp(quoted), binascii.b2a_qp(b"a b_\n", header=True, istext=False))
print(binascii.crc_hqx(b"123456789", 0), binascii.hexlify(b"abc", "-", 2))
