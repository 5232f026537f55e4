# SyntaxWarning, the warning for a coroutine that nobody awaited, and sys.unraisablehook.
# dialect: python
import gc
import sys
import warnings

from checks import show

SOURCES = [
    "x is 1",
    "\n'a' is not x",
    "x is None",
    "assert (x, 'why')",
    "assert (x), 'why'",
    "'\\d\\w' + r'\\d'",
    "[(1, 2) (3, 4)]",
    "[[1] [2, 3]]",
    "{1: 2}[1], 'ab'[0], 5[0]",
]
for source in SOURCES:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        compile(source, "<source>", "exec")
    print([(each.category.__name__, each.lineno, str(each.message)) for each in caught])

with warnings.catch_warnings():
    warnings.simplefilter("error")
    show(compile, "x is 1", "<source>", "exec")


async def forgotten():
    pass


class Failing:
    def __del__(self):
        raise KeyError("in __del__")


def drop_several(make):
    for _ in range(20):
        make()
    gc.collect()


warnings.simplefilter("ignore")  # The last coroutine may be collected later.
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    drop_several(lambda: forgotten().close())
    print(caught)
    drop_several(forgotten)
print({(each.category.__name__, str(each.message)) for each in caught})

seen = set()
sys.unraisablehook = lambda details: seen.add(repr(details.exc_value))
drop_several(Failing)
print(seen)
