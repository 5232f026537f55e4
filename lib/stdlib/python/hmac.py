"""Keyed hashes, as RFC 2104 defines them."""

import hashlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

__all__ = ["HMAC", "compare_digest", "digest", "new"]

_INNER_MASK, _OUTER_MASK = 0x36, 0x5C


def _new_hash(algorithm: Any, data: Any = b"") -> Any:
    if isinstance(algorithm, str):
        return hashlib.new(algorithm, data)
    made = algorithm() if callable(algorithm) else algorithm.new()
    made.update(data)
    return made


def _binary(data: Any) -> Any:
    """The hashes of the default dialect would take a str."""
    if isinstance(data, str):
        raise TypeError("Strings must be encoded before hashing")
    return data


class HMAC:
    def __init__(self, key: bytes | bytearray, msg: Any = None, digestmod: Any = None) -> None:
        if not isinstance(key, (bytes, bytearray)):
            raise TypeError(f"key: expected bytes or bytearray, but got {type(key).__name__!r}")
        if not digestmod:
            raise TypeError("Missing required argument 'digestmod'.")
        of_key = _new_hash(digestmod, key)
        self.digest_size, self.block_size = of_key.digest_size, getattr(of_key, "block_size", 64)
        block = (of_key.digest() if len(key) > self.block_size else key).ljust(
            self.block_size, b"\0"
        )
        self._hashes = [
            _new_hash(digestmod, bytes([byte ^ mask for byte in block]))
            for mask in (_INNER_MASK, _OUTER_MASK)
        ]
        if msg is not None:
            self.update(msg)

    @property
    def name(self) -> str:
        return f"hmac-{self._hashes[0].name}"

    def update(self, msg: Any) -> None:
        self._hashes[0].update(_binary(msg))

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _hashes=[each.copy() for each in self._hashes])
        return twin

    def digest(self) -> bytes:
        inner, outer = self.copy()._hashes
        outer.update(inner.digest())
        return bytes(outer.digest())

    def hexdigest(self) -> str:
        return self.digest().hex()


def new(key: bytes | bytearray, msg: Any = None, digestmod: Any = None) -> HMAC:
    return HMAC(key, msg, digestmod)


def digest(key: bytes | bytearray, msg: Any, digest: Any) -> bytes:
    return HMAC(key, msg, digest).digest()


def compare_digest(a: Any, b: Any, /) -> bool:
    """Looks at every byte, so that the time does not tell where the first difference is."""
    if isinstance(a, str) != isinstance(b, str):
        raise TypeError("a bytes-like object is required, not 'str'")
    if isinstance(a, str):
        if not (a.isascii() and b.isascii()):
            raise TypeError("comparing strings with non-ASCII characters is not supported")
        a, b = a.encode(), b.encode()
    a, b = bytes(memoryview(a)), bytes(memoryview(b))
    difference = len(a) ^ len(b)
    for index, byte in enumerate(b if difference else a):
        difference |= byte ^ b[index]
    return difference == 0
