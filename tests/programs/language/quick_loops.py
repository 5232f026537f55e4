# Loops that skip making pairs, and built-ins that take items inside a generator, agree with the rest.
from checks import attempt


def pairs(iterable, change=lambda: None):
    seen = []
    for first, second in iterable:
        seen.append((first, second))
        change()
    return seen


class Renumbered(enumerate):
    def __next__(self):
        raise StopIteration


gapped = dict(zip("abcd", range(4)))
del gapped["a"], gapped["c"]
shared = iter([1, 2, 3, 4, 5])
for make in (
    lambda: gapped.items(),
    lambda: iter(gapped.items()),
    lambda: {"ab": 1},
    lambda: enumerate([5, 6], 2**62 - 2),
    lambda: enumerate((5, 6, 7), 2**62 - 2),
    lambda: enumerate("xy"),
    lambda: Renumbered([1]),
    lambda: zip([1, 2, 3], (4, 5)),
    lambda: zip(range(2), b"abc"),
    lambda: zip([1, 2], "ab"),
    lambda: zip([1, 2], [3], strict=True),
    lambda: zip([1], [2], [3]),
    lambda: zip([1]),
    lambda: zip(shared, shared),
    lambda: [(1, 2), [3, 4], "ab", (5,)],
):
    print(attempt(lambda: pairs(make())), attempt(lambda: list((b, a) for a, b in make())))

items = [1, 2, 3, 4]
print(pairs(enumerate(items), items.pop), pairs(zip(items, items), items.clear))
print(attempt(lambda: pairs(gapped.items(), gapped.clear)))
for view in (dict.keys, dict.values):
    growing = {1: 2}
    print(attempt(lambda: [growing.setdefault(item + 5, 0) for item in view(growing)]))


def produce(*items):
    for item in items:
        try:
            assert (yield item) is None
        except Exception:
            print("the consumer's error reached the generator")
    return "ignored"


def delegate(*items):
    yield from produce(*items)
    yield from items


class Odd:
    def __radd__(self, other):
        return other + 0.5

    def __bool__(self):
        raise KeyError


rows = (
    (),
    (1, True, 2**62 - 1, 2**62 - 1, 2**62 - 1, -5),
    (1, 0.1, 2, 1e100, 0.2, -1e100, True),
    (1, Odd(), 2, 2**70),
    (True, True, "text", False, True),
    (False, False, 0, None, True, False),
    tuple(range(40)),
)
for row in rows:
    for source in (produce, delegate):
        for consume in (sum, any, all, lambda items: len(list(items))):
            generator = source(*row)
            print(attempt(lambda: consume(generator)), len([0 for _ in generator]), end="; ")
    print()

grown = [1]
grown.extend(len(grown) for _ in range(9))
print(grown)
grown.extend(grown.clear() for _ in range(9))
print(grown, sum(sum(j for j in range(i)) for i in range(9)))
print(attempt(lambda: grown.extend(6 // i for i in (3, 2, 1, 0))), grown)
itself = (sum(itself) for _ in range(2))
print(attempt(lambda: sum(itself)))
