"""The guesses of Sniffer. Each takes time in proportion to the sample."""

from ._dialects import Error, excel
from ._rows import reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

_QUOTES = "\"'"
_ROWS_TO_COMPARE = 21
_LEAST_AGREEMENT = 0.9  # The share of lines that must have a delimiter equally often.


def _tally(items: Iterable[Any]) -> dict[Any, int]:
    counts: dict[Any, int] = {}
    for item in items:
        counts[item] = counts.get(item, 0) + 1
    return counts


def _is_border(character: str) -> bool:
    """Whether a field could end here. The empty string is the edge of the sample."""
    return not character or not (character.isalnum() or character in "_\"'")


def _quoted_fields(sample: str, quote: str) -> Iterator[tuple[int, int]]:
    """The places of the opening and closing quotes of what look like whole fields."""
    start = sample.find(quote)
    while start >= 0:
        end = start
        if _is_border(sample[start - 1 : start]):
            end = sample.find(quote, start + 1)
            while end >= 0 and not _is_border(after := sample[end + 1 : end + 2]):
                end = sample.find(quote, end + 1 + (after == quote))
            if end < 0:
                return
            yield start, end
        start = sample.find(quote, end + 1)


def _neighbours(sample: str, fields: list[tuple[int, int]]) -> Iterator[str]:
    """The characters that could separate these fields from others."""
    for start, end in fields:
        before = sample[max(start - 2, 0) : start]
        if before.endswith(" ") and _is_border(before[0]) and before[0] not in "\r\n":
            before = before[0]
        yield from (c for c in (before[-1:], sample[end + 1 : end + 2]) if c not in "\r\n")


def _regular_characters(sample: str) -> list[str]:
    """Those that are equally frequent in the greatest share of lines."""
    lines = [line for line in sample.replace("\r", "\n").split("\n") if line]
    if len(lines) > 10:
        lines.pop()  # A sample may well end in the middle of a line.
    agreement: dict[str, int] = {}
    pairs = _tally(pair for line in lines for pair in _tally(line).items())
    for (character, _), count in pairs.items():
        if character.isascii() and character not in _QUOTES:
            agreement[character] = max(agreement.get(character, 0), count)
    enough = [c for c in agreement if agreement[c] >= _LEAST_AGREEMENT * len(lines)]
    return sorted(enough, key=lambda c: (c.isalnum(), -agreement[c]))


def guess_dialect(sample: str, allowed: Any, preferred: list[str]) -> Any:
    fields = {quote: list(_quoted_fields(sample, quote)) for quote in _QUOTES}
    quote = max(_QUOTES, key=lambda quote: len(fields[quote]))
    votes = _tally(_neighbours(sample, fields[quote]))
    found = [c for c in sorted(votes, key=lambda c: -votes[c]) if not allowed or c in allowed]
    if not found:
        found = [c for c in _regular_characters(sample) if not allowed or c in allowed]
        found = [c for c in preferred if c in found] or found
    if not found:
        raise Error("Could not determine delimiter")
    first_line = sample.lstrip("\r\n").partition("\n")[0]

    class dialect(excel):
        __module__ = "csv"
        delimiter, quotechar = found[0], quote
        doublequote = any(2 * quote in sample[start + 1 : end] for start, end in fields[quote])
        skipinitialspace = 0 < first_line.count(found[0]) == first_line.count(found[0] + " ")

    return dialect


def _kind_of(field: str) -> int | None:
    """None for a number, and otherwise the length."""
    try:
        complex(field)
    except ValueError:
        return len(field)
    return None


def first_row_differs(sample: str, dialect: Any) -> bool:
    """Each column whose later fields are of one kind votes on whether its first is of another."""
    rows = reader(sample.splitlines(True), dialect)
    first = next(rows)
    later = [row for _, row in zip(range(_ROWS_TO_COMPARE), rows) if len(row) == len(first)]  # noqa: B905
    votes = 0
    for column, title in enumerate(first):
        kinds = {_kind_of(row[column]) for row in later}
        if len(kinds) <= 1:
            votes += -1 if (_kind_of(title) if None in kinds else len(title)) in kinds else 1
    return votes > 0
