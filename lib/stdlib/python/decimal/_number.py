"""Decimal: its parts, conversions and comparisons. The package adds its arithmetic."""

from collections import namedtuple

from ._context import MAX_EMAX, MIN_ETINY, context_or_current, getcontext
from ._rounding import (
    ROUND_CEILING,
    ROUND_DOWN,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    count_digits,
    from_digits,
    rescale,
    to_digits,
)
from ._signals import FLOAT, INVALID, ConversionSyntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._context import Context

# The kinds of decimal. All but the first are what as_tuple() gives as the exponent.
FINITE, INFINITE, QUIET, SIGNALING = "", "F", "n", "N"
NANS = (QUIET, SIGNALING)
_KIND_NAMES = {INFINITE: "Infinity", QUIET: "NaN", SIGNALING: "sNaN"}
_HASH_MODULUS = 2**61 - 1

DecimalTuple = namedtuple("DecimalTuple", "sign digits exponent", module="decimal")  # type: ignore[misc, unused-ignore]


def make(sign: int, coefficient: int, exponent: int, kind: str = FINITE, cls: Any = None) -> Any:
    self = object.__new__(cls or Decimal)
    self._negative = sign
    self._coefficient = coefficient
    self._exponent = exponent
    self._kind = kind
    return self


def invalid(context: Context, reason: Any = None) -> Any:
    context._signal(INVALID, reason)
    return make(0, 0, 0, QUIET)


def as_operand(value: Any) -> Any:
    if isinstance(value, Decimal):
        return value
    return make(int(value < 0), abs(value), 0) if isinstance(value, int) else None


def expect_operand(value: Any) -> Any:
    if (operand := as_operand(value)) is None:
        raise TypeError(f"conversion from {type(value).__name__} to Decimal is not supported")
    return operand


def _unsigned(text: str) -> str:
    return text[1:] if text.startswith(("+", "-")) else text


def parse(text: str) -> Any:
    """None if it is not a number."""
    sign, text = int(text.startswith("-")), _unsigned(text).lower()
    mantissa, marker, exponent = text.partition("e")
    whole, _, fraction = mantissa.partition(".")
    if (digits := whole + fraction).isdecimal() and (not marker or _unsigned(exponent).isdecimal()):
        power = from_digits(_unsigned(exponent)) * (-1 if "-" in exponent else 1) if marker else 0
        return make(sign, from_digits(digits), power - len(fraction))
    if text in ("inf", "infinity"):
        return make(sign, 0, 0, INFINITE)
    prefix, marker, payload = text.partition("nan")
    if marker and prefix in ("", "s") and ("0" + payload).isdecimal():
        return make(sign, from_digits("0" + payload), 0, SIGNALING if prefix else QUIET)
    return None


def _from_tuple(parts: Any) -> Any:
    if len(parts) != 3:
        raise ValueError("argument must be a sequence of length 3")
    sign, digits, exponent = parts
    if not (isinstance(sign, int) and sign in (0, 1)):
        raise ValueError("sign must be an integer with the value 0 or 1")
    if exponent == INFINITE:
        return make(int(sign), 0, 0, INFINITE)
    if not isinstance(exponent, int) and exponent not in NANS:
        raise ValueError("exponent must be an integer, or 'F', 'n' or 'N'")
    if not all(isinstance(digit, int) and 0 <= digit <= 9 for digit in digits):
        raise ValueError("coefficient must be a tuple of digits")
    coefficient = from_digits("0" + "".join(["0123456789"[digit] for digit in digits]))
    if exponent in NANS:
        return make(int(sign), coefficient, 0, exponent)
    return make(int(sign), coefficient, exponent)


def from_float(value: float) -> Any:
    if not isinstance(value, (int, float)):
        raise TypeError("argument must be int or float")
    if isinstance(value, int):
        return as_operand(value)
    if (text := float.__repr__(value)).lstrip("-") in ("0.0", "inf", "nan"):
        return parse(text.removesuffix(".0"))
    above, below = float.as_integer_ratio(value)
    places = below.bit_length() - 1
    return make(int(above < 0), abs(above) * 5**places, -places)


def convert(value: Any, context: Context | None) -> Any:
    """The exact decimal for anything that Decimal() takes, but text."""
    if isinstance(value, float):
        context_or_current(context)._signal(FLOAT)
        return from_float(value)
    return _from_tuple(value) if isinstance(value, (tuple, list)) else expect_operand(value)


def _is_representable(number: Decimal) -> bool:
    if -(10**17) < number._exponent < 10**17:
        return True
    return number._exponent >= MIN_ETINY and number.adjusted() <= MAX_EMAX


def order(a: Decimal, b: Decimal) -> int:
    """-1, 0 or 1. Neither is a NaN."""
    left = (1 - 2 * a._negative) * (2 if a._kind else a._coefficient and 1)
    right = (1 - 2 * b._negative) * (2 if b._kind else b._coefficient and 1)
    if left == right and left in (1, -1):
        # Far apart, their sizes may tell the order without a huge power of ten.
        gap = a._exponent - b._exponent
        if abs(gap) > 30 and (larger := a.adjusted() - b.adjusted()):
            return left if larger > 0 else -left
        left *= a._coefficient * 10 ** max(gap, 0)
        right *= b._coefficient * 10 ** max(-gap, 0)
    return (left > right) - (left < right)


def _comparable(self: Decimal, other: Any, for_equality: bool) -> Any:
    """Two decimals that are in the order of these two numbers, or None."""
    if (operand := as_operand(other)) is not None:
        return self, operand
    if for_equality and isinstance(other, complex) and not other.imag:
        other = other.real
    if isinstance(other, float):
        if for_equality:
            getcontext()._raised.bits |= FLOAT
        else:
            getcontext()._signal(FLOAT)
        return self, from_float(other)
    from numbers import Rational

    if not isinstance(other, Rational):
        return None
    below: Any = other.denominator
    scaled = make(self._negative, self._coefficient * below, self._exponent, self._kind)
    return scaled, as_operand(other.numerator)


def _comparison(*outcomes: int) -> Any:
    for_equality = outcomes == (0,)

    def method(self: Decimal, other: Any) -> Any:
        if type(other) is not Decimal:
            if (pair := _comparable(self, other, for_equality)) is None:
                return NotImplemented
            self, other = pair
        if self._kind in NANS or other._kind in NANS:
            if not for_equality or SIGNALING in (self._kind, other._kind):
                getcontext()._signal(INVALID)
            return False
        return order(self, other) in outcomes

    return method


def special_text(number: Decimal) -> str:
    """An infinity or a NaN, without its sign."""
    return _KIND_NAMES[number._kind] + to_digits(number._coefficient).lstrip("0")


def to_text(number: Decimal, context: Context | None = None, engineering: bool = False) -> str:
    sign = "-" * number._negative
    if number._kind:
        return sign + special_text(number)
    digits, exponent = to_digits(number._coefficient), number._exponent
    point, suffix = len(digits) + exponent, ""
    if exponent > 0 or point <= -6:
        shown = point - 1
        if engineering:
            shown += -(shown % 3) if number._coefficient else -shown % 3
        point -= shown
        suffix = f"{'eE'[context_or_current(context)._capitals]}{shown:+}" if shown else ""
    if point <= 0:
        return f"{sign}0.{'0' * -point}{digits}{suffix}"
    if point >= len(digits):
        return sign + digits.ljust(point, "0") + suffix
    return f"{sign}{digits[:point]}.{digits[point:]}{suffix}"


class Decimal:
    __module__ = "decimal"
    __slots__ = ("_coefficient", "_exponent", "_kind", "_negative")
    _negative: int
    _coefficient: int  # Of a NaN, its payload.
    _exponent: int
    _kind: str

    def __new__(cls, value: Any = "0", context: Context | None = None) -> Any:
        if context is not None:
            context_or_current(context)
        if not isinstance(value, str):
            number = convert(value, context)
        elif (number := parse(value.strip().replace("_", ""))) is None:
            number = invalid(context_or_current(context), ConversionSyntax)
        if not _is_representable(number):
            number = invalid(context_or_current(context))
        if type(number) is cls is Decimal:
            return number
        return make(number._negative, number._coefficient, number._exponent, number._kind, cls)

    @classmethod
    def from_float(cls, f: float, /) -> Any:
        return cls(from_float(f))

    @classmethod
    def from_number(cls, number: Any, /) -> Any:
        return cls(from_float(number) if isinstance(number, float) else expect_operand(number))

    __eq__, __lt__, __gt__ = _comparison(0), _comparison(-1), _comparison(1)
    __le__, __ge__ = _comparison(-1, 0), _comparison(0, 1)

    def __hash__(self) -> int:
        if self._kind == SIGNALING:
            raise TypeError("Cannot hash a signaling NaN value")
        if self._kind:
            return object.__hash__(self) if self._kind == QUIET else hash(float(self))
        residue = self._coefficient * pow(10, self._exponent, _HASH_MODULUS)
        return hash(-residue if self._negative else residue)

    def __bool__(self) -> bool:
        return bool(self._coefficient or self._kind)

    def __str__(self) -> str:
        return to_text(self)

    def __repr__(self) -> str:
        return f"Decimal('{to_text(self)}')"

    def __format__(self, specifier: str, /) -> str:
        from ._formatting import formatted

        return formatted(self, specifier)

    def __float__(self) -> float:
        if self._kind == SIGNALING:
            raise ValueError("cannot convert signaling NaN to float")
        return float("-" * self._negative + "nan" if self._kind == QUIET else to_text(self))

    def __complex__(self) -> complex:
        return complex(float(self))

    def _check_finite(self, wanted: str) -> None:
        if self._kind == INFINITE:
            raise OverflowError(f"cannot convert Infinity to {wanted}")
        if self._kind:
            raise ValueError(f"cannot convert NaN to {wanted}")

    def _to_int(self, rounding: str) -> int:
        self._check_finite("integer")
        size = rescale(self._negative, self._coefficient, self._exponent, rounding)
        return -size if self._negative else size

    def __int__(self) -> int:
        return self._to_int(ROUND_DOWN)

    __trunc__ = __int__

    def __floor__(self) -> int:
        return self._to_int(ROUND_FLOOR)

    def __ceil__(self) -> int:
        return self._to_int(ROUND_CEILING)

    def __round__(self: Any, ndigits: int | None = None, /) -> Any:
        if ndigits is None:
            return self._to_int(ROUND_HALF_EVEN)
        if not isinstance(ndigits, int):
            raise TypeError("optional arg must be an integer")
        return self.quantize(make(0, 1, -ndigits))

    def as_integer_ratio(self) -> tuple[int, int]:
        from math import gcd

        self._check_finite("integer ratio")
        if self._exponent >= 0 or not self._coefficient:
            return self._to_int(ROUND_DOWN), 1
        common = gcd(self._coefficient, below := 10**-self._exponent)
        return self._coefficient // common * (1 - 2 * self._negative), below // common

    def as_tuple(self) -> Any:
        digits = to_digits(self._coefficient) if self._coefficient or self._kind not in NANS else ""
        return DecimalTuple(self._negative, tuple(map(int, digits)), self._kind or self._exponent)

    def __reduce__(self) -> Any:
        return type(self), (to_text(self),)

    def conjugate(self) -> Decimal:
        return self

    canonical = __copy__ = conjugate
    real = property(conjugate)
    imag = property(lambda self: make(0, 0, 0))

    def __deepcopy__(self, memo: object) -> Decimal:
        return self

    def _with_sign(self, sign: int) -> Any:
        return make(sign, self._coefficient, self._exponent, self._kind)

    def copy_abs(self) -> Any:
        return self._with_sign(0)

    def copy_negate(self) -> Any:
        return self._with_sign(1 - self._negative)

    def adjusted(self) -> int:
        return 0 if self._kind else self._exponent + count_digits(self._coefficient) - 1

    def radix(self) -> Any:
        return make(0, 10, 0)

    def is_canonical(self) -> bool:
        return True

    def is_finite(self) -> bool:
        return self._kind == FINITE

    def is_infinite(self) -> bool:
        return self._kind == INFINITE

    def is_nan(self) -> bool:
        return self._kind in NANS

    def is_qnan(self) -> bool:
        return self._kind == QUIET

    def is_snan(self) -> bool:
        return self._kind == SIGNALING

    def is_signed(self) -> bool:
        return self._negative == 1

    def is_zero(self) -> bool:
        return not (self._coefficient or self._kind)
