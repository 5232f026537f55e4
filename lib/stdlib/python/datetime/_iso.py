"""Reads dates and times in the forms of ISO 8601, for the fromisoformat() methods.

Text is told by its shape, in which every digit is a 9.
"""

from _dates import check_date, from_iso_week, from_ordinal, to_ordinal

from ._common import HOUR, MINUTE, SECOND
from ._zones import zone_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TO_SHAPE = dict.fromkeys(range(ord("0"), ord("9")), ord("9"))
# In the order of preference, as a digit or a hyphen can also separate the date from the time.
_DATE_SHAPES = ("9999-99-99", "99999999", "9999-W99-9", "9999-W99", "9999W99", "9999W999")
_CLOCK_SHAPES = ("99:99:99", "999999", "99:99", "9999", "99")


def _shape_of(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError("fromisoformat: argument must be str")
    return text.translate(_TO_SHAPE)


def _invalid(text: str) -> ValueError:
    return ValueError(f"Invalid isoformat string: {text!r}")


def _date(text: str) -> Any:
    """`text` has one of the shapes of a date."""
    year, rest = int(text[:4]), text[4:].replace("-", "")
    if rest[0] == "W":
        return from_ordinal(from_iso_week(year, int(rest[1:3]), int(rest[3:] or 1)))
    return year, int(rest[:2]), int(rest[2:])


def _clock(text: str, shape: str) -> tuple[int, int, int, int] | None:
    whole, point, fraction = shape.replace(",", ".").partition(".")
    if whole not in _CLOCK_SHAPES:
        return None
    if point and not (whole in _CLOCK_SHAPES[:2] and fraction.isdigit() and fraction.isascii()):
        return None
    digits = text[: len(whole)].replace(":", "").ljust(6, "0")
    microsecond = int(text[len(whole) + 1 :][:6].ljust(6, "0"))
    return int(digits[:2]), int(digits[2:4]), int(digits[4:]), microsecond


def _time(text: str, shape: str) -> tuple[Any, ...] | None:
    """The arguments of time(), though the hour may be 24."""
    offset = None
    if shape.endswith("Z"):
        end, offset = len(text) - 1, 0
    elif (end := shape.replace("-", "+").find("+")) < 0:
        end = len(text)
    elif shift := _clock(text[end + 1 :], shape[end + 1 :]):
        offset = shift[0] * HOUR + shift[1] * MINUTE + shift[2] * SECOND + shift[3]
        offset *= -1 if text[end] == "-" else 1
    else:
        return None
    if offset is not None and text[end - 1 : end] == " ":
        end -= 1  # ISO 8601 has no such space, but it is common and CPython takes it.
    clock = _clock(text[:end], shape[:end])
    return clock and (*clock, zone_at(offset))


def _is_end_of_day(time: tuple[Any, ...]) -> bool:
    if time[0] == 24 and any(time[1:4]):
        raise ValueError("minute, second, and microsecond must be 0 when hour is 24")
    return bool(time[0] == 24)


def read_date(text: str) -> Any:
    if _shape_of(text) not in _DATE_SHAPES:
        raise _invalid(text)
    return _date(text)


def read_time(text: str) -> tuple[Any, ...]:
    shape = _shape_of(text)
    if not (time := _time(text.removeprefix("T"), shape.removeprefix("T"))):
        raise _invalid(text)
    return (0, *time[1:]) if _is_end_of_day(time) else time


def read_datetime(text: str) -> Any:
    shape = _shape_of(text)
    if shape in _DATE_SHAPES:
        return _date(text)
    for start in _DATE_SHAPES:
        end = len(start) + 1
        if shape.startswith(start) and (time := _time(text[end:], shape[end:])):
            date = _date(text[: end - 1])
            if not _is_end_of_day(time):
                return *date, *time
            check_date(*date)
            return *from_ordinal(to_ordinal(*date) + 1), 0, *time[1:]
    raise _invalid(text)
