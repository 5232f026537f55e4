"""What time, datetime and calendar share: the Gregorian calendar and its names in the C locale.

An ordinal counts days, with 1 January of the year 1 as day 1. That was a Monday.
"""

DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)

# The directives of strftime and strptime that stand for several others.
SHORTHANDS = {
    "c": "%a %b %e %H:%M:%S %Y",
    "r": "%I:%M:%S %p",
    "R": "%H:%M",
    "T": "%H:%M:%S",
    "x": "%m/%d/%y",
    "X": "%H:%M:%S",
}

# The arithmetic starts each year in March, which puts the leap day last. From there, every five
# months have 153 days.
_MARCH_OF_YEAR_0 = -305


def is_leap(year: int) -> bool:
    return year % (4 if year % 100 else 400) == 0


def month_length(year: int, month: int) -> int:
    return 28 + is_leap(year) if month == 2 else 30 + (month + month // 8) % 2


def to_ordinal(year: int, month: int, day: int) -> int:
    if month < 3:
        year -= 1
        month += 12
    days = year * 1461 // 4 - year // 100 + year // 400 + (153 * (month - 3) + 2) // 5
    return _MARCH_OF_YEAR_0 + days + day - 1


def from_ordinal(ordinal: int) -> tuple[int, int, int]:
    # In quarters of a day, all centuries are equally long, and so are all years within one.
    quarters = 4 * (ordinal - _MARCH_OF_YEAR_0) + 3
    in_century = quarters % 146097 | 3
    year = quarters // 146097 * 100 + in_century // 1461
    fifths = in_century % 1461 // 4 * 5 + 2
    month, day = fifths // 153 + 3, fifths % 153 // 5 + 1
    return (year, month, day) if month <= 12 else (year + 1, month - 12, day)


def to_iso_week(ordinal: int) -> tuple[int, int, int]:
    """The year, week and weekday of ISO 8601. A week belongs to the year of its Thursday."""
    weekday = (ordinal - 1) % 7 + 1
    thursday = ordinal - weekday + 4
    year = from_ordinal(thursday)[0]
    return year, (thursday - to_ordinal(year, 1, 1)) // 7 + 1, weekday


def from_iso_week(year: int, week: int, weekday: int) -> int:
    in_first_week = to_ordinal(year, 1, 4)
    monday = in_first_week - (in_first_week - 1) % 7 + 7 * (week - 1)
    if to_iso_week(monday)[0] != year:
        raise ValueError(f"Invalid week: {week}")
    if not 1 <= weekday <= 7:
        raise ValueError(f"Invalid weekday: {weekday} (range is [1, 7])")
    return monday + weekday - 1


def check_date(year: int, month: int, day: int) -> None:
    if not 1 <= year <= 9999:
        problem = f"year must be in 1..9999, not {year}"
    elif not 1 <= month <= 12:
        problem = f"month must be in 1..12, not {month}"
    elif 1 <= day <= 28 or 1 <= day <= month_length(year, month):
        return
    else:
        last = month_length(year, month)
        problem = f"day {day} must be in range 1..{last} for month {month} in year {year}"
    raise out_of_range(problem, year, month, day)


def out_of_range(problem: str, *values: int) -> Exception:
    """The exception for fields that are out of range. CPython keeps each in an int of C."""
    if all(-(2**31) <= value < 2**31 for value in values):
        return ValueError(problem)
    return OverflowError("signed integer is out of range")
