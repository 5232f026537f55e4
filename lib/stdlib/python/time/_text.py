"""Times as text, in the C locale."""

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["asctime", "ctime", "strftime"]

_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_MONTHS = "January February March April May June July August September October November December"
_SHORTHANDS = {
    "c": "%a %b %e %H:%M:%S %Y",
    "D": "%m/%d/%y",
    "F": "%Y-%m-%d",
    "h": "%b",
    "r": "%I:%M:%S %p",
    "R": "%H:%M",
    "T": "%H:%M:%S",
    "x": "%m/%d/%y",
    "X": "%H:%M:%S",
}
_LIMITS = (("month", 12), ("day of month", 31), ("hour", 23), ("minute", 59), ("seconds", 61))


def _year_length(year: int) -> int:
    return 365 + (year % 4 == 0 and (year % 100 != 0 or year % 400 == 0))


def _iso_week(year: int, weekday: int, yearday: int) -> tuple[int, int]:
    """A week belongs to the year that its Thursday is in."""
    thursday = yearday - weekday + 3
    if thursday < 1:
        year, thursday = year - 1, thursday + _year_length(year - 1)
    elif thursday > _year_length(year):
        year, thursday = year + 1, thursday - _year_length(year)
    return year, (thursday + 6) // 7


def _fields(moment: Any) -> dict[str, Any]:
    """For each directive, its text, or a number with its width and padding."""
    if not isinstance(moment, tuple) or len(moment) < 8:
        raise TypeError("Tuple or struct_time argument required")
    for (name, limit), value in zip(_LIMITS, moment[1:]):  # noqa: B905
        if not 0 <= value <= limit:
            raise ValueError(f"{name} out of range")
    year, month, day, hour, minute, second, weekday, yearday = moment[:8]
    if weekday < -1 or not 0 <= yearday <= 366:
        raise ValueError("day of week or of year out of range")
    month, day, yearday, weekday = month or 1, day or 1, yearday or 1, weekday % 7
    iso_year, iso_week = _iso_week(year, weekday, yearday)
    day_name, month_name = _DAYS.split()[weekday], _MONTHS.split()[month - 1]
    offset = getattr(moment, "tm_gmtoff", None) or 0
    zone = f"{'-' if offset < 0 else '+'}{abs(offset) // 3600:02}{abs(offset) // 60 % 60:02}"
    return {
        "a": day_name[:3], "A": day_name, "b": month_name[:3], "B": month_name,
        "C": (year // 100, "02"), "d": (day, "02"), "e": (day, "2"), "g": (iso_year % 100, "02"),
        "G": (iso_year, ""), "H": (hour, "02"), "I": (hour % 12 or 12, "02"), "j": (yearday, "03"),
        "k": (hour, "2"), "l": (hour % 12 or 12, "2"), "m": (month, "02"), "M": (minute, "02"),
        "n": "\n", "p": "AM" if hour < 12 else "PM", "S": (second, "02"), "t": "\t",
        "u": (weekday + 1, ""), "U": ((yearday + 6 - (weekday + 1) % 7) // 7, "02"),
        "V": (iso_week, "02"), "w": ((weekday + 1) % 7, ""),
        "W": ((yearday + 6 - weekday) // 7, "02"), "y": (year % 100, "02"), "Y": (year, ""),
        "z": zone, "Z": getattr(moment, "tm_zone", None) or "", "%": "%",
    }  # fmt: skip


def _expand(format: str, fields: dict[str, Any]) -> str:
    pieces, start = [], 0
    while (at := format.find("%", start)) >= 0:
        is_bare = format.startswith("-", at + 1)
        end = at + 2 + is_bare
        letter = format[end - 1 : end]
        value = fields.get(letter, format[at:end])
        if letter in _SHORTHANDS:
            value = _expand(_SHORTHANDS[letter], fields)
        elif isinstance(value, tuple):
            value = f"{value[0]:{'' if is_bare else value[1]}}"
        pieces += [format[start:at], value]
        start = end
    return "".join(pieces) + format[start:]


def strftime(format: str, t: Any = None, /) -> str:
    if not isinstance(format, str):
        raise TypeError(f"strftime() argument 1 must be str, not {type(format).__name__}")
    return _expand(format, _fields(time.localtime() if t is None else t))


def asctime(t: Any = None, /) -> str:
    return strftime("%c", t)


def ctime(secs: float | None = None, /) -> str:
    return asctime(time.localtime(secs))
