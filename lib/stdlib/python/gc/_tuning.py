"""CPython's controls for its generations. This collector has none, so they are only remembered."""

__all__ = [
    "DEBUG_COLLECTABLE",
    "DEBUG_LEAK",
    "DEBUG_SAVEALL",
    "DEBUG_STATS",
    "DEBUG_UNCOLLECTABLE",
    "freeze",
    "garbage",
    "get_count",
    "get_debug",
    "get_freeze_count",
    "get_threshold",
    "set_debug",
    "set_threshold",
    "unfreeze",
]

DEBUG_STATS, DEBUG_COLLECTABLE, DEBUG_UNCOLLECTABLE, DEBUG_SAVEALL = 1, 2, 4, 32
DEBUG_LEAK = DEBUG_COLLECTABLE | DEBUG_UNCOLLECTABLE | DEBUG_SAVEALL

garbage: list[object] = []  # Nothing is uncollectable.
_thresholds = [2000, 10, 0]
_debug_flags = 0


def get_threshold() -> tuple[int, ...]:
    return tuple(_thresholds)


def set_threshold(threshold0: int, /, *older: int) -> None:
    if len(older) >= len(_thresholds):
        raise TypeError("gc.set_threshold requires 1 to 3 arguments")
    _thresholds[: 1 + len(older)] = threshold0, *older


def get_debug() -> int:
    return _debug_flags


def set_debug(flags: int, /) -> None:
    global _debug_flags
    _debug_flags = flags


def get_count() -> tuple[int, int, int]:
    return 0, 0, 0


def freeze() -> None:
    """It exists for the sake of fork(), which a VM does not have."""


unfreeze = freeze


def get_freeze_count() -> int:
    return 0
