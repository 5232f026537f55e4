"""Times as text, and the class of time tuples."""

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["asctime", "ctime", "strftime", "strptime", "struct_time"]

struct_time = type(time.gmtime(0))

# The place of a field in a time tuple, its name, and its least and greatest value.
_RANGES = (
    (1, "month", 0, 12),
    (2, "day of month", 0, 31),
    (3, "hour", 0, 23),
    (4, "minute", 0, 59),
    (5, "seconds", 0, 61),
    (6, "day of week", -1, 2**31),
    (7, "day of year", 0, 366),
)


def _checked(moment: Any, caller: str) -> list[int]:
    """The nine fields of a time tuple. That of a board has only eight."""
    if not isinstance(moment, tuple):
        raise TypeError("Tuple or struct_time argument required")
    if len(moment) not in (8, 9) or not all(isinstance(field, int) for field in moment):
        raise TypeError(f"{caller}(): illegal time tuple argument")
    if not 1900 - 2**31 <= moment[0] < 2**31:
        raise OverflowError("year out of range")
    for place, name, least, most in _RANGES:
        if not least <= moment[place] <= most:
            raise ValueError(f"{name} out of range")
    year, month, day, hour, minute, second, weekday, year_day, is_dst = (*moment, -1)[:9]
    return [year, month or 1, day or 1, hour, minute, second, weekday % 7, year_day or 1, is_dst]


def _zone_name(moment: Any, is_dst: int) -> str:
    return getattr(moment, "tm_zone", None) or ("" if is_dst < 0 else time.tzname[is_dst > 0])


def _offset(moment: Any, is_dst: int) -> str:
    seconds = getattr(moment, "tm_gmtoff", None) or 0
    hours, minutes = divmod(abs(seconds) // 60, 60)
    return "" if is_dst < 0 else f"{'-' if seconds < 0 else '+'}{hours:02}{minutes:02}"


def strftime(format: str, moment: Any = ..., /) -> Any:
    from _dates.writing import render

    if not isinstance(format, str):
        raise TypeError(f"strftime() argument 1 must be str, not {type(format).__name__}")
    if moment is ...:
        moment = time.localtime()
    fields = _checked(moment, "strftime")
    zone = {"%z": lambda: _offset(moment, fields[8]), "%Z": lambda: _zone_name(moment, fields[8])}
    return render(format, fields, zone)


def asctime(moment: Any = ..., /) -> Any:
    return strftime("%c", moment)


def ctime(seconds: float | None = None, /) -> Any:
    return strftime("%c", time.localtime(seconds))


def strptime(string: str, format: str = "%a %b %d %H:%M:%S %Y", /) -> Any:
    from _dates.reading import parse

    fields, _, offset, zone = parse(string, format)
    return struct_time((*fields, zone, None if offset is None else int(offset / 10**6)))
