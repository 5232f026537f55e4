"""Units, and what the classes of datetime do alike. Every amount is an int of microseconds."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

SAME: Any = object()  # The default of each argument of replace().


def ordered_by(difference: Callable[[Any, Any, bool], Any]) -> Callable[[Any], Any]:
    """A class decorator that adds the comparisons.

    `difference(left, right, for_equality)` is a number with the sign of left - right, or None if
    `right` is of another kind.
    """

    def __eq__(self: Any, other: Any) -> Any:
        return NotImplemented if (gap := difference(self, other, True)) is None else gap == 0

    def __lt__(self: Any, other: Any) -> Any:
        return NotImplemented if (gap := difference(self, other, False)) is None else gap < 0

    def __le__(self: Any, other: Any) -> Any:
        return NotImplemented if (gap := difference(self, other, False)) is None else gap <= 0

    def __gt__(self: Any, other: Any) -> Any:
        return NotImplemented if (gap := difference(self, other, False)) is None else gap > 0

    def __ge__(self: Any, other: Any) -> Any:
        return NotImplemented if (gap := difference(self, other, False)) is None else gap >= 0

    def add(cls: Any) -> Any:
        for method in (__eq__, __lt__, __le__, __gt__, __ge__):
            setattr(cls, method.__name__, method)
        return cls

    return add


def as_int(value: Any) -> int:
    if type(value) is int:
        return value
    from operator import index

    return int(index(value))


def number_in(digits: str) -> int | None:
    return int(digits) if digits.isdigit() and digits.isascii() else None


def divide_to_even(dividend: int, divisor: int) -> int:
    """The nearest int to the quotient, and the even one if there are two."""
    nearest, excess = divmod(2 * dividend + divisor, 2 * divisor)
    return nearest if excess else nearest & ~1


def clock_fields(amount: int) -> tuple[int, int, int, int]:
    return amount // HOUR, amount // MINUTE % 60, amount // SECOND % 60, amount % SECOND


def offset_text(offset: int | None, colon: str = ":") -> str:
    if offset is None:
        return ""
    hours, minutes, seconds, fraction = clock_fields(abs(offset))
    text = f"{'-' if offset < 0 else '+'}{hours:02}{colon}{minutes:02}"
    if seconds or fraction:
        text += f"{colon}{seconds:02}"
    return f"{text}.{fraction:06}" if fraction else text


def call_text(value: object, arguments: Any) -> str:
    """A repr. The class of a subclass goes without its module."""
    cls = type(value)
    prefix = "datetime." if cls.__module__ == "datetime" else ""
    return f"{prefix}{cls.__name__}({', '.join(map(str, arguments))})"


def apply_format(self: Any, spec: str, /) -> Any:
    """The method __format__."""
    if not isinstance(spec, str):
        raise TypeError(f"__format__() argument 1 must be str, not {type(spec).__name__}")
    return self.strftime(spec) if spec else str(self)


def strftime(format: str, fields: Any, clock: Any = None) -> Any:
    """`fields` is a time tuple, and `clock` the time or datetime, if any, that it came from."""
    from _dates import to_iso_week, to_ordinal
    from _dates.writing import render

    if not isinstance(format, str):
        raise TypeError(f"strftime() argument 1 must be str, not {type(format).__name__}")
    special = {
        "%f": lambda: f"{0 if clock is None else clock.microsecond:06}",
        "%z": lambda: "" if clock is None else offset_text(clock._offset(), ""),
        "%:z": lambda: "" if clock is None else offset_text(clock._offset()),
        "%Z": lambda: "" if clock is None else clock.tzname() or "",
    }
    if fields[0] <= 1000:
        special["%Y"] = lambda: f"{fields[0]:04}"
        special["%F"] = lambda: f"{fields[0]:04}-{fields[1]:02}-{fields[2]:02}"
        special["%G"] = lambda: f"{to_iso_week(to_ordinal(*fields[:3]))[0]:04}"
    return render(format, fields, special)
