# Assigning a function's __code__ changes later calls alone, and a generator can be renamed.
# for libmpy
import types

from checks import show


def count(limit=3):
    yield from range(limit)


def other(limit):
    yield "other", limit


running = count()
print(next(running))
count.__code__ = other.__code__
print([next(count()) for _ in range(3)], next(count(limit=1)), list(running))
print(count.__name__, count.__code__.co_name, isinstance(count, types.FunctionType))


class Box:
    @property
    def size(self):
        return 1


def read(box):
    return [box.size for _ in range(3)]


print(read(Box()))
Box.size.fget.__code__ = (lambda self: 2).__code__
print(read(Box()))
show(setattr, other, "__code__", 1)
show(setattr, other, "__code__", (lambda held: lambda: held)(1).__code__)


def letters():
    yield "a"


first, second = letters(), letters()
first.__name__ = "renamed"
print(first.__name__, first.__qualname__, second.__name__, list(first))
show(setattr, first, "__qualname__", 1)
print((lambda: abs(Box.size)).__code__.co_names)
