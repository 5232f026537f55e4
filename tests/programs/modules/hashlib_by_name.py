# The SHA-2 family, hashes that go on after digest(), key derivation and files.
# dialect: python
import hashlib
import io

from checks import show

for name in ("md5", "sha1", "sha224", "SHA256", "sha384", "sha512"):
    running = hashlib.new(name, b"a" * 100, usedforsecurity=False)
    first = running.digest()
    running.update(b"b" * 100)
    print(running.name, running.block_size, first.hex(), running.hexdigest())
    print(hashlib.pbkdf2_hmac(name, b"long password" * 11, b"salt", 3, 70).hex())
print(hashlib.pbkdf2_hmac("sha1", b"", b"", 1).hex())
print(hashlib.file_digest(io.BytesIO(b"abc"), "md5").hexdigest())
with open("data", "wb") as file:
    file.write(bytes(40000))
with open("data", "rb") as file:
    print(hashlib.file_digest(file, hashlib.sha1).hexdigest())
show(hashlib.file_digest, io.StringIO("abc"), "md5")
show(hashlib.sha256, "text")
show(hashlib.new, "unheard of")
show(hashlib.pbkdf2_hmac, "sha1", b"", b"", 0)
