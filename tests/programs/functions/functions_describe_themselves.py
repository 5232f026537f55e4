# for libmpy
# no native
def outer(a, b=1, /, c=2, *rest, d, e=5, **others):
    shared = a
    own = b

    class Inner:
        class Nested:
            def method(self):
                return shared

    def inner():
        return shared, c

    global declared

    def declared():
        def within():
            pass

        return within

    return Inner, inner, [lambda: own for _ in "x"][0], next(lambda: 0 for _ in "x")


Inner, inner, in_list, in_generator = outer(7, d=0)
for item in Inner, Inner.Nested, Inner.Nested.method, inner, in_list, in_generator, declared():
    print(item.__qualname__, item.__name__)
print(repr(inner).split(" at ")[0], inner.__module__ == __name__)

code = outer.__code__
print(code.co_name, inner.__code__.co_qualname, code.co_firstlineno)
print(code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_varnames[:7])
print(sorted(code.co_cellvars), sorted(inner.__code__.co_freevars))


def generator():
    "Documented."
    yield


async def coroutine():
    pass


async def async_generator():
    yield


for function in outer, inner, generator, coroutine, async_generator, Inner.Nested.method:
    print(hex(function.__code__.co_flags))

print(outer.__defaults__, outer.__kwdefaults__, inner.__defaults__, inner.__kwdefaults__)


def add(x, y, *, z):
    return x, y, z


add.__defaults__ = (1, 2, 3)
add.__kwdefaults__ = {"z": 4}
print(add(), add(0), add(y=0))
add.__kwdefaults__["z"] = 9
add.__defaults__ = None
print(add(0, 0), add.__defaults__)


def pair(x, y):
    return x, y


pair.__defaults__ = (1, 2, 3)
print([pair() for _ in range(3)], pair(0))

cells = dict(zip(inner.__code__.co_freevars, inner.__closure__))
cells["shared"].cell_contents = "changed"
print(inner(), cells["c"].cell_contents, outer.__closure__)
del cells["c"].cell_contents
try:
    cells["c"].cell_contents
except ValueError as error:
    print(error)
cells["c"].cell_contents = 3

copy = type(inner)(inner.__code__, globals(), "copy", None, inner.__closure__)
print(copy(), copy.__name__)

pair.mark = 1
pair.__dict__["other"] = 2
pair.__name__ = "renamed"
print(pair.__dict__, pair.other, pair.__name__, vars(pair) is pair.__dict__)
print({"mark", "__name__", "__call__"} <= set(dir(pair)))
print(pair.__get__("self")(1), pair.__get__(None, int) is pair)

for name in "__name__", "__qualname__", "__defaults__", "__kwdefaults__", "__dict__", "__closure__":
    try:
        setattr(pair, name, 1)
    except (TypeError, AttributeError) as error:
        print(name, type(error).__name__)
