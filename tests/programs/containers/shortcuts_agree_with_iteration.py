# dialect: python
from collections import namedtuple

holes = dict(zip("abcdef", range(6)))
del holes["a"], holes["d"]
sparse = set(range(0, 900, 7)) - set(range(0, 900, 2))
for source in (holes, holes.keys(), holes.values(), {}.values(), sparse, frozenset(sparse), set()):
    extended = [0]
    extended += source
    print(list(source) == extended[1:] == [item for item in source], len(extended))

print({1, "a", "b"}.difference(holes) == {1, "a"}, {7}.isdisjoint(sparse), sparse.isdisjoint({8}))


class Anything(type):
    def __eq__(cls, other):
        return True


class Wild(metaclass=Anything):
    pass


class Loose(str):
    def __eq__(self, other):
        return self.lower() == other


built = "".join(["ab", "c"])
print(int in (str, bytes), int in (str, Wild), Wild in (str,), (str, 1, int).index(int))
print(["abd", "", 1, built].index("abc"), ["xbc", "abc"].index(built), built in ["x", Loose("ABC")])

Point = namedtuple("Point", "x y")


class Flat(Point):
    def __hash__(self):
        return 7


print(hash((0, Point(1, Point(2, 3.5)))) == hash((0, (1, (2, 3.5)))), hash((Flat(1, 2),)) == hash((7,)))
