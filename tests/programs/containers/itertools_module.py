# Every iterator of itertools, on good and bad arguments.
from itertools import *

from checks import evaluator

each = evaluator(globals())


def first(count, iterable):
    return list(islice(iterable, count))


def stop(*_):
    raise StopIteration


each(
    "first(3, count()), first(3, count(2**62 - 2)), first(3, count(0.5, step=-1))",
    "repr(count(3)), repr(count(1, 2)), repr(count(1, 1.0)), repr(repeat('a', 2))",
    "count('a')",
    "first(5, cycle('ab')), list(cycle([])), list(repeat(1, -3)), first(2, repeat(None))",
    "list(accumulate([1, 2, 3])), list(accumulate('ab', lambda a, b: b + a, initial='z'))",
    "list(accumulate([], initial=7)), list(accumulate([2**62 - 1] * 3))",
    "list(chain('ab', [], range(2))), list(chain.from_iterable(['ab', 'c'])), list(chain())",
    "list(chain('a', 1))",
    "list(compress('abcd', [1, 0, '', 'x', 1]))",
    "list(dropwhile(bool, [1, 0, 1])), list(takewhile(bool, [1, 0, 1]))",
    "list(filterfalse(None, [0, 1, ''])), list(filterfalse(str.isupper, 'aB'))",
    "list(takewhile(stop, 'ab')), list(starmap(stop, [()])), list(dropwhile(stop, 'ab'))",
    "[(key, ''.join(run)) for key, run in groupby('aAbBc', str.lower)]",
    "[(key, list(run)) for key, run in list(groupby('aab'))]",
    "list(pairwise('abc')), list(pairwise('a')), list(starmap(pow, [(2, 3), [3, 2]]))",
    "list(zip_longest('ab', [1], fillvalue=0)), list(zip_longest())",
    "list(batched('abcde', 2)), list(batched('ab', 1000)), len(next(batched(count(), 700)))",
    "list(batched('abc', 2, strict=True))",
    "batched('abc', 0)",
    "islice('a', -1)",
    "islice('a', 0, 1, 0)",
    "islice('a', 'b')",
    "list(product('ab', [1], repeat=2)), list(product()), list(product('a', []))",
    "product('a', repeat=-1)",
    "combinations('a', -1)",
    "tee('a', -1)",
)

# What islice gives, and how much of its source it uses up.
for bounds in [(0,), (3,), (None,), (2, 5), (5, 2), (1, 8, 3), (1, None, 4), (0, 20, 7)]:
    source = iter(range(10))
    print(bounds, list(islice(source, *bounds)), list(source))

# The combinatoric iterators are the rows of a product that pass a test.
for size in range(6):
    for width in range(6):
        rows = list(product(range(size), repeat=width))
        distinct = [row for row in rows if len(set(row)) == width]
        assert len(rows) == size**width and rows == sorted(rows)
        assert list(permutations(range(size), width)) == distinct
        assert list(combinations(range(size), width)) == [
            row for row in distinct if list(row) == sorted(row)
        ]
        assert list(combinations_with_replacement(range(size), width)) == [
            row for row in rows if list(row) == sorted(row)
        ]

for rows in (product, permutations, combinations, combinations_with_replacement):
    options = {"repeat": 2} if rows is product else {"r": 2}
    assert [(a, b) for a, b in rows("abcd", **options)] == list(rows("abcd", **options))

ahead, behind = tee(range(100))
print(first(70, ahead)[-1], first(2, behind))
(peek,) = tee(behind, 1)
print(next(peek), next(behind), sum(ahead), sum(behind), sum(peek))


class Labelled(chain):
    def __init__(self, *sources, label):
        self.label = label


labelled = Labelled("a", "b", label="x")
print(list(labelled), labelled.label, type(Labelled.from_iterable("a")).__name__)
