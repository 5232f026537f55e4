# In the default dialect all three are generators, and inspect still tells them apart.
# for libmpy
import inspect


def plain():
    yield


async def coroutine():
    pass


async def asynchronous():
    yield


for function in plain, coroutine, asynchronous, list:
    made = function()
    print(inspect.iscoroutine(made), inspect.isasyncgen(made), inspect.isawaitable(made))
    if function is coroutine:
        made.close()
