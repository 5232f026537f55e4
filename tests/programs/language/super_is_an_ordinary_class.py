# super can be unbound, subclassed and shown, and a metaclass must pass its cell on.
# dialect: python
from checks import show


class Base:
    def greet(self):
        return "base"


class Traced(super):
    def __init__(self, *args):
        print("made with", len(args))
        super().__init__(*args)


class Child(Base):
    def greet(self):
        return self.parent.greet() + "+" + Traced(Child, self).greet()


Child.parent = super(Child)
print(Child().greet(), Child.parent, Child().parent)
show(super(Child).__get__, 3)
show(lambda: super(Child, Child()).absent)


class Dropping(type):
    def __new__(cls, name, bases, members):
        del members["__classcell__"]
        return super().__new__(cls, name, bases, members)


def define():
    class Lost(metaclass=Dropping):
        def method(self):
            return __class__


show(define)
show(type, "Wrong", (), {"__classcell__": 1})


class Pretender:
    """Anything with a tuple of __bases__ passes for a class."""

    def __init__(self, *bases):
        self.__bases__ = bases


root = Pretender()
print(issubclass(Pretender(Pretender(root)), root), issubclass(root, Pretender()))
print(isinstance(3, root))
show(issubclass, 3, root)
