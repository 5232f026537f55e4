"""The operations that few programs use."""

from ._arithmetic import add, finish, fit, infinity, largest, nan_among, remainder
from ._number import INFINITE, NANS, QUIET, SIGNALING, as_operand, invalid, make, order, to_text
from ._rounding import ROUND_CEILING, ROUND_FLOOR, from_digits, to_digits
from ._signals import BY_ZERO, CLAMPED, INEXACT, INVALID, OVERFLOW, ROUNDED, SUBNORMAL, UNDERFLOW

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._context import Context
    from ._number import Decimal


def to_eng_string(context: Context, a: Decimal) -> str:
    return to_text(a, context, engineering=True)


def is_normal(context: Context, a: Decimal) -> bool:
    return number_class(context, a).endswith("Normal")


def is_subnormal(context: Context, a: Decimal) -> bool:
    return number_class(context, a).endswith("Subnormal")


def number_class(context: Context, a: Decimal) -> str:
    if a._kind in NANS:
        return "NaN" if a._kind == QUIET else "sNaN"
    if a._kind or not a:
        return "+-"[a._negative] + ("Infinity" if a else "Zero")
    return "+-"[a._negative] + ("Subnormal" if a.adjusted() < context._emin else "Normal")


def copy_sign(context: Context, a: Decimal, b: Decimal) -> Any:
    return a._with_sign(b._negative)


def same_quantum(context: Context, a: Decimal, b: Decimal) -> bool:
    return (a._kind.lower(), a._exponent) == (b._kind.lower(), b._exponent)


def remainder_near(context: Context, a: Decimal, b: Decimal) -> Any:
    return remainder(context, a, b, to_nearest=True)


def fma(context: Context, a: Decimal, b: Decimal, c: Decimal) -> Any:
    sign = a._negative ^ b._negative
    if not (a._kind or b._kind):
        product = make(sign, a._coefficient * b._coefficient, a._exponent + b._exponent)
    elif SIGNALING in (a._kind, b._kind):
        return nan_among(context, a, b)
    elif not (product := nan_among(context, a, b)):
        if not (a and b):
            return invalid(context)
        product = infinity(sign)
    return add(context, product, c)


# Order


def compare(context: Context, a: Decimal, b: Decimal) -> Any:
    return nan_among(context, a, b) or as_operand(order(a, b))


def compare_signal(context: Context, a: Decimal, b: Decimal) -> Any:
    context._signal(INVALID if a._kind in NANS or b._kind in NANS else 0)
    return compare(context, a, b)


def _total_order(a: Decimal, b: Decimal) -> int:
    if a._negative != b._negative:
        return b._negative - a._negative
    if a._kind or b._kind:
        rank = ("", INFINITE, SIGNALING, QUIET).index
        gap = rank(a._kind) - rank(b._kind) or a._coefficient - b._coefficient
    else:
        gap = order(a.copy_abs(), b.copy_abs()) or a._exponent - b._exponent
    return ((gap > 0) - (gap < 0)) * (1 - 2 * a._negative)


def compare_total(context: Context, a: Decimal, b: Decimal) -> Any:
    return as_operand(_total_order(a, b))


def compare_total_mag(context: Context, a: Decimal, b: Decimal) -> Any:
    return compare_total(context, a.copy_abs(), b.copy_abs())


def _extreme(direction: int, by_magnitude: bool) -> Any:
    def operation(context: Context, a: Decimal, b: Decimal) -> Any:
        if (a._kind == QUIET and b._kind not in NANS) or (b._kind == QUIET and a._kind not in NANS):
            return fit(context, b if a._kind == QUIET else a)
        if nan := nan_among(context, a, b):
            return nan
        outcome = (by_magnitude and order(a.copy_abs(), b.copy_abs())) or _total_order(a, b)
        return fit(context, a if outcome == direction else b)

    return operation


maximum, minimum = _extreme(1, False), _extreme(-1, False)
max_mag, min_mag = _extreme(1, True), _extreme(-1, True)


def _neighbour(context: Context, a: Decimal, downward: int) -> Any:
    if nan := nan_among(context, a):
        return nan
    if a._kind:
        return infinity(downward) if a._negative == downward else largest(context, a._negative)
    silent = context.copy()
    silent.clear_traps()
    silent.rounding = ROUND_FLOOR if downward else ROUND_CEILING
    if order(fitted := fit(silent, a), a):
        return fitted
    return add(silent, a, make(downward, 1, context.Etiny() - 1))


def next_minus(context: Context, a: Decimal) -> Any:
    return _neighbour(context, a, 1)


def next_plus(context: Context, a: Decimal) -> Any:
    return _neighbour(context, a, 0)


def next_toward(context: Context, a: Decimal, b: Decimal) -> Any:
    if nan := nan_among(context, a, b):
        return nan
    if not (outcome := order(a, b)):
        return a._with_sign(b._negative)
    result = _neighbour(context, a, int(outcome > 0))
    if result._kind:
        context._signal(OVERFLOW | INEXACT | ROUNDED)
    elif result.adjusted() < context._emin:
        context._signal(UNDERFLOW | SUBNORMAL | INEXACT | ROUNDED | (0 if result else CLAMPED))
    return result


# Exponents and digits


def logb(context: Context, a: Decimal) -> Any:
    if a._kind:
        return nan_among(context, a) or infinity(0)
    if not a:
        context._signal(BY_ZERO)
        return infinity(1)
    return fit(context, as_operand(a.adjusted()))


def _moved_by(limit: Callable[[Context], int], move: Callable[[Context, Decimal, int], Any]) -> Any:
    """An operation whose second operand is a whole number of places, up to a limit."""

    def operation(context: Context, a: Decimal, b: Decimal) -> Any:
        if nan := nan_among(context, a, b):
            return nan
        if b._kind or b._exponent or b._coefficient > limit(context):
            return invalid(context)
        return fit(context, a) if a._kind else move(context, a, int(b))

    return operation


def _all_digits(context: Context, a: Decimal) -> str:
    return to_digits(a._coefficient).zfill(context._prec)[-context._prec :]


def _rotated(context: Context, a: Decimal, places: int) -> Any:
    digits = _all_digits(context, a)
    return make(a._negative, from_digits(digits[places:] + digits[:places]), a._exponent)


def _shifted(context: Context, a: Decimal, places: int) -> Any:
    digits = _all_digits(context, a)
    digits = digits[places:] + "0" * places if places >= 0 else "0" + digits[:places]
    return make(a._negative, from_digits(digits), a._exponent)


rotate = _moved_by(lambda context: context._prec, _rotated)
shift = _moved_by(lambda context: context._prec, _shifted)
scaleb = _moved_by(
    lambda context: 2 * (context._emax + context._prec),
    lambda context, a, places: finish(context, a._negative, a._coefficient, a._exponent + places),
)


def _logical(combine: Callable[..., int]) -> Any:
    """An operation on numbers whose digits stand for bits."""

    def operation(context: Context, *operands: Decimal) -> Any:
        for a in operands:
            if a._kind or a._negative or a._exponent or to_digits(a._coefficient).strip("01"):
                return invalid(context)
        bits = combine(*[int(_all_digits(context, a), 2) for a in operands])
        return make(0, from_digits(f"{bits % 2**context._prec:b}"), 0)

    return operation


logical_and, logical_or = _logical(lambda a, b: a & b), _logical(lambda a, b: a | b)
logical_xor, logical_invert = _logical(lambda a, b: a ^ b), _logical(lambda a: ~a)
