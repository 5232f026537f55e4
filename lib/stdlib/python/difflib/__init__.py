"""The differences between sequences, and their usual formats."""

from ._matching import Match, SequenceMatcher, get_close_matches, score

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any

__all__ = [
    "IS_CHARACTER_JUNK",
    "IS_LINE_JUNK",
    "Differ",
    "Match",
    "SequenceMatcher",
    "context_diff",
    "diff_bytes",
    "get_close_matches",
    "ndiff",
    "restore",
    "unified_diff",
]

# Lines that share this much are shown as one line that was edited.
_SIMILAR = 0.75
# How far from its expected place the old form of an edited line is looked for.
_REACH = 10


def IS_LINE_JUNK(line: str) -> bool:
    return line.strip() in ("", "#")


def IS_CHARACTER_JUNK(ch: str) -> bool:
    return ch in " \t"


def _marked(mark: str, lines: Iterable[str]) -> list[str]:
    return [f"{mark}{line}" for line in lines]


def _unrelated(old: Sequence[str], new: Sequence[str]) -> list[str]:
    removed, added = _marked("- ", old), _marked("+ ", new)
    return added + removed if len(added) < len(removed) else removed + added


def _with_guide(mark: str, line: str, guide: str) -> list[str]:
    """A tab in the line is repeated in the guide under it, to keep the two aligned."""
    guide = "".join([line[i] if c == " " and line[i].isspace() else c for i, c in enumerate(guide)])
    return [mark + line, f"? {guide.rstrip()}\n"] if guide.strip() else [mark + line]


class Differ:
    def __init__(self, linejunk: Any = None, charjunk: Any = None) -> None:
        self.linejunk, self.charjunk = linejunk, charjunk

    def compare(self, a: Sequence[str], b: Sequence[str]) -> Iterator[str]:
        for tag, i, i_end, j, j_end in SequenceMatcher(self.linejunk, a, b).get_opcodes():
            old, new = a[i:i_end], b[j:j_end]
            yield from _marked("  ", old) if tag == "equal" else self._changed(old, new)

    def _changed(self, old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
        old_done = new_done = 0
        for index, line in enumerate(new):
            nearby = range(max(index - _REACH, old_done), min(index + _REACH + 1, len(old)))
            if not nearby:
                break
            matcher = SequenceMatcher(self.charjunk, b=line)
            scores = [score(matcher, old[i], _SIMILAR) for i in nearby]
            if max(scores) >= _SIMILAR:
                origin = nearby[scores.index(max(scores))]
                yield from _unrelated(old[old_done:origin], new[new_done:index])
                yield from self._edited(old[origin], line)
                old_done, new_done = origin + 1, index + 1
        yield from _unrelated(old[old_done:], new[new_done:])

    def _edited(self, old: str, new: str) -> list[str]:
        if old == new:
            return ["  " + old]
        under_old = under_new = ""
        for tag, i, i_end, j, j_end in SequenceMatcher(self.charjunk, old, new).get_opcodes():
            sign = {"equal": " ", "replace": "^", "delete": "-", "insert": "+"}[tag]
            under_old += sign * (i_end - i)
            under_new += sign * (j_end - j)
        return _with_guide("- ", old, under_old) + _with_guide("+ ", new, under_new)


def ndiff(
    a: Sequence[str], b: Sequence[str], linejunk: Any = None, charjunk: Any = IS_CHARACTER_JUNK
) -> Iterator[str]:
    return Differ(linejunk, charjunk).compare(a, b)


def restore(delta: Iterable[str], which: int) -> Iterator[str]:
    if which not in (1, 2):
        raise ValueError(f"unknown delta choice (must be 1 or 2): {which!r}")
    marks = "  ", "- " if which == 1 else "+ "
    yield from (line[2:] for line in delta if line.startswith(marks))


def _hunks(a: Any, b: Any, labels: tuple[str, ...], n: int) -> list[Any]:
    for lines in (a, b):
        if isinstance(lines, str):
            raise TypeError("input must be a sequence of strings, not str")
        for line in lines[:1]:
            if not isinstance(line, str):
                raise TypeError(
                    f"lines to compare must be str, not {type(line).__name__} ({line!r})"
                )
    for label in labels:
        if not isinstance(label, str):
            raise TypeError(f"all arguments must be str, not: {label!r}")
    return list(SequenceMatcher(None, a, b).get_grouped_opcodes(n))


def _title(mark: str, name: str, date: str) -> str:
    return f"{mark} {name}\t{date}" if date else f"{mark} {name}"


def _span(start: int, end: int, is_unified: bool) -> str:
    """Lines count from 1, and an empty span is named by the line before it."""
    if end - start == 1 or (start == end and not is_unified):
        return str(end)
    return f"{min(start + 1, end)},{end - start if is_unified else end}"


def unified_diff(
    a: Sequence[str],
    b: Sequence[str],
    fromfile: str = "",
    tofile: str = "",
    fromfiledate: str = "",
    tofiledate: str = "",
    n: int = 3,
    lineterm: str = "\n",
) -> Iterator[str]:
    if hunks := _hunks(a, b, (fromfile, tofile, fromfiledate, tofiledate, lineterm), n):
        yield _title("---", fromfile, fromfiledate) + lineterm
        yield _title("+++", tofile, tofiledate) + lineterm
    for hunk in hunks:
        old, new = (_span(hunk[0][side], hunk[-1][side + 1], True) for side in (1, 3))
        yield f"@@ -{old} +{new} @@{lineterm}"
        for tag, i, i_end, j, j_end in hunk:
            yield from _marked(" " if tag == "equal" else "-", a[i:i_end])
            yield from _marked("+", () if tag == "equal" else b[j:j_end])


def _context_half(hunk: list[Any], side: int, lines: Sequence[str], mark: str) -> Iterator[str]:
    """`side` is where this half's bounds are in an opcode. It shows no lines if none changed."""
    if any(opcode[0] != "equal" and opcode[side] != opcode[side + 1] for opcode in hunk):
        for opcode in hunk:
            sign = {"equal": "  ", "replace": "! "}.get(opcode[0], mark)
            yield from _marked(sign, lines[opcode[side] : opcode[side + 1]])


def context_diff(
    a: Sequence[str],
    b: Sequence[str],
    fromfile: str = "",
    tofile: str = "",
    fromfiledate: str = "",
    tofiledate: str = "",
    n: int = 3,
    lineterm: str = "\n",
) -> Iterator[str]:
    if hunks := _hunks(a, b, (fromfile, tofile, fromfiledate, tofiledate, lineterm), n):
        yield _title("***", fromfile, fromfiledate) + lineterm
        yield _title("---", tofile, tofiledate) + lineterm
    for hunk in hunks:
        yield "*" * 15 + lineterm
        for side, lines, rule, mark in (1, a, "*", "- "), (3, b, "-", "+ "):
            span = _span(hunk[0][side], hunk[-1][side + 1], False)
            yield f"{rule * 3} {span} {rule * 4}{lineterm}"
            yield from _context_half(hunk, side, lines, mark)


def diff_bytes(
    dfunc: Any,
    a: Iterable[bytes],
    b: Iterable[bytes],
    fromfile: bytes = b"",
    tofile: bytes = b"",
    fromfiledate: bytes = b"",
    tofiledate: bytes = b"",
    n: int = 3,
    lineterm: bytes = b"\n",
) -> Iterator[bytes]:
    def as_text(data: object) -> str:
        if not isinstance(data, (bytes, bytearray)):
            raise TypeError(f"all arguments must be bytes, not {type(data).__name__} ({data!r})")
        return "".join(map(chr, data))

    labels = map(as_text, (fromfile, tofile, fromfiledate, tofiledate))
    for line in dfunc(list(map(as_text, a)), list(map(as_text, b)), *labels, n, as_text(lineterm)):
        yield bytes(map(ord, line))
