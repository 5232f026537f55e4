"""Fractions from text, and format()."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _is_digits(text: str) -> bool:
    return all(group.isdecimal() for group in text.split("_"))


def _unsigned(text: str) -> str:
    return text[1:] if text.startswith(("+", "-")) else text


def parse(text: str) -> tuple[int, int]:
    """The terms of a fraction or a decimal number, not yet reduced."""
    number = text.strip()
    above, slash, below = number.partition("/")
    if slash and _is_digits(_unsigned(above.rstrip())) and _is_digits(below.lstrip()):
        return int(above), int(below)
    mantissa, marker, exponent = _unsigned(number).lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    parts = [part for part in (whole, fraction) if part]
    if not (
        parts and all(map(_is_digits, parts)) and (not marker or _is_digits(_unsigned(exponent)))
    ):
        raise ValueError(f"Invalid literal for Fraction: {text!r}")
    fraction_value = int(fraction or 0)
    places = len(fraction.replace("_", ""))
    value = (int(whole or 0) * 10**places + fraction_value) * (-1 if number[0] == "-" else 1)
    power = int(exponent or 0) - places
    return value * 10 ** max(power, 0), 10 ** max(-power, 0)


def _scaled(value: Any, power: int) -> Any:
    return value * 10**power if power >= 0 else value / 10**-power


def _significant(size: Any, count: int) -> tuple[str, int]:
    """So many digits of a number that is not negative, and the exponent of the first."""
    if not size:
        return "0" * count, 0
    # This starts at or just under the exponent.
    exponent = (size.numerator.bit_length() - size.denominator.bit_length() - 1) * 30103 // 10**5
    exponent -= 1 + abs(exponent) // 10**6
    while len(digits := str(round(_scaled(size, count - 1 - exponent)))) > count:
        exponent += 1
    return digits, exponent


def _as_float(value: Any, spec: Any) -> Any:
    kind, precision = spec.type.lower(), 6 if spec.precision is None else spec.precision
    if kind in "f%":
        digits = str(round(_scaled(abs(value), precision + 2 * (kind == "%"))))
        return spec.lay_out(value < 0, digits, len(digits) - precision, kind.strip("f"))
    digits, exponent = _significant(abs(value), precision + 1 if kind == "e" else precision or 1)
    is_fixed = kind == "g" and -4 <= exponent < len(digits)
    if kind == "g" and not spec.alternate:
        digits = digits.rstrip("0") or "0"
    if is_fixed:
        return spec.lay_out(value < 0, digits, exponent + 1, "")
    return spec.lay_out(value < 0, digits, 1, f"{'E' if spec.type in 'EG' else 'e'}{exponent:+03}")


def formatted(value: Any, text: str) -> str:
    from _number_format import Spec

    spec = Spec(text)
    spec.zero_padded = spec.zero_padded and spec.width  # A zero alone is the width.
    if spec.type:
        is_valid = spec.type != "n" and not (spec.zero_padded and spec.align)
    else:
        is_valid = not (spec.unsigned_zero or spec.zero_padded or spec.fraction_grouping)
        is_valid = is_valid and spec.precision is None
    if not (spec.is_valid and is_valid):
        kind = type(value).__name__
        raise ValueError(f"Invalid format specifier {text!r} for object of type {kind!r}")
    if spec.type:
        return str(_as_float(value, spec))
    body = spec.grouped(str(abs(value.numerator)))
    if value.denominator != 1 or spec.alternate:
        body += "/" + spec.grouped(str(value.denominator))
    return str(spec.padded(spec.sign_for(value < 0), body))
