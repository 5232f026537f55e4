"""format() of a decimal."""

from _number_format import Spec

from ._context import getcontext
from ._number import special_text
from ._rounding import count_digits, rescale, to_digits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._number import Decimal


def _read_spec(text: str) -> Any:
    if not isinstance(text, str):
        raise TypeError("format arg must be str")
    spec = Spec(text)
    if (
        not spec.is_valid
        or (spec.zero_padded and spec.align)
        or (spec.type == "n" and spec.grouping)
    ):
        raise ValueError("invalid format string")
    spec.type = spec.type or "gG"[getcontext()._capitals]
    return spec


def _rounded(number: Decimal, kind: str, precision: int | None) -> tuple[int, int]:
    """The coefficient and the exponent to show."""
    coefficient, exponent = number._coefficient, number._exponent + 2 * (kind == "%")
    digits = count_digits(coefficient)
    if kind in "f%":
        wanted = min(exponent, 0) if precision is None else -precision
    elif precision is None:
        return coefficient, exponent
    else:
        count = precision + 1 if kind == "e" else min(precision or 1, digits)
        wanted = exponent + digits - count
    coefficient = rescale(number._negative, coefficient, exponent - wanted, getcontext()._mode)
    if kind not in "f%" and count_digits(coefficient) > count:
        return coefficient // 10, wanted + 1
    return coefficient, wanted


def formatted(number: Decimal, text: str) -> str:
    spec = _read_spec(text)
    kind = spec.type.lower()
    suffix = "%" if kind == "%" else ""
    if number._kind:
        return str(spec.padded(spec.sign_for(number._negative), special_text(number) + suffix))
    coefficient, exponent = _rounded(number, kind, spec.precision)
    digits = to_digits(coefficient)
    if kind == "e" and not coefficient:
        digits = "0" * (1 + (spec.precision or 0))
        exponent = number._exponent
    point = len(digits) + exponent
    if kind == "e" or (kind in "gn" and (exponent > 0 or point <= -6)):
        point, suffix = 1, f"{'E' if spec.type in 'EG' else 'e'}{point - 1:+}"
    return str(spec.lay_out(number._negative, digits, point, suffix))
