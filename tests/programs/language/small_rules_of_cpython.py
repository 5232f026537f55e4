# Small rules of the language that MicroPython does not have.
# dialect: python
import asyncio
import copy

from checks import show


class Counted:
    def __init__(self, truth):
        self.truth, self.tests = truth, 0

    def __bool__(self):
        self.tests += 1
        return self.truth


for first in Counted(False), Counted(True):
    print(first and "yes" or "no", first.tests)
    print((first or 0) and "yes", first.tests < 4)


def empty():
    return ()


print(empty() is empty(), empty() is tuple([]))
show(bool, NotImplemented)
show(lambda: 1 << 10**30)
show(compile, "x.__debug__ = 1", "<source>", "exec")
print(super(int, None), copy.copy(...), (...).__reduce__(), hasattr(1.5, "__invert__"))
print(not __package__, __spec__, asyncio.__package__, asyncio.queues.__package__)
print(type(ascii(type("Odd", (), {"__repr__": lambda self: type("Text", (str,), {})("a")})())))
