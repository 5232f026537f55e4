"""Roots, powers and logarithms, all correctly rounded.

The work is done in binary fixed point: with `bits`, the int n stands for n / 2**bits. A result that
has an end is found as such. Any other is approximated with more and more bits, until both ends of
its margin of error have the same leading digits.
"""

from math import gcd, isqrt

from ._arithmetic import finish, infinity, nan_among
from ._number import invalid, make, order
from ._rounding import ROUND_HALF_EVEN, count_digits, strip_zeros
from ._signals import INEXACT, SUBNORMAL, UNDERFLOW

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._context import Context
    from ._number import Decimal

_MARGIN = 1 << 8  # An approximation is off by less than this many of its last bit.
_HUGE = 20  # e to a power with this many digits is beyond every context.
_ONE = make(0, 1, 0)

_known_ln10 = 0, 0  # The most bits so far, and the value.


def _scaled(number: int, exponent: int, bits: int) -> Any:
    """number * 10**exponent in fixed point."""
    return (number << bits) * 10**exponent if exponent >= 0 else (number << bits) // 10**-exponent


def _ln_of_fixed(value: int, bits: int) -> int:
    """For a value from 1 to 10. Square roots bring it near 1, where atanh's series is short."""
    roots = isqrt(bits) // 2 + 1
    guard = roots + bits.bit_length() + 4
    bits, value = bits + guard, value << guard
    for _ in range(roots):
        value = isqrt(value << bits)
    term = (value - (1 << bits) << bits) // (value + (1 << bits))
    square, total, divisor = term * term >> bits, 0, 1
    while term:
        total += term // divisor
        term, divisor = term * square >> bits, divisor + 2
    return total >> guard - roots - 1


def _ln10(bits: int) -> int:
    global _known_ln10
    if bits > _known_ln10[0]:
        _known_ln10 = bits, _ln_of_fixed(10 << bits, bits)
    return _known_ln10[1] >> _known_ln10[0] - bits


def _ln(a: Decimal, bits: int) -> int:
    tens = a.adjusted()
    guard = tens.bit_length() + 1
    leading = _scaled(a._coefficient, a._exponent - tens, bits)
    return _ln_of_fixed(leading, bits) + (tens * _ln10(bits + guard) >> guard)


def _exp_of_fixed(value: int, bits: int) -> tuple[int, int]:
    """A value from 1 to 10, and the power of ten that it is to be multiplied by."""
    halvings = isqrt(bits) + 2
    guard = halvings + max(value.bit_length() - bits, 0) + bits.bit_length() + 4
    bits += guard
    tens, rest = divmod(value << guard, _ln10(bits))
    term = total = 1 << bits
    count = 0
    while term:
        count += 1
        term = (term * rest >> bits + halvings) // count
        total += term
    for _ in range(halvings):
        total = total * total >> bits
    return total >> guard, tens


def _settle(
    context: Context, approximate: Callable[[int], tuple[int, int]], rounding: str = ROUND_HALF_EVEN
) -> Any:
    """`approximate(bits)` gives a value in fixed point, and a power of ten to multiply it by."""
    bits = context._prec * 10 // 3 + 40
    while True:
        value, tens = approximate(bits)
        size = abs(value)
        places = max(context._prec + 3 + (bits - size.bit_length()) * 30103 // 10**5, 0)
        scale = 10**places
        if (digits := (size - _MARGIN) * scale >> bits) == (size + _MARGIN) * scale >> bits:
            return finish(context, int(value < 0), digits * 10 + 1, tens - places - 1, rounding)
        bits *= 2


def _exp_if_extreme(
    context: Context, sign: int, falls: int, least: int, most: int, rounding: str
) -> Any:
    """e to a power that is huge or tiny, and otherwise None. It is from 10**least to 10**most."""
    if least > _HUGE:
        return finish(
            context, sign, 1, context.Etiny() - 2 if falls else context._emax + 1, rounding
        )
    if most < -(places := context._prec + 2):
        return finish(context, sign, 10**places + (-1 if falls else 1), -places, rounding)
    return None


def exp(context: Context, a: Decimal) -> Any:
    if a._kind or not a:
        return nan_among(context, a) or (
            _ONE if not a else make(0, 0, 0) if a._negative else infinity(0)
        )
    size = a.adjusted()
    if (
        result := _exp_if_extreme(context, 0, a._negative, size, size + 1, ROUND_HALF_EVEN)
    ) is not None:
        return result
    signed = -a._coefficient if a._negative else a._coefficient
    return _settle(context, lambda bits: _exp_of_fixed(_scaled(signed, a._exponent, bits), bits))


def _unusual_logarithm(context: Context, a: Decimal) -> Any:
    if nan := nan_among(context, a):
        return nan
    if not a:
        return infinity(1)
    return invalid(context) if a._negative else infinity(0) if a._kind else None


def ln(context: Context, a: Decimal) -> Any:
    if result := _unusual_logarithm(context, a):
        return result
    return _settle(context, lambda bits: (_ln(a, bits), 0)) if order(a, _ONE) else make(0, 0, 0)


def log10(context: Context, a: Decimal) -> Any:
    if result := _unusual_logarithm(context, a):
        return result
    digits, tens = strip_zeros(a._coefficient, a._exponent)
    if digits == 1:
        return finish(context, int(tens < 0), abs(tens), 0, ROUND_HALF_EVEN)
    guard = a.adjusted().bit_length() + 1
    return _settle(context, lambda bits: ((_ln(a, bits) << bits + guard) // _ln10(bits + guard), 0))


def sqrt(context: Context, a: Decimal) -> Any:
    if nan := nan_among(context, a):
        return nan
    if a and a._negative:
        return invalid(context)
    if a._kind:
        return infinity(0)
    square = a._coefficient * 10 ** (a._exponent % 2)
    root, exponent = isqrt(square), a._exponent // 2
    if root * root != square:
        places = max(context._prec + 1 - count_digits(root), 0)
        root, exponent = isqrt(square * 100**places) * 10 + 1, exponent - places - 1
    return finish(context, a._negative, root, exponent, ROUND_HALF_EVEN)


# Powers


def _parity(b: Decimal) -> int | None:
    """0 for an even integer, 1 for an odd one, and None for anything else."""
    if b._kind or not b:
        return None if b._kind else 0
    digits, tens = strip_zeros(b._coefficient, b._exponent)
    return None if tens < 0 else digits % 2 if tens == 0 else 0


def _exact_root(number: int, degree: int) -> int | None:
    if number == 1 or degree >= number.bit_length():
        return 1 if number == 1 else None
    root = 1 << -(-number.bit_length() // degree)
    while (better := root + (number // root ** (degree - 1) - root) // degree) < root:
        root = better
    return root if root**degree == number else None


def _short_power(a: Decimal, b: Decimal, prec: int) -> Any:
    """The digits and the exponent of |a| ** b. None if they go on far beyond the precision."""
    digits, tens = strip_zeros(a._coefficient, a._exponent)
    above, scale = strip_zeros(b._coefficient, b._exponent)
    if -scale > max(digits.bit_length(), tens.bit_length()) or scale > _HUGE + 1:
        return None
    above, below = above * 10 ** max(scale, 0), 10 ** max(-scale, 0)
    common = gcd(above, below)
    above, below = above // common, below // common
    if tens % below or (root := _exact_root(digits, below)) is None:
        return None
    tens //= below
    if b._negative:
        places = root.bit_length()
        inverse, rest = divmod(10**places, root)
        if rest:
            return None
        root, tens = strip_zeros(inverse, -places - tens)
    is_short = (root.bit_length() - 1) * above <= 4 * (prec + 8)
    return (root**above, tens * above) if is_short else None


def _finish_short_power(
    context: Context, sign: int, a: Decimal, b: Decimal, digits: int, tens: int
) -> Any:
    """Gives it the zeros that multiplying would. With a fractional power it counts as inexact."""
    room = context._prec + 1 - count_digits(digits)
    if _parity(b) is not None:
        if b._negative or not a._exponent - strip_zeros(a._coefficient, a._exponent)[1]:
            return finish(context, sign, digits, tens)
        times = int(b) if b.adjusted() <= _HUGE else context._prec
        zeros = max(min(tens - a._exponent * times, room), 0)
        return finish(context, sign, digits * 10**zeros, tens - zeros)
    silent = context._copy_as(type(context), 0)
    silent.clear_traps()
    result = finish(silent, sign, digits * 10 ** max(room, 0), tens - max(room, 0))
    signals = silent._raised.bits
    context._signal(signals | INEXACT | (UNDERFLOW if signals & SUBNORMAL else 0))
    return result


def _ln_size(a: Decimal) -> tuple[int, int]:
    """Two powers of ten that enclose |ln(a)|, for an `a` other than 1."""
    if (tens := a.adjusted()) not in (0, -1):
        return count_digits(abs(tens)) - 1, count_digits(abs(tens)) + 1
    size = count_digits(abs(a._coefficient - 10**-a._exponent)) + a._exponent
    return size - 2, size + 1


def _finite_power(context: Context, sign: int, a: Decimal, b: Decimal) -> Any:
    """`a` is positive, and `b` is not zero."""
    if not (side := order(a, _ONE)):
        return _finish_short_power(context, sign, a, b, 1, 0)
    (least, most), size = _ln_size(a), b.adjusted()
    falls = b._negative ^ (side < 0)
    result = _exp_if_extreme(context, sign, falls, least + size, most + size + 1, context._mode)
    if result is not None:
        return result
    if short := _short_power(a, b, context._prec):
        return _finish_short_power(context, sign, a, b, *short)
    guard = 4 * max(size + 2, 0)
    signed = -b._coefficient if b._negative else b._coefficient

    def approximate(bits: int) -> tuple[int, int]:
        product = _scaled(signed * _ln(a, bits + guard), b._exponent, 0) >> guard
        value, tens = _exp_of_fixed(product, bits)
        return -value if sign else value, tens

    return _settle(context, approximate, context._mode)


def power(context: Context, a: Decimal, b: Decimal) -> Any:
    if nan := nan_among(context, a, b):
        return nan
    if not b:
        return _ONE if a else invalid(context)
    parity = _parity(b)
    if a and a._negative and parity is None:
        return invalid(context)
    sign, a = a._negative & (parity or 0), a.copy_abs()
    if a and not (a._kind or b._kind):
        return _finite_power(context, sign, a, b)
    if not (side := order(a, _ONE)):
        return _finish_short_power(context, sign, a, b, 1, 0)
    return make(sign, 0, 0) if b._negative ^ (side < 0) else infinity(sign)


def modular_power(context: Context, a: Decimal, b: Decimal, modulo: Decimal) -> Any:
    if nan := nan_among(context, a, b, modulo):
        return nan
    if None in map(_parity, (a, b, modulo)) or (b and b._negative) or not (a or b):
        return invalid(context)
    if not modulo or modulo.adjusted() >= context._prec:
        return invalid(context)
    # The zeros that an exponent stands for are never written out.
    modulus = abs(int(modulo))
    digits, tens = strip_zeros(a._coefficient, a._exponent) if a else (0, 0)
    result = digits * pow(10, tens, modulus)
    digits, tens = strip_zeros(b._coefficient, b._exponent) if b else (0, 0)
    result = pow(result, digits, modulus)
    for _ in range(tens):
        result = pow(result, 10, modulus)
    return make(a._negative & (_parity(b) or 0), result, 0)
