# dialect: python
# What patterns ask of the objects that they match, and the patterns that do not compile.
from collections import UserDict, UserString, deque
from collections.abc import Mapping, Sequence
from types import MappingProxyType


class Traced(list):
    def __len__(self):
        print("len")
        return super().__len__()

    def __getitem__(self, index):
        print("item", index)
        return super().__getitem__(index)


for subject in Traced("abcd"), deque([1, 2, 3], 5), memoryview(b"abc"):
    match subject:
        case [*_] if print("any sequence"):
            pass
        case [first, *_, last]:
            print(first, last)


class Filling(dict):
    def __missing__(self, key):
        self[key] = 0
        return 0


filling = Filling(a=1, c=3)
match filling:
    case {"b": _}:
        print("wrong")
    case {"a": a, **rest}:
        print(a, rest, type(rest) is dict, len(filling))


class Even(type):
    def __instancecheck__(cls, value):
        return value % 2 == 0


class EvenNumber(metaclass=Even):
    pass


class Name(str):
    pass


for value in 2, 3:
    match value, Name("n"):
        case EvenNumber(), Name(name):
            print("even", name)
        case _:
            print("odd")


class Listed:
    __match_args__ = ["a"]


class Numbered:
    __match_args__ = (1,)


class Raising:
    @property
    def a(self):
        raise KeyError("a")


for value, pattern in (
    (Listed(), "Listed(_)"),
    (Numbered(), "Numbered(_)"),
    (Raising(), "Raising(_)"),
    (Raising(), "Raising(a=_)"),
    (1, "int(_, _)"),
    (1, "len()"),
):
    try:
        exec(f"match value:\n case {pattern}: pass")
    except (TypeError, KeyError) as error:
        print(type(error).__name__, error.args[0])

for pattern in (
    "x: pass\n case 1", "_: pass\n case 1", "(1 | _) as y: pass\n case 1", "x | 1", "[x, x]",
    "[x, *x]", "{1: x, **x}", "[x] as x", "[x] | [y]", "[x] | []", "[*a, *b]", "*a", "(*a)",
    "{1: _, 1.0: _}", "{0: _, False: _}", "{-0.0: _, 0j: _}", "{'a': _, 'a': _}", "{x: _}",
    "{1 + 0j: _, 1: _}", "{**a, 1: _}", "{**_}", "1 as _", "A(a=1, a=2)", "A(a=1, 2)", "1 + 1",
    "1j + 1j", "+1", "f''", "t''", "...", "a[0]", "", "{'a': _, b'a': _, -1: _, 1: _, None: _}",
):  # fmt: skip
    try:
        compile(f"match v:\n case {pattern}: pass", "pattern", "exec")
        print("compiles:", pattern)
    except SyntaxError:
        pass

for subject in "ab", b"ab", bytearray(b"ab"), iter("ab"), {1, 2}:
    match subject:
        case [_, _]:
            print("wrong")
        case b"ab":
            print("equal to the bytes")


class Registered:
    def __len__(self):
        return 0


class MappingFirst(UserDict, list):
    pass


class ListFirst(list, Mapping):
    pass


Sequence.register(Registered)
for subject in Registered(), MappingFirst(), ListFirst(), MappingProxyType({}), UserString(""):
    match subject:
        case []:
            print("sequence")
        case {}:
            print("mapping")
        case _:
            print("neither")
