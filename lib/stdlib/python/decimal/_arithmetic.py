"""The everyday operations, and finish(), which fits every result to its context."""

from ._number import INFINITE, QUIET, SIGNALING, invalid, make
from ._rounding import GOES_AWAY, ROUND_FLOOR, count_digits, drop_digits, strip_zeros
from ._signals import (
    BY_ZERO,
    CLAMPED,
    INEXACT,
    INVALID,
    OVERFLOW,
    ROUNDED,
    SUBNORMAL,
    UNDERFLOW,
    DivisionImpossible,
    DivisionUndefined,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._context import Context
    from ._number import Decimal

_NEAR = 50  # Exponents this close are aligned without a thought for the cost.


def infinity(sign: int) -> Any:
    return make(sign, 0, 0, INFINITE)


def largest(context: Context, sign: int) -> Any:
    return make(sign, 10**context._prec - 1, context.Etop())


def finish(context: Context, sign: int, coefficient: int, exponent: int, rounding: str = "") -> Any:
    """The decimal that an exact result becomes.

    One that is not exact has a digit more than the precision, and then a digit that is not zero.
    """
    prec = context._prec
    if coefficient.bit_length() <= 3 * prec and context._emin <= exponent <= context._emax - prec:
        return make(sign, coefficient, exponent)
    return _finish_at_limits(context, sign, coefficient, exponent, rounding or context._mode)


def _finish_at_limits(
    context: Context, sign: int, coefficient: int, exponent: int, rounding: str
) -> Any:
    highest = context.Etop() if context._clamp else context._emax
    if not coefficient:
        if (fitted := min(max(exponent, context.Etiny()), highest)) != exponent:
            context._signal(CLAMPED)
        return make(sign, 0, fitted)
    adjusted = exponent + count_digits(coefficient) - 1
    signals = SUBNORMAL if adjusted < context._emin else 0
    if (surplus := max(adjusted, context._emin) - context._prec + 1 - exponent) > 0:
        coefficient, is_inexact = drop_digits(sign, coefficient, surplus, rounding)
        exponent += surplus
        if is_inexact:
            signals |= INEXACT | (UNDERFLOW if signals else 0) | (0 if coefficient else CLAMPED)
            if not coefficient % 10 and count_digits(coefficient) > context._prec:
                coefficient, exponent, adjusted = coefficient // 10, exponent + 1, adjusted + 1
        signals |= ROUNDED
    if adjusted > context._emax:
        context._signal(OVERFLOW | INEXACT | ROUNDED)
        return infinity(sign) if GOES_AWAY[rounding](sign, 9, 1) else largest(context, sign)
    if exponent > highest:
        coefficient, exponent = coefficient * 10 ** (exponent - highest), highest
        signals |= CLAMPED
    context._signal(signals)
    return make(sign, coefficient, exponent)


def fit(context: Context, a: Decimal) -> Any:
    """finish() for any decimal. A NaN keeps as much of its payload as there is room for."""
    if not a._kind:
        return finish(context, a._negative, a._coefficient, a._exponent)
    payload, room = a._coefficient, context._prec - context._clamp
    return make(
        a._negative, payload % 10**room if count_digits(payload) > room else payload, 0, a._kind
    )


def nan_among(context: Context, *operands: Decimal) -> Any:
    """The result if an operand is a NaN, and otherwise None."""
    for kind in (SIGNALING, QUIET):
        for operand in operands:
            if operand._kind == kind:
                context._signal(INVALID if kind == SIGNALING else 0)
                return fit(context, make(operand._negative, operand._coefficient, 0, QUIET))
    return None


def _with_sign(context: Context, a: Decimal, sign: int) -> Any:
    if a._kind:
        return nan_among(context, a) or infinity(sign)
    if not a._coefficient and context._mode != ROUND_FLOOR:
        sign = 0
    return finish(context, sign, a._coefficient, a._exponent)


def plus(context: Context, a: Decimal) -> Any:
    return _with_sign(context, a, a._negative)


def minus(context: Context, a: Decimal) -> Any:
    return _with_sign(context, a, 1 - a._negative)


def magnitude(context: Context, a: Decimal) -> Any:
    return _with_sign(context, a, 0)


def _aligned(context: Context, high: Decimal, low: Decimal) -> tuple[int, int, int]:
    """The coefficients of two terms at one exponent, and that. `high` has the higher exponent."""
    small, exponent = low._coefficient, low._exponent
    if high._exponent - exponent > _NEAR:
        if not high._coefficient:
            return 0, small, exponent
        # Below this, all that matters is whether there is anything.
        floor = min(high._exponent, high.adjusted() - context._prec - 1) - 2
        if low.adjusted() < floor:
            small, exponent = min(small, 1), floor
    return high._coefficient * 10 ** (high._exponent - exponent), small, exponent


def _sum(context: Context, a: Decimal, b: Decimal, b_sign: int) -> Any:
    if a._kind or b._kind:
        if nan := nan_among(context, a, b):
            return nan
        if a._kind and b._kind and a._negative != b_sign:
            return invalid(context)
        return infinity(a._negative if a._kind else b_sign)
    if a._exponent == b._exponent:
        left, right, exponent = a._coefficient, b._coefficient, a._exponent
    elif a._exponent > b._exponent:
        left, right, exponent = _aligned(context, a, b)
    else:
        right, left, exponent = _aligned(context, b, a)
    if a._negative == b_sign:
        return finish(context, b_sign, left + right, exponent)
    if left == right:
        return finish(context, int(context._mode == ROUND_FLOOR), 0, exponent)
    return finish(context, a._negative if left > right else b_sign, abs(left - right), exponent)


def add(context: Context, a: Decimal, b: Decimal) -> Any:
    return _sum(context, a, b, b._negative)


def subtract(context: Context, a: Decimal, b: Decimal) -> Any:
    return _sum(context, a, b, 1 - b._negative)


def multiply(context: Context, a: Decimal, b: Decimal) -> Any:
    sign = a._negative ^ b._negative
    if a._kind or b._kind:
        return nan_among(context, a, b) or (infinity(sign) if a and b else invalid(context))
    return finish(context, sign, a._coefficient * b._coefficient, a._exponent + b._exponent)


def _unusual_quotient(context: Context, a: Decimal, b: Decimal) -> Any:
    """The result of a division that has no finite one, and otherwise None."""
    if nan := nan_among(context, a, b):
        return nan
    if a._kind and b._kind:
        return invalid(context)
    if not a._kind and b:
        return None
    if not a:
        return invalid(context, DivisionUndefined)
    context._signal(0 if a._kind else BY_ZERO)
    return infinity(a._negative ^ b._negative)


def divide(context: Context, a: Decimal, b: Decimal) -> Any:
    sign = a._negative ^ b._negative
    if a._kind or not b._coefficient or b._kind:
        if result := _unusual_quotient(context, a, b):
            return result
        context._signal(CLAMPED)
        return make(sign, 0, context.Etiny())
    ideal = a._exponent - b._exponent
    if not a._coefficient:
        return finish(context, sign, 0, ideal)
    # A quotient that ends does so within this many places, however high the precision is.
    places = b._coefficient.bit_length()
    quotient, rest = divmod(a._coefficient * 10**places, b._coefficient)
    if not rest:
        return finish(context, sign, *strip_zeros(quotient, ideal - places, ideal))
    more = max(context._prec + 1 - count_digits(quotient), 0)
    quotient = quotient * 10**more + rest * 10**more // b._coefficient
    return finish(context, sign, quotient * 10 + 1, ideal - places - more - 1)


def whole_division(context: Context, a: Decimal, b: Decimal) -> Any:
    """The quotient of two magnitudes, the remainder and the divisor, and the last two's exponent.

    None if the quotient has too many digits. `a` is finite and `b` is not zero.
    """
    exponent = a._exponent if b._kind else min(a._exponent, b._exponent)
    gap = a.adjusted() - b.adjusted()
    if a._coefficient and not b._kind and gap > context._prec:
        return None
    dividend = a._coefficient and a._coefficient * 10 ** (a._exponent - exponent)
    if b._kind or not dividend or gap < -1:
        return 0, dividend, 3 * dividend + 1, exponent  # Any divisor this large would do.
    divisor = b._coefficient * 10 ** (b._exponent - exponent)
    quotient, rest = divmod(dividend, divisor)
    return (quotient, rest, divisor, exponent) if count_digits(quotient) <= context._prec else None


def divide_int(context: Context, a: Decimal, b: Decimal) -> Any:
    if result := _unusual_quotient(context, a, b):
        return result
    if not (parts := whole_division(context, a, b)):
        return invalid(context, DivisionImpossible)
    return finish(context, a._negative ^ b._negative, parts[0], 0)


def remainder(context: Context, a: Decimal, b: Decimal, to_nearest: bool = False) -> Any:
    if nan := nan_among(context, a, b):
        return nan
    if a._kind or not b:
        return invalid(context, None if a else DivisionUndefined)
    if not (parts := whole_division(context, a, b)):
        return invalid(context, DivisionImpossible)
    quotient, rest, divisor, exponent = parts
    if not to_nearest or 2 * rest + quotient % 2 <= divisor:
        return finish(context, a._negative, rest, exponent)
    if count_digits(quotient + 1) > context._prec:
        return invalid(context, DivisionImpossible)
    return finish(context, 1 - a._negative, divisor - rest, exponent)


def divide_with_remainder(context: Context, a: Decimal, b: Decimal) -> Any:
    if a and not (a._kind or b):
        context._signal(BY_ZERO | INVALID)
    return divide_int(context, a, b), remainder(context, a, b)


def normalize(context: Context, a: Decimal) -> Any:
    if (result := nan_among(context, a) or fit(context, a))._kind:
        return result
    if not result:
        return make(result._negative, 0, 0)
    highest = context.Etop() if context._clamp else context._emax
    return make(result._negative, *strip_zeros(result._coefficient, result._exponent, highest))


def quantize(context: Context, a: Decimal, b: Decimal, rounding: str) -> Any:
    if a._kind or b._kind:
        return nan_among(context, a, b) or (
            fit(context, a) if a._kind == b._kind else invalid(context)
        )
    coefficient, exponent, signals = a._coefficient, b._exponent, 0
    surplus = exponent - a._exponent
    if not context.Etiny() <= exponent <= context._emax or (
        coefficient and -surplus >= context._prec
    ):
        return invalid(context)
    if coefficient and surplus > 0:
        coefficient, is_inexact = drop_digits(a._negative, coefficient, surplus, rounding)
        signals = ROUNDED | INEXACT if is_inexact else ROUNDED
    elif coefficient:
        coefficient *= 10**-surplus
    digits = count_digits(coefficient)
    if digits > context._prec or exponent + digits - 1 > context._emax:
        return invalid(context)
    context._signal(signals)
    return finish(context, a._negative, coefficient, exponent)


def to_integral(context: Context, a: Decimal, rounding: str, signals: bool) -> Any:
    if a._kind or a._exponent >= 0:
        return nan_among(context, a) or a._with_sign(a._negative)
    coefficient, is_inexact = drop_digits(a._negative, a._coefficient, -a._exponent, rounding)
    if signals and a._coefficient:
        context._signal(ROUNDED | INEXACT if is_inexact else ROUNDED)
    return make(a._negative, coefficient, 0)
