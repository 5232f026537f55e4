"""time, and the part that datetime has in common with it."""

from _dates import out_of_range

from ._common import (
    HOUR,
    MINUTE,
    SAME,
    SECOND,
    apply_format,
    as_int,
    call_text,
    clock_fields,
    offset_text,
    ordered_by,
    strftime,
)
from ._date import replaced
from ._timedelta import timedelta
from ._zones import check_offset, timezone, tzinfo, zone_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LIMITS = (("hour", 23), ("minute", 59), ("second", 59), ("microsecond", 999999))
# How much of HH:MM:SS.ffffff each `timespec` keeps.
_LENGTHS = {"hours": 2, "minutes": 5, "seconds": 8, "milliseconds": 12, "microseconds": 15}


def check_zone(zone: object) -> None:
    if zone is not None and not isinstance(zone, tzinfo):
        kind = type(zone).__name__
        raise TypeError(f"tzinfo argument must be None or of a tzinfo subclass, not type {kind!r}")


def _checked_clock(fields: tuple[Any, ...]) -> list[int]:
    numbers = [as_int(field) for field in fields]
    for place, (name, most) in enumerate(_LIMITS):
        if not 0 <= (number := numbers[place]) <= most:
            raise out_of_range(f"{name} must be in 0..{most}, not {number}", number)
    return numbers


def _rebuild(cls: Any, arguments: tuple[Any, ...], fold: int) -> Any:
    return cls(*arguments, fold=fold)


class Clock:
    """A time of day in a zone."""

    __slots__ = ()
    _clock: int  # Since midnight.
    _zone: Any
    _fold: int
    _fields: tuple[int, ...]  # Those of the date, if there is one.

    hour = property(lambda self: self._clock // HOUR)
    minute = property(lambda self: self._clock // MINUTE % 60)
    second = property(lambda self: self._clock // SECOND % 60)
    microsecond = property(lambda self: self._clock % SECOND)
    tzinfo = property(lambda self: self._zone)
    fold = property(lambda self: self._fold)

    def _set_clock(
        self: Any, hour: int, minute: int, second: int, fraction: int, zone: Any, fold: int
    ) -> None:
        if not (
            type(hour) is type(minute) is type(second) is type(fraction) is int
            and 0 <= hour < 24
            and 0 <= minute < 60
            and 0 <= second < 60
            and 0 <= fraction < SECOND
        ):
            hour, minute, second, fraction = _checked_clock((hour, minute, second, fraction))
        if (fold := as_int(fold)) not in (0, 1):
            raise ValueError(f"fold must be either 0 or 1, not {fold}")
        check_zone(zone)
        self._clock = hour * HOUR + minute * MINUTE + second * SECOND + fraction
        self._zone, self._fold = zone, fold

    def _arguments(self) -> tuple[Any, ...]:
        return *self._fields, *clock_fields(self._clock), self._zone

    def _replace(self: Any, arguments: tuple[Any, ...], fold: int) -> Any:
        fold = self._fold if fold is SAME else fold
        return build(type(self), replaced(self._arguments(), arguments), fold)

    def __reduce__(self) -> Any:
        if self._fold:
            return _rebuild, (type(self), self._arguments(), self._fold)
        return type(self), self._arguments()

    def __repr__(self) -> str:
        *arguments, second, fraction, zone = self._arguments()
        arguments += (second, fraction) if fraction else (second,) if second else ()
        keywords = [] if zone is None else [f"tzinfo={zone!r}"]
        if self._fold:
            keywords.insert(0 if self._fields else 1, "fold=1")
        return call_text(self, arguments + keywords)

    def _ask_zone(self, method: str) -> Any:
        if self._zone is None:
            return None
        return getattr(self._zone, method)(self if self._fields else None)

    def _ask_offset(self, method: str) -> Any:
        if (offset := self._ask_zone(method)) is None:
            return None
        if not isinstance(offset, timedelta):
            kind = type(offset).__name__
            raise TypeError(f"tzinfo.{method}() must return None or timedelta, not {kind!r}")
        check_offset(offset)
        return offset

    def utcoffset(self) -> Any:
        return self._zone._shift if type(self._zone) is timezone else self._ask_offset("utcoffset")

    def dst(self) -> Any:
        return self._ask_offset("dst")

    def tzname(self) -> Any:
        if (name := self._ask_zone("tzname")) is None or isinstance(name, str):
            return name
        kind = type(name).__name__
        raise TypeError(f"tzinfo.tzname() must return None or a string, not {kind!r}")

    def _offset(self) -> Any:
        """From UTC in microseconds, or None for a naive time."""
        if self._zone is None or (offset := Clock.utcoffset(self)) is None:
            return None
        return offset._total

    def _offset_beyond(self, other: Clock) -> Any:
        """By how much its zone is ahead of the other's. None if just one of them is naive."""
        if self._zone is other._zone:
            return 0
        mine, theirs = self._offset(), other._offset()
        return 0 if mine == theirs else None if None in (mine, theirs) else mine - theirs

    def _iso_clock(self, timespec: str) -> str:
        if not isinstance(timespec, str):
            raise TypeError(f"timespec must be str, not {type(timespec).__name__}")
        if timespec == "auto":
            timespec = "microseconds" if self._clock % SECOND else "seconds"
        if timespec not in _LENGTHS:
            raise ValueError("Unknown timespec value")
        text = "%02d:%02d:%02d.%06d" % clock_fields(self._clock)  # noqa: UP031
        return text[: _LENGTHS[timespec]] + offset_text(self._offset())


def build(cls: Any, arguments: Any, fold: int) -> Any:
    """Gives `fold` only if it must, since a subclass's constructor may not take it."""
    return cls(*arguments) if fold == 0 else cls(*arguments, fold=fold)


def _difference(left: time, right: Any, for_equality: bool) -> Any:
    if not isinstance(right, time):
        return None
    if (ahead := left._offset_beyond(right)) is not None:
        return left._clock - right._clock - ahead
    if for_equality:
        return 1
    raise TypeError("can't compare offset-naive and offset-aware times")


@ordered_by(_difference)
class time(Clock):
    __module__ = "datetime"
    __slots__ = ("_clock", "_fold", "_zone")
    _fields = ()
    min: time
    max: time
    resolution = timedelta.resolution

    def __new__(
        cls,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
        tzinfo: Any = None,
        *,
        fold: int = 0,
    ) -> Any:
        self = object.__new__(cls)
        self._set_clock(hour, minute, second, microsecond, tzinfo, fold)
        return self

    @classmethod
    def fromisoformat(cls, time_string: str, /) -> Any:
        from ._iso import read_time

        return cls(*read_time(time_string))

    @classmethod
    def strptime(cls, date_string: str, format: str, /) -> Any:
        return cls(*parsed_arguments(date_string, format)[3:])

    def replace(
        self,
        hour: int = SAME,
        minute: int = SAME,
        second: int = SAME,
        microsecond: int = SAME,
        tzinfo: Any = SAME,
        *,
        fold: int = SAME,
    ) -> Any:
        return self._replace((hour, minute, second, microsecond, tzinfo), fold)

    __replace__ = replace
    __format__ = apply_format

    def __hash__(self) -> int:
        return hash(self._clock - (self._offset() or 0))

    def __str__(self) -> str:
        return self.isoformat()

    def isoformat(self, timespec: str = "auto") -> str:
        return self._iso_clock(timespec)

    def strftime(self, format: str) -> Any:
        return strftime(format, (1900, 1, 1, *clock_fields(self._clock)[:3], 0, 1, -1), self)


def parsed_arguments(text: str, format: str) -> tuple[Any, ...]:
    """The arguments of datetime(), for strptime()."""
    from _dates.reading import parse

    fields, microsecond, offset, name = parse(text, format)
    return *fields[:6], microsecond, zone_at(offset, name)


time.min = time()
time.max = time(23, 59, 59, 999999)
