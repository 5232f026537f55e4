class Pause:
    def __await__(self):
        yield "pause"

    __iter__ = __await__


class Count:
    def __init__(self, stop):
        self.next, self.stop = 0, stop

    def __aiter__(self):
        return self

    async def __anext__(self):
        if self.next == self.stop:
            raise StopAsyncIteration
        self.next += 1
        return await double(self.next)


async def double(n):
    await Pause()
    return 2 * n


async def main():
    print([i async for i in Count(3) if i != 4])
    print(sorted({await double(i) for i in range(3)}))
    print(sorted({i: j for i in range(3) async for j in Count(i)}.items()))
    print([(i, j, k) async for i in Count(2) for j in "ab" async for k in Count(1)])
    print([[await double(j) for j in range(i)] for i in range(3)])
    print([i for i in [await double(1)]], list(i for i in [await double(2)]))
    print([f() for f in [lambda x=await double(i): x for i in range(2)]])


coroutine, pauses = main(), 0
try:
    while True:
        pauses += coroutine.send(None) == "pause"
except StopIteration:
    print(pauses)
