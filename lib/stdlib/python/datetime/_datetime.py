"""datetime.

A "reading" is what a clock shows, as microseconds since the start of the day with ordinal 0. An
"instant" is the reading of a clock that keeps UTC.
"""

from _dates import from_ordinal, to_ordinal

from ._common import DAY, SAME, SECOND, as_int, clock_fields, number_in, ordered_by, strftime
from ._date import LAST_ORDINAL, date
from ._time import Clock, build, check_zone, parsed_arguments, time
from ._timedelta import duration, timedelta
from ._zones import timezone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_EPOCH = to_ordinal(1970, 1, 1) * DAY


def _local_time(instant: int) -> Any:
    from time import localtime

    return localtime((instant - _EPOCH) // SECOND)


def _local_offset(instant: int) -> Any:
    return _local_time(instant).tm_gmtoff * SECOND


def _local_instant(reading: int, fold: int) -> Any:
    """When the local clock shows `reading`.

    Near a change of offset that may be twice or never. Then `fold` chooses between the offsets
    from before and after the change.
    """
    before, after = _local_offset(reading - DAY), _local_offset(reading + DAY)
    chosen, other = (after, before) if fold else (before, after)
    if chosen != other and _local_offset(reading - chosen) != chosen:
        return reading - (other if _local_offset(reading - other) == other else chosen)
    return reading - chosen


def _instant_of(timestamp: Any) -> Any:
    if isinstance(timestamp, float):
        seconds = int(timestamp)
        fraction = round((timestamp - seconds) * SECOND)
    else:
        seconds, fraction = as_int(timestamp), 0
    if not -(2**63) <= seconds < 2**63:
        raise OverflowError("timestamp out of range for platform time_t")
    return _EPOCH + seconds * SECOND + fraction


def _present() -> Any:
    from time import time_ns

    return _EPOCH + time_ns() // 1000


def _showing(cls: Any, reading: int, zone: Any, fold: int = 0) -> Any:
    ordinal, clock = divmod(reading, DAY)
    if cls is not datetime or not 1 <= ordinal <= LAST_ORDINAL:
        return build(cls, (*from_ordinal(ordinal), *clock_fields(clock), zone), fold)
    self = object.__new__(cls)
    self._fields, self._ordinal = from_ordinal(ordinal), ordinal
    self._clock, self._zone, self._fold = clock, zone, fold
    return self


def _shifted(moment: datetime, amount: int, zone: Any) -> Any:
    if not DAY <= (reading := moment._reading() + amount) < (LAST_ORDINAL + 1) * DAY:
        raise OverflowError("date value out of range")
    return _showing(type(moment), reading, zone)


def _at_instant(cls: Any, instant: int, zone: Any) -> Any:
    check_zone(zone)
    if zone is not None:
        return zone.fromutc(_showing(cls, instant, zone))
    reading = instant + _local_offset(instant)
    return _showing(cls, reading, None, int(_local_instant(reading, 0) != instant))


def _depends_on_fold(moment: datetime) -> bool:
    if type(moment._zone) is timezone:
        return False
    flipped = _showing(datetime, moment._reading(), moment._zone, 1 - moment._fold)
    return bool(flipped._offset() != moment._offset())


def _difference(left: datetime, right: Any, for_equality: bool) -> Any:
    if not isinstance(right, datetime):
        return None
    gap = (left._ordinal - right._ordinal) * DAY + left._clock - right._clock
    if left._zone is right._zone:
        return gap
    if (ahead := left._offset_beyond(right)) is None:
        if for_equality:
            return 1
        raise TypeError("can't compare offset-naive and offset-aware datetimes")
    # As the hash ignores `fold`, a time that depends on it equals none in another zone.
    if for_equality and gap == ahead and (_depends_on_fold(left) or _depends_on_fold(right)):
        return 1
    return gap - ahead


def _usual_fields(text: str) -> tuple[int, ...] | None:
    """The fast path of fromisoformat(), for text such as 2001-02-03T04:05:06."""
    if type(text) is not str or len(text) != 19 or text[4::3] not in ("--T::", "-- ::"):
        return None
    day = number_in(text[:4] + text[5:7] + text[8:10])
    clock = number_in(text[11:13] + text[14:16] + text[17:])
    if day is None or clock is None or clock >= 24_00_00:
        return None
    hour, minute, second = clock // 10_000, clock // 100 % 100, clock % 100
    return day // 10_000, day // 100 % 100, day % 100, hour, minute, second


def _warn_of(method: str, instead: str) -> None:
    from warnings import warn

    warn(
        f"datetime.datetime.{method}() is deprecated and scheduled for removal in a future version."
        " Use timezone-aware objects to represent datetimes in UTC: "
        f"datetime.datetime.{instead}datetime.UTC).",
        DeprecationWarning,
        3,
    )


@ordered_by(_difference)
class datetime(date, Clock):  # type: ignore[misc]
    __module__ = "datetime"
    __slots__ = ("_clock", "_fold", "_zone")
    _has_clock = True
    resolution = timedelta.resolution

    def __new__(
        cls,
        year: int,
        month: int,
        day: int,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
        tzinfo: Any = None,
        *,
        fold: int = 0,
    ) -> Any:
        self = date.__new__(cls, year, month, day)
        self._set_clock(hour, minute, second, microsecond, tzinfo, fold)
        return self

    @classmethod
    def now(cls, tz: Any = None) -> Any:
        return _at_instant(cls, _present(), tz)

    @classmethod
    def fromtimestamp(cls, timestamp: float, tz: Any = None) -> Any:
        return _at_instant(cls, _instant_of(timestamp), tz)

    @classmethod
    def utcnow(cls) -> Any:
        _warn_of("utcnow", "now(")
        return _showing(cls, _present(), None)

    @classmethod
    def utcfromtimestamp(cls, timestamp: float, /) -> Any:
        _warn_of("utcfromtimestamp", "fromtimestamp(timestamp, ")
        return _showing(cls, _instant_of(timestamp), None)

    @classmethod
    def combine(cls, date: Any, time: Any, tzinfo: Any = SAME) -> Any:
        _check_parts(date, time)
        zone = time._zone if tzinfo is SAME else tzinfo
        return build(cls, (*date._fields, *clock_fields(time._clock), zone), time._fold)

    @classmethod
    def fromisoformat(cls, date_string: str, /) -> Any:
        if fields := _usual_fields(date_string):
            return cls(*fields)
        from ._iso import read_datetime

        return cls(*read_datetime(date_string))

    @classmethod
    def strptime(cls, date_string: str, format: str, /) -> Any:
        arguments = parsed_arguments(date_string, format)
        return cls(*(arguments[:-1] if arguments[-1] is None else arguments))

    def replace(
        self,
        year: int = SAME,
        month: int = SAME,
        day: int = SAME,
        hour: int = SAME,
        minute: int = SAME,
        second: int = SAME,
        microsecond: int = SAME,
        tzinfo: Any = SAME,
        *,
        fold: int = SAME,
    ) -> Any:
        return self._replace((year, month, day, hour, minute, second, microsecond, tzinfo), fold)

    __replace__ = replace
    __reduce__ = Clock.__reduce__
    __repr__ = Clock.__repr__

    def _reading(self) -> int:
        return self._ordinal * DAY + self._clock

    def _instant(self) -> Any:
        """A naive time is taken as local."""
        if (offset := self._offset()) is None:
            return _local_instant(self._reading(), self._fold)
        return self._reading() - offset

    def __hash__(self) -> int:
        first = _showing(datetime, self._reading(), self._zone) if self._fold else self
        return hash(self._reading() - (first._offset() or 0))

    def __str__(self) -> str:
        return self.isoformat(" ")

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        if not isinstance(sep, str) or len(sep) != 1:
            raise TypeError("isoformat() argument 1 must be a unicode character")
        return date.isoformat(self) + sep + self._iso_clock(timespec)

    def strftime(self, format: str) -> Any:
        return strftime(format, self.timetuple(), self)

    def timetuple(self) -> Any:
        saving = Clock.dst(self)
        is_dst = -1 if saving is None else int(bool(saving))
        return self._time_tuple(clock_fields(self._clock)[:3], is_dst)

    def utctimetuple(self) -> Any:
        utc = _shifted(self, -(self._offset() or 0), None)
        return utc._time_tuple(clock_fields(utc._clock)[:3], 0)

    def timestamp(self) -> Any:
        if self._zone is not None:
            return (self - _showing(datetime, _EPOCH, timezone.utc)).total_seconds()
        seconds, fraction = divmod(self._instant() - _EPOCH, SECOND)
        return seconds + fraction / SECOND

    def astimezone(self, tz: Any = None) -> Any:
        check_zone(tz)
        if tz is not None and tz is self._zone:
            return self
        instant = self._instant()
        if tz is None:
            local = _local_time(instant)
            tz = timezone(duration(local.tm_gmtoff * SECOND), local.tm_zone)
        return tz.fromutc(_shifted(self, instant - self._reading(), tz))

    def __add__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return _shifted(self, other._total, self._zone)
        return NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return _shifted(self, -other._total, self._zone)
        if not isinstance(other, datetime):
            return NotImplemented
        if (ahead := self._offset_beyond(other)) is None:
            raise TypeError("can't subtract offset-naive and offset-aware datetimes")
        return duration(self._reading() - other._reading() - ahead)

    def timetz(self) -> Any:
        return time(*clock_fields(self._clock), self._zone, fold=self._fold)

    def time(self) -> Any:
        return time(*clock_fields(self._clock), fold=self._fold)

    def date(self) -> Any:
        day = object.__new__(date)
        day._fields, day._ordinal = self._fields, self._ordinal
        return day


def _check_parts(day: object, clock: object) -> None:
    for place, value, cls in ((1, day, date), (2, clock, time)):
        if not isinstance(value, cls):
            kinds = f"datetime.{cls.__name__}, not {type(value).__name__}"
            raise TypeError(f"combine() argument {place} must be {kinds}")


datetime.min = datetime(1, 1, 1)
datetime.max = datetime(9999, 12, 31, 23, 59, 59, 999999)
