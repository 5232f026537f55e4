# Libraries for boards tell generator functions and coroutine functions by their type.
def plain():
    pass


def produces():
    yield


async def waits():
    pass


kind = type(lambda: (yield))
print(kind.__name__, kind is type(plain), type(waits) is kind)
for function in plain, produces, waits, len:
    print(isinstance(function, kind), isinstance(function, (int, kind)))
