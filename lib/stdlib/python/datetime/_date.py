"""date."""

from _dates import check_date, from_iso_week, from_ordinal, to_iso_week, to_ordinal

from ._common import DAY, SAME, apply_format, as_int, call_text, number_in, ordered_by, strftime
from ._timedelta import duration, timedelta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LAST_ORDINAL = 3652059


class IsoCalendarDate(tuple):  # type: ignore[type-arg]
    __module__ = "datetime"
    __slots__ = ()
    year = property(lambda self: self[0])
    week = property(lambda self: self[1])
    weekday = property(lambda self: self[2])

    def __reduce__(self) -> Any:
        return tuple, (tuple(self),)

    def __repr__(self) -> str:
        return "datetime.IsoCalendarDate(year={}, week={}, weekday={})".format(*self)


def _difference(left: date, right: Any, for_equality: bool) -> int | None:
    if isinstance(right, date) and not (left._has_clock or right._has_clock):
        return left._ordinal - right._ordinal
    return None


@ordered_by(_difference)
class date:
    __module__ = "datetime"
    __slots__ = ("_fields", "_ordinal")
    _fields: tuple[int, int, int]
    _ordinal: int
    _has_clock = False
    min: date
    max: date
    resolution = duration(DAY)

    def __new__(cls, year: int, month: int, day: int) -> Any:
        if not type(year) is type(month) is type(day) is int:
            year, month, day = as_int(year), as_int(month), as_int(day)
        check_date(year, month, day)
        self = object.__new__(cls)
        self._fields = year, month, day
        self._ordinal = to_ordinal(year, month, day)
        return self

    year = property(lambda self: self._fields[0])
    month = property(lambda self: self._fields[1])
    day = property(lambda self: self._fields[2])

    @classmethod
    def today(cls) -> Any:
        from time import time

        return cls.fromtimestamp(time())

    @classmethod
    def fromtimestamp(cls, timestamp: float, /) -> Any:
        from time import localtime

        if timestamp is None:
            raise TypeError("'NoneType' object cannot be interpreted as an integer")
        return cls(*localtime(timestamp)[:3])

    @classmethod
    def fromordinal(cls, ordinal: int, /) -> Any:
        if (ordinal := as_int(ordinal)) < 1:
            raise ValueError("ordinal must be >= 1")
        return cls(*from_ordinal(ordinal))

    @classmethod
    def fromisocalendar(cls, year: int, week: int, day: int) -> Any:
        if not 1 <= (year := as_int(year)) <= 9999:
            raise ValueError(f"year must be in 1..9999, not {year}")
        return cls(*from_ordinal(from_iso_week(year, as_int(week), as_int(day))))

    @classmethod
    def fromisoformat(cls, date_string: str, /) -> Any:
        text = date_string
        is_usual = type(text) is str and len(text) == 10 and text[4] == text[7] == "-"
        if is_usual and (number := number_in(text[:4] + text[5:7] + text[8:])):
            return cls(number // 10_000, number // 100 % 100, number % 100)
        from ._iso import read_date

        return cls(*read_date(date_string))

    @classmethod
    def strptime(cls, date_string: str, format: str, /) -> Any:
        from _dates.reading import parse

        return cls(*parse(date_string, format)[0][:3])

    def replace(self, year: int = SAME, month: int = SAME, day: int = SAME) -> Any:
        return type(self)(*replaced(self._fields, (year, month, day)))

    __replace__ = replace
    __format__ = apply_format

    def __reduce__(self) -> Any:
        return type(self), self._fields

    def __hash__(self) -> int:
        return hash(self._ordinal)

    def __repr__(self) -> str:
        return call_text(self, self._fields)

    def __str__(self) -> str:
        return self.isoformat()

    def isoformat(self) -> str:
        return "%04d-%02d-%02d" % self._fields  # noqa: UP031

    def strftime(self, format: str) -> Any:
        return strftime(format, self.timetuple())

    def ctime(self) -> Any:
        return date.strftime(self, f"%a %b %e %X {self._fields[0]:04}")

    def _time_tuple(self, clock: tuple[int, ...], is_dst: int) -> Any:
        from time import struct_time

        year_day = self._ordinal - to_ordinal(self._fields[0], 1, 0)
        return struct_time((*self._fields, *clock, (self._ordinal - 1) % 7, year_day, is_dst))

    def timetuple(self) -> Any:
        return self._time_tuple((0, 0, 0), -1)

    def toordinal(self) -> int:
        return self._ordinal

    def weekday(self) -> int:
        return (self._ordinal - 1) % 7

    def isoweekday(self) -> int:
        return self._ordinal % 7 or 7

    def isocalendar(self) -> IsoCalendarDate:
        return IsoCalendarDate(to_iso_week(self._ordinal))

    def _days_later(self, days: int) -> Any:
        if not 1 <= (ordinal := self._ordinal + days) <= LAST_ORDINAL:
            raise OverflowError("date value out of range")
        if type(self) is not date:
            return type(self)(*from_ordinal(ordinal))
        later = object.__new__(date)
        later._fields, later._ordinal = from_ordinal(ordinal), ordinal
        return later

    def __add__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._days_later(other._total // DAY)
        return NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._days_later(-(other._total // DAY))
        days = _difference(self, other, False)
        return NotImplemented if days is None else duration(days * DAY)


def replaced(old: tuple[Any, ...], new: tuple[Any, ...]) -> list[Any]:
    return [old[place] if value is SAME else value for place, value in enumerate(new)]


date.min = date(1, 1, 1)
date.max = date(9999, 12, 31)
