"""JSONDecoder, which holds options for the parser that is written in C."""

from json import JSONDecodeError, _load_at  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["JSONDecodeError", "JSONDecoder"]


def scanstring(s: str, end: int, strict: bool = True) -> tuple[str, int]:
    """The string whose opening quote is just before `end`, and the index after its closing one."""
    result: tuple[str, int] = _load_at(s, end - 1, strict=strict)
    return result


def _skip_space(text: str, index: int) -> int:
    while index < len(text) and text[index] in " \t\n\r":
        index += 1
    return index


class JSONDecoder:
    def __init__(
        self,
        *,
        object_hook: Callable[[dict[str, Any]], Any] | None = None,
        parse_float: Callable[[str], Any] | None = None,
        parse_int: Callable[[str], Any] | None = None,
        parse_constant: Callable[[str], Any] | None = None,
        strict: bool = True,
        object_pairs_hook: Callable[[list[tuple[str, Any]]], Any] | None = None,
    ) -> None:
        self.object_hook = object_hook
        self.object_pairs_hook = object_pairs_hook
        self.parse_float = parse_float or float
        self.parse_int = parse_int or int
        self.parse_constant = parse_constant or float
        self.strict = strict

    def decode(self, s: str) -> Any:
        value, end = self.raw_decode(s, _skip_space(s, 0))
        end = _skip_space(s, end)
        if end < len(s):
            raise JSONDecodeError("Extra data", s, end)
        return value

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        """The value that starts at `idx`, and the index at which it ends."""
        result: tuple[Any, int] = _load_at(
            s,
            idx,
            object_hook=self.object_hook,
            object_pairs_hook=self.object_pairs_hook,
            parse_float=None if self.parse_float is float else self.parse_float,
            parse_int=None if self.parse_int is int else self.parse_int,
            parse_constant=self.parse_constant,
            strict=self.strict,
        )
        return result
