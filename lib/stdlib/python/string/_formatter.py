"""string.Formatter: str.format() in steps that a subclass can override."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_MAX_NESTING = 2


def _find_any(text: str, characters: str, start: int) -> int:
    while start < len(text) and text[start] not in characters:
        start += 1
    return start


def _closing_brace(text: str, start: int) -> int:
    depth = 1
    for index in range(start, len(text)):
        depth += {"{": 1, "}": -1}.get(text[index], 0)
        if depth == 0:
            return index
    raise ValueError("unmatched '{' in format spec")


def _parse_field(text: str, start: int) -> tuple[str, str, str | None, int]:
    """The name, spec and conversion of the field that starts here, and where it ends."""
    at = _find_any(text, "[{}:!", start)
    while text.startswith("[", at):
        at = _find_any(text, "[{}:!", _find_any(text, "]", at))
    if at == len(text):
        raise ValueError("expected '}' before end of string")
    if text[at] == "{":
        raise ValueError("unexpected '{' in field name")
    name, conversion = text[start:at], None
    if text[at] == "!":
        conversion, at = text[at + 1 : at + 2], at + 2
        if not conversion:
            raise ValueError("end of string while looking for conversion specifier")
        if text[at : at + 1] not in ":}":
            raise ValueError("expected ':' after conversion specifier")
    end = _closing_brace(text, at)
    return name, text[at + 1 : end], conversion, end + 1


def _as_key(text: str) -> int | str:
    return int(text) if text.isdigit() else text


class _Numbering:
    """Numbers the fields that have no name, which cannot be mixed with numbered ones."""

    def __init__(self) -> None:
        self._next = 0
        self._is_manual = False

    def complete(self, name: str) -> str:
        first = name[: _find_any(name, ".[", 0)]
        self._is_manual |= first.isdigit()
        if not first:
            name = f"{self._next}{name}"
            self._next += 1
        if self._is_manual and self._next:
            raise ValueError("cannot mix automatic field numbering and manual field specification")
        return name


class Formatter:
    def format(self, format_string: str, /, *args: Any, **kwargs: Any) -> str:
        return self.vformat(format_string, args, kwargs)

    def vformat(self, format_string: str, args: Any, kwargs: Any) -> str:
        used = set()
        numbering = _Numbering()

        def expand(template: str, depth: int) -> Iterator[str]:
            if depth > _MAX_NESTING:
                raise ValueError("Max string recursion exceeded")
            for literal, name, spec, conversion in self.parse(template):
                yield literal or ""
                if name is not None:
                    value, key = self.get_field(numbering.complete(name), args, kwargs)
                    used.add(key)
                    value = self.convert_field(value, conversion)
                    yield self.format_field(value, "".join(expand(spec, depth + 1)))

        text = "".join(expand(format_string, 0))
        self.check_unused_args(used, args, kwargs)
        return text

    def parse(self, format_string: str) -> Iterator[tuple[str, Any, Any, str | None]]:
        if not isinstance(format_string, str):
            raise TypeError(f"expected str, got {type(format_string).__name__}")
        text, start = format_string, 0
        while start < len(text):
            at = _find_any(text, "{}", start)
            brace, following = text[at : at + 1], text[at + 1 : at + 2]
            if brace == following:  # A doubled brace, or the end.
                yield text[start : at + 1], None, None, None
                start = at + 2
            elif brace == "}" or not following:
                raise ValueError(f"Single '{brace}' encountered in format string")
            else:
                name, spec, conversion, end = _parse_field(text, at + 1)
                yield text[start:at], name, spec, conversion
                start = end

    def get_field(self, field_name: str, args: Any, kwargs: Any) -> tuple[Any, int | str]:
        at = _find_any(field_name, ".[", 0)
        key = _as_key(field_name[:at])
        value = self.get_value(key, args, kwargs)
        while at < len(field_name):
            if field_name[at] not in ".[":
                raise ValueError("Only '.' or '[' may follow ']' in format field specifier")
            is_index = field_name[at] == "["
            end = _find_any(field_name, "]" if is_index else ".[", at + 1)
            if is_index and end == len(field_name):
                raise ValueError("Missing ']' in format string")
            step = field_name[at + 1 : end]
            if not step:
                raise ValueError("Empty attribute in format string")
            value = value[_as_key(step)] if is_index else getattr(value, step)
            at = end + is_index
        return value, key

    def get_value(self, key: int | str, args: Any, kwargs: Any) -> Any:
        return (args if isinstance(key, int) else kwargs)[key]

    def check_unused_args(self, used_args: Any, args: Any, kwargs: Any) -> None:
        pass

    def format_field(self, value: Any, format_spec: str) -> str:
        return format(value, format_spec)

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if conversion is None:
            return value
        if conversion not in ("a", "r", "s"):
            raise ValueError(f"Unknown conversion specifier {conversion}")
        return (ascii if conversion == "a" else repr if conversion == "r" else str)(value)
