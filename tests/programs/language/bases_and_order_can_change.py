# Assigning __bases__, and a metaclass's own mro(), reach instances, subclasses and caches.
# dialect: python
from checks import show


def names(cls):
    return [each.__name__ for each in cls.__mro__]


class Old:
    def who(self):
        return "old"


class New:
    def who(self):
        return "new"


class Middle(Old):
    pass


class Leaf(Middle):
    pass


def ask(value):
    return [value.who() for _ in range(3)][-1]


leaf = Leaf()
print(ask(leaf))
Middle.__bases__ = (New,)
print(ask(leaf), names(Leaf), isinstance(leaf, Old), isinstance(leaf, New))
print(Old.__subclasses__(), New.__subclasses__())
New.who = lambda self: "newer"
print(ask(leaf))


class Slotted:
    __slots__ = ("a",)


for bases in (), [Old], (Leaf,), (Old, Old), (dict,), (Slotted,), (1,), (object, New):
    show(setattr, Middle, "__bases__", bases)
print(names(Leaf))


class Fussy(type):
    def mro(cls):
        if Old in type.mro(cls):
            raise KeyError
        return type.mro(cls)


class Guard(Leaf, metaclass=Fussy):
    pass


show(setattr, Middle, "__bases__", (Old,))
print(Middle.__bases__, names(Leaf), names(Guard))


def ordered(choose, *bases):
    return type("Meta", (type,), {"mro": choose})("Chosen", bases, {})


Adopted = ordered(lambda cls: [cls, Old, object])
print(ask(Adopted()), issubclass(Adopted, Old), Adopted.__bases__)
Old.who = lambda self: "older"
print(ask(Adopted()))
print(names(ordered(lambda cls: type.mro(cls)[::-1], Leaf)))
for order in lambda cls: [cls, dict, object], lambda cls: [cls, Slotted, object], lambda cls: [1]:
    show(ordered, order)
