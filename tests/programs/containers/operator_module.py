# The functions of operator, and the callables that it makes.
import operator
from operator import attrgetter, itemgetter, length_hint, methodcaller

from checks import attempt, evaluator

each = evaluator(globals())

for name in "add sub mul floordiv truediv mod pow lshift rshift and_ or_ xor".split():
    bare = name.rstrip("_")
    plain, in_place = getattr(operator, name), getattr(operator, "i" + bare)
    assert getattr(operator, "__%s__" % bare) is plain
    print(name, plain(7, 2), in_place(2**62 - 1, 3), attempt(plain, None, 1))
for name in "lt le eq ne ge gt is_ is_not".split():
    print(name, [getattr(operator, name)(left, 2) for left in (1, 2, 3)])
for name in "abs neg pos inv invert not_ truth index is_none is_not_none".split():
    print(name, [attempt(getattr(operator, name), value) for value in (-3, None)])


class Node:
    def __init__(self, name, parent=None):
        self.name, self.parent = name, parent

    def greet(self, word, *, end="."):
        return word + self.name + end

    def __index__(self):
        return 4

    def __length_hint__(self):
        return self.parent


leaf = Node("leaf", Node("root"))
items = [1, 2, 1]
each(
    "attrgetter('name')(leaf), attrgetter('parent.name', 'name')(leaf)",
    "attrgetter('parent.age')(leaf)",
    "attrgetter(1)",
    "itemgetter(1)('ab'), itemgetter(-1, 0, slice(1, None))((1, 2, 3))",
    "itemgetter(3)((1, 2, 3))",
    "itemgetter(0)()",
    "methodcaller('greet', 'hi ', end='!')(leaf), methodcaller('upper')('a')",
    "attrgetter('a.b', 'c'), itemgetter(1, 'k'), methodcaller('m', 1, k=[])",
    "operator.index(leaf), operator.call(int, '11', base=2)",
    "operator.concat([1], [2]), operator.iconcat(items, [3]) is items",
    "operator.concat(1, 2)",
    "operator.countOf(items, 1), operator.indexOf(iter(items), 2), operator.contains(items, 3)",
    "operator.indexOf(items, 9)",
    "operator.setitem(items, 0, 5), operator.delitem(items, 1), operator.getitem(items, 0), items",
    "length_hint('abc'), length_hint(1, 6), length_hint(Node('', 3))",
    "length_hint(Node('', NotImplemented), 8)",
    "length_hint(Node('', -1))",
    "length_hint(Node('', 'many'))",
)
