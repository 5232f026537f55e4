# Abstract methods, registering and hooks, and answers that stay right although they are cached.
# for libmpy
import numbers
from abc import ABC, ABCMeta, abstractmethod, get_cache_token, update_abstractmethods

from checks import show


class Shape(ABC):
    @abstractmethod
    def area(self): ...

    @property
    @abstractmethod
    def name(self): ...

    @classmethod
    @abstractmethod
    def unit(cls): ...


class Partial(Shape):
    name = "partial"


print(sorted(Shape.__abstractmethods__), sorted(Partial.__abstractmethods__))
show(Partial)
Partial.area = Partial.unit = lambda self: 1
print(update_abstractmethods(Partial)().area())


class Outsider: ...


class Child(Outsider): ...


token = get_cache_token()
print(isinstance(Child(), Shape), issubclass(Child, Shape))
print(Partial.register(Outsider) is Outsider, get_cache_token() != token)
print(isinstance(Child(), Shape), issubclass(Child, Shape), issubclass(Shape, Child))
show(Partial.register, Shape)
show(Shape.register, 3)
show(issubclass, 3, Shape)


class Closable(metaclass=ABCMeta):
    @classmethod
    def __subclasshook__(cls, other):
        return hasattr(other, "close") or NotImplemented


class Proxy:
    __class__ = Outsider


print(isinstance(Proxy(), Shape), isinstance(Proxy(), Closable))

# Enough classes to outgrow the cache twice.
kinds = [type("Kind", (), {"close": None} if n % 3 else {}) for n in range(60)]
print([sum(isinstance(kind(), Closable) for kind in kinds) for _ in range(3)])

tower = numbers.Number, numbers.Complex, numbers.Real, numbers.Rational, numbers.Integral
for value in True, 1, 1.5, 1j, "1":
    print(value, [isinstance(value, level) for level in tower])
print(sorted(numbers.Rational.__abstractmethods__ - numbers.Real.__abstractmethods__))
