"""tzinfo and timezone."""

from ._common import DAY, SAME, call_text, offset_text
from ._timedelta import duration, timedelta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


def check_offset(offset: timedelta) -> None:
    if not -DAY < offset._total < DAY:
        raise ValueError(
            "offset must be a timedelta strictly between -timedelta(hours=24) and "
            f"timedelta(hours=24), not {offset!r}"
        )


def _is_datetime(value: object) -> bool:
    from ._datetime import datetime

    return isinstance(value, datetime)


def _check_query(method: str, moment: object) -> None:
    if moment is not None and not _is_datetime(moment):
        kind = type(moment).__name__
        raise TypeError(f"{method}(dt) argument must be a datetime instance or None, not {kind}")


def _check_belongs(moment: Any, zone: tzinfo) -> None:
    if not _is_datetime(moment):
        raise TypeError("fromutc: argument must be a datetime")
    if moment._zone is not zone:
        raise ValueError("fromutc: dt.tzinfo is not self")


def _required(moment: Any, method: str) -> Any:
    if (offset := getattr(moment, method)()) is None:
        raise ValueError(f"fromutc: non-None {method}() result required")
    return offset


def _missing(method: str) -> NoReturn:
    raise NotImplementedError(f"a tzinfo subclass must implement {method}()")


class tzinfo:
    __module__ = "datetime"
    __slots__ = ()

    def utcoffset(self, dt: Any, /) -> Any:
        _missing("utcoffset")

    def dst(self, dt: Any, /) -> Any:
        _missing("dst")

    def tzname(self, dt: Any, /) -> Any:
        _missing("tzname")

    def fromutc(self, dt: Any, /) -> Any:
        _check_belongs(dt, self)
        standard = dt + (_required(dt, "utcoffset") - _required(dt, "dst"))
        return standard + _required(standard, "dst")


class timezone(tzinfo):
    __module__ = "datetime"
    __slots__ = ("_name", "_shift")
    _name: str | None
    _shift: timedelta
    utc: timezone
    min: timezone
    max: timezone

    def __new__(cls, offset: timedelta, name: str = SAME) -> Any:
        if not isinstance(offset, timedelta):
            kind = type(offset).__name__
            raise TypeError(f"timezone() argument 1 must be datetime.timedelta, not {kind}")
        if name is not SAME and not isinstance(name, str):
            raise TypeError(f"timezone() argument 2 must be str, not {type(name).__name__}")
        check_offset(offset)
        if name is SAME:
            return _fixed(offset, None) if offset else UTC
        return _fixed(offset, name)

    def __init_subclass__(cls) -> None:
        raise TypeError("type 'datetime.timezone' is not an acceptable base type")

    def __getinitargs__(self) -> tuple[Any, ...]:
        return (self._shift,) if self._name is None else (self._shift, self._name)

    def __reduce__(self) -> Any:
        return timezone, self.__getinitargs__()

    def __eq__(self, other: object) -> bool:
        return self._shift == other._shift if isinstance(other, timezone) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._shift)

    def __repr__(self) -> str:
        if self is UTC:
            return "datetime.timezone.utc"
        return call_text(self, map(repr, self.__getinitargs__()))

    def __str__(self) -> str:
        if self._name is not None:
            return self._name
        return "UTC" + offset_text(self._shift._total or None)

    def utcoffset(self, dt: Any, /) -> timedelta:
        _check_query("utcoffset", dt)
        return self._shift

    def dst(self, dt: Any, /) -> None:
        _check_query("dst", dt)

    def tzname(self, dt: Any, /) -> str:
        _check_query("tzname", dt)
        return str(self)

    def fromutc(self, dt: Any, /) -> Any:
        _check_belongs(dt, self)
        return dt + self._shift


def _fixed(offset: timedelta, name: str | None) -> timezone:
    self = object.__new__(timezone)
    self._shift, self._name = offset, name
    return self


def zone_at(offset: int | None, name: str | None = None) -> timezone | None:
    """The timezone that text with this offset stands for."""
    return None if offset is None else timezone(duration(offset), name or SAME)


UTC = timezone.utc = _fixed(duration(0), None)
timezone.max = _fixed(timedelta(hours=23, minutes=59), None)
timezone.min = _fixed(-timezone.max._shift, None)
