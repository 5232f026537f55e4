"""The part of hashlib that is given an algorithm by its name."""

import hashlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Buffer, Callable
    from typing import Any

__all__ = ["algorithms_available", "algorithms_guaranteed", "file_digest", "new", "pbkdf2_hmac"]

_NAMES = (
    *("md5", "sha1", "sha224", "sha256", "sha384", "sha512", "blake2b", "blake2s"),
    *("sha3_224", "sha3_256", "sha3_384", "sha3_512", "shake_128", "shake_256"),
)
_READ_SIZE = 16384

algorithms_guaranteed = set(_NAMES)
algorithms_available = set(_NAMES)


def new(name: str, *args: Buffer, **keywords: Any) -> Any:
    if not isinstance(name, str):
        raise TypeError("name must be a string")
    plain = name.lower().replace("-", "").replace("_", "")
    for known in _NAMES:
        if known.replace("_", "") == plain:
            return getattr(hashlib, known)(*args, **keywords)
    raise ValueError("unsupported hash type " + name)


def _reads_bytes(file: Any) -> bool:
    try:
        return isinstance(file.read(0), bytes)
    except (AttributeError, OSError):
        return False


def file_digest(fileobj: Any, digest: str | Callable[[], Any], /) -> Any:
    """A hash of what is left to read in a binary file, or of all that a BytesIO holds."""
    result = new(digest) if isinstance(digest, str) else digest()
    if not _reads_bytes(fileobj):
        raise ValueError(f"'{fileobj!r}' is not a file-like object in binary reading mode.")
    if hasattr(fileobj, "getvalue"):
        result.update(fileobj.getvalue())
        return result
    while piece := fileobj.read(_READ_SIZE):
        result.update(piece)
    return result


def pbkdf2_hmac(
    hash_name: str, password: Buffer, salt: Buffer, iterations: int, dklen: int | None = None
) -> bytes:
    """Derives a key from a password, by RFC 8018."""
    empty = new(hash_name)
    if empty.name.startswith(("blake2", "shake")):
        raise ValueError("unsupported hash type " + hash_name)
    salt = bytes(memoryview(salt))
    size = empty.digest_size if dklen is None else dklen
    if iterations < 1:
        raise ValueError("iteration value must be greater than 0.")
    if size < 1:
        raise ValueError("key length must be greater than 0.")
    derive_block = hashlib._pbkdf2_block  # type: ignore[attr-defined]
    key = bytearray()
    for number, _ in enumerate(range(0, size, empty.digest_size), 1):
        key += derive_block(empty, password, salt + number.to_bytes(4, "big"), iterations)
    return bytes(key[:size])
