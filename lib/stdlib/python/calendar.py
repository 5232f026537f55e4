"""Calendars of months and years, as data, text and HTML. Names are those of the C locale."""

from datetime import date
from enum import IntEnum, global_enum

from _dates import DAY_NAMES, MONTH_NAMES, from_ordinal, is_leap, month_length, to_ordinal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import Any

error = ValueError


def _constants(name: str, words: Sequence[str], start: int) -> Any:
    make: Any = IntEnum
    return global_enum(make(name, [word.upper() for word in words], module=__name__, start=start))


Day = _constants("Day", DAY_NAMES, 0)
Month = _constants("Month", MONTH_NAMES, 1)


class _Names(tuple):  # type: ignore[type-arg]
    """A slice of it is a list."""

    def __getitem__(self, key: Any) -> Any:
        return list(self)[key]


day_name = _Names(DAY_NAMES)
day_abbr = _Names(name[:3] for name in day_name)
month_name = _Names(("", *MONTH_NAMES))
month_abbr = _Names(name[:3] for name in month_name)
mdays = [0] + [month_length(1, month) for month in range(1, 13)]


class IllegalMonthError(ValueError, IndexError):
    def __init__(self, month: int) -> None:
        super().__init__(f"bad month number {month!r}; must be 1-12")
        self.month = month


class IllegalWeekdayError(ValueError):
    def __init__(self, weekday: int) -> None:
        super().__init__(f"bad weekday number {weekday!r}; must be 0 (Monday) to 6 (Sunday)")
        self.weekday = weekday


def _check_month(month: int) -> None:
    if not 1 <= month <= 12:
        raise IllegalMonthError(month)


def isleap(year: int) -> Any:
    return is_leap(year)


def leapdays(y1: int, y2: int) -> Any:
    return to_ordinal(y2, 1, 1) - to_ordinal(y1, 1, 1) - 365 * (y2 - y1)


def weekday(year: int, month: int, day: int) -> Any:
    # The weekdays repeat every 400 years.
    return Day(date(year if 1 <= year <= 9999 else 400 + year % 400, month, day).weekday())


def monthrange(year: int, month: int) -> tuple[Any, int]:
    _check_month(month)
    return weekday(year, month, 1), month_length(year, month)


def timegm(tuple: Sequence[Any]) -> Any:
    year, month, day, hour, minute, second = tuple[:6]
    days = date(year, month, 1).toordinal() - to_ordinal(1970, 1, 2) + day
    return days * 86400 + hour * 3600 + minute * 60 + second


def _in_rows(items: Iterable[Any], width: int) -> list[Any]:
    items = list(items)
    return [items[start : start + width] for start in range(0, len(items), width)]


def _by_month(of_month: Callable[[int, int], Any], year: int, width: int) -> list[Any]:
    return _in_rows([of_month(year, month) for month in range(1, 13)], width)


class Calendar:
    def __init__(self, firstweekday: int = 0) -> None:
        self._start = firstweekday

    def getfirstweekday(self) -> int:
        return self._start % 7

    def setfirstweekday(self, firstweekday: int) -> None:
        self._start = firstweekday

    firstweekday = property(getfirstweekday, setfirstweekday)

    def iterweekdays(self) -> Iterator[int]:
        return ((self._start + place) % 7 for place in range(7))

    def itermonthdays4(self, year: int, month: int) -> Iterator[tuple[int, ...]]:
        first_weekday, length = monthrange(year, month)
        first = to_ordinal(year, month, 1)
        for start in range(first - (first_weekday - self._start) % 7, first + length, 7):
            for ordinal in range(start, start + 7):
                yield *from_ordinal(ordinal), (ordinal - 1) % 7

    def itermonthdays3(self, year: int, month: int) -> Iterator[tuple[int, ...]]:
        return (day[:3] for day in self.itermonthdays4(year, month))

    def itermonthdays2(self, year: int, month: int) -> Iterator[tuple[int, ...]]:
        return (
            day[2:] if day[1] == month else (0, day[3]) for day in self.itermonthdays4(year, month)
        )

    def itermonthdays(self, year: int, month: int) -> Iterator[int]:
        return (day[0] for day in self.itermonthdays2(year, month))

    def itermonthdates(self, year: int, month: int) -> Iterator[date]:
        return (date(*day) for day in self.itermonthdays3(year, month))

    def monthdatescalendar(self, year: int, month: int) -> list[Any]:
        return _in_rows(self.itermonthdates(year, month), 7)

    def monthdays2calendar(self, year: int, month: int) -> list[Any]:
        return _in_rows(self.itermonthdays2(year, month), 7)

    def monthdayscalendar(self, year: int, month: int) -> list[Any]:
        return _in_rows(self.itermonthdays(year, month), 7)

    def yeardatescalendar(self, year: int, width: int = 3) -> list[Any]:
        return _by_month(self.monthdatescalendar, year, width)

    def yeardays2calendar(self, year: int, width: int = 3) -> list[Any]:
        return _by_month(self.monthdays2calendar, year, width)

    def yeardayscalendar(self, year: int, width: int = 3) -> list[Any]:
        return _by_month(self.monthdayscalendar, year, width)


def _month_title(year: int, month: int, with_year: bool) -> Any:
    _check_month(month)
    return f"{month_name[month]} {year}" if with_year else month_name[month]


def _joined_lines(lines: Iterable[str], spacing: int) -> str:
    return "".join(line.rstrip() + "\n" * max(spacing, 1) for line in lines)


def formatstring(cols: Iterable[str], colwidth: int = 20, spacing: int = 6) -> str:
    return (" " * spacing).join(column.center(colwidth) for column in cols)


def format(cols: Iterable[str], colwidth: int = 20, spacing: int = 6) -> None:
    print(formatstring(cols, colwidth, spacing))


class TextCalendar(Calendar):
    def formatday(self, day: int, weekday: int, width: int) -> str:
        return (f"{day:2}" if day else "").center(width)

    def formatweek(self, theweek: Iterable[tuple[int, int]], width: int) -> str:
        return " ".join(self.formatday(*day, width) for day in theweek)

    def formatweekday(self, day: int, width: int) -> Any:
        return (day_abbr if width < 9 else day_name)[day][:width].center(width)

    def formatweekheader(self, width: int) -> str:
        return " ".join(self.formatweekday(day, width) for day in self.iterweekdays())

    def formatmonthname(
        self, theyear: int, themonth: int, width: int, withyear: bool = True
    ) -> Any:
        return _month_title(theyear, themonth, withyear).center(width)

    def _month_lines(self, year: int, month: int, width: int, with_year: bool) -> list[str]:
        title = self.formatmonthname(year, month, 7 * width + 6, with_year)
        weeks = [self.formatweek(week, width) for week in self.monthdays2calendar(year, month)]
        return [title, self.formatweekheader(width), *weeks]

    def formatmonth(self, theyear: int, themonth: int, w: int = 0, l: int = 0) -> str:  # noqa: E741
        return _joined_lines(self._month_lines(theyear, themonth, max(w, 2), True), l)

    def formatyear(self, theyear: int, w: int = 2, l: int = 1, c: int = 6, m: int = 3) -> str:  # noqa: E741
        w, c = max(w, 2), max(c, 2)
        lines = [repr(theyear).center((7 * w + 6 + c) * m - c)]
        for months in _by_month(lambda y, n: self._month_lines(y, n, w, False), theyear, m):
            lines.append("")
            for row in range(max(map(len, months))):
                cells = ["".join(month[row : row + 1]) for month in months]
                lines.append(formatstring(cells, 7 * w + 6, c))
        return _joined_lines(lines, l)

    def prweek(self, theweek: Iterable[tuple[int, int]], width: int) -> None:
        print(end=self.formatweek(theweek, width))

    def prmonth(self, theyear: int, themonth: int, w: int = 0, l: int = 0) -> None:  # noqa: E741
        print(end=self.formatmonth(theyear, themonth, w, l))

    def pryear(self, theyear: int, w: int = 0, l: int = 0, c: int = 6, m: int = 3) -> None:  # noqa: E741
        print(end=self.formatyear(theyear, w, l, c, m))


def _element(tag: str, content: Any, attributes: str = "") -> str:
    return f"<{tag}{attributes}>{content}</{tag}>"


def _heading(text: Any, columns: int, style: str) -> str:
    return _element("tr", _element("th", text, f' colspan="{columns}" class="{style}"'))


def _table(rows: str, style: str) -> str:
    return _element(
        "table", "\n" + rows, f' border="0" cellpadding="0" cellspacing="0" class="{style}"'
    )


class HTMLCalendar(Calendar):
    cssclasses = cssclasses_weekday_head = [name.lower() for name in day_abbr]  # noqa: RUF012
    cssclass_noday = "noday"
    cssclass_month = cssclass_month_head = "month"
    cssclass_year = cssclass_year_head = "year"

    def formatday(self, day: int, weekday: int) -> str:
        style = self.cssclasses[weekday] if day else self.cssclass_noday
        return _element("td", day or "&nbsp;", f' class="{style}"')

    def formatweek(self, theweek: Iterable[tuple[int, int]]) -> str:
        return _element("tr", "".join(self.formatday(*day) for day in theweek))

    def formatweekday(self, day: int) -> str:
        return _element("th", day_abbr[day], f' class="{self.cssclasses_weekday_head[day]}"')

    def formatweekheader(self) -> str:
        return _element("tr", "".join(map(self.formatweekday, self.iterweekdays())))

    def formatmonthname(self, theyear: int, themonth: int, withyear: bool = True) -> str:
        return _heading(_month_title(theyear, themonth, withyear), 7, self.cssclass_month_head)

    def formatmonth(self, theyear: int, themonth: int, withyear: bool = True) -> str:
        rows = [self.formatmonthname(theyear, themonth, withyear), self.formatweekheader()]
        rows += map(self.formatweek, self.monthdays2calendar(theyear, themonth))
        return _table(_joined_lines(rows, 1), self.cssclass_month) + "\n"

    def formatyear(self, theyear: int, width: int = 3) -> str:
        width = max(width, 1)
        cells = _by_month(
            lambda y, n: _element("td", self.formatmonth(y, n, False)), theyear, width
        )
        rows = "".join(_element("tr", "".join(row)) for row in cells)
        return _table(_heading(theyear, width, self.cssclass_year_head) + rows, self.cssclass_year)

    def formatyearpage(
        self,
        theyear: int,
        width: int = 3,
        css: str | None = "calendar.css",
        encoding: str | None = None,
    ) -> bytes:
        encoding = encoding or "utf-8"
        link = "" if css is None else f'<link rel="stylesheet" type="text/css" href="{css}" />\n'
        page = (
            f'<?xml version="1.0" encoding="{encoding}"?>\n'
            '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" '
            '"http://www.w3.org/TR/xhtml1/DTD/xhtml1-strict.dtd">\n<html>\n<head>\n'
            f'<meta http-equiv="Content-Type" content="text/html; charset={encoding}" />\n'
            f"{link}<title>Calendar for {theyear}</title>\n</head>\n"
            f"<body>\n{self.formatyear(theyear, width)}</body>\n</html>\n"
        )
        return page.encode(encoding, "xmlcharrefreplace")


_shared = TextCalendar()
firstweekday, monthcalendar = _shared.getfirstweekday, _shared.monthdayscalendar
week, weekheader, prweek = _shared.formatweek, _shared.formatweekheader, _shared.prweek
month, prmonth = _shared.formatmonth, _shared.prmonth
calendar, prcal = _shared.formatyear, _shared.pryear


def setfirstweekday(firstweekday: int) -> None:
    if not 0 <= firstweekday <= 6:
        raise IllegalWeekdayError(firstweekday)
    _shared.firstweekday = firstweekday


__all__ = [
    "Calendar",
    "Day",
    "HTMLCalendar",
    "IllegalMonthError",
    "IllegalWeekdayError",
    "Month",
    "TextCalendar",
    "calendar",
    "day_abbr",
    "day_name",
    "firstweekday",
    "isleap",
    "leapdays",
    "month",
    "month_abbr",
    "month_name",
    "monthcalendar",
    "monthrange",
    "prcal",
    "prmonth",
    "setfirstweekday",
    "timegm",
    "weekday",
    "weekheader",
]
__all__ += [name.upper() for name in DAY_NAMES + MONTH_NAMES]
