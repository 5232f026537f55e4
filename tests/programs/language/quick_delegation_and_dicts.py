# dialect: python
# Each site runs often enough to be specialised, and then meets a case that it was not made for.
import array


def leaf(log):
    try:
        while True:
            log.append((yield len(log)))
    except KeyError:
        return "caught"
    finally:
        log.append("left")


def chain(depth, log):
    result = yield from (chain(depth - 1, log) if depth else leaf(log))
    return (depth, result)


for ending in "throw", "close", "escape":
    log = []
    top = chain(4, log)
    print([next(top)] + [top.send(i) for i in range(20)][-3:])
    try:
        top.throw(
            KeyError()
        ) if ending == "throw" else top.close() if ending == "close" else top.throw(OSError(5))
    except (StopIteration, OSError) as error:
        print(type(error).__name__, error.args)
    print(log[-2:], top.gi_frame)


def reenters():
    yield 1
    yield next(outer)


def through(inner):
    yield from inner


middle = through(reenters())
outer = through(middle)
print(next(outer))
try:
    next(outer)
except ValueError as error:
    print(error)

inner = (i for i in range(6))
outer = through(through(inner))
print(next(outer), next(inner), next(outer), list(inner), list(outer))


class Record(dict):
    def describe(self):
        return "method"


def use(record):
    record.second += 1
    return record.first, record.second, record.describe(), record.__class__.__name__


def record(*names):
    result = Record()
    for number, name in enumerate(names):
        setattr(result, name, number)
    return result


usual = record("first", "second")
for _ in range(30):
    use(usual)
print(use(usual), use(record("second", "other", "first")))
usual.describe = lambda: "own"
print(use(usual))
del usual.first
try:
    use(usual)
except AttributeError as error:
    print(error)
Record.first = property(lambda self: "property")
Record.second = property(lambda self: 100, lambda self, value: print("set", value))
print(use(record()), use(usual))


class Plain:
    pass


class Disguised:
    __class__ = int


print({item.__class__.__name__ for item in [Plain()] * 30} | {"x"} == {"Plain", "x"})
print([item.__class__.__name__ for item in [Plain()] * 30 + [Disguised(), 2.5]][-3:])


def among(value):
    return value in [1, 2.5, "a", None], value in {1, 2.5, "a", None}, value not in []


print([among(value) for value in (1.0, True, 2.5, "a", "b", None, 3)])
try:
    among([])
except TypeError:
    print("unhashable")


def double(items, index, value):
    items[index] = value
    items[0] = value
    return items[index]


doubles = array.array("d", [0.0] * 4)
for value in 1.5, -0.0, 1e300, 5e-324, float("inf"), 3, True:
    print(
        double(doubles, 2, value),
        double(doubles, -1, value),
        double(array.array("f", [0, 0]), 1, 0.5),
    )
for index, value in (4, 1.0), (-5, 1.0), (1, "x"):
    try:
        double(doubles, index, value)
    except (IndexError, TypeError) as error:
        print(type(error).__name__)


class Grid:
    def __getitem__(self, key):
        return key


def item(grid):
    return grid[1]


print(sum(item(Grid()) for _ in range(30)))
Grid.__getitem__ = lambda self, key, scale=7: key * scale
print(item(Grid()))
Grid.__getitem__ = staticmethod(lambda key: -key)
print(item(Grid()))
del Grid.__getitem__
try:
    item(Grid())
except TypeError as error:
    print(error)
