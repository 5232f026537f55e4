"""Rational numbers."""

import operator
from math import gcd, isfinite, isnan
from numbers import Complex, Rational

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["Fraction"]

_HASH_MODULUS = 2**61 - 1


def _lowest(above: int, below: int, cls: Any = None) -> Any:
    """The fraction above / below."""
    if not below:
        raise ZeroDivisionError(f"Fraction({above}, 0)")
    common = gcd(above, below) if below > 0 else -gcd(above, below)
    self = object.__new__(cls or Fraction)
    self._numerator, self._denominator = above // common, below // common
    return self


def _coprime(above: int, below: int, cls: Any = None) -> Any:
    """The same for terms that have no common factor, of which the second is positive."""
    self = object.__new__(cls or Fraction)
    self._numerator, self._denominator = above, below
    return self


def _terms(value: Any) -> Any:
    """The numerator and the denominator of a rational number, and None for anything else."""
    if type(value) is Fraction:
        return value._numerator, value._denominator
    if type(value) is int:
        return value, 1
    return (value.numerator, value.denominator) if isinstance(value, Rational) else None


def _has_ratio(value: Any) -> bool:
    return hasattr(value, "as_integer_ratio") and not isinstance(value, type)


# The exact operations take a / b and c / d. Long terms cost most in gcd(), so they cancel what they
# can while the terms are still short.


def _sum(a: int, b: int, c: int, d: int) -> Any:
    shared = gcd(b, d)
    above = a * (d // shared) + c * (b // shared)
    common = gcd(above, shared)
    return _coprime(above // common, b // shared * (d // common))


def _product(a: int, b: int, c: int, d: int) -> Any:
    first, second = gcd(a, d), gcd(c, b)
    return _coprime(a // first * (c // second), b // second * (d // first))


def _quotient(a: int, b: int, c: int, d: int) -> Any:
    if not c:
        raise ZeroDivisionError(f"Fraction({(a > 0) - (a < 0)}, 0)")
    return _product(a, b, d, c) if c > 0 else _product(a, b, -d, -c)


def _remainder(a: int, b: int, c: int, d: int) -> Any:
    return _lowest(a * d % (c * b), b * d)


def _power(a: int, b: int, c: int, d: int) -> Any:
    if d != 1:
        return (a / b) ** (c / d)
    return _coprime(a**c, b**c) if c >= 0 else _quotient(1, 1, a**-c, b**-c)


def _arithmetic(exact: Callable[..., Any], inexact: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    """The method for an operator, and its reflection."""

    def method(self: Fraction, other: Any) -> Any:
        if type(other) is int:
            return exact(self._numerator, self._denominator, other, 1)
        if type(other) is Fraction:
            return exact(self._numerator, self._denominator, other._numerator, other._denominator)
        # Any other type of number knows about Fraction, and has its turn next.
        if isinstance(other, (int, Fraction)):
            return exact(self._numerator, self._denominator, *_terms(other))
        return (
            inexact(float(self), other) if isinstance(other, (float, complex)) else NotImplemented
        )

    def reflection(self: Fraction, other: Any) -> Any:
        if terms := _terms(other):
            return exact(*terms, self._numerator, self._denominator)
        if not isinstance(other, Complex):
            return NotImplemented
        convert: Any = float if hasattr(other, "__float__") else complex
        return inexact(convert(other), float(self))

    return method, reflection


def _comparison(holds: Callable[[Any, Any], Any]) -> Any:
    def method(self: Fraction, other: Any) -> Any:
        if not (terms := _terms(other)):
            if not isinstance(other, float):
                return NotImplemented
            if not isfinite(other):
                return not isnan(other) and holds(0, other)
            terms = other.as_integer_ratio()
        return holds(self._numerator * terms[1], terms[0] * self._denominator)

    return method


_equals = _comparison(operator.eq)
_to_power, _as_exponent = _arithmetic(_power, operator.pow)


class Fraction(Rational):
    __slots__ = ("_denominator", "_numerator")
    _numerator: int
    _denominator: int

    def __new__(cls, numerator: Any = 0, denominator: Any = None) -> Any:
        if denominator is not None:
            if type(numerator) is type(denominator) is int:
                return _lowest(numerator, denominator, cls)
            if not ((above := _terms(numerator)) and (below := _terms(denominator))):
                raise TypeError("both arguments should be Rational instances")
            return _lowest(above[0] * below[1], above[1] * below[0], cls)
        if isinstance(numerator, str):
            from ._text import parse

            return _lowest(*parse(numerator), cls)
        if not ((terms := _terms(numerator)) or _has_ratio(numerator)):
            raise TypeError(
                "argument should be a string or a Rational instance or have the "
                "as_integer_ratio() method"
            )
        above, below = terms or numerator.as_integer_ratio()
        return _coprime(above, below, cls)

    @classmethod
    def from_number(cls, number: Any) -> Any:
        if not (_terms(number) or _has_ratio(number)):
            raise TypeError(
                "argument should be a Rational instance or have the as_integer_ratio() method"
            )
        return Fraction.__new__(cls, number)

    @classmethod
    def _from_only(cls, value: Any, kind: type, name: str) -> Any:
        if not isinstance(value, (kind, int)):
            raise TypeError(
                f"{cls.__name__}.from_{name.lower()}() only takes {name}s, "
                f"not {value!r} ({type(value).__name__})"
            )
        return cls.from_number(value)

    @classmethod
    def from_float(cls, f: float) -> Any:
        return cls._from_only(f, float, "float")

    @classmethod
    def from_decimal(cls, dec: Any) -> Any:
        from decimal import Decimal

        return cls._from_only(dec, Decimal, "Decimal")

    numerator = property(lambda self: self._numerator)
    denominator = property(lambda self: self._denominator)

    def as_integer_ratio(self) -> tuple[int, int]:
        return self._numerator, self._denominator

    def is_integer(self) -> bool:
        return self._denominator == 1

    def limit_denominator(self, max_denominator: int = 1000000) -> Any:
        if max_denominator < 1:
            raise ValueError("max_denominator should be at least 1")
        if self._denominator <= max_denominator:
            return Fraction(self)
        # Narrows two neighbours in the Stern-Brocot tree that enclose the value. Each is its terms
        # and its distance from the value, scaled to an int.
        whole, excess = divmod(self._numerator, self._denominator)
        near, far = (whole, 1, excess), (1, 0, self._denominator)
        while (steps := min(far[2] // near[2], (max_denominator - far[1]) // near[1])) > 0:
            moved = far[0] + steps * near[0], far[1] + steps * near[1], far[2] - steps * near[2]
            if moved[2] >= near[2]:
                far = moved
                break
            near, far = moved, near
        return _coprime(*(near if near[2] * far[1] <= far[2] * near[1] else far)[:2])

    __add__, __radd__ = _arithmetic(_sum, operator.add)
    __sub__, __rsub__ = _arithmetic(lambda a, b, c, d: _sum(a, b, -c, d), operator.sub)
    __mul__, __rmul__ = _arithmetic(_product, operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(_quotient, operator.truediv)
    __floordiv__, __rfloordiv__ = _arithmetic(
        lambda a, b, c, d: a * d // (c * b), operator.floordiv
    )
    __mod__, __rmod__ = _arithmetic(_remainder, operator.mod)
    __divmod__, __rdivmod__ = _arithmetic(
        lambda a, b, c, d: (a * d // (c * b), _remainder(a, b, c, d)), divmod
    )
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __pow__(self, other: Any, modulo: None = None) -> Any:
        return _to_power(self, other) if modulo is None else NotImplemented

    def __rpow__(self, other: Any, modulo: None = None) -> Any:
        if modulo is not None:
            return NotImplemented
        if self._denominator == 1 and (self._numerator >= 0 or not _terms(other)):
            return other**self._numerator  # An int stays one.
        return _as_exponent(self, other)

    def __eq__(self, other: Any) -> Any:
        if terms := _terms(other):
            return self._numerator == terms[0] and self._denominator == terms[1]
        return _equals(
            self, other.real if isinstance(other, Complex) and other.imag == 0 else other
        )

    def __hash__(self) -> int:  # type: ignore[override]
        if self._denominator % _HASH_MODULUS:
            return hash(self._numerator * pow(self._denominator, -1, _HASH_MODULUS))
        return hash(float("inf" if self._numerator > 0 else "-inf"))

    def __pos__(self) -> Any:
        return _coprime(self._numerator, self._denominator)

    def __neg__(self) -> Any:
        return _coprime(-self._numerator, self._denominator)

    def __abs__(self) -> Any:
        return _coprime(abs(self._numerator), self._denominator)

    def __bool__(self) -> bool:
        return bool(self._numerator)

    def __float__(self) -> float:
        return int(self._numerator) / int(self._denominator)

    def __floor__(self) -> int:
        return self._numerator // self._denominator

    def __ceil__(self) -> int:
        return -(-self._numerator // self._denominator)

    def __trunc__(self) -> int:
        return self.__ceil__() if self._numerator < 0 else self.__floor__()

    def __int__(self) -> int:
        return operator.index(self.__trunc__())

    def __round__(self, ndigits: int | None = None) -> Any:
        if ndigits is not None:
            scale = _power(10, 1, operator.index(ndigits), 1)
            return round(self * scale) / scale
        nearest, excess = divmod(2 * self._numerator + self._denominator, 2 * self._denominator)
        return nearest if excess else nearest - nearest % 2

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._numerator}, {self._denominator})"

    def __str__(self) -> str:
        return f"{self._numerator}/{self._denominator}".removesuffix("/1")

    def __format__(self, format_spec: str, /) -> str:
        from ._text import formatted

        return formatted(self, format_spec)

    def __reduce__(self) -> Any:
        return type(self), (self._numerator, self._denominator)

    def __deepcopy__(self, memo: Any = None) -> Any:
        return self if type(self) is Fraction else type(self)(self._numerator, self._denominator)

    __copy__ = __deepcopy__
