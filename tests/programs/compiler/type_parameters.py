# dialect: python
# The objects that type parameters and aliases make, and the names that their parts can see.
from typing import Generic, NoDefault, ParamSpec, TypeAliasType, TypeVar, TypeVarTuple

T = "global"


def note(value):
    print("evaluating", value)
    return value


def function[T: note(int), U: (int, str) = note(str), *Ts = *[1], **P = [T]](a: T, b=T, *, c=2):
    return T, b, c


t, u, ts, p = function.__type_params__
print([type(each) for each in (t, ts, p)] == [TypeVar, TypeVarTuple, ParamSpec])
print(function(0), function.__annotations__["a"] is t, function.__qualname__, T)
print(t.__bound__, t.__bound__, t.__constraints__, t.__default__ is NoDefault)
print(u.__bound__, u.__constraints__, u.__default__, ts.__default__, p.__default__)


class Base[T]:
    def __init_subclass__(cls, **keywords):
        print("subclass", cls.__name__, keywords)


class Outer[K, V](Base[K], key=V):
    """Documented."""

    Member = int
    type Alias[W: Member] = (Member, Late, K, W)
    Late = str

    class Inner[W](Base[Member]):
        pass

    def method[W: Late](self, a: Member, b: W, c: V):
        return super().__init__ is not None, K, W, Member


Member = "not the class's"
print(Outer.__type_params__, Outer.__bases__ == (Base, Generic), Outer.__doc__)
print(Outer.Alias.__value__, Outer.Alias.__type_params__[0].__bound__, Outer.Inner.__qualname__)
print(Outer.method.__annotations__, Outer.method.__type_params__[0].__bound__)
print(Outer().method(1, 2, 3), Outer.method.__qualname__)


def local():
    type Tree = (leaf, Tree)
    leaf = "bound later"
    return Tree


tree = local()
print(type(tree) is TypeAliasType, tree.__name__, tree.__module__, tree.__value__)
print(tree.__type_params__, local.__type_params__, TypeError.__type_params__)


class Plain(Base[int]):
    pass


print(Plain.__type_params__, Base.__type_params__)

made = []
for _ in range(2):

    def fresh[T]():
        return T

    made.append(fresh)
print(made[0]() is made[1]())

for source in (
    "def f[](): pass", "def f[T, *T](): pass", "def f[*T: int](): pass", "type A[T = 1, U] = 1",
    "type A = (x := 1)", "def g():\n type A = yield", "def g():\n def f[T: (yield)](): pass",
    "class A[T]((x := 1)): pass", "def f[T]():\n nonlocal T", "type A.b = 1", "def f[T](T): pass",
):  # fmt: skip
    try:
        compile(source, "source", "exec")
        print("compiles:", source)
    except SyntaxError:
        pass
