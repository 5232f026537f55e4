# dialect: python
from checks import show_error


class Pause:
    def __await__(self):
        return (yield "pause")


def run(awaitable):
    steps, iterator = [], awaitable.__await__()
    try:
        while True:
            steps.append(iterator.send(None))
    except StopIteration as stop:
        return steps, stop.value
    except BaseException as error:
        return steps, repr(error)


async def numbers():
    try:
        while True:
            await Pause()
            try:
                print("got", (yield 1))
            except KeyError:
                yield "caught"
    finally:
        await Pause()
        print("closed")


async def stubborn():
    try:
        yield 1
    finally:
        yield 2


async def ends_wrongly():
    raise StopAsyncIteration
    yield


async def collect():
    async def three():
        for number in range(3):
            await Pause()
            yield number

    return [number * 2 async for number in three()]


source = numbers()
print(type(source).__name__, type(run).__name__)
for step in (source.__anext__(), source.asend("this"), source.athrow(KeyError()), source.aclose()):
    print(run(step))
print(run(source.__anext__()), run(source.aclose()), source.ag_frame)
source = stubborn()
print(run(anext(source)), run(source.aclose()))
print(run(anext(ends_wrongly())), run(collect()))

source = numbers()
first = source.__anext__()
print(first.send(None), source.ag_running, run(source.__anext__()))
print(run(first), run(first), run(source.aclose()))


async def waits(value):
    return await value


coroutine = waits(Pause())
print(type(coroutine).__name__, coroutine.send(None), coroutine.cr_suspended, run(waits(coroutine)))
print(run(coroutine), run(coroutine), run(waits(1)), run(waits(x for x in ())))
show_error(iter, coroutine)
