"""literal_eval(). A program cannot see the syntax trees of the compiler."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

__all__ = ["literal_eval"]

_STRING = "|".join(rf"{q * 3}(?:[^\\]|\\.)*?{q * 3}|{q}(?:[^\\{q}]+|\\.)*+{q}" for q in "'\"")
_TOKEN = re.compile(
    rf"#[^\n]*|\\\r?\n|(?P<string>[rRbBuU]{{0,2}}(?:{_STRING}))"
    r"|(?P<number>0[xX]\w+|\.?[0-9](?:[eE][+-]|[\w.])*)|(?P<other>\w+|\.\.\.|\S)",
    re.DOTALL,
)
_CONSTANTS = {"None": None, "True": True, "False": False, "...": ...}


def _malformed() -> NoReturn:
    raise ValueError("malformed node or string")


class _Literal:
    """Reads an expression that is known to compile. Only single tokens are evaluated."""

    def __init__(self, source: str) -> None:
        found = [(each.lastgroup, each[0]) for each in _TOKEN.finditer(source) if each.lastgroup]
        self.tokens = [("other", ""), *reversed(found)]  # The next one is last.

    def accept(self, text: str) -> bool:
        return self.tokens[-1][1] == text and bool(self.tokens.pop())

    def take(self, kind: str) -> str | None:
        return self.tokens.pop()[1] if self.tokens[-1][0] == kind else None

    def items(self, items: list[Any], closing: str, read: Any) -> list[Any]:
        """Adds those that remain before `closing`."""
        while not self.accept(closing):
            if items and not self.accept(","):
                _malformed()
            if self.tokens[-1][1] != closing:
                items.append(read())
        return items

    def group(self, closing: str) -> Any:
        """A value, or a tuple if there is a comma or nothing."""
        if self.accept(closing):
            return ()
        first = self.value()
        return first if self.accept(closing) else tuple(self.items([first], closing, self.value))

    def pair(self) -> tuple[Any, Any]:
        return self.value(), self.value() if self.accept(":") else _malformed()

    def dict_or_set(self) -> Any:
        if self.accept("}"):
            return {}
        first = self.value()
        if self.accept(":"):
            return dict(self.items([(first, self.value())], "}", self.pair))
        return set(self.items([first], "}", self.value))

    def number(self, *kinds: type) -> Any:
        value = self.atom()
        return value if type(value) in kinds else _malformed()

    def value(self) -> Any:
        """The only arithmetic is a sign, and adding the imaginary part of a complex number."""
        if self.accept("-"):
            value = -self.number(int, float, complex)
        else:
            value = self.number(int, float, complex) if self.accept("+") else self.atom()
        if type(value) in (int, float) and self.accept("+"):
            return value + self.number(complex)
        if type(value) in (int, float) and self.accept("-"):
            return value - self.number(complex)
        return value

    def atom(self) -> Any:
        strings = list(iter(lambda: self.take("string"), None))
        if token := " ".join(filter(None, strings)) or self.take("number"):
            return eval(token, {}) if strings or _is_number(token) else _malformed()
        if self.accept("("):
            return self.group(")")
        if self.accept("["):
            return self.items([], "]", self.value)
        if self.accept("{"):
            return self.dict_or_set()
        if self.accept("set"):
            return set() if self.accept("(") and self.accept(")") else _malformed()
        name = next(filter(self.accept, _CONSTANTS), None)
        return _malformed() if name is None else _CONSTANTS[name]


def _is_number(token: str) -> bool:
    """As against `1.5.real`, which the pattern of tokens also takes."""
    try:
        int(token, 0) if token[:2].lower() in ("0b", "0o", "0x") else complex(token)
    except ValueError:
        return False
    return True


def literal_eval(node_or_string: str) -> Any:
    if not isinstance(node_or_string, str):
        _malformed()
    compile(node_or_string.lstrip(" \t"), "<unknown>", "eval")  # For its SyntaxError.
    return _Literal(node_or_string).group("")
