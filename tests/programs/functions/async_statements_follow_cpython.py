# dialect: python
def run(coroutine):
    try:
        coroutine.send(None)
    except StopIteration as stop:
        return stop.value
    except Exception as error:
        return type(error).__name__, str(error)


class Manager:
    async def __aenter__(self):
        Manager.__aexit__ = None
        return 1

    async def __aexit__(self, kind, error, traceback):
        print(kind, error, traceback is (error and error.__traceback__))
        return True


class OnlyEnter:
    async def __aenter__(self):
        print("never entered")


class Items:
    def __aiter__(self):
        return self

    async def __anext__(self):
        return 1


class NoNext:
    def __aiter__(self):
        return 5


class Refusing:
    def __setitem__(self, key, value):
        raise StopAsyncIteration("from the target")


async def enter(manager, action):
    async with manager as value:
        return action(value)


async def loop(iterable):
    async for Refusing()[0] in iterable:
        pass


exit = Manager.__aexit__
print(run(enter(Manager(), str)))


def fail(value):
    raise ValueError(value)


Manager.__aexit__ = exit
print(run(enter(Manager(), fail)))
print(run(enter(OnlyEnter(), str)))
for iterable in 1, NoNext(), Items():
    print(run(loop(iterable)))

names = {"enter": enter, "Manager": Manager, "Items": Items}
Manager.__aexit__ = exit
source = "from math import *\nx = await enter(Manager(), str)\nclass C: y = x\nasync for z in Items(): break"
code = compile(source, "top", "exec", flags=0x2000)
print(hex(code.co_flags), run(eval(code, names)), names["x"], names["C"].y, names["z"], "pi" in names)
print(eval(compile("1 + 1", "top", "eval", 0x2000)))
print(run(eval(compile("[await enter(Manager(), str) for _ in '']", "top", "eval", 0x2000), names)))
