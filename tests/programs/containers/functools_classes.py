# The parts of functools that decorate functions and classes.
# for libmpy
import functools as tools
from collections.abc import Iterable, Sequence, Sized

from checks import evaluator

each = evaluator(globals())


def original(number):
    """Its manual."""


original.extra = 1


@tools.wraps(original)
def wrapper():
    pass


print(wrapper.__name__, wrapper.__doc__, wrapper.extra, wrapper.__wrapped__ is original)

# Whichever comparison a class defines, it gets the same four.
for name in ("__lt__", "__le__", "__gt__", "__ge__"):

    class Ranked:
        def __init__(self, rank):
            self.rank = rank

        def __eq__(self, other):
            return self.rank == other.rank

    setattr(Ranked, name, lambda self, other: getattr(self.rank, name)(other.rank))
    tools.total_ordering(Ranked)
    two = Ranked(2)
    print([(a < two, a <= two, a > two, a >= two) for a in map(Ranked, (1, 2, 3))])


class Cell:
    reads = 0

    @tools.cached_property
    def value(self):
        self.reads += 1
        return self.reads

    def tell(self, *args, **keywords):
        return args, keywords

    first = tools.partialmethod(tell, 1, a=1)
    second = tools.partialmethod(first, 2, a=2)
    unbound = tools.partialmethod(isinstance, int)

    @tools.singledispatchmethod
    def kind(self, value):
        return "other"

    @kind.register
    def _(self, value: int | float):
        return "number"


@tools.singledispatch
def describe(value):
    return "thing"


describe.register(Sized, lambda value: "sized")
describe.register(Sequence, lambda value: "sequence")
describe.register(bool)(lambda value: "bool")
cell = Cell()
each(
    "tools.total_ordering(Cell)",
    "cell.value, cell.value, delattr(cell, 'value'), cell.value, Cell.value.attrname",
    "cell.first(3), cell.second(b=4), Cell.first(cell), cell.unbound()",
    "cell.kind(1.5), cell.kind(True), cell.kind('a'), cell.kind.__name__",
    "[describe(value) for value in (1, True, [], 'a', {}, iter(''))], len(describe.registry)",
    "describe()",
    "describe.register(1, print)",
    "describe.register(Iterable, len) and describe([])",
    "describe(type('Bag', (), {'__len__': len, '__iter__': iter})())",
)
