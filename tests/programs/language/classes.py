# Making classes, their resolution order, super() and metaclasses.
from checks import show


def order(cls):
    return " ".join(ancestor.__name__ for ancestor in cls.__mro__)


class Root:
    def __init__(self, *, tag="none"):
        self.trail = [tag]

    def who(self):
        return "Root"

    @classmethod
    def make(cls):
        return cls.__name__

    @staticmethod
    def static(value):
        return value

    @property
    def size(self):
        return 1

    constant = 5


class Left(Root):
    def __init__(self, **keywords):
        super().__init__(**keywords)
        self.trail.append("left")

    def who(self):
        return "Left " + super().who()


class Right(Root):
    def __init__(self, **keywords):
        super().__init__(**keywords)
        self.trail.append("right")

    def who(self):
        return "Right " + super().who()


class Both(Left, Right):
    @classmethod
    def make(cls):
        return "made " + super().make()

    def others(self):
        return super().size, super().static(2), super().constant, super().make()

    def missing(self):
        return super().missing()


both = Both(tag="t")
print(order(Both), both.trail, both.who(), Left().who(), Both.make(), both.others())
print(super(Left, both).who(), super(Left, Both).who(both), super(Both, both).__class__ is super)
print([base.__name__ for base in Both.__bases__], Root.__bases__, object.__bases__, order(bool))
print(order(KeyError), Both.__qualname__, Both.__module__, int.__module__, int.__qualname__)
show(both.missing)
show(lambda: super(Left, both).missing)
show(super, 1, both)
show(super, Left, Right())
show(super, Left, Right)

print("bad bases")
for bases in ((Root, Left), (Left, Left), (list, dict), (bool,), (range,), (1,), [Root]):
    show(type, "Bad", bases, {})
show(type, "Bad", ())
show(type, 1, (), {})
show(type, "Bad", (), [])
show(type(iter([])))
print(order(type("Mixed", (KeyError, Root, ValueError), {})))
a, b, c, d, e = (type(name, (), {}) for name in "ABCDE")
tangle = (type("K1", (a, b, c), {}), type("K2", (d, b, e), {}), type("K3", (d, a), {}))
print(order(type("Z", tangle, {})))

print("isinstance")
print(isinstance(both, (int, (str, Right))), isinstance(both, ()), isinstance(True, int))
print(issubclass(Both, Root), issubclass(Root, Both), issubclass(int, object), isinstance(Root, type))
show(isinstance, 1, 1)
show(issubclass, 1, int)

print("construction")


class Empty:
    pass


class Returning:
    def __init__(self, value=None):
        return value


class Choosing:
    def __new__(cls, kind):
        return kind if kind == "other" else super().__new__(kind)

    def __init__(self, kind):
        print("init", type(self).__name__)


class Chosen(Choosing):
    pass


class OnlyNew:
    def __new__(cls, value):
        self = object.__new__(cls)
        self.value = value
        return self


show(object, 1)
show(lambda: Returning(1))
show(lambda: Returning(value=1))
show(lambda: list(map(Returning, [1])))
print(Choosing("other"), type(Choosing(Chosen)).__name__, type(Choosing(Empty)).__name__)
print(OnlyNew(3).value, OnlyNew(3).__new__(OnlyNew, 4).value, type(Empty().__new__(Root)).__name__)
show(object.__new__, list)
show(list.__new__, Empty)
show(object.__new__, 1)
show(object.__new__)

print("attributes of classes")
Empty.added = 1
print(Empty().added, "added" in Empty.__dict__, "added" in dir(Empty()), "append" in list.__dict__)
del Empty.added
show(lambda: Empty.added)
show(delattr, Empty, "added")
Empty.__name__ = "Renamed"
print(Empty.__name__, [name for name in dir(both) if name[0] != "_"], "__len__" in dir([]))
show(object.__setattr__, Empty, "a", 1)
show(setattr, object(), "a", 1)
show(getattr, both, 1)

print("__init_subclass__")


class Plugin:
    def __init_subclass__(cls, flavour="plain", **keywords):
        super().__init_subclass__(**keywords)
        print(cls.__name__, flavour)


class Sweet(Plugin, flavour="sweet"):
    pass


type("Sour", (Sweet,), {}, flavour="sour")
show(lambda: type("Odd", (Plugin,), {}, colour=1))

print("metaclasses")


class Meta(type):
    def __new__(meta, name, bases, members, **keywords):
        members["keywords"] = keywords
        return super().__new__(meta, name, bases, members)

    def __init__(cls, name, bases, members, **keywords):
        super().__init__(name, bases, members)
        print("made", name)

    def __call__(cls, *args):
        return "wrapped", super().__call__(*args).value

    def __len__(cls):
        return 3

    def __getitem__(cls, key):
        return cls.__name__, key

    def __repr__(cls):
        return "meta " + cls.__name__

    def __getattr__(cls, name):
        return name.upper()

    def __setattr__(cls, name, value):
        super().__setattr__(name, value * 2)

    def __delattr__(cls, name):
        print("deleting", name)
        type.__delattr__(cls, name)

    def describe(cls):
        return "class " + cls.__name__

    @property
    def label(cls):
        return "from the metaclass"


class Managed(metaclass=Meta, size=2):
    label = "from the class"

    def __init__(self, value):
        super().__init__()
        self.value = value


class Child(Managed):
    pass


print(Managed.keywords, Child(5), len(Child), Child[1], Child, Child.unknown, Child.describe())
Child.number = 4
print(Child.label, Child.number, type(Child) is Meta)
del Child.number
print(Child.number, type(type("Dynamic", (Child,), {})) is Meta)
show(setattr, Child, "label", 1)


class Explicit(Child, metaclass=type):
    pass


class Anything(metaclass=lambda name, bases, members: (name, bases, members["x"])):
    x = 1


class Even(type):
    def __instancecheck__(cls, value):
        return value % 2 == 0

    def __subclasscheck__(cls, other):
        return other is int


class Number(metaclass=Even):
    pass


print(Explicit, Anything, isinstance(2, Number), isinstance(3, (Number,)), issubclass(int, Number))
print(isinstance(Number(), Number), issubclass(Number, Number), issubclass(Child, Managed))
show(type, "Conflict", (Child, Number), {})
