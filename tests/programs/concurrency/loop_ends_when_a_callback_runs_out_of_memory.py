# dialect: python
# no reference: CPython never ends
# The callback would have woken a task. Logging its failure, as CPython does, would hang the program.
import asyncio


def wake(future):
    raise MemoryError


async def stubborn(future):
    while not future.done():
        try:
            await asyncio.shield(future)
        except asyncio.CancelledError:
            pass


async def main():
    loop = asyncio.get_running_loop()
    future = loop.create_future()
    loop.call_soon(loop.call_soon, wake, future)
    await asyncio.create_task(stubborn(future))


try:
    asyncio.run(main())
except MemoryError:
    print("MemoryError")
