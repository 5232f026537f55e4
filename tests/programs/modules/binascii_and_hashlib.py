# dialect: python
import binascii
import hashlib

from checks import show

data = bytes(range(256))
for size in (0, 1, 2, 3, 256):
    text = binascii.b2a_base64(data[:size])
    print(text, binascii.a2b_base64(text) == data[:size])
print(binascii.b2a_base64(b"\xff", newline=False), binascii.a2b_base64("Y W\nJj"))
print(binascii.hexlify(b"\0\xab\xff"), binascii.hexlify(b"ab", ":"), binascii.unhexlify("00aBFf"))
print(binascii.crc32(data), binascii.crc32(data[9:], binascii.crc32(data[:9])))
for text in ("Y", "YQ", "YQ="):
    show(binascii.a2b_base64, text)
for text in ("0", "0g", 1):
    show(binascii.unhexlify, text)
show(binascii.hexlify, b"ab", "::")
show(binascii.crc32, b"", "1")

for algorithm in (hashlib.md5, hashlib.sha1, hashlib.sha256, hashlib.sha512):
    first = algorithm(data * 300)
    second = first.copy()
    second.update(b"more")
    print(first.name, first.digest_size, first.block_size, first.hexdigest())
    print(binascii.hexlify(second.digest()))
show(hashlib.md5, 1)
show(type(hashlib.md5()).update, 1, b"")
