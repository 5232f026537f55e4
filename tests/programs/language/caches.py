# Each inline cache gives what the generic look-up gives, before and after its guard fails.
import builtins
import math
import sys
from collections import namedtuple

from checks import attempt


class Site:
    """Fresh instructions that read, call and store the attribute x."""

    def __init__(self):
        names = {}
        exec("read = lambda o: o.x\ncall = lambda o: o.x()\ndef store(o, v): o.x = v", names)
        self.read, self.call, self.store = names["read"], names["call"], names["store"]

    def look(self, target):
        read = attempt(getattr, target, "x")
        called = attempt(lambda: getattr(target, "x")())
        for _ in range(3):
            assert attempt(self.read, target) == read, (target, read)
            assert attempt(self.call, target) == called, (target, called)
        return "callable" if callable(read) else read, called


class Getter:
    def __get__(self, instance, owner):
        return "getter"


class Setter(Getter):
    def __set__(self, instance, value):
        instance.diverted = value


MEMBERS = [
    1,
    2,
    lambda self=None: "method",
    lambda self=None: "other method",
    staticmethod(lambda: "static"),
    classmethod(lambda cls: cls.__name__),
    property(lambda self: "property"),
    property(bool),
    Getter(),
    Setter(),
    3,
    dict,
]

print("a class changes")
for has_own in (False, True):
    Base = type("Base", (), {})
    Derived = type("Derived", (Base,), {})
    instance = Derived()
    if has_own:
        instance.x = "own"
    on_instance, on_class = Site(), Site()
    for owner in (Base, Derived):
        for member in MEMBERS:
            owner.x = member
            print(on_instance.look(instance), on_class.look(Derived)[1])
    for owner in (Derived, Base):
        del owner.x
        print(on_instance.look(instance), on_class.look(Derived))

print("a member changes")
Value = type("Value", (), {"__eq__": lambda self, other: self is other})
holder, site = type("Holder", (), {"x": Value()})(), Site()
print(site.look(holder)[0] is type(holder).x)
Value.__get__ = lambda *_: "now a descriptor"
print(site.look(holder))
holder.x = "own"
print(site.look(holder))
Value.__set__ = lambda *_: None
print(site.look(holder))
type(holder).x = changing = property(lambda self: "first")
print(site.look(holder))
changing.__init__(lambda self: self.absent)
print(site.look(holder))
type(holder).__getattr__ = lambda self, name: getattr(self, "") if name == "absent" else name
print(site.look(holder))

print("an instance changes")
Plain = type("Plain", (), {"x": lambda self: "method"})
instance, site = Plain(), Site()
for change in (
    "pass",
    "o.a = 1",
    "o.x = lambda: 'own'",
    "o.b = o.c = o.d = o.e = o.f = 2",
    "o.x = 5",
    "del o.x",
    "o.__dict__['x'] = 6",
    "o.__dict__.clear()",
):
    exec(change, {"o": instance})
    print(site.look(instance))

print("stores")
for change in (
    "pass",
    "C.x = Setter()",
    "C.x = property(lambda self: 'fixed')",
    "C.__setattr__ = lambda self, name, value: object.__setattr__(self, name, -value)",
):
    Stored, adding, replacing = type("Stored", (), {}), Site(), Site()
    for n in range(4):
        old = Stored()
        adding.store(old, n)
        replacing.store(old, n + 1)
    exec(change, {"C": Stored, "Setter": Setter})
    new = Stored()
    print(attempt(adding.store, new, 7), attempt(replacing.store, old, 8))
    print(new.__dict__, old.__dict__)

print("one site, many kinds")
module = type(sys)("module")
module.x = lambda: "in a module"
error = KeyError()
error.x = "on an exception"
Pair = namedtuple("Pair", "w x")
targets = [
    module,
    error,
    Pair(1, 2),
    namedtuple("Single", "x")(3),
    type("Wider", (Pair,), {})(4, 5),
    type("Listed", (list,), {"x": list.copy})("a"),
    type("Static", (), {"x": classmethod(lambda cls: cls.__name__)}),
    type("Meta", (type,), {"x": lambda cls: "meta"})("Made", (), {}),
    Plain(),
    5,
    None,
    "text",
    int,
    math,
]
site = Site()
for _ in range(2):
    print([site.look(target) for target in targets])
    targets.reverse()
print([item.count(item[0]) for item in ("aa", [1], (2, 2, 2), b"b", "é") * 2])
print([kind.__name__ for kind in (Plain, Pair, int) * 2], [item.__class__ for item in (1, "", 1)])

print("one site, many shapes")
Shaped = type("Shaped", (), {"x": "class value", "method": lambda self: "method"})
Other = type("Other", (Shaped,), {"method": lambda self: "other"})


def shaped(n):
    instance = (Shaped, Other)[n % 2]()
    for name in "abcdef"[n % 3 : n % 7]:
        setattr(instance, name, 0)
    return instance


def survey():
    instances = [shaped(n) for n in range(21)]
    seen = set()
    for turn in range(6):
        for n, instance in enumerate(instances):
            if n % 4 < turn - 1:
                instance.x = n + turn
            assert instance.x == getattr(instance, "x")
            assert instance.method() == getattr(instance, "method")()
            seen.add(str(instance.x))
            seen.add(instance.method())
    return sorted(seen)


for change in (
    "pass",
    "pass",
    "Shaped.x = 'new value'",
    "Other.method = lambda self: 'new method'",
    "Other.x = Setter()",
):
    exec(change)
    print(survey())

print("more shapes than a class keeps")
names = "a b c d e f g h i j k l m n o p q r".split()
Crowded, total = type("Crowded", (), {}), 0
for first in names:
    for second in names:
        instance = Crowded()
        setattr(instance, first, 1)
        setattr(instance, second, 2)
        instance.x = 3
        total += instance.x + getattr(instance, first)
print(total)

print("super")


class Top:
    def name(self):
        return "top"


class Middle(Top):
    def name(self):
        return super().name()


class Side(Top):
    def name(self):
        return "side"


class Bottom(Middle, Side):
    pass


for replacement in (Top.name, lambda self: "new", classmethod(lambda cls: cls.__name__), 5):
    Top.name = replacement
    print([attempt(item.name) for item in (Middle(), Middle(), Bottom(), Bottom(), Middle())])

print("constructors")
Built = type("Built", (), {"__init__": lambda self, value: setattr(self, "value", value)})
for change in (
    "pass",
    "Built.__init__ = lambda self, value: setattr(self, 'value', -value)",
    "Built.__new__ = lambda cls, value: Pair(0, value)",
):
    exec(change)
    print([getattr(Built(n), "value", "no value") for n in (1, 2)])

print("globals, builtins and modules")


def read():
    return abs


def write(value):
    global abs
    abs = value


def grow(names):
    for n in range(40):
        names["filler%d" % n] = n


original = abs
for change in (
    "pass",
    "write(1)",
    "write(2)",
    "globals()['abs'] = 3",
    "grow(globals()); write(4)",
    "del abs",
    "builtins.abs = 5",
    "grow(builtins.__dict__); builtins.abs = 6",
    "globals().update(abs=7)",
    "globals().pop('abs')",
    "del builtins.abs",
    "builtins.abs = original",
):
    exec(change)
    try:
        here = abs
    except NameError:
        here = "NameError"
    assert attempt(read) == attempt(read) == here
    print("original" if here is original else here)

site = Site()
for change in (
    "pass",
    "module.x = 1",
    "grow(module.__dict__); module.x = lambda: 2",
    "del module.x",
    "module.__getattr__ = lambda name: name",
    "module.__dict__['x'] = 3",
    "module.__dict__.clear()",
    "module = type(sys)('second'); module.x = 4",
):
    exec(change)
    print(site.look(module))
