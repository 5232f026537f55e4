"""The differences between two lists of lines, marked with "-", "+" and "?" as difflib does."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    # The start and end in the old sequence, and then in the new one.
    Span = tuple[int, int, int, int]

# Lines that share more than this are shown as one line that was edited.
_SIMILAR = 0.75
# Looking for such lines is skipped where it would compare more pairs of characters than this.
_MAX_EFFORT = 200_000


def _longest_run(old: Sequence[str], places: dict[str, list[int]], span: Span) -> Span:
    """The longest run of items in `span` that both sequences have."""
    old_start, old_end, new_start, new_end = span
    best = (old_start, old_start, new_start, new_start)
    previous: dict[int, int] = {}
    for i in range(old_start, old_end):
        ends = [j for j in places.get(old[i], ()) if new_start <= j < new_end]
        previous = {j: previous.get(j - 1, 0) + 1 for j in ends}
        for j, size in previous.items():
            if size > best[1] - best[0]:
                best = (i + 1 - size, i + 1, j + 1 - size, j + 1)
    return best


def _changes(old: Sequence[str], new: Sequence[str]) -> list[Span]:
    """The stretches that differ, in order."""
    places: dict[str, list[int]] = {}
    for j, item in enumerate(new):
        places.setdefault(item, []).append(j)
    changes = []
    pending = [(0, len(old), 0, len(new))]
    while pending:
        span = pending.pop()
        run = _longest_run(old, places, span)
        if run[0] != run[1]:
            pending += [(run[1], span[1], run[3], span[3]), (span[0], run[0], span[2], run[2])]
        elif span[0] != span[1] or span[2] != span[3]:
            changes.append(span)
    return changes


def _similarity(old: str, new: str) -> float:
    changed = sum(b - a + d - c for a, b, c, d in _changes(old, new))
    return 1 - changed / (len(old) + len(new))


def _edited_line(old: str, new: str) -> Iterator[str]:
    under_old = under_new = ""
    for a, b, c, d in _changes(old, new):
        is_replaced = a != b and c != d
        under_old += " " * (a - len(under_old)) + ("^" if is_replaced else "-") * (b - a)
        under_new += " " * (c - len(under_new)) + ("^" if is_replaced else "+") * (d - c)
    for line, marks in (("- " + old, under_old.rstrip()), ("+ " + new, under_new.rstrip())):
        yield line
        if marks:
            yield f"? {marks}\n"


def _replaced_lines(old: list[str], new: list[str]) -> Iterator[str]:
    if old and new and sum(map(len, old)) * sum(map(len, new)) <= _MAX_EFFORT:
        scores = [
            (-_similarity(a, b), j, i) for i, a in enumerate(old) for j, b in enumerate(new) if a
        ]
        score, j, i = min(scores, default=(0, 0, 0))
        if -score >= _SIMILAR:
            yield from _replaced_lines(old[:i], new[:j])
            yield from _edited_line(old[i], new[j])
            yield from _replaced_lines(old[i + 1 :], new[j + 1 :])
            return
    removed, added = ["- " + line for line in old], ["+ " + line for line in new]
    yield from added + removed if len(added) < len(removed) else removed + added


def compare_lines(old: list[str], new: list[str]) -> Iterator[str]:
    done = 0
    for a, b, c, d in [*_changes(old, new), (len(old), len(old), 0, 0)]:
        yield from ("  " + line for line in old[done:a])
        yield from _replaced_lines(old[a:b], new[c:d])
        done = b


def compare_values(old: object, new: object) -> str:
    from pprint import pformat

    return "\n" + "\n".join(compare_lines(pformat(old).splitlines(), pformat(new).splitlines()))
