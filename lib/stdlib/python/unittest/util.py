"""Helpers for naming classes and showing values in the messages of failed tests."""

import time

_WIDTH = 80


def strclass(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def safe_repr(obj: object, short: bool = False) -> str:
    try:
        text = repr(obj)
    except Exception:
        text = object.__repr__(obj)
    return text[:_WIDTH] + " [truncated]..." if short and len(text) >= _WIDTH else text


def _elide(text: str, head: int, tail: int) -> str:
    hidden = len(text) - head - tail
    if hidden <= len("[1234 chars]"):
        return text
    return f"{text[:head]}[{hidden} chars]{text[len(text) - tail :]}"


def shortened_pair(first: object, second: object) -> tuple[str, str]:
    """The two reprs, with long ones cut down to the place where they part."""
    left, right = safe_repr(first), safe_repr(second)
    longest = max(len(left), len(right))
    if longest <= _WIDTH:
        return left, right
    split = 0
    while split < min(len(left), len(right)) and left[split] == right[split]:
        split += 1
    room = 63 - (longest - split)
    if room > 5:
        shared = _elide(left[:split], 5, room)
        return shared + left[split:], shared + right[split:]
    shared = _elide(left[:split], 5, 5)
    return shared + _elide(left[split:], 41, 5), shared + _elide(right[split:], 41, 5)


def unequal(first: object, second: object) -> str:
    return " != ".join(shortened_pair(first, second))


def three_way_cmp(x: str, y: str) -> int:
    return (x > y) - (x < y)


def now() -> float:
    """For durations, which are all zero in a VM that has no clock."""
    try:
        return time.perf_counter()
    except OSError:
        return 0.0
