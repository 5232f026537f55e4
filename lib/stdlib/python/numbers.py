"""The abstract base classes of numbers."""

from abc import ABCMeta, abstractmethod, update_abstractmethods

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["Complex", "Integral", "Number", "Rational", "Real"]


def _unimplemented() -> Any:
    def method(self: Any, *operands: Any) -> Any:
        raise NotImplementedError

    return abstractmethod(method)


def _requires(operators: str, properties: str = "") -> Callable[[Any], Any]:
    """A class decorator that adds abstract properties, and special methods by short names."""

    def add(cls: Any) -> Any:
        for name in operators.split():
            setattr(cls, f"__{name}__", _unimplemented())
        for name in properties.split():
            setattr(cls, name, property(_unimplemented()))
        return update_abstractmethods(cls)

    return add


class Number(metaclass=ABCMeta):  # noqa: B024
    __slots__ = ()
    __hash__: Any = None


@_requires("complex eq abs pos neg add radd mul rmul truediv rtruediv pow rpow", "real imag")
class Complex(Number):
    __slots__ = ()
    conjugate = _unimplemented()

    def __bool__(self: Any) -> Any:
        return self != 0

    def __sub__(self: Any, other: Any) -> Any:
        return self + -other

    def __rsub__(self: Any, other: Any) -> Any:
        return -self + other


@_requires("float trunc floor ceil round lt le floordiv rfloordiv mod rmod")
class Real(Complex):
    __slots__ = ()
    real = property(lambda self: +self)
    imag = property(lambda self: 0)

    def conjugate(self: Any) -> Any:
        return +self

    def __complex__(self: Any) -> complex:
        return complex(float(self))

    def __divmod__(self: Any, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    def __rdivmod__(self: Any, other: Any) -> tuple[Any, Any]:
        return other // self, other % self


@_requires("", "numerator denominator")
class Rational(Real):
    __slots__ = ()

    def __float__(self: Any) -> float:
        return int(self.numerator) / int(self.denominator)


@_requires("int pow invert lshift rlshift rshift rrshift and rand or ror xor rxor")
class Integral(Rational):
    __slots__ = ()
    numerator = property(lambda self: +self)
    denominator = property(lambda self: 1)

    def __index__(self: Any) -> int:
        return int(self)

    def __float__(self: Any) -> float:
        return float(int(self))


Complex.register(complex)
Real.register(float)
Integral.register(int)
