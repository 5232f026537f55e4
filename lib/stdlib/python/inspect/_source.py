"""The source of a module, class or function, from the file that it was compiled from."""

import linecache

from . import _code_of, getfile, indentsize, ismodule, unwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Scanner:
    """Follows brackets, strings and comments just far enough to tell where a statement ends."""

    def __init__(self) -> None:
        self.depth = 0
        self.quote = ""
        self.is_continued = False

    def is_inside_statement(self) -> bool:
        return self.depth > 0 or bool(self.quote) or self.is_continued

    def take(self, line: str) -> None:
        position = 0
        while position < len(line) and (self.quote or line[position] != "#"):
            position += self.advance(line, position)
        self.is_continued = position >= len(line) and line.rstrip("\r\n").endswith("\\")

    def advance(self, line: str, position: int) -> int:
        """Takes what is at `position`, and returns its length."""
        character = line[position]
        if character == "\\":
            return 2
        if self.quote and line.startswith(self.quote, position):
            length, self.quote = len(self.quote), ""
            return length
        if not self.quote and character in "'\"":
            self.quote = character * (3 if line.startswith(character * 3, position) else 1)
            return len(self.quote)
        if not self.quote:
            self.depth += (character in "([{") - (character in ")]}")
        return 1


def getblock(lines: list[str]) -> list[str]:
    """The first statement, with its decorators, its body and the comments in line with that."""
    scanner = _Scanner()
    margins: list[int] = []  # Of the header, and then of each statement of the body.
    end = 0
    for number, line in enumerate(lines):
        text, margin = line.strip(), indentsize(line)
        if not scanner.is_inside_statement():
            if not text or (text[0] == "#" and (len(margins) < 2 or margin < margins[1])):
                continue
            if margins and margin <= margins[0]:
                break
            if text[0] != "@":
                margins.append(margin)
        scanner.take(line)
        end = number + 1
    return lines[:end]


def _defined_name(line: str) -> str | None:
    for opener in "([:":
        line = line.partition(opener)[0]
    words = line.split()
    return words[-1] if words[-2:-1] in (["class"], ["def"]) else None


def _start_of_class(lines: list[str], cls: type) -> int:
    """The first definition that has its qualified name."""
    wanted = cls.__qualname__.replace(".<locals>", "").split(".")
    scanner = _Scanner()
    enclosing: list[tuple[int, str]] = []
    start = None  # Of the decorators before this line.
    for number, line in enumerate(lines):
        if not scanner.is_inside_statement() and line.strip()[:1] not in ("", "#"):
            start = number if start is None else start
            enclosing = [each for each in enclosing if each[0] < indentsize(line)]
            if name := _defined_name(line):
                enclosing.append((indentsize(line), name))
                if [each[1] for each in enclosing] == wanted:
                    return start
            start = start if line.lstrip().startswith("@") else None
        scanner.take(line)
    raise OSError("could not find class definition")


def findsource(object: Any) -> tuple[list[str], int]:
    lines = linecache.getlines(getfile(object))
    if not lines:
        raise OSError("could not get source code")
    if ismodule(object):
        return lines, 0
    if isinstance(object, type):
        return lines, _start_of_class(lines, object)
    number = _code_of(object).co_firstlineno - 1
    if number >= len(lines):
        raise OSError("lineno is out of bounds")
    return lines, number


def getcomments(object: Any) -> str | None:
    """Those just above a definition, or at the top of a module."""
    try:
        lines, number = findsource(object)
    except (OSError, TypeError):
        return None
    nearby = lines[lines[0].startswith("#!") :] if ismodule(object) else lines[:number][::-1]
    comments = []
    for line in nearby:
        if not line.lstrip().startswith("#"):
            break
        comments.append(line.lstrip())
    return "".join(comments if ismodule(object) else comments[::-1]) or None


def getsourcelines(object: Any) -> tuple[list[str], int]:
    object = unwrap(object)
    lines, number = findsource(object)
    if ismodule(object) or getattr(_code_of(object), "co_name", "") == "<module>":
        return lines, 0
    return getblock(lines[number:]), number + 1


def getsource(object: Any) -> str:
    return "".join(getsourcelines(object)[0])
