# for libmpy
from checks import show


class Watched:
    value = 1

    def __getattribute__(self, name):
        if name == "secret":
            raise AttributeError(name)
        return ("seen", object.__getattribute__(self, name))

    def __getattr__(self, name):
        return "fallback " + name


print([(each.value, each.secret, each.absent) for each in (Watched(), Watched())])


class OnlySets:
    def __set__(self, instance, value):
        instance.__dict__["field"] = value * 2


class First:
    field = OnlySets()

    def name(self):
        return "first"


class Second:
    def name(self):
        return "second"


item = First()
item.field = 2
print(item.field)
for kind in (First, Second, First):
    item.__class__ = kind
    print(item.name(), item.field)
item.__dict__ = {"other": 1}
print(item.other, type(item.field).__name__)
show(setattr, item, "__class__", list)


class Proxy:
    __class__ = property(lambda self: First)


print(isinstance(Proxy(), First), isinstance(Proxy(), Second))


class twice(classmethod):
    def __get__(self, instance, owner):
        return [super().__get__(instance, owner)()] * 2


class constant(staticmethod):
    pass


class Holder:
    @twice
    def name(cls):
        return cls.__name__

    @constant
    def three():
        return 3

    @property
    def size(self):
        "How big."


print(Holder.name, Holder().three(), Holder.size.__doc__, vars(Holder)["three"].__name__)
