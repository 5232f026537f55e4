# dialect: python
from checks import show, show_error


class Recorder(dict):
    def __setitem__(self, name, value):
        if not name.startswith("__"):
            print("set", name)
        super().__setitem__(name, value)

    def __missing__(self, name):
        if name == "supplied":
            return 42
        raise KeyError(name)


class Meta(type):
    @classmethod
    def __prepare__(metaclass, name, bases, **keywords):
        print("prepare", name, keywords)
        return Recorder()

    def __new__(metaclass, name, bases, members, **keywords):
        made = super().__new__(metaclass, name, bases, members)
        print(made().describe())
        return made

    @property
    def label(cls):
        return cls.__name__.lower()


class Made(metaclass=Meta, colour="red"):
    value = supplied

    def describe(self):
        return super().__repr__()[:14]


class Alias:
    def __mro_entries__(self, bases):
        return (Made,)

    def __class_getitem__(cls, item):
        return cls.__name__, item


class Child(Alias()):
    class Inner:
        pass


print(Child.value, Child.label, Child.mro(), len(Child.__orig_bases__), Alias[int])
print(Made.__subclasses__(), Child.__base__, Child.Inner, type("T", (), {}))
show_error(lambda: Made[0])
show_error(Alias, 1)

members = Alias.__dict__
Alias.later = 1
print(type(members).__name__, members["later"], "__qualname__" in members)
show(members.__class__.__getitem__, members, "absent")
print(Alias.__init__ is object.__init__, Alias.__new__ is object.__new__)

Alias.__abstractmethods__ = frozenset({"b", "a"})
show_error(Alias)
