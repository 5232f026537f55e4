"Module."
top: int = 1


class Base:
    "Class."

    Alias = str
    __private: Alias
    if top:
        maybe: Missing

    def method(self, a: Alias, /, b: top = 2, *c: int, d, **e) -> "Base":
        "Method."
        shared = a
        gone = b
        del gone
        s = super
        return locals(), s(), [eval("shared") for i in c], lambda: shared


def plain(x: int):
    look = locals
    for y in range(x):
        yield look()


async def gather(items):
    async with items as entered:
        return [j async for i in entered for j in await i if (last := j)], (k async for k in items)


for function in Base.method, plain, gather, Base().method(1, 2, 3, d=4)[3]:
    code = function.__code__
    print(function, function.__doc__, function.__annotations__, function.__closure__, code)
    print(code.co_varnames, code.co_freevars, code.co_cellvars, code.co_flags, code.co_argcount)
    function.__defaults__ = (1, 2, 3, 4, 5)
print(Base.__annotate__(3), __annotate__(4), list(plain()))
Base.method(a=1)
