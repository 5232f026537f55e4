# The iterators of the containers: their names, their length hints, and how they end.
from collections import deque
from operator import length_hint

from checks import evaluator

each = evaluator(globals())
table = {1: 2, 3: 4, 5: 6}
sources = [[1, 2, 3], (1, 2, 3), "é23", b"123", bytearray(3), range(3), range(2**70, 2**70 + 3)]
sources += [table, table.values(), table.items(), deque("abc")]
for iterator in [iter({1, 2, 3})] + [way(source) for source in sources for way in (iter, reversed)]:
    next(iterator)
    print(type(iterator).__name__, length_hint(iterator), list(iterator), length_hint(iterator))

for wrap in (iter, enumerate, lambda a: zip(a, a), lambda a: map(str, a), lambda a: filter(id, a)):
    growing = [1]
    iterator = wrap(growing)
    list(iterator)
    growing.append(2)
    print(list(iterator))


class Short:
    def __len__(self):
        return 3

    def __getitem__(self, index):
        return "abc"[index] if index != 1 else [][0]


class OneWay(Short):
    __reversed__ = None


class Countdown:
    left = 2

    def __aiter__(self):
        return self

    async def __anext__(self):
        self.left -= 1
        if self.left < 0:
            raise StopAsyncIteration
        return self.left


async def drain():
    source = aiter(Countdown())
    print(await anext(source), await anext(source, "end"), await anext(source, "end"))


for _ in iter(lambda: drain().send(None), None):
    pass

huge = range(-(2**80), 2**80, 2**20 + 1)
each(
    "list(reversed(Short())), length_hint(iter(Short()))",
    "reversed(OneWay())",
    "table.keys().mapping, table.items().mapping[3]",
    "aiter([])",
    "anext(iter([]))",
    "huge[-1], huge[2**55 :: -(2**70)], huge[5] in huge, 1 in huge, huge.index(huge[2**59])",
    "len(range(2**64))",
    "huge[2**100]",
    "bool(range(2**64)), range(2**64, 0) == range(0), hash(range(2**64, 2**65)) == hash(huge)",
    "list(range(2**62 - 2, 2**62 + 1)), list(reversed(range(-(2**62), 2 - 2**62)))",
    "slice(None, -1, -(2**70)).indices(2**65), next(enumerate('a', 2**70))",
)
