"""Finding what two sequences have in common."""

from collections import Counter, namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    Opcode = tuple[str, int, int, int, int]

__name__ = "difflib"

Match = namedtuple("Match", "a b size")

# From this length on, an item that is more than 1% of the second sequence starts no match.
_LONG = 200


class SequenceMatcher:
    def __init__(self, isjunk: Any = None, a: Any = "", b: Any = "", autojunk: bool = True) -> None:
        self.isjunk, self.autojunk = isjunk, autojunk
        self.set_seqs(a, b)

    def __class_getitem__(cls, parameters: Any) -> Any:
        from types import GenericAlias

        return GenericAlias(cls, parameters)

    def set_seqs(self, a: Any, b: Any) -> None:
        self.set_seq1(a)
        self.set_seq2(b)

    def set_seq1(self, a: Any) -> None:
        self.a = a
        self._blocks: list[Match] | None = None

    def set_seq2(self, b: Any) -> None:
        self.b, self._blocks = b, None
        places: dict[Any, list[int]] = {}
        for index, item in enumerate(b):
            places.setdefault(item, []).append(index)
        most = len(b) // 100 + 1 if self.autojunk and len(b) >= _LONG else len(b)
        self.bjunk = set(filter(self.isjunk, places)) if self.isjunk else set()
        self.bpopular = {item for item in places if len(places[item]) > most} - self.bjunk
        ignored = self.bjunk | self.bpopular
        self.b2j = {item: found for item, found in places.items() if item not in ignored}

    def _longest_core(self, rows: range, columns: range) -> Match:
        """The first of the longest matches that have nothing junk or popular in them."""
        best = rows.start, columns.start, 0
        runs: dict[int, int] = {}  # The length of the match that ends at each column of a row.
        for row in rows:
            ends = self.b2j.get(self.a[row], ())
            runs = {end: runs.get(end - 1, 0) + 1 for end in ends if end in columns}
            for end, size in runs.items():
                if size > best[2]:
                    best = row + 1 - size, end + 1 - size, size
        return Match(*best)

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        rows = range(alo, len(self.a) if ahi is None else ahi)
        columns = range(blo, len(self.b) if bhi is None else bhi)
        row, column, size = self._longest_core(rows, columns)

        def extends(offset: int, is_junk: bool) -> bool:
            i, j = row + offset, column + offset
            is_inside = i in rows and j in columns
            return is_inside and self.a[i] == self.b[j] and (self.b[j] in self.bjunk) == is_junk

        before, after = 0, size
        for is_junk in (False, True):
            while extends(before - 1, is_junk):
                before -= 1
            while extends(after, is_junk):
                after += 1
        return Match(row + before, column + before, after - before)

    def _matches_in_order(self) -> Iterator[Match]:
        pending: list[Any] = [(0, len(self.a), 0, len(self.b))]
        while pending:
            if isinstance(item := pending.pop(), Match):
                yield item
            elif (match := self.find_longest_match(*item)).size:
                left = item[0], match.a, item[2], match.b
                right = match.a + match.size, item[1], match.b + match.size, item[3]
                pending += right, match, left

    def get_matching_blocks(self) -> list[Match]:
        if self._blocks is None:
            blocks: list[Match] = []
            for match in self._matches_in_order():
                last = blocks[-1] if blocks else None
                if last and match.a - last.a == match.b - last.b == last.size:
                    blocks[-1] = Match(last.a, last.b, last.size + match.size)
                else:
                    blocks.append(match)
            self._blocks = [*blocks, Match(len(self.a), len(self.b), 0)]
        return self._blocks

    def get_opcodes(self) -> list[Opcode]:
        opcodes, row, column = [], 0, 0
        for a, b, size in self.get_matching_blocks():
            if (row, column) != (a, b):
                tag = "insert" if row == a else "delete" if column == b else "replace"
                opcodes.append((tag, row, a, column, b))
            row, column = a + size, b + size
            if size:
                opcodes.append(("equal", a, row, b, column))
        return opcodes

    def get_grouped_opcodes(self, n: int = 3) -> Iterator[list[Opcode]]:
        opcodes = self.get_opcodes()
        group: list[Opcode] = []
        for opcode in opcodes:
            tag, a, a_end, b, b_end = opcode
            is_first, is_last = opcode is opcodes[0], opcode is opcodes[-1]
            if tag != "equal" or not (is_first or is_last or a_end - a > 2 * n):
                group.append(opcode)
                continue
            context = min(n, a_end - a)
            if not is_first:
                yield [*group, (tag, a, a + context, b, b + context)]
            group = [] if is_last else [(tag, a_end - context, a_end, b_end - context, b_end)]
        if group:
            yield group

    def _share(self, matched: int) -> float:
        total = len(self.a) + len(self.b)
        return 2 * matched / total if total else 1.0

    def ratio(self) -> float:
        return self._share(sum(block.size for block in self.get_matching_blocks()))

    def quick_ratio(self) -> float:
        return self._share((Counter(iter(self.a)) & Counter(iter(self.b))).total())

    def real_quick_ratio(self) -> float:
        return self._share(min(len(self.a), len(self.b)))


def get_close_matches(
    word: Any, possibilities: Iterable[Any], n: int = 3, cutoff: float = 0.6
) -> list[Any]:
    if n <= 0:
        raise ValueError(f"n must be > 0: {n!r}")
    if not 0 <= cutoff <= 1:
        raise ValueError(f"cutoff must be in [0.0, 1.0]: {cutoff!r}")
    matcher = SequenceMatcher(b=word)
    scored = [(score(matcher, each, cutoff), each) for each in possibilities]
    return [each for _, each in sorted((s for s in scored if s[0] >= cutoff), reverse=True)[:n]]


def score(matcher: SequenceMatcher, a: Any, least: float) -> float:
    """The ratio of `a` to the matcher's second sequence, or -1 if it cannot reach `least`."""
    matcher.set_seq1(a)
    return matcher.ratio() if matcher.real_quick_ratio() >= least else -1
