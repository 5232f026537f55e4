# Most kinds of instruction and constant, as the compiler of release 1.0 wrote them.
import sys
from math import sqrt as root

CONSTANTS = (None, True, -7, 2**80, 0.1, 2j, "é" * 20, b"\0\xff", ..., (1, ("a",)))


class Stack(list):
    @property
    def top(self):
        return self[-1]

    def append(self, item, /, *more, times=1, **unused):
        for _ in range(times):
            super().append(item)
        self += more

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        print("left with", kind.__name__)
        return True


def counter():
    count = 0

    def advance():
        nonlocal count
        count += 1
        return count

    return advance


def echo():
    try:
        while received := (yield):
            print("received", received)
    finally:
        print("closed")


async def double(number):
    return 2 * number


async def quadruple(number):
    return await double(await double(number))


print(CONSTANTS, root(6.25), sys.maxsize > 0)
with Stack() as stack:
    stack.append(1, *[2, 3], **{"times": 2})
    first, *rest = stack
    print(stack.top, first, rest, [*rest, *rest][1::2], {**{1: 2}, 3: {4}})
    stack[9]
advance = counter()
print({advance(): f"{n:>3}!" for n in range(5) if n % 2}, sum(n for n in (1, 2)))
generator = echo()
next(generator)
generator.send("this")
generator.close()
try:
    quadruple(3).send(None)
except StopIteration as stop:
    print(stop.value)
