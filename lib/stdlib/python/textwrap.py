"""Wrapping, filling, shortening and indenting text."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

__all__ = ["TextWrapper", "dedent", "fill", "indent", "shorten", "wrap"]

# Only ASCII's, so that a no-break space holds its neighbours together.
_SPACES = "\t\n\v\f\r "


def _runs(text: str) -> Iterator[str]:
    """The alternating runs of white space and of other characters."""
    start = 0
    for index in range(1, len(text)):
        if (text[index] in _SPACES) != (text[start] in _SPACES):
            yield text[start:index]
            start = index
    if text:
        yield text[start:]


def _kind(character: str) -> str:
    """One of "a" (letter), "0" (digit), "." (a mark that can end a word), "-" and "?"."""
    if character.isalpha() or character == "_":
        return "a"
    if character.isalnum():
        return "0"
    return "." if character in "!\"'&.,?" else "-" if character == "-" else "?"


def _hyphen_breaks(shape: str) -> Iterator[int]:
    """Where a word may break: around a dash, and after a hyphen with two letters on each side."""
    start = shape.find("-", 1)
    while start > 0:
        end = start + 1
        while shape.startswith("-", end):
            end += 1
        if end - start > 1:
            if shape[start - 1] in "a0." and shape.startswith(("a", "0"), end):
                yield from (start, end)
        elif shape.endswith(("aa", "a-a"), 0, start) and shape.startswith(("aa", "a-a"), end):
            yield end
        start = shape.find("-", end)


def _ends_sentence(word: str) -> bool:
    stem = word[:-1] if word[-1] in "\"'" else word
    return len(stem) > 1 and stem[-1] in ".!?" and "a" <= stem[-2] <= "z"


def _drop_trailing_space(pieces: list[str]) -> None:
    if pieces and not pieces[-1].strip():
        pieces.pop()


class TextWrapper:
    def __init__(
        self,
        width: int = 70,
        initial_indent: str = "",
        subsequent_indent: str = "",
        expand_tabs: bool = True,
        replace_whitespace: bool = True,
        fix_sentence_endings: bool = False,
        break_long_words: bool = True,
        drop_whitespace: bool = True,
        break_on_hyphens: bool = True,
        tabsize: int = 8,
        *,
        max_lines: int | None = None,
        placeholder: str = " [...]",
    ) -> None:
        self.width = width
        self.initial_indent = initial_indent
        self.subsequent_indent = subsequent_indent
        self.expand_tabs = expand_tabs
        self.replace_whitespace = replace_whitespace
        self.fix_sentence_endings = fix_sentence_endings
        self.break_long_words = break_long_words
        self.drop_whitespace = drop_whitespace
        self.break_on_hyphens = break_on_hyphens
        self.tabsize = tabsize
        self.max_lines = max_lines
        self.placeholder = placeholder

    def _split(self, text: str) -> list[str]:
        """The pieces that no line break divides, unless one is too long. Subclasses override it."""
        pieces = []
        for run in _runs(text):
            start = 0
            if self.break_on_hyphens and "-" in run:
                for end in _hyphen_breaks("".join(map(_kind, run))):
                    pieces.append(run[start:end])
                    start = end
            pieces.append(run[start:])
        return pieces

    def _pieces(self, text: str) -> list[str]:
        if self.expand_tabs:
            text = text.expandtabs(self.tabsize)
        for space in _SPACES if self.replace_whitespace else "":
            text = text.replace(space, " ")
        pieces = self._split(text)
        for index in range(1, len(pieces)) if self.fix_sentence_endings else ():
            if pieces[index] == " " and _ends_sentence(pieces[index - 1]):
                pieces[index] = "  "
        return pieces

    def _take_line(self, pending: list[str], width: int) -> list[str]:
        """Takes as much as fits from the end of `pending`, which is in reverse order."""
        line, room = [], width
        while pending and len(pending[-1]) <= room:
            room -= len(pending[-1])
            line.append(pending.pop())
        if pending and len(pending[-1]) > width:
            if self.break_long_words:
                line += self._take_part(pending, room if width >= 1 else 1)
            elif not line:
                line.append(pending.pop())
        if self.drop_whitespace:
            _drop_trailing_space(line)
        return line

    def _take_part(self, pending: list[str], room: int) -> list[str]:
        head = pending[-1][:room]
        stem, hyphen, _ = head.rpartition("-")
        if self.break_on_hyphens and stem.strip("-") and head != pending[-1]:
            head = stem + hyphen
        pending[-1] = pending[-1][len(head) :]
        if not pending[-1]:
            pending.pop()
        return [head] if head else []

    def _end_early(self, lines: list[str], margin: str, line: list[str]) -> None:
        """Adds the last line, which ends in the placeholder."""
        room = self.width - len(self.placeholder)
        while line and (not line[-1].strip() or len(margin) + sum(map(len, line)) > room):
            line.pop()
        if line:
            lines.append(margin + "".join(line) + self.placeholder)
        elif lines and len(lines[-1].rstrip()) <= room:
            lines[-1] = lines[-1].rstrip() + self.placeholder
        else:
            lines.append(margin + self.placeholder.lstrip())

    def _check_width(self) -> None:
        if self.width <= 0:
            raise ValueError(f"invalid width {self.width!r} (must be > 0)")
        if self.max_lines is not None:
            margin = self.subsequent_indent if self.max_lines > 1 else self.initial_indent
            if len(margin + self.placeholder.lstrip()) > self.width:
                raise ValueError("placeholder too large for max width")

    def wrap(self, text: str) -> list[str]:
        self._check_width()
        pending = self._pieces(text)[::-1]
        lines: list[str] = []
        while pending:
            if lines and self.drop_whitespace:
                _drop_trailing_space(pending)
            margin = self.subsequent_indent if lines else self.initial_indent
            line = self._take_line(pending, self.width - len(margin))
            if not line:
                continue
            whole = margin + "".join(line)
            if self.max_lines is not None and len(lines) + 1 >= self.max_lines:
                if self.drop_whitespace and len(pending) == 1:
                    _drop_trailing_space(pending)
                if pending or len(whole) > self.width:
                    self._end_early(lines, margin, line)
                    break
            lines.append(whole)
        return lines

    def fill(self, text: str) -> str:
        return "\n".join(self.wrap(text))


def wrap(text: str, width: int = 70, **kwargs: Any) -> list[str]:
    return TextWrapper(width, **kwargs).wrap(text)


def fill(text: str, width: int = 70, **kwargs: Any) -> str:
    return TextWrapper(width, **kwargs).fill(text)


def shorten(text: str, width: int, **kwargs: Any) -> str:
    return TextWrapper(width, max_lines=1, **kwargs).fill(" ".join(text.split()))


def dedent(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"expected str object, not {type(text).__name__!r}")
    lines = [line if line.strip() else "" for line in text.split("\n")]
    margin = None
    for line in filter(None, lines):
        if margin is None:
            margin = line[: len(line) - len(line.lstrip(" \t"))]
        while not line.startswith(margin):
            margin = margin[:-1]
    return "\n".join([line.removeprefix(margin or "") for line in lines])


def indent(text: str, prefix: str, predicate: Callable[[str], object] | None = None) -> str:
    is_chosen = str.strip if predicate is None else predicate
    return "".join([prefix + line if is_chosen(line) else line for line in text.splitlines(True)])
