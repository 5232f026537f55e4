# Each family, hashes that go on after digest(), key derivation and files.
# dialect: python
import hashlib
import io

from checks import show

for name in ("md5", "sha1", "sha224", "SHA256", "sha384", "sha512", "sha3_224", "sha3-512"):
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

for size in (0, 63, 64, 65, 128, 129, 135, 136, 168, 400):
    data = bytes(range(200)) * 2
    print(hashlib.shake_128(data[:size]).hexdigest(200)[-16:], hashlib.sha3_256(data[:size]).hexdigest())
    print(hashlib.blake2b(data[:size], digest_size=9).hexdigest(), hashlib.blake2s(data[:size]).hexdigest())
for kind in (hashlib.blake2b, hashlib.blake2s):
    tree = {"fanout": 2, "depth": 3, "leaf_size": 4, "node_offset": 5, "node_depth": 6, "inner_size": 7}
    print(kind(b"a", key=b"k", salt=b"s", person=b"p", last_node=True, **tree).copy().hexdigest())
    show(kind, key=bytes(65))
