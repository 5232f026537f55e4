"""Printing nested data so that it fits a width."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

__all__ = ["PrettyPrinter", "isreadable", "isrecursive", "pformat", "pp", "pprint", "saferepr"]

_SCALARS = frozenset((str, bytes, bytearray, float, complex, bool, type(None)))
_BRACKETS = {"dict": "{}", "list": "[]", "tuple": "()"}

# The types that can be spread over lines, by name, so that no module need be imported.
_LAYOUTS = {
    "bytearray": "bytearray",
    "bytes": "bytes",
    "dict": "dict",
    "frozenset": "set",
    "list": "list",
    "mappingproxy": "mappingproxy",
    "set": "set",
    "str": "str",
    "tuple": "tuple",
    "ChainMap": "chain_map",
    "Counter": "counter",
    "OrderedDict": "ordered_dict",
    "UserDict": "wrapper",
    "UserList": "wrapper",
    "UserString": "wrapper",
    "defaultdict": "defaultdict",
    "deque": "deque",
    "SimpleNamespace": "namespace",
}
_COMMON_LAYOUTS: dict[type, str] = {dict: "dict", list: "list", tuple: "tuple", str: "str"}


def _layout_of(value: object) -> str | None:
    """A class that has a repr of its own is shown by that alone."""
    if layout := _COMMON_LAYOUTS.get(type(value)):
        return layout
    for cls in type(value).__mro__:
        if cls.__name__ in _LAYOUTS and cls.__module__ in ("builtins", "collections", "types"):
            return _LAYOUTS[cls.__name__]
        if "__repr__" in cls.__dict__:
            code = getattr(cls.__repr__, "__code__", None)
            is_generated = code and code.co_filename.startswith("<frozen dataclasses")
            return "dataclass" if is_generated else None
    return None


class _SortKey:
    """Orders values that cannot be compared by their types, and then by their addresses."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __lt__(self, other: _SortKey) -> Any:
        try:
            return self.value < other.value
        except TypeError:
            return self._fallback() < other._fallback()

    def _fallback(self) -> tuple[str, int]:
        return str(type(self.value)), id(self.value)


def _sorted_items(mapping: Any) -> list[Any]:
    try:
        return sorted(mapping.items(), key=lambda item: item[0])
    except TypeError:
        return sorted(mapping.items(), key=lambda item: _SortKey(item[0]))


def _recursion(value: object) -> str:
    return f"<Recursion on {type(value).__name__} with id={id(value)}>"


def _words(line: str) -> Iterator[str]:
    """Each with the white space that follows it."""
    start = 0
    for index in range(1, len(line)):
        if line[index - 1].isspace() and not line[index].isspace():
            yield line[start:index]
            start = index
    yield line[start:]


def _packed(parts: list[Any], width: int, last_width: int) -> Iterator[str]:
    """The reprs of runs of `parts`, each as long as fits."""
    run = parts[0]
    for number, part in enumerate(parts[1:], 2):
        if len(repr(run + part)) > (last_width if number == len(parts) else width):
            yield repr(run)
            run = part
        else:
            run += part
    yield repr(run)


class _Page:
    """Lays out one value. Its text starts at `column`, and `tail` characters will follow it."""

    def __init__(self, printer: PrettyPrinter) -> None:
        self.printer: PrettyPrinter = printer
        self.width = printer._width
        self.step = printer._indent
        self.shows_all = printer._depth is None and type(printer) is PrettyPrinter
        self.open: dict[int, int] = {}  # The ids of the containers around the current value.

    def flat(self, value: object) -> str:
        printer = self.printer
        return printer.format(value, dict(self.open), printer._depth, len(self.open))[0]

    def has_too_many_items(self, value: Any, room: int) -> bool:
        """Whether the commas alone are too wide, which saves trying it on one line."""
        return self.shows_all and type(value) in (list, dict, tuple) and len(value) > max(room, 0)

    def show(self, value: Any, column: int, tail: int) -> str:
        if id(value) in self.open:
            return _recursion(value)
        room = self.width - column - tail
        if self.has_too_many_items(value, room):
            layout = _layout_of(value)
        else:
            text = self.flat(value)
            layout = _layout_of(value) if len(text) > room else None
            if layout is None or (layout not in ("dataclass", "namespace") and not len(value)):
                return text
        self.open[id(value)] = 1
        text = str(getattr(self, f"spread_{layout}")(value, column, tail))
        del self.open[id(value)]
        return text

    def rows(self, pairs: list[tuple[str, Any]], column: int, tail: int) -> str:
        """One value on each line, after its label."""
        texts = [
            label + self.show(value, column + len(label), tail if number == len(pairs) else 1)
            for number, (label, value) in enumerate(pairs, 1)
        ]
        return (",\n" + " " * column).join(texts)

    def filled(self, items: list[Any], column: int, tail: int) -> str:
        """As many values on each line as fit."""
        lines: list[str] = []
        room = -1
        for number, item in enumerate(items, 1):
            text, after = self.flat(item), tail if number == len(items) else 1
            if len(", ") + len(text) + after <= room:
                lines[-1] += ", " + text
                room -= len(text) + 2
            else:
                lines.append(self.show(item, column, after))
                room = self.width - column - len(text)
        return (",\n" + " " * column).join(lines)

    def sequence(self, items: Iterable[Any], column: int, tail: int) -> str:
        """`column` is that of the opening bracket, and `tail` counts the closing one."""
        column, padding = column + self.step, " " * (self.step - 1)
        if self.printer._compact:
            return padding + self.filled(list(items), column, tail)
        return padding + self.rows([("", item) for item in items], column, tail)

    def mapping(self, items: Iterable[Any], column: int, tail: int) -> str:
        pairs = [(self.flat(key) + ": ", value) for key, value in items]
        return "{" + " " * (self.step - 1) + self.rows(pairs, column + self.step, tail + 1) + "}"

    def call(self, name: str, pairs: list[tuple[str, Any]], column: int, tail: int) -> str:
        return f"{name}({self.rows(pairs, column + len(name) + 1, tail + 1)})"

    def literals(self, pieces: list[str], column: int, needs_brackets: bool) -> str:
        text = ("\n" + " " * column).join(pieces)
        return f"({text})" if needs_brackets else text

    def spread_dict(self, value: Any, column: int, tail: int) -> str:
        items = _sorted_items(value) if self.printer._sort_dicts else value.items()
        return self.mapping(items, column, tail)

    def spread_list(self, value: Any, column: int, tail: int) -> str:
        return f"[{self.sequence(value, column, tail + 1)}]"

    def spread_tuple(self, value: Any, column: int, tail: int) -> str:
        end = ",)" if len(value) == 1 else ")"
        return "(" + self.sequence(value, column, tail + len(end)) + end

    def spread_set(self, value: Any, column: int, tail: int) -> str:
        start, end = ("", "}") if type(value) is set else (type(value).__name__ + "(", "})")
        items = sorted(value, key=_SortKey)
        return start + "{" + self.sequence(items, column + len(start), tail + len(end)) + end

    def spread_str(self, value: str, column: int, tail: int) -> str:
        is_alone = len(self.open) == 1
        column, tail = column + is_alone, tail + is_alone
        lines, width = value.splitlines(True), self.width - column
        pieces: list[str] = []
        for number, line in enumerate(lines, 1):
            last_width = width - tail if number == len(lines) else width
            pieces += _packed(list(_words(line)), width, last_width)
        return self.literals(pieces, column, is_alone and len(pieces) > 1)

    def spread_bytes(self, value: bytes, column: int, tail: int) -> str:
        if len(value) <= 4:
            return repr(value)
        is_alone = len(self.open) == 1
        width = self.width - column - is_alone
        parts = [value[start : start + 4] for start in range(0, len(value), 4)]
        pieces = _packed(parts, width, width - tail - is_alone if len(value) % 4 else width)
        return self.literals(list(pieces), column + is_alone, is_alone)

    def spread_bytearray(self, value: bytearray, column: int, tail: int) -> str:
        return self.call("bytearray", [("", bytes(value))], column, tail)

    def spread_mappingproxy(self, value: Any, column: int, tail: int) -> str:
        return self.call("mappingproxy", [("", value.copy())], column, tail)

    def spread_ordered_dict(self, value: Any, column: int, tail: int) -> str:
        return self.call(type(value).__name__, [("", list(value.items()))], column, tail)

    def spread_chain_map(self, value: Any, column: int, tail: int) -> str:
        return self.call(type(value).__name__, [("", each) for each in value.maps], column, tail)

    def spread_counter(self, value: Any, column: int, tail: int) -> str:
        name = type(value).__name__
        return f"{name}({self.mapping(value.most_common(), column + len(name) + 1, tail + 1)})"

    def spread_defaultdict(self, value: Any, column: int, tail: int) -> str:
        start = type(value).__name__ + "("
        column += len(start)
        items = self.spread_dict(value, column, tail + 1)
        return f"{start}{self.flat(value.default_factory)},\n{' ' * column}{items})"

    def spread_deque(self, value: Any, column: int, tail: int) -> str:
        start = type(value).__name__ + "("
        column += len(start)
        if value.maxlen is None:
            return f"{start}[{self.sequence(value, column, tail + 2)}])"
        return f"{start}[{self.sequence(value, column, 2)}],\n{' ' * column}maxlen={value.maxlen})"

    def spread_wrapper(self, value: Any, column: int, tail: int) -> str:
        del self.open[id(value)]  # It adds no level of its own.
        text = self.show(value.data, column, tail)
        self.open[id(value)] = 1
        return text

    def record(self, name: str, fields: Iterable[Any], column: int, tail: int) -> str:
        pairs = [(f"{key}=", _CYCLE if id(value) in self.open else value) for key, value in fields]
        return self.call(name, pairs, column, tail - 1)

    def spread_namespace(self, value: Any, column: int, tail: int) -> str:
        name = type(value).__name__
        name = "namespace" if name == "SimpleNamespace" else name
        return self.record(name, vars(value).items(), column, tail)

    def spread_dataclass(self, value: Any, column: int, tail: int) -> str:
        from dataclasses import fields

        shown = [(field.name, getattr(value, field.name)) for field in fields(value) if field.repr]
        return self.record(type(value).__name__, shown, column, tail)


class _Cycle:
    def __repr__(self) -> str:
        return "..."


_CYCLE = _Cycle()


class PrettyPrinter:
    def __init__(
        self,
        indent: int = 1,
        width: int = 80,
        depth: int | None = None,
        stream: Any = None,
        *,
        compact: bool = False,
        sort_dicts: bool = True,
        underscore_numbers: bool = False,
    ) -> None:
        self._indent, self._width, self._depth = int(indent), int(width), depth
        if self._indent < 0:
            raise ValueError("indent must be >= 0")
        if depth is not None and depth <= 0:
            raise ValueError("depth must be > 0")
        if self._width == 0:
            raise ValueError("width must be != 0")
        self._stream = sys.stdout if stream is None else stream
        self._compact = compact
        self._sort_dicts = sort_dicts
        self._underscore_numbers = underscore_numbers

    def pprint(self, object: object) -> None:
        if self._stream is not None:
            self._stream.write(self.pformat(object) + "\n")

    def pformat(self, object: object) -> str:
        return _Page(self).show(object, 0, 0)

    def isrecursive(self, object: object) -> bool:
        return self.format(object, {}, 0, 0)[2]

    def isreadable(self, object: object) -> bool:
        _, is_readable, is_recursive = self.format(object, {}, 0, 0)
        return is_readable and not is_recursive

    def format(
        self, object: Any, context: dict[int, int], maxlevels: int | None, level: int
    ) -> tuple[str, bool, bool]:
        """The text on one line, whether eval() could read it, and whether it holds itself."""
        cls: Any = type(object)
        if cls in _SCALARS:
            return repr(object), True, False
        if cls is int or (isinstance(object, int) and cls.__repr__ is int.__repr__):
            return f"{object:_d}" if self._underscore_numbers else repr(object), True, False
        layout = _layout_of(object)
        if layout not in _BRACKETS:
            text = repr(object)
            return text, text[:1] not in "<", False
        brackets, identity = _BRACKETS[layout], id(object)
        start, end = brackets[0], ",)" if layout == "tuple" and len(object) == 1 else brackets[1]
        if maxlevels and level >= maxlevels and object:
            return f"{start}...{end}", False, identity in context
        if identity in context:
            return _recursion(object), False, True
        context[identity] = 1
        text, separator, all_readable, any_recursive = start, "", True, False
        for each in self._keys_and_values(object) if layout == "dict" else object:
            part, is_readable, is_recursive = self.format(each, context, maxlevels, level + 1)
            text += separator + part
            separator = ": " if layout == "dict" and separator != ": " else ", "
            if is_recursive or not is_readable:
                all_readable &= bool(is_readable)
                any_recursive |= bool(is_recursive)
        del context[identity]
        return text + end, all_readable, any_recursive

    def _keys_and_values(self, mapping: Any) -> list[Any]:
        both: list[Any] = []
        for item in _sorted_items(mapping) if self._sort_dicts else mapping.items():
            both += item
        return both


def pprint(
    object: object,
    stream: Any = None,
    indent: int = 1,
    width: int = 80,
    depth: int | None = None,
    **options: bool,
) -> None:
    PrettyPrinter(indent, width, depth, stream, **options).pprint(object)


def pformat(
    object: object, indent: int = 1, width: int = 80, depth: int | None = None, **options: bool
) -> str:
    return PrettyPrinter(indent, width, depth, **options).pformat(object)


def pp(object: object, *args: Any, sort_dicts: bool = False, **kwargs: Any) -> None:
    pprint(object, *args, sort_dicts=sort_dicts, **kwargs)


def saferepr(object: object) -> str:
    return PrettyPrinter().format(object, {}, None, 0)[0]


def isreadable(object: object) -> bool:
    return PrettyPrinter().isreadable(object)


def isrecursive(object: object) -> bool:
    return PrettyPrinter().isrecursive(object)
