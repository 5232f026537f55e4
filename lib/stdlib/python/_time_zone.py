"""Local time for a TZ that the script has set. The system knows only the TZ of the whole process.

TZ names a TZif file (RFC 8536), or is a rule of POSIX such as "CET-1CEST,M3.5.0,M10.5.0/3".
Anything else is UTC.
"""

from bisect import bisect_right
from struct import unpack_from

from utime import gmtime  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:
    type Kind = tuple[int, int, str]  # Seconds east of UTC, 1 for summer time, and the name.

_FOLDER = "/usr/share/zoneinfo/"
_HOUR, _DAY = 3600, 86400
_UTC = 0, 0, "UTC"
_DAYS_BEFORE_MONTH = 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365


def _seconds_in(text: str) -> int:
    """For [+-]hh[:mm[:ss]]."""
    parts = zip(text.lstrip("+-").split(":"), (_HOUR, 60, 1), strict=False)
    return sum(int(part) * unit for part, unit in parts) * (-1 if text[0] == "-" else 1)


def _take_kind(text: str) -> tuple[str, str, str]:
    """Splits off a name and the offset after it, which may be empty."""
    if text.startswith("<"):
        name, rest = text[1:].split(">", 1)
    else:
        size = next((i for i, letter in enumerate(text) if not letter.isalpha()), len(text))
        name, rest = text[:size], text[size:]
    after = rest.lstrip("+-:0123456789")
    return name, rest[: len(rest) - len(after)], after


def _moment_in(year: int, rule: str) -> int:
    """The local time of a change of the clocks, as seconds since 1970."""
    date, _, time = rule.partition("/")
    is_leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    day = 365 * (year - 1970) + (year - 1969) // 4 - (year - 1901) // 100 + (year - 1601) // 400
    if date.startswith("M"):
        month, week, weekday = map(int, date[1:].split("."))
        following = day + _DAYS_BEFORE_MONTH[month] + (is_leap and month >= 2)
        day += _DAYS_BEFORE_MONTH[month - 1] + (is_leap and month > 2)
        day += (weekday - day - 4) % 7 + 7 * (week - 1)  # 1970 began on a Thursday.
        day -= 7 * (day >= following)
    elif date.startswith("J"):
        day += int(date[1:]) - 1 + (is_leap and int(date[1:]) >= 60)
    else:
        day += int(date)
    return day * _DAY + _seconds_in(time or "2")


class _Zone:
    """The times at which the kind has changed, and a rule for those after the last."""

    def __init__(self, name: str) -> None:
        self._times: tuple[int, ...] = ()
        self._kinds: list[Kind] = []  # The one before the first change, and then one for each.
        self._standard: Kind = _UTC
        self._summer: Kind | None = None
        try:
            with open(name if name.startswith("/") else _FOLDER + name, "rb") as file:
                name = self._read(file.read())
        except OSError:
            pass
        if name:
            self._take_rule(name)

    def _read(self, data: bytes) -> str:
        """Takes the changes from the second part of a file, which has 64-bit times."""
        if not data.startswith(b"TZif") or data[4] == 0:
            raise ValueError
        start = 0
        for width in 4, 8:
            flags, more_flags, leaps, count, kind_count, letters = unpack_from(
                ">6I", data, start + 20
            )
            times_at = start + 44
            kinds_at = times_at + (width + 1) * count
            names_at = kinds_at + 6 * kind_count
            start = names_at + letters + (width + 4) * leaps + flags + more_flags
        self._times = unpack_from(f">{count}q", data, times_at)
        for index in 0, *data[kinds_at - count : kinds_at]:
            offset, is_summer, name_at = unpack_from(">iBB", data, kinds_at + 6 * index)
            name = data[names_at + name_at : data.index(b"\0", names_at + name_at)]
            self._kinds.append((offset, is_summer, name.decode()))
        self._standard = self._kinds[-1]
        return data[start:].decode().strip()

    def _take_rule(self, text: str) -> None:
        name, offset, rest = _take_kind(text)
        self._standard = -_seconds_in(offset), 0, name
        if rest:
            name, offset, rest = _take_kind(rest)
            self._summer = -_seconds_in(offset) if offset else self._standard[0] + _HOUR, 1, name
            _, self._begins, self._ends = (rest or ",M3.2.0,M11.1.0").split(",")

    def kind_at(self, seconds: int) -> Kind:
        if (passed := bisect_right(self._times, seconds)) < len(self._times):
            return self._kinds[passed]
        if self._summer is None:
            return self._standard
        year = gmtime(seconds + self._standard[0])[0]
        begins = _moment_in(year, self._begins) - self._standard[0]
        ends = _moment_in(year, self._ends) - self._summer[0]
        is_summer = begins <= seconds < ends if begins < ends else not ends <= seconds < begins
        return self._summer if is_summer else self._standard


_latest: dict[str, _Zone] = {}


def _zone_named(name: str) -> _Zone:
    if name not in _latest:
        try:
            zone = _Zone(name.removeprefix(":"))
            zone.kind_at(2**32)  # This finds a fault in the rule.
        except (ValueError, IndexError):
            zone = _Zone("UTC0")
        _latest.clear()
        _latest[name] = zone
    return _latest[name]


def kind_at(name: str, seconds: int) -> Kind:
    return _zone_named(name).kind_at(seconds)


def seconds_of(name: str, local: int, is_summer: int) -> int:
    """As mktime(). A time that is skipped or repeated has the offset from before the change."""
    kind_at = _zone_named(name).kind_at
    before, after = kind_at(local - _DAY), kind_at(local + _DAY)
    kinds = [kind for kind in (before, after) if kind_at(local - kind[0]) == kind] + [before, after]
    if is_summer >= 0:
        near = [kind_at(local + months * 30 * _DAY) for months in (-3, 3, -6, 6)]
        kinds = [kind for kind in kinds + near if kind[1] == (is_summer > 0)] or kinds
    return local - kinds[0][0]
