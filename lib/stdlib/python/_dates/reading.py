"""strptime, in the C locale.

A format is compiled to a list of steps. A step is the name of a field and a reader, which lists the
ways to read that field at a position, longest first. Where a later step fails, the next way is
tried, so "%m%d" reads "131" as 31 January.
"""

from . import (
    DAY_NAMES,
    MONTH_NAMES,
    SHORTHANDS,
    check_date,
    from_iso_week,
    from_ordinal,
    to_ordinal,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    Readings = list[tuple[int, Any]]  # Each is the position after it, and its value.
    Reader = Callable[[str, int], Readings]


def _number(shortest: int, longest: int, least: int, most: int, padded: bool = False) -> Reader:
    def read(text: str, start: int) -> Readings:
        readings = []
        for end in range(min(start + longest, len(text)), start + shortest - 1, -1):
            digits = text[start:end].removeprefix(" ") if padded else text[start:end]
            if digits.isdecimal() and least <= (value := int(digits)) <= most:
                readings.append((end, value))
        return readings

    return read


def _one_of(words: Sequence[str], first: int = 0, length: int | None = None) -> Reader:
    choices = [(word[:length].lower(), value) for value, word in enumerate(words, first)]
    return lambda text, start: [
        (start + len(word), value)
        for word, value in choices
        if text[start : start + len(word)].lower() == word
    ]


def _spaces(text: str, start: int) -> Readings:
    end = start
    while text[end : end + 1].isspace():
        end += 1
    return [(end, None)] if end > start else []


def _fraction(text: str, start: int) -> Readings:
    """In microseconds."""
    readings = _number(1, 6, 0, 999999)(text, start)
    return [(end, value * 10 ** (start + 6 - end)) for end, value in readings]


def _offset(text: str, start: int) -> Readings:
    """In microseconds: Z, or a sign and HHMM[SS[.ffffff]], with or without colons."""
    sign = text[start : start + 1]
    if sign not in ("+", "-"):
        return [(start + 1, 0)] if sign == "Z" else []
    readings: Readings = []
    has_colons = text.startswith(":", start + 3)
    end, total = start + 1, 0
    for unit, most in ((3600, 99), (60, 59), (1, 59)):
        has_colon = unit < 3600 and text.startswith(":", end)
        if not (found := _number(2, 2, 0, most)(text, end + has_colon)):
            break
        if unit == 1 and has_colon != has_colons:
            raise ValueError(f"Inconsistent use of : in {text[start : found[0][0]]}")
        end, total = found[0][0], total + found[0][1] * unit * 10**6
        readings.insert(0, (end, total))
    if len(readings) == 3 and text.startswith(".", end):
        readings[:0] = [(after, total + part) for after, part in _fraction(text, end + 1)]
    return [(after, -value if sign == "-" else value) for after, value in readings[:-1]]


def _zone_name(text: str, start: int) -> Readings:
    """Its value is the name as it is written, and whether that means daylight saving time."""
    import time

    names = ("UTC", "GMT", *time.tzname[: 1 + time.daylight])
    readings = sorted(_one_of(names)(text, start), key=lambda reading: -reading[0])
    return [(end, (text[start:end], int(place == 3))) for end, place in readings]


_STEPS: dict[str, tuple[str, Reader]] = {
    "a": ("weekday", _one_of(DAY_NAMES, 1, 3)),
    "A": ("weekday", _one_of(DAY_NAMES, 1)),
    "b": ("month", _one_of(MONTH_NAMES, 1, 3)),
    "B": ("month", _one_of(MONTH_NAMES, 1)),
    "d": ("day", _number(1, 2, 1, 31, padded=True)),
    "f": ("microsecond", _fraction),
    "G": ("iso_year", _number(4, 4, 0, 9999)),
    "H": ("hour", _number(1, 2, 0, 23, padded=True)),
    "I": ("hour_of_12", _number(1, 2, 1, 12, padded=True)),
    "j": ("year_day", _number(1, 3, 1, 366)),
    "m": ("month", _number(1, 2, 1, 12)),
    "M": ("minute", _number(1, 2, 0, 59)),
    "p": ("half", _one_of(("am", "pm"))),
    "S": ("second", _number(1, 2, 0, 61)),
    "u": ("weekday", _number(1, 1, 1, 7)),
    "U": ("week_from_sunday", _number(1, 2, 0, 53)),
    "V": ("iso_week", _number(1, 2, 1, 53)),
    "w": ("weekday", _number(1, 1, 0, 6)),
    "W": ("week_from_monday", _number(1, 2, 0, 53)),
    "y": ("short_year", _number(2, 2, 0, 99)),
    "Y": ("year", _number(4, 4, 0, 9999)),
    "z": ("offset", _offset),
    "Z": ("zone", _zone_name),
    "%": ("", _one_of("%")),
}
_SYNONYMS = {"e": "d", "k": "H", "l": "I", "P": "p"}
_compiled: dict[str, list[tuple[str, Reader]]] = {}


def _compile(format: str) -> list[tuple[str, Reader]]:
    steps: list[tuple[str, Reader]] = []
    characters = iter(format)
    for character in characters:
        if character.isspace():
            if not steps or steps[-1][1] is not _spaces:
                steps.append(("", _spaces))
        elif character != "%":
            steps.append(("", _one_of(character)))
        elif (letter := next((c for c in characters if c not in "-_0^#EO"), "")) in SHORTHANDS:
            steps += _compile(SHORTHANDS[letter])
        elif step := _STEPS.get(_SYNONYMS.get(letter, letter)):
            if step[0] and step in steps:
                raise ValueError(f"'{letter}' is a repeated directive in format '{format}'")
            steps.append(step)
        elif letter.strip():
            raise ValueError(f"'{letter}' is a bad directive in format '{format}'") from None
        else:
            raise ValueError(f"stray % in format '{format}'") from None
    return steps


def _match(text: str, format: str) -> dict[str, Any]:
    if (steps := _compiled.get(format)) is None:
        if len(_compiled) >= 32:
            _compiled.clear()
        steps = _compiled[format] = _compile(format)
    fields = {}
    untried: list[Readings] = []  # For each step that has been taken.
    position = 0
    while len(untried) < len(steps):
        readings = steps[len(untried)][1](text, position)
        while not readings:
            if not untried:
                raise ValueError(f"time data {text!r} does not match format {format!r}")
            readings = untried.pop()
        position, fields[steps[len(untried)][0]] = readings.pop(0)
        untried.append(readings)
    if position < len(text):
        raise ValueError(f"unconverted data remains: {text[position:]}")
    return fields


def _iso_ordinal(fields: dict[str, Any]) -> int:
    if "iso_year" in fields and "year_day" in fields:
        raise ValueError(
            "Day of the year directive '%j' is not compatible with ISO year directive '%G'. "
            "Use '%Y' instead."
        )
    if not ("iso_year" in fields and "iso_week" in fields and "weekday" in fields):
        raise ValueError(
            "ISO year directive '%G' and ISO week directive '%V' must be used together, and with "
            "a weekday directive ('%A', '%a', '%w', or '%u')."
        )
    return from_iso_week(fields["iso_year"], fields["iso_week"], fields["weekday"] or 7)


def _date(fields: dict[str, Any]) -> tuple[int, int, int]:
    if "iso_year" in fields or "iso_week" in fields:
        return from_ordinal(_iso_ordinal(fields))
    year = fields.get("year", 1900)
    if "short_year" in fields:
        year = 1969 + (fields["short_year"] - 69) % 100
    if "year_day" in fields:
        return from_ordinal(to_ordinal(year, 1, fields["year_day"]))
    for name, first_weekday in (("week_from_monday", 1), ("week_from_sunday", 0)):
        if name in fields and "weekday" in fields:
            new_year = to_ordinal(year, 1, 1)
            first_week = new_year + (first_weekday - new_year) % 7
            # A year that starts with a whole week has no week 0.
            week = max(fields[name], first_week == new_year)
            return from_ordinal(first_week + 7 * week - 7 + (fields["weekday"] - first_weekday) % 7)
    return year, fields.get("month", 1), fields.get("day", 1)


def parse(text: str, format: str) -> tuple[tuple[int, ...], int, int | None, str | None]:
    """A time tuple, the microsecond, the offset from UTC in microseconds, and the zone's name."""
    for place, argument in enumerate((text, format)):
        if not isinstance(argument, str):
            raise TypeError(f"strptime() argument {place} must be str, not {type(argument)}")
    fields = _match(text, format)
    year, month, day = _date(fields)
    # Without a year, 29 February may exist.
    is_bare_leap_day = (month, day) == (2, 29) and not ("year" in fields or "short_year" in fields)
    check_date(1904 if is_bare_leap_day else year, month, day)
    ordinal = to_ordinal(year, month, day)
    year_day = fields.get("year_day", ordinal - to_ordinal(year, 1, 0))
    hour = fields.get("hour", 0)
    if "hour_of_12" in fields:
        hour = fields["hour_of_12"] % 12 + 12 * fields.get("half", 0)
    zone, is_dst = fields.get("zone", (None, -1))
    time = (
        *(year, month, day, hour, fields.get("minute", 0), fields.get("second", 0)),
        *((fields.get("weekday", ordinal) - 1) % 7, year_day, is_dst),
    )
    return time, fields.get("microsecond", 0), fields.get("offset"), zone
