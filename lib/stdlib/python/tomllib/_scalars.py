"""The tokens of TOML 1.0: keys, strings, numbers and dates."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

__name__ = "tomllib"

_DIGITS = "[0-9](?:_?[0-9])*"
_TIME = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?"
_OFFSET = "[Zz]|[+-][0-9]{2}:[0-5][0-9]"
_SCALAR = re.compile(
    "(?P<boolean>true|false)"
    f"|(?P<datetime>[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}[Tt ]{_TIME}(?:{_OFFSET})?)"
    f"|(?P<date>[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}})|(?P<time>{_TIME})"
    "|(?P<based>0x[0-9a-fA-F](?:_?[0-9a-fA-F])*|0o[0-7](?:_?[0-7])*|0b[01](?:_?[01])*)"
    f"|(?P<number>[+-]?(?:inf|nan|(?:0|(?!0){_DIGITS})(?:[.]{_DIGITS})?(?:[eE][+-]?{_DIGITS})?))"
)
_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f"
_BARE_KEY = re.compile("[A-Za-z0-9_-]+")
_SPACE = re.compile("[ \t]*")
_COMMENT = re.compile(rf"[ \t]*(?:#[^\n{_CONTROLS}]*)?")
_ORDINARY = re.compile(rf"""[^\n"'\\{_CONTROLS}]*""")
_CODE_POINT = re.compile("u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}")
_FOLDED_LINE = re.compile("[ \t]*\n[ \t\n]*")
_ESCAPES = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r", '"': '"', "\\": "\\"}


class TOMLDecodeError(ValueError):
    def __init__(self, msg: str, doc: str, pos: int) -> None:
        self.msg, self.doc, self.pos = msg, doc, pos
        self.lineno, self.colno = doc.count("\n", 0, pos) + 1, pos - doc.rfind("\n", 0, pos)
        place = f"line {self.lineno}, column {self.colno}" if pos < len(doc) else "end of document"
        super().__init__(f"{msg} (at {place})")


class Scanner:
    def __init__(self, text: str, parse_float: Any) -> None:
        self.text, self.at, self.parse_float = text.replace("\r\n", "\n"), 0, parse_float
        self.size = len(self.text)

    def fail(self, message: str) -> NoReturn:
        raise TOMLDecodeError(message, self.text, self.at)

    def accept(self, token: str) -> bool:
        is_there = self.text.startswith(token, self.at)
        self.at += len(token) if is_there else 0
        return is_there

    def take(self, pattern: Any) -> str:
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return str(found[0]) if found else ""

    def skip_space(self) -> None:
        self.take(_SPACE)

    def skip_comment(self) -> None:
        self.take(_COMMENT)

    def skip_lines(self) -> None:
        self.skip_comment()
        while self.accept("\n"):
            self.skip_comment()

    def key(self) -> tuple[str, ...]:
        parts: list[str] = []
        while not parts or self.accept("."):
            self.skip_space()
            part = self.take(_BARE_KEY) or self.string(('"', "'"))
            if part is None:
                self.fail("Invalid initial character for a key part")
            parts.append(part)
            self.skip_space()
        return tuple(parts)

    def string(self, quotes: tuple[str, ...]) -> str | None:
        quote = next(filter(self.accept, quotes), None)
        if quote is None:
            return None
        is_long = len(quote) == 3
        if is_long:
            self.accept("\n")
        parts = [self.take(_ORDINARY)]
        while not self.accept(quote):
            parts += self.special_character(quote), self.take(_ORDINARY)
        # Up to two quotes just before the closing three belong to the string.
        parts += [quote[0] for _ in range(2) if is_long and self.accept(quote[0])]
        return "".join(parts)

    def special_character(self, quote: str) -> str:
        if self.at == self.size:
            self.fail("Unterminated string")
        character = self.text[self.at]
        if character not in "\"'\\" and not (character == "\n" and len(quote) == 3):
            self.fail(f"Illegal character {character!r}")
        self.at += 1
        return self.escape(len(quote) == 3) if character + quote[0] == '\\"' else character

    def escape(self, may_fold: bool) -> str:
        if may_fold and self.take(_FOLDED_LINE):
            return ""
        if digits := self.take(_CODE_POINT)[1:]:
            if (code := int(digits, 16)) > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
                self.fail("Escaped character is not a Unicode scalar value")
            return chr(code)
        letter = next(filter(self.accept, _ESCAPES), None)
        return _ESCAPES[letter] if letter else self.fail("Unescaped '\\' in a string")

    def scalar(self) -> Any:
        if (string := self.string(('"""', "'''", '"', "'"))) is not None:
            return string
        found = _SCALAR.match(self.text, self.at) or self.fail("Invalid value")
        kind, text = str(found.lastgroup), found[0]
        value = (
            self.moment(kind, text)
            if kind in ("datetime", "date", "time")
            else self.plain(kind, text)
        )
        self.at = found.end()
        return value

    def plain(self, kind: str, text: str) -> Any:
        if kind == "boolean":
            return text == "true"
        if kind == "based" or not text.strip("+-_0123456789"):
            return int(text, 0)
        number = self.parse_float(text)
        if isinstance(number, (dict, list)):
            raise ValueError("parse_float must not return dicts or lists")
        return number

    def moment(self, kind: str, text: str) -> Any:
        import datetime

        try:
            return getattr(datetime, kind).fromisoformat(text.upper())
        except ValueError:
            self.fail("Invalid date or datetime")
