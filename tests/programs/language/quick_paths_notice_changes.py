# dialect: python
# Each function runs often enough to be specialised, and then meets something else.
import array
import collections

from checks import attempt


def call(f, x):
    return f(x)


class Made:
    def __init__(self, x):
        self.x = x

    def __repr__(self):
        return "made"


for f in [type, type, int, int, str, abs, type, Made, float, lambda x: -x, lambda x, y=1: x + y, int]:
    print(call(f, 7), end=" ")
print(attempt(call, int, "x"), call(type, OSError(2, "gone")))


def get(items, i):
    return items[i]


def put(items, i, value):
    items[i] = value
    return items[i]


def drop(items, i):
    del items[i]
    return len(items)


for items in [array.array(code, [1, 2, 3]) for code in "ddfiBq"] + [[1, 2, 3], {2: 0}]:
    print([attempt(get, items, i) for i in (2, -3, 3, -4, True, "a")], end=" ")
    print([attempt(put, items, 2, value) for value in (5, 0.5, 1e300, -1, 256, None)], end=" ")
    print(attempt(drop, items, 2), attempt(drop, items, 2))


class Plain:
    pass


def describe(a, b):
    return "=" if a == b else "", "!" if a != b else "", "true" if a else "false"


one, other = Plain(), Plain()
for name, method in [
    ("unrelated", None),
    ("__ne__", lambda a, b: False),
    ("__eq__", lambda a, b: True),
    ("__len__", lambda a: 0),
    ("__bool__", lambda a: True),
]:
    setattr(Plain, name, method)
    for _ in range(2):
        answers = describe(one, one), describe(one, other), describe(None, one), describe(one, None)
    print(name, answers)


def look(holder):
    return [attempt(lambda: getattr(holder, name, "absent")) for name in ("x", "__repr__", "y")]


made = Made(1)
print(look(made)[::2], look(made)[1]())
made.__repr__ = "own"
print(look(made))
Made.x = property(lambda self: "property")
Made.__getattr__ = lambda self, name: "fallback"
print(look(made))
Made.__getattribute__ = lambda self, name: name
print(look(made))

Point = collections.namedtuple("Point", "x y")
for key in [(1,), (1, "a", None), ((1, 2, 3), Point(1, 2), 0.5), Point((1,), 2), (1, 2, 3, 4, 5)]:
    copy = tuple([tuple(list(item)) if isinstance(item, tuple) else item for item in key])
    print(hash(key) == hash(key) == hash(copy), {key: "found"}[copy], end=" ")
print([attempt(hash, key) for key in [(1, [], 3)] * 2])
table = {(0, Point(1, 2)): "found"}
print(table.get((0, Point(1, 2))), end=" ")
Point.__eq__ = lambda a, b: False
print(table.get((0, Point(1, 2))))
print(sorted([(True, 1), (False, 2), (1, 0), (True, False), (0, True), (0.5, 0)]))

seen = {100}
seen.update(len(seen) * n % 7 for n in range(20))
print(seen, set(n for n in [1, 1.0, True, 9, 17, "a", 1, 25] if n != "a"))
print([attempt(lambda: x**y) for x, y in [(2.0, 3), (0.0, -1), (-8.0, 3.0), (1e18, 99), (2, -1)]])
root = (lambda x, y: x**y)(-4.0, 0.5)
print(round(root.real, 9), round(root.imag, 9))
