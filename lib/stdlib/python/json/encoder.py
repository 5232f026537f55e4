"""JSONEncoder, which holds options for the writer that is written in C."""

from json import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

__all__ = ["JSONEncoder"]


def encode_basestring(s: str) -> str:
    return dumps(str.__str__(s), ensure_ascii=False)


def encode_basestring_ascii(s: str) -> str:
    return dumps(str.__str__(s))


class JSONEncoder:
    item_separator = ", "
    key_separator = ": "

    def __init__(
        self,
        *,
        skipkeys: bool = False,
        ensure_ascii: bool = True,
        check_circular: bool = True,
        allow_nan: bool = True,
        sort_keys: bool = False,
        indent: int | str | None = None,
        separators: tuple[str, str] | None = None,
        default: Callable[[Any], Any] | None = None,
    ) -> None:
        self.indent = indent
        self.sort_keys = sort_keys
        self.ensure_ascii = ensure_ascii
        self.allow_nan = allow_nan
        self.skipkeys = skipkeys
        self.check_circular = check_circular
        if separators is None and indent is not None:
            separators = (",", self.key_separator)
        if separators is not None:
            self.item_separator, self.key_separator = separators
        if default is not None:
            self.default = default  # type: ignore[method-assign,assignment]

    def default(self, o: Any) -> Any:
        """Something that JSON can hold in place of `o`. A subclass overrides this."""
        raise TypeError(f"Object of type {type(o).__name__} is not JSON serializable")

    def encode(self, o: Any) -> str:
        return "".join(self.iterencode(o, _one_shot=True))

    def iterencode(self, o: Any, _one_shot: bool = False) -> Iterator[str]:
        """Yields the whole text as one piece."""
        yield dumps(
            o,
            indent=self.indent,
            separators=(self.item_separator, self.key_separator),
            sort_keys=self.sort_keys,
            ensure_ascii=self.ensure_ascii,
            allow_nan=self.allow_nan,
            skipkeys=self.skipkeys,
            check_circular=self.check_circular,
            default=self.default,
        )
