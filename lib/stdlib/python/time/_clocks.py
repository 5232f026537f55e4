"""The clocks by number and by name."""

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "CLOCK_MONOTONIC",
    "CLOCK_PROCESS_CPUTIME_ID",
    "CLOCK_REALTIME",
    "CLOCK_THREAD_CPUTIME_ID",
    "clock_getres",
    "clock_gettime",
    "clock_gettime_ns",
    "get_clock_info",
]

CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID, CLOCK_THREAD_CPUTIME_ID = range(4)
_NAMES = ("time", "monotonic", "process_time", "thread_time")
_UNIT = 1e-9  # What every clock counts in, in seconds.


def _name_of(clock: int) -> str:
    if not 0 <= clock < len(_NAMES):
        from errno import EINVAL

        raise OSError(EINVAL, "Invalid argument")
    return _NAMES[clock]


def clock_gettime(clock: int, /) -> Any:
    return getattr(time, _name_of(clock))()


def clock_gettime_ns(clock: int, /) -> Any:
    return getattr(time, _name_of(clock) + "_ns")()


def clock_getres(clock: int, /) -> float:
    _name_of(clock)
    return _UNIT


def get_clock_info(name: str, /) -> Any:
    from types import SimpleNamespace

    if name not in (*_NAMES, "perf_counter"):
        raise ValueError("unknown clock")
    is_wall = name == "time"
    return SimpleNamespace(
        adjustable=is_wall, implementation="libmpy", monotonic=not is_wall, resolution=_UNIT
    )
