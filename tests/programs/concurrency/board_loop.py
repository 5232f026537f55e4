# A board's loop outlives a run, takes plain generators, and waits for devices written in Python.
import io
import micropython

import asyncio


async def count():
    for number in range(3):
        print("count", number)
        await asyncio.sleep_ms(0)


def generator():
    for _ in range(4):
        yield from asyncio.sleep_ms(0)
    return "generator"


async def nothing():
    pass


counter = asyncio.create_task(count())
asyncio.run(nothing())
print("between runs", counter.done())
print(asyncio.run(generator()), counter.done())


class Device(io.IOBase):
    def __init__(self):
        self.lines = []

    def ioctl(self, request, events):
        return (events & 1 if self.lines else 0) if request == 3 else -1

    def readline(self):
        return self.lines.pop(0)

    def __iter__(self):
        yield asyncio.core._io_queue.queue_read(self)
        return self.lines.pop(0)

    __await__ = __iter__


async def feed(device):
    for piece in b"ab", b"c\n", b"raw":
        await asyncio.sleep_ms(1)
        device.lines.append(piece)


async def main():
    device = Device()
    asyncio.create_task(feed(device))
    print(await asyncio.StreamReader(device).readline(), await device)
    try:
        await asyncio.wait_for_ms(asyncio.StreamReader(device).readline(), 2)
    except OSError:
        print("a timeout must be no OSError")
    except asyncio.TimeoutError:
        print("timed out")
    flag = asyncio.ThreadSafeFlag()

    def countdown(left):
        micropython.schedule(countdown, left - 1) if left else flag.set()

    countdown(100)
    await flag.wait()
    print("flag")


asyncio.run(main())
