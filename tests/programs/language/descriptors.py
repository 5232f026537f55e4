# Descriptors, and the order in which an attribute is looked for.
from checks import show


class Reading:
    def __set_name__(self, owner, name):
        self.name = owner.__name__ + "." + name

    def __get__(self, instance, owner):
        return self.name, instance is None, owner.__name__


class Data(Reading):
    def __set__(self, instance, value):
        print("set", self.name, value)


class Deleting:
    def __delete__(self, instance):
        print("deleted")


class Cached:
    def __get__(self, instance, owner):
        print("computing")
        instance.cached = 42
        return 42


class Owner:
    reading = Reading()
    data = Data()
    deleting = Deleting()
    cached = Cached()
    builtin = len
    from_class = classmethod(lambda cls, *args: (cls.__name__, args))
    static = staticmethod(lambda *args: args)
    keys = dict.fromkeys


class Heir(Owner):
    pass


heir = Heir()
print(heir.reading, Heir.reading, heir.data, type(heir.deleting).__name__, heir.cached, heir.cached)
heir.reading = heir.data = 1
heir.__dict__["data"] = 2
print(heir.reading, heir.data, heir.__dict__)
del heir.reading, heir.deleting
show(delattr, heir, "data")
show(delattr, heir, "reading")
show(setattr, heir, "deleting", 1)
print(heir.builtin("ab"), heir.from_class(1), Heir.from_class(), heir.static(1), Heir.static())
print(Owner.__dict__["static"].__func__(1), hasattr(Owner.__dict__["from_class"], "other"))
print({}.fromkeys("a"), heir.keys("a"))

print("property")


class Box:
    @property
    def value(self):
        return self.stored

    @value.setter
    def value(self, value):
        self.stored = value

    @value.deleter
    def value(self):
        del self.stored

    blank = property(None, doc="nothing")
    doubled = value.getter(lambda self: self.stored * 2)


class Loud(property):
    def __get__(self, instance, owner):
        return "loud", super().__get__(instance, owner)


class Quiet(property):
    pass


class Crate(Box):
    loud = Loud(Box.value.fget)
    quiet = Quiet(Box.value.fget).setter(Box.value.fset)


box = Crate()
show(lambda: box.value)
box.doubled = 4
print(box.value, box.doubled, box.loud, box.quiet, Box.blank.__doc__, Box.blank.fdel)
box.quiet = 5
print(Box.value.__get__(box), Box.value.__get__(None, Box) is Box.value, type(Crate.quiet).__name__)
Box.value.__set__(box, 6)
Box.value.__delete__(box)
box.value = 7
del box.value
print(hasattr(box, "value"), getattr(box, "value", "default"), hasattr(Box.value, "other"))
show(lambda: box.blank)
show(setattr, box, "blank", 1)
show(delattr, box, "blank")
show(property.getter, 1, 2)

print("hooks")


class Hooked:
    @property
    def failing(self):
        raise AttributeError

    @property
    def broken(self):
        raise KeyError

    @property
    def working(self):
        return "works"

    def __getattr__(self, name):
        if name == "absent":
            raise AttributeError(name)
        return lambda: name

    def __setattr__(self, name, value):
        object.__setattr__(self, name, [value])

    def __delattr__(self, name):
        print("delete", name)
        super().__delattr__(name)

    def __dir__(self):
        return "b", "a"


hooked = Hooked()
for _ in range(2):
    hooked.a = 1
    print(hooked.a, hooked.failing(), hooked.working, hooked.other(), hasattr(hooked, "absent"))
    del hooked.a
print(hooked.a(), dir(hooked))
show(hasattr, hooked, "broken")
show(len, hooked)

print("own attributes")


class Bag:
    pass


for count in (3, 10, 70):
    bag = Bag()
    for n in range(count):
        exec("bag.a%d = %d" % (n, n))
    print(sum(getattr(bag, "a%d" % n) for n in range(count)), list(bag.__dict__)[-2:])
bag = Bag()
bag.x = 1
setattr(bag, "never" + " a name", 2)
bag.__dict__.update(y=3)
del bag.x
bag.x = 4
print(bag.__dict__, bag.y, getattr(bag, "never a " + "name"), bag.__class__ is Bag)
