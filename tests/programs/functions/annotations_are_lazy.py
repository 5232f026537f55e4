# for libmpy
import sys


def noisy(value):
    print("evaluated", value)
    return value


def function(a: noisy(1), /, b: Later = 0, *rest: int, c: "text", **others: None) -> noisy(2):
    local: noisy("never") = 1
    return local


print(function(1, c=2))
try:
    function.__annotations__
except NameError:
    print("NameError")
Later = str
print(function.__annotations__, function.__annotations__ is function.__annotations__)
function.__annotations__ = {"x": 1}
print(function.__annotations__, function.__annotate__, noisy.__annotations__, noisy.__annotate__)


def make(kind):
    class Record:
        Alias = float
        first: kind
        second: Alias = 2.0
        (grouped): int = 3
        if kind is int:
            taken: bytes
        else:
            skipped: bytes
        for _ in range(2):
            looped: Record.__name__

        def method(self, x: Alias, y: kind) -> [kind for _ in "x"]:
            pass

    return Record


Record = make(int)
print(Record.__annotations__, Record.second, Record.method.__annotations__)


class Child(Record):
    pass


print(Child.__annotations__, Child.__annotate__, hasattr(Record(), "__annotations__"))
Child.__annotations__ = {"given": 1}
print(Child.__annotations__, type("T", (), {"__annotations__": {"a": 1}}).__annotations__)
del Child.__annotations__
print(Child.__annotations__)


class Meta(type):
    def __new__(cls, name, bases, names):
        print(names["__annotate_func__"](1))
        return super().__new__(cls, name, bases, names)


class Seen(metaclass=Meta):
    field: int


top: noisy(3) = 4
print(__annotate__(1))
unreached: int

names = {}
exec("class Wide:\n" + "".join(f" f{i}: {i}\n" for i in range(200)), names)
print(list(names["Wide"].__annotations__.values()) == list(range(200)), sys.__annotations__)

for source in "def f(x: (yield)): pass", "class C:\n x: (y := 1)":
    try:
        compile(source, "x", "exec")
    except SyntaxError as error:
        print(error.args[0])
