"""strftime, with the directives, flags and widths of the GNU C library in the C locale."""

from . import DAY_NAMES, MONTH_NAMES, SHORTHANDS, to_iso_week, to_ordinal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, WEEKDAY, YEAR_DAY = range(8)


def _iso_week(time: Sequence[int]) -> tuple[int, int, int]:
    return to_iso_week(to_ordinal(time[YEAR], 1, time[YEAR_DAY]))


def _week(time: Sequence[int], first_weekday: int) -> int:
    return (time[YEAR_DAY] + 6 - (time[WEEKDAY] - first_weekday) % 7) // 7


# For each directive its width, what pads it, and its value.
_DIRECTIVES: dict[str, tuple[int, str, Callable[[Sequence[int]], Any]]] = {
    "a": (0, " ", lambda t: DAY_NAMES[t[WEEKDAY]][:3]),
    "A": (0, " ", lambda t: DAY_NAMES[t[WEEKDAY]]),
    "b": (0, " ", lambda t: MONTH_NAMES[t[MONTH] - 1][:3]),
    "B": (0, " ", lambda t: MONTH_NAMES[t[MONTH] - 1]),
    "C": (2, "0", lambda t: t[YEAR] // 100),
    "d": (2, "0", lambda t: t[DAY]),
    "e": (2, " ", lambda t: t[DAY]),
    "g": (2, "0", lambda t: _iso_week(t)[0] % 100),
    "G": (0, "0", lambda t: _iso_week(t)[0]),
    "h": (0, " ", lambda t: MONTH_NAMES[t[MONTH] - 1][:3]),
    "H": (2, "0", lambda t: t[HOUR]),
    "I": (2, "0", lambda t: t[HOUR] % 12 or 12),
    "j": (3, "0", lambda t: t[YEAR_DAY]),
    "k": (2, " ", lambda t: t[HOUR]),
    "l": (2, " ", lambda t: t[HOUR] % 12 or 12),
    "m": (2, "0", lambda t: t[MONTH]),
    "M": (2, "0", lambda t: t[MINUTE]),
    "n": (0, " ", lambda t: "\n"),
    "p": (0, " ", lambda t: "AM" if t[HOUR] < 12 else "PM"),
    "P": (0, " ", lambda t: "am" if t[HOUR] < 12 else "pm"),
    "s": (0, " ", lambda t: int(__import__("time").mktime(tuple(t)))),
    "S": (2, "0", lambda t: t[SECOND]),
    "t": (0, " ", lambda t: "\t"),
    "u": (0, "0", lambda t: t[WEEKDAY] + 1),
    "U": (2, "0", lambda t: _week(t, 6)),
    "V": (2, "0", lambda t: _iso_week(t)[1]),
    "w": (0, "0", lambda t: (t[WEEKDAY] + 1) % 7),
    "W": (2, "0", lambda t: _week(t, 0)),
    "y": (2, "0", lambda t: t[YEAR] % 100),
    "Y": (0, "0", lambda t: t[YEAR]),
    "%": (0, " ", lambda t: "%"),
}
_SHORTHANDS = {**SHORTHANDS, "D": "%m/%d/%y", "F": "%Y-%m-%d"}
_PADDING_FLAGS = {"-": "", "_": " ", "0": "0"}

# A format is compiled to pairs of literal text and the directive after it.
_compiled: dict[str, list[tuple[str, str]]] = {}


def _compile(format: str) -> list[tuple[str, str]]:
    pairs, start = [], 0
    while (percent := format.find("%", start)) >= 0:
        end = percent + 1
        for allowed in ("-_0^#", "0123456789"):
            while end < len(format) and format[end] in allowed:
                end += 1
        end += 2 if format.startswith(("E", "O", ":z"), end) else 1
        pairs.append((format[start:percent], format[percent:end]))
        start = end
    pairs.append((format[start:], ""))
    if len(_compiled) >= 32:
        _compiled.clear()
    _compiled[format] = pairs
    return pairs


def _expand(directive: str, time: Sequence[int], special: dict[str, Callable[[], str]]) -> str:
    """Any directive. One that is not known stays as it is."""
    letter, options = directive[-1], directive[1:-1].rstrip("EO")
    if len(directive) == 1 or options.endswith(":"):
        return directive
    if letter in _DIRECTIVES:
        width, padding, value_of = _DIRECTIVES[letter]
        text = str(value_of(time))
    elif letter in _SHORTHANDS:
        width, padding, text = 0, " ", render(_SHORTHANDS[letter], time, {})
    elif letter in "zZ" and "%" + letter in special:
        width, padding, text = 0, " ", special["%" + letter]()
    else:
        return directive
    least_width = options.lstrip("-_0^#")
    for flag in options.removesuffix(least_width):
        padding = _PADDING_FLAGS.get(flag, padding)
        if flag == "^" or (flag == "#" and letter in "aAbBh"):
            text = text if letter == "P" else text.upper()
        elif flag == "#" and letter in "pZ":
            text = text.lower()
    width = max(width if padding else 0, int(least_width or 0))
    return text.zfill(width) if padding == "0" else text.rjust(width)


def render(format: str, time: Sequence[int], special: dict[str, Callable[[], str]]) -> str:
    """`time` is a valid time tuple. `special` has the directives that the caller defines."""
    parts = []
    for literal, directive in _compiled.get(format) or _compile(format):
        parts.append(literal)
        if directive in special:
            parts.append(special[directive]())
        elif plain := _DIRECTIVES.get(directive[1:]):
            parts.append(str(plain[2](time)).rjust(plain[0], plain[1]))
        elif directive:
            parts.append(_expand(directive, time, special))
    return "".join(parts)
