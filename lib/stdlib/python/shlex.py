"""Splitting and quoting words as a Unix shell does."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Self

__all__ = ["join", "quote", "shlex", "split"]

_WORD = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_HARMLESS = frozenset(_WORD + "@%+=:,./-")
_LATIN_LETTERS = "".join([chr(code) for code in range(0xC0, 0x100) if code not in (0xD7, 0xF7)])


class shlex:
    def __init__(
        self,
        instream: Any = None,
        infile: str | None = None,
        posix: bool = False,
        punctuation_chars: bool | str = False,
    ) -> None:
        import io
        import sys

        source = io.StringIO(instream) if isinstance(instream, str) else instream
        self.instream: Any = sys.stdin if source is None else source
        self.infile = None if source is None else infile
        self.posix, self.eof = posix, None if posix else ""
        self.commenters, self.whitespace, self.whitespace_split = "#", " \t\r\n", False
        self.quotes, self.escape, self.escapedquotes = "'\"", "\\", '"'
        self._punctuation = "();<>|&" if punctuation_chars is True else punctuation_chars or ""
        letters = (
            _WORD + (_LATIN_LETTERS if posix else "") + ("~-./*?=" if punctuation_chars else "")
        )
        self.wordchars = "".join([c for c in letters if c not in self.punctuation_chars])
        self.lineno = 1
        self._pushed: list[str] = []
        self._ahead = ""  # A character that ended one token and starts the next.

    @property
    def punctuation_chars(self) -> str:
        return self._punctuation

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str | None:
        if (token := self.get_token()) == self.eof:
            raise StopIteration
        return token

    def push_token(self, tok: str) -> None:
        self._pushed.append(tok)

    def get_token(self) -> str | None:
        return self._pushed.pop() if self._pushed else self.read_token()

    def error_leader(self, infile: str | None = None, lineno: int | None = None) -> str:
        return f'"{infile or self.infile}", line {self.lineno if lineno is None else lineno}: '

    def _take(self) -> str:
        character, self._ahead = self._ahead, ""
        if not character:
            character = self.instream.read(1)
            self.lineno += character == "\n"
        return character

    def _skip_comment(self) -> None:
        self.instream.readline()
        self.lineno += 1

    def read_token(self) -> str | None:
        while first := self._take():
            if first in self.whitespace:
                continue
            if first in self.commenters:
                self._skip_comment()
            elif first in self.punctuation_chars:
                return self._operator(first)
            elif first in self.quotes and not self.posix:
                return first + self._quoted(first) + first
            elif self._belongs_in_word(first):
                return self._word(first)
            else:
                return first
        return self.eof

    def _belongs_in_word(self, character: str) -> bool:
        if character in self.wordchars + self.quotes or (self.posix and character in self.escape):
            return True
        return self.whitespace_split and character not in self.punctuation_chars

    def _operator(self, text: str) -> str:
        while (character := self._take()) and character in self.punctuation_chars:
            text += character
        self._ahead = character
        return text

    def _word(self, character: str) -> str:
        parts = []
        while character and character not in self.whitespace:
            if character in self.commenters:
                self._skip_comment()
                if self.posix:
                    break
            elif self.posix and character in self.quotes:
                parts.append(self._quoted(character))
            elif self.posix and character in self.escape:
                parts.append(self._escaped())
            elif self._belongs_in_word(character):
                parts.append(character)
            else:
                self._ahead = character
                break
            character = self._take()
        return "".join(parts)

    def _escaped(self) -> str:
        if not (character := self._take()):
            raise ValueError("No escaped character")
        return character

    def _quoted(self, mark: str) -> str:
        parts = []
        escapes = self.escape if self.posix and mark in self.escapedquotes else ""
        while (character := self._take()) != mark:
            if not character:
                raise ValueError("No closing quotation")
            if character in escapes:
                following = self._escaped()
                character = following if following in (mark, character) else character + following
            parts.append(character)
        return "".join(parts)


def split(s: str, comments: bool = False, posix: bool = True) -> list[Any]:
    if s is None:
        raise ValueError("s argument must not be None")
    words = shlex(s, posix=posix)
    words.whitespace_split, words.commenters = True, "#" if comments else ""
    return list(words)


def quote(s: str) -> str:
    if s and not isinstance(s, str):
        raise TypeError(f"expected string object, got {type(s).__name__!r}")
    return s if s and _HARMLESS.issuperset(s) else "'" + "'\"'\"'".join((s or "").split("'")) + "'"


def join(split_command: Iterable[str]) -> str:
    return " ".join(map(quote, split_command))
