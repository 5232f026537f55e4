"""Random values from the system's source of entropy, for passwords and tokens."""

from os import urandom
from random import SystemRandom

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

__all__ = [
    "SystemRandom",
    "choice",
    "compare_digest",
    "randbelow",
    "randbits",
    "token_bytes",
    "token_hex",
    "token_urlsafe",
]

DEFAULT_ENTROPY = 32


def choice(seq: Sequence[Any]) -> Any:
    return SystemRandom().choice(seq)


def randbits(k: int) -> int:
    return SystemRandom().getrandbits(k)


def randbelow(exclusive_upper_bound: int) -> int:
    if exclusive_upper_bound < 1:
        raise ValueError("Upper bound must be positive.")
    return SystemRandom().randrange(exclusive_upper_bound)


def token_bytes(nbytes: int | None = None) -> bytes:
    return urandom(DEFAULT_ENTROPY if nbytes is None else nbytes)


def token_hex(nbytes: int | None = None) -> str:
    return token_bytes(nbytes).hex()


def token_urlsafe(nbytes: int | None = None) -> str:
    from base64 import urlsafe_b64encode

    return urlsafe_b64encode(token_bytes(nbytes)).decode().replace("=", "")


def compare_digest(a: Any, b: Any, /) -> bool:
    import hmac

    return hmac.compare_digest(a, b)
