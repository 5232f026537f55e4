# types.coroutine() marks a generator function in place, and only that may mix with coroutines.
# dialect: python
import inspect
import types

from checks import show


async def answer():
    return 42


def relay(awaitable):
    return (yield from awaitable)


def marked(awaitable):
    yield "pause"
    return (yield from awaitable)


print(types.coroutine(marked) is marked, inspect.isawaitable(marked(None)))


async def main():
    print(await marked(answer()))


running = main()
print(running.send(None))
show(running.send, None)
unused = answer()
show(next, relay(unused))
unused.close()


def handling():
    try:
        raise KeyError("first")
    except KeyError:
        yield from relay([1])


thrown_into = handling()
next(thrown_into)
try:
    thrown_into.throw(ValueError())
except ValueError as error:
    print(repr(error.__context__))
