import hashlib
import hmac
import secrets

from checks import show

for key in (b"", b"key", b"k" * 200):
    print(hmac.new(key, b"text", "sha256").hexdigest(), hmac.digest(key, b"", hashlib.sha512)[:4])
first = hmac.new(b"key", b"te", hashlib.sha1)
second = first.copy()
before = first.digest()
second.update(b"xt")
print(first.name, first.digest() == before, second.digest() == hmac.digest(b"key", b"text", "sha1"))
show(hmac.new, "key", b"", "md5")
show(hmac.new, b"key", "text", "md5")
show(hmac.new, b"key")
for pair in [("ab", "ab"), (b"ab", b"ac"), (b"a", b"ab"), (b"", b""), ("a", b"a"), ("\xe9", "\xe9")]:
    show(secrets.compare_digest, *pair)

print(len(secrets.token_bytes()), len(secrets.token_hex(5)), len(secrets.token_urlsafe(16)))
print(secrets.token_hex() != secrets.token_hex(), secrets.randbelow(1), secrets.choice("x"))
show(secrets.randbelow, 0)
