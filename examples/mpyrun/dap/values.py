"""Showing the script's values, whose own methods may raise or never return.

This runs in the script's VM, in either dialect, and shares one name space with inspector.py. It
imports nothing, as the script would see that.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, TypeVar

    from _script import call_within

    T = TypeVar("T")

# In steps: for code that the user has not asked to run, such as a __repr__, and for what they have.
GLANCE = 200_000
EVALUATION = 10_000_000

SHORT_TEXT = 200
LONG_TEXT = 64 * 1024
DEEPEST_PREVIEW = 20
BRACKETS: dict[type, str] = {list: "[]", tuple: "()", dict: "{}", set: "{}"}
SEQUENCES = (list, tuple, bytes, bytearray)
CONTAINERS = (*SEQUENCES, dict, set, frozenset)
OTHER_SEQUENCES = ("array", "deque", "memoryview")  # By name, so that nothing is imported.
SCALARS = (type(None), bool, int, float, complex, str, range)


class Problem(Exception):
    """Its text is for the user as it is."""


class Overrun(Problem):
    def __str__(self) -> str:
        return "it takes too long"


def within(steps: int, function: "Callable[..., T]", *arguments: object) -> "T":
    return call_within(steps, lambda: function(*arguments), Overrun)


def message_of(error: BaseException) -> str:
    try:
        return shorten(within(GLANCE, str, error), LONG_TEXT)
    except BaseException:
        return "<str() failed>"


def describe_error(error: BaseException) -> str:
    kind, message = type(error).__name__, message_of(error)
    if isinstance(error, Problem):
        return message
    return f"{kind}: {message}" if message else kind


def shorten(text: str, room: int) -> str:
    return text if len(text) <= room else text[: max(room, 0)] + "..."


class Previewer:
    """As repr(), but its work is bounded by the room for the text."""

    def __init__(self, room: int, steps: int) -> None:
        self.room = room
        self.steps = steps
        self.slow_types: list[type] = []  # A list of a thousand of them costs only one overrun.

    def text_of(self, value: object) -> str:
        try:
            return self.part(value, self.room, [])
        except Exception as error:  # The __repr__ of an item has changed its container.
            return f"<{type(value).__name__}: {describe_error(error)}>"

    def part(self, value: "Any", room: int, outer: list[int]) -> str:
        kind = type(value)
        if kind in BRACKETS and value:
            opening, closing = BRACKETS[kind][0], BRACKETS[kind][1]
            if id(value) in outer or len(outer) == DEEPEST_PREVIEW:
                return f"{opening}...{closing}"
            items = ", ".join(self.items(value, room, [*outer, id(value)]))
            return f"{opening}{items}{',' if kind is tuple and len(value) == 1 else ''}{closing}"
        if kind in (str, bytes, bytearray) and len(value) > room:
            return repr(value[: max(room, 0)]) + "..."
        return repr(value) if kind is str else shorten(self.guarded_repr(value), room)

    def items(self, container: "Any", room: int, outer: list[int]) -> "Iterator[str]":
        for item in container.items() if type(container) is dict else container:
            if room <= 0:
                yield "..."
                return
            parts = item if type(container) is dict else (item,)
            text = ": ".join([self.part(each, max(room, 20), outer) for each in parts])
            room -= len(text) + 2
            yield text

    def guarded_repr(self, value: object) -> str:
        try:
            if type(value) in self.slow_types:
                raise Overrun
            return within(self.steps, repr, value)
        except BaseException as error:
            if isinstance(error, Overrun) and type(value) not in self.slow_types:
                self.slow_types.append(type(value))
            return f"<{type(value).__name__}, whose repr() failed: {describe_error(error)}>"


def is_sequence(value: object) -> bool:
    return issubclass(type(value), SEQUENCES) or type(value).__name__ in OTHER_SEQUENCES


def count_items(value: "Any") -> int:
    """0 unless it is a built-in container. To iterate over anything else could change it."""
    try:
        is_container = issubclass(type(value), CONTAINERS) or is_sequence(value)
        return within(GLANCE, len, value) if is_container else 0
    except BaseException:
        return 0


def items_between(container: "Any", start: int, stop: int) -> list[tuple[object, object]]:
    """Keys and values. The keys of a set are its positions."""
    if issubclass(type(container), SEQUENCES):
        return [(index, container[index]) for index in range(start, stop)]
    pairs = iter(container.items() if issubclass(type(container), dict) else enumerate(container))
    for _ in range(start):
        next(pairs)
    return [next(pairs) for _ in range(start, stop)]


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def is_routine(value: object) -> bool:
    name = type(value).__name__
    is_named_so = name in ("closure", "generator") or "function" in name or "method" in name
    return is_named_so and callable(value)


def may_have_attributes(value: object) -> bool:
    return type(value) not in SCALARS and type(value) not in CONTAINERS and not is_routine(value)


class Unreadable:
    """Stands for an attribute that has raised."""

    def __init__(self, error: BaseException) -> None:
        self.text = f"<{describe_error(error)}>"

    def __repr__(self) -> str:
        return self.text


def attributes_of(value: object) -> list[tuple[str, object]]:
    """Properties are among them, but methods are not."""
    try:
        names = within(GLANCE, lambda: [name for name in dir(value) if not is_special(name)])
        own = within(GLANCE, lambda: set(getattr(value, "__dict__", ())))
    except BaseException as error:
        return [("dir()", Unreadable(error))]
    found: list[tuple[str, object]] = []
    for name in names:
        try:
            attribute = within(GLANCE, getattr, value, name)
        except BaseException as error:
            attribute = Unreadable(error)
        if name in own or not is_routine(attribute):
            found.append((name, attribute))
    return found


def as_unicode(data: "Any") -> "Any":
    """Plain data with an escape for each character that UTF-8 cannot hold."""
    if isinstance(data, str):
        if data.isascii():
            return data
        return "".join([c if is_unicode(ord(c)) else f"\\u{ord(c):04x}" for c in data])
    if isinstance(data, dict):
        return {key: as_unicode(value) for key, value in data.items()}
    return [as_unicode(item) for item in data] if isinstance(data, (list, tuple)) else data


def is_unicode(code: int) -> bool:
    return code < 0xD800 or 0xE000 <= code <= 0x10FFFF
