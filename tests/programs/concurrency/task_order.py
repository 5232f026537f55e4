# Tasks, futures and callbacks take their turns in CPython's order. A ticker numbers the rounds.
# dialect: python
# no gcstress
import asyncio

rounds = 0


def note(*what):
    print(rounds, *what)


async def tick():
    global rounds
    while True:
        rounds += 1
        await asyncio.sleep(0)


async def work(name, turns, error=None):
    try:
        for _ in range(turns):
            await asyncio.sleep(0)
    except asyncio.CancelledError as cancellation:
        note(name, "cancelled", cancellation.args)
        raise
    note(name, "ends")
    if error:
        raise error
    return name


async def attempt(awaitable):
    try:
        note(repr(await awaitable))
    except BaseException as error:
        note(repr(error))


def start(*args):
    return asyncio.create_task(work(*args))


async def futures():
    loop = asyncio.get_running_loop()
    future = loop.create_future()
    future.add_done_callback(lambda done: note("callback", done.result()))
    loop.call_soon(future.set_result, 5)
    loop.call_soon(note, "never").cancel()
    await attempt(future)
    await attempt(start("a", 2, KeyError(1)))
    task = start("b", 9)
    await asyncio.sleep(0)
    task.cancel("why")
    await attempt(task)
    note(task.cancelled(), task.cancelling())


async def gathering():
    await attempt(asyncio.gather(work("a", 2), work("b", 1)))
    await attempt(asyncio.gather(work("a", 3), work("b", 1, KeyError())))
    await attempt(asyncio.gather(work("c", 3), work("d", 1, KeyError()), return_exceptions=True))
    twice = start("e", 1)
    await attempt(asyncio.gather(twice, twice))
    await attempt(asyncio.gather(twice))
    both = asyncio.gather(work("f", 9), work("g", 9))
    await asyncio.sleep(0)
    both.cancel()
    await attempt(both)


async def waiting():
    for when in asyncio.FIRST_COMPLETED, asyncio.FIRST_EXCEPTION, asyncio.ALL_COMPLETED:
        tasks = [start("a", 1), start("b", 5, KeyError()), start("c", 9)]
        done, pending = await asyncio.wait(tasks, return_when=when)
        note(when, len(done), len(pending))
        await asyncio.gather(*tasks, return_exceptions=True)
    for result in asyncio.as_completed([start("a", 7), start("b", 1), start("c", 4)]):
        await attempt(result)
    async for task in asyncio.as_completed([start("a", 4), start("b", 1)]):
        note(task.result())
    inner = start("shielded", 6)
    outer = asyncio.shield(inner)
    outer.cancel()
    await attempt(outer)
    await attempt(asyncio.shield(inner))


async def timeouts():
    await attempt(asyncio.wait_for(work("a", 2), 60))
    await attempt(asyncio.wait_for(work("b", 2), 0))
    try:
        async with asyncio.timeout(60) as outer:
            async with asyncio.timeout(None) as inner:
                outer.reschedule(0)
                await work("c", 9)
    except TimeoutError:
        note(outer.expired(), inner.expired(), asyncio.current_task().cancelling())


async def groups():
    async def group(*members, body=0):
        async with asyncio.TaskGroup() as tasks:
            for member in members:
                tasks.create_task(work(*member))
            await work("body", body)

    await attempt(group(("a", 2), ("b", 1)))
    await attempt(group(("a", 9), ("b", 1, KeyError(1)), ("c", 1, OSError())))
    await attempt(group(("a", 1, KeyError(2)), body=9))
    note(asyncio.current_task().cancelling())
    task = asyncio.create_task(group(("a", 9)))
    await work("canceller", 3)
    task.cancel()
    await attempt(task)


async def locks():
    async def hold(lock, name):
        async with lock:
            await work(name, 1)

    for lock in asyncio.Lock(), asyncio.Semaphore(2), asyncio.BoundedSemaphore():
        tasks = [asyncio.create_task(hold(lock, name)) for name in "abcde"]
        await asyncio.sleep(0)
        tasks[2].cancel()
        await asyncio.wait(tasks)
        note(lock.locked())
    condition, stock = asyncio.Condition(), []

    async def take(name):
        async with condition:
            await condition.wait_for(lambda: stock)
            note(name, stock.pop())

    takers = asyncio.gather(take("a"), take("b"))
    for item in 1, 2:
        await asyncio.sleep(0)
        async with condition:
            stock.append(item)
            condition.notify_all()
    await takers
    barrier = asyncio.Barrier(3)
    print(sorted(await asyncio.gather(*[barrier.wait() for _ in range(6)])))


async def queues():
    async def consume(queue):
        while True:
            note(await queue.get())
            queue.task_done()

    for kind in asyncio.Queue, asyncio.LifoQueue, asyncio.PriorityQueue:
        queue = kind(3)
        consumer = asyncio.create_task(consume(queue))
        for item in 2, 1, 5, 4, 3:
            await queue.put(item)
        await queue.join()
        queue.shutdown()
        await attempt(consumer)


async def main():
    global rounds
    ticker = asyncio.create_task(tick())
    for part in futures, gathering, waiting, timeouts, groups, locks, queues:
        print("--", part.__name__)
        rounds = 0
        await part()
    ticker.cancel()


asyncio.run(main())
