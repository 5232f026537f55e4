# for libmpy
async def doubled(n):
    return 2 * n


async def samples(count):
    for n in range(count):
        yield await doubled(n)


async def main():
    async for sample in samples(3):
        print(sample)


try:
    main().send(None)
except StopIteration:
    print("finished")
