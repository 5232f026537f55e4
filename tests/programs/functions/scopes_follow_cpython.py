# dialect: python
from checks import show, show_error


def dead_yield():
    if False:
        yield


def dead_binding():
    while 0:
        x = 1
    return x


def outer():
    last = "outer"

    def inner():
        earlier = lambda: last
        [[(last := i * j) for i in range(3)] for j in range(3)]
        return last, earlier()

    return inner(), last


def free():
    show_error(lambda: later)
    later = 1


def say(n):
    print("evaluated", n)
    return n


class Index:
    def __index__(self):
        return 2


def count(start, stop):
    seen = []
    for i in range(say(start), stop if isinstance(stop, Index) else say(stop)):
        seen.append(i)
    return seen


x = 0
print(list(dead_yield()), outer(), [[(top := i) for i in "ab"] for _ in "x"], top)
show_error(dead_binding)
free()
show(count, True, Index())
show(count, 0, 1.5)

generator = (lambda: (yield))()
next(generator)
try:
    generator.send("result")
except StopIteration as stop:
    print(stop.value)

say([1])[say(0)]: int


def const(value):
    return [value]


_PLAIN = const(1)
print(_PLAIN, dict(_PLAIN=2))
show(lambda: math.pi)
