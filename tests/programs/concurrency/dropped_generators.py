# The loop closes an asynchronous generator that is garbage, even if that has to await.
# dialect: python
import asyncio
import gc

closed = []


async def numbers():
    try:
        yield 1
    finally:
        await asyncio.sleep(0)
        closed.append(True)


async def abandon():
    await anext(numbers())


async def main():
    for _ in range(20):
        await abandon()
    gc.collect()
    for _ in range(5):
        await asyncio.sleep(0)
    print(len(closed) > 10)  # A stale word on a stack may keep a few alive.


asyncio.run(main())
print(len(closed))
