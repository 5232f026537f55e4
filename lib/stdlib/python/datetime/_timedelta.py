"""timedelta."""

from ._common import DAY, HOUR, MINUTE, SECOND, call_text, clock_fields, divide_to_even, ordered_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_DAYS = 999_999_999
_UNITS = (
    *(("days", DAY), ("seconds", SECOND), ("microseconds", 1), ("milliseconds", 1000)),
    *(("minutes", MINUTE), ("hours", HOUR), ("weeks", 7 * DAY)),
)


def _total_of(amounts: tuple[Any, ...]) -> int:
    """The microseconds in the arguments of timedelta(), which may have fractions."""
    total, leftover = 0, 0.0
    for amount, (name, unit) in zip(amounts, _UNITS):  # noqa: B905
        if isinstance(amount, int):
            total += int.__mul__(unit, amount)
        elif isinstance(amount, float):
            whole = int(amount)
            part = float.__sub__(amount, whole) * unit
            total += whole * unit + int(part)
            leftover += part - int(part)
        else:
            raise TypeError(
                f"unsupported type for timedelta {name} component: {type(amount).__name__}"
            )
    # A tie goes to the even total.
    return total - total % 2 + round(total % 2 + leftover)


def _ratio(number: Any) -> Any:
    ratio = number.as_integer_ratio() if isinstance(number, float) else (int(number), 1)
    if not isinstance(ratio, tuple):
        raise TypeError("as_integer_ratio() must return a 2-tuple")
    return ratio


def duration(total: int, cls: Any = None) -> Any:
    """The timedelta of so many microseconds."""
    if not -_MOST_DAYS <= total // DAY <= _MOST_DAYS:
        raise OverflowError(f"days={total // DAY}; must have magnitude <= {_MOST_DAYS}")
    self = object.__new__(cls or timedelta)
    self._total = total
    return self


@ordered_by(lambda a, b, _: a._total - b._total if isinstance(b, timedelta) else None)
class timedelta:
    __module__ = "datetime"
    __slots__ = ("_total",)
    _total: int
    min: timedelta
    max: timedelta
    resolution: timedelta

    def __new__(
        cls,
        days: Any = 0,
        seconds: Any = 0,
        microseconds: Any = 0,
        milliseconds: Any = 0,
        minutes: Any = 0,
        hours: Any = 0,
        weeks: Any = 0,
    ) -> Any:
        amounts = days, seconds, microseconds, milliseconds, minutes, hours, weeks
        for amount in amounts:
            if type(amount) is not int:
                return duration(_total_of(amounts), cls)
        seconds += ((weeks * 7 + days) * 24 + hours) * 3600 + minutes * 60
        return duration(seconds * SECOND + milliseconds * 1000 + microseconds, cls)

    days = property(lambda self: self._total // DAY)
    seconds = property(lambda self: self._total % DAY // SECOND)
    microseconds = property(lambda self: self._total % SECOND)

    def total_seconds(self) -> float:
        return self._total / SECOND

    def __reduce__(self) -> Any:
        return type(self), (self.days, self.seconds, self.microseconds)

    def __repr__(self) -> str:
        parts = [f"{name}={value}" for name, _ in _UNITS[:3] if (value := getattr(self, name))]
        return call_text(self, parts or "0")

    def __str__(self) -> str:
        days, rest = divmod(self._total, DAY)
        hours, minutes, seconds, fraction = clock_fields(rest)
        text = f"{hours}:{minutes:02}:{seconds:02}" + (f".{fraction:06}" if fraction else "")
        return f"{days} {'day' if days in (1, -1) else 'days'}, {text}" if days else text

    def __hash__(self) -> int:
        return hash(self._total)

    def __bool__(self) -> bool:
        return self._total != 0

    def __pos__(self) -> Any:
        return duration(self._total)

    def __neg__(self) -> Any:
        return duration(-self._total)

    def __abs__(self) -> Any:
        return duration(abs(self._total))

    def __add__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return duration(self._total + other._total)
        return NotImplemented

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return duration(self._total - other._total)
        return NotImplemented

    def __rsub__(self, other: Any) -> Any:
        return timedelta.__sub__(other, self) if isinstance(other, timedelta) else NotImplemented

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, (int, float)):
            return NotImplemented
        above, below = _ratio(other)
        return duration(divide_to_even(self._total * above, below))

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._total / other._total
        if not isinstance(other, (int, float)):
            return NotImplemented
        above, below = _ratio(other)
        return duration(divide_to_even(self._total * below, above))

    def __floordiv__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._total // other._total
        return duration(self._total // other) if isinstance(other, int) else NotImplemented

    def __mod__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return duration(self._total % other._total)
        return NotImplemented

    def __divmod__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._total // other._total, duration(self._total % other._total)
        return NotImplemented


timedelta.min = duration(-_MOST_DAYS * DAY)
timedelta.max = duration((_MOST_DAYS + 1) * DAY - 1)
timedelta.resolution = duration(1)
