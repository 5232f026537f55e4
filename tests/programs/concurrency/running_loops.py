# What a run leaves behind is cancelled, closed or reported, and misuse raises.
# dialect: python
import asyncio
import contextvars
import gc

from checks import show_error


async def numbers(name):
    try:
        yield 1
    finally:
        await asyncio.sleep(0)
        print("closed", name)


async def linger():
    try:
        await asyncio.Event().wait()
    finally:
        print("cancelled at the end")


async def fail():
    raise KeyError("lost")


variable = contextvars.ContextVar("variable")


async def read_variable():
    inherited = variable.get()
    variable.set(inherited * 2)
    await asyncio.sleep(0)
    return variable.get()


async def main():
    global kept, lingering
    loop = asyncio.get_running_loop()
    loop.set_exception_handler(lambda loop, context: reports.append(context["message"]))
    kept = numbers("at the end")
    await anext(kept)
    tasks = []
    for name in "ab":
        variable.set(name)
        tasks.append(asyncio.create_task(read_variable()))
    print(await asyncio.gather(*tasks), variable.get())
    lingering = asyncio.create_task(linger(), name="lingering")
    asyncio.create_task(fail())
    print(await asyncio.to_thread(int, "ff", base=16), await loop.run_in_executor(None, abs, -1))
    print(lingering.get_name(), lingering in asyncio.all_tasks())
    nested = fail()
    show_error(asyncio.run, nested)
    nested.close()
    fired = []
    now = loop.time()
    for delay in 0.003, 0.001, 0.002:
        loop.call_at(now - 1 + 100 * delay, fired.append, delay)
    for _ in range(80):
        loop.call_later(0, fired.append, "cancelled").cancel()
    print(await asyncio.sleep(0.002, "slept"), fired)
    future = loop.create_future()
    show_error(future.result)
    future.cancel()
    show_error(asyncio.BoundedSemaphore().release)
    show_error(asyncio.Lock().release)
    show_error(asyncio.create_task, 5)
    return "result"


reports = []
print(asyncio.run(main()))
gc.collect()
print(reports)
show_error(asyncio.get_running_loop)
print(asyncio.TimeoutError is TimeoutError)
