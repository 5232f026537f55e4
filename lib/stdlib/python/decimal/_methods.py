"""Gives Decimal and Context their operations.

An operation is a function of a context and of decimals, and most become a method of both classes.
Those that few programs use are loaded by their first call.
"""

from . import _arithmetic
from ._context import Context, context_or_current, getcontext
from ._number import (
    Decimal,
    as_operand,
    convert,
    expect_operand,
    from_float,
    invalid,
    parse,
    to_text,
)
from ._rounding import check_rounding, count_digits
from ._signals import ConversionSyntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _deferred(module: str, name: str) -> Any:
    def operation(*arguments: Any) -> Any:
        return getattr(__import__(module, globals(), None, (name,), 1), name)(*arguments)

    return operation


def _add_unary(name: str, operation: Any) -> None:
    def of_number(self: Decimal, context: Context | None = None) -> Any:
        return operation(context_or_current(context), self)

    def of_context(self: Context, a: Any, /) -> Any:
        return operation(self, expect_operand(a))

    setattr(Decimal, name, of_number)
    setattr(Context, name, of_context)


def _binary_of_context(operation: Any) -> Any:
    return lambda self, a, b, /: operation(self, expect_operand(a), expect_operand(b))


def _add_binary(name: str, operation: Any) -> None:
    def of_number(self: Decimal, other: Any, context: Context | None = None) -> Any:
        return operation(context_or_current(context), self, expect_operand(other))

    setattr(Decimal, name, of_number)
    setattr(Context, name, _binary_of_context(operation))


def _add_operator(special: str, name: str, operation: Any) -> None:
    def method(self: Decimal, other: Any) -> Any:
        if type(other) is not Decimal and (other := as_operand(other)) is None:
            return NotImplemented
        return operation(getcontext(), self, other)

    def reflection(self: Decimal, other: Any) -> Any:
        if (other := as_operand(other)) is None:
            return NotImplemented
        return operation(getcontext(), other, self)

    setattr(Decimal, f"__{special}__", method)
    setattr(Decimal, f"__r{special}__", reflection)
    setattr(Context, name, _binary_of_context(operation))


def _add_sign_operator(special: str, name: str, operation: Any) -> None:
    setattr(Decimal, f"__{special}__", lambda self: operation(getcontext(), self))
    setattr(Context, name, lambda self, a, /: operation(self, expect_operand(a)))


def _add_query(name: str) -> None:
    """For a method of Decimal that needs no context."""
    method = getattr(Decimal, name)
    setattr(Context, name, lambda self, a, /: method(expect_operand(a)))


def _rounding_or_default(context: Context, rounding: str | None) -> Any:
    return context._mode if rounding is None else check_rounding(rounding)


def _power(context: Context, a: Any, b: Any, modulo: Any) -> Any:
    """NotImplemented if an operand is of another type."""
    from ._elementary import modular_power, power

    operands = [as_operand(value) for value in ((a, b) if modulo is None else (a, b, modulo))]
    if any(operand is None for operand in operands):
        return NotImplemented
    return (power if modulo is None else modular_power)(context, *operands)


class _MoreOfDecimal:
    """The methods of Decimal whose parameters are their own."""

    def quantize(self: Any, exp: Any, rounding: str | None = None, context: Any = None) -> Any:
        context = context_or_current(context)
        rounding = _rounding_or_default(context, rounding)
        return _arithmetic.quantize(context, self, expect_operand(exp), rounding)

    def to_integral_value(self: Any, rounding: str | None = None, context: Any = None) -> Any:
        context = context_or_current(context)
        return _arithmetic.to_integral(
            context, self, _rounding_or_default(context, rounding), False
        )

    def to_integral_exact(self: Any, rounding: str | None = None, context: Any = None) -> Any:
        context = context_or_current(context)
        return _arithmetic.to_integral(context, self, _rounding_or_default(context, rounding), True)

    to_integral = to_integral_value

    def fma(self: Any, other: Any, third: Any, context: Any = None) -> Any:
        return _MoreOfContext.fma(context_or_current(context), self, other, third)  # type: ignore[arg-type, unused-ignore]

    def __pow__(self: Any, other: Any, modulo: Any = None) -> Any:
        return _power(getcontext(), self, other, modulo)

    def __rpow__(self: Any, other: Any, modulo: Any = None) -> Any:
        return _power(getcontext(), other, self, modulo)


class _MoreOfContext:
    """The same for Context."""

    def create_decimal(self: Any, num: Any = "0", /) -> Any:
        number = parse(num) if isinstance(num, str) else convert(num, self)
        room = self._prec - self._clamp
        if number is None or (
            number._kind and number._coefficient and count_digits(number._coefficient) > room
        ):
            return invalid(self, ConversionSyntax)
        return _arithmetic.fit(self, number)

    def create_decimal_from_float(self: Any, f: float, /) -> Any:
        return _arithmetic.fit(self, from_float(f))

    def copy_decimal(self: Any, a: Any, /) -> Any:
        return Decimal(expect_operand(a))

    def canonical(self: Any, a: Any, /) -> Any:
        if not isinstance(a, Decimal):
            raise TypeError("argument must be a Decimal")
        return a

    def is_canonical(self: Any, a: Any, /) -> Any:
        return self.canonical(a).is_canonical()

    def radix(self: Any) -> Any:
        return Decimal(10)

    def to_sci_string(self: Any, a: Any, /) -> str:
        return to_text(expect_operand(a), self)

    def quantize(self: Any, a: Any, b: Any, /) -> Any:
        return _arithmetic.quantize(self, expect_operand(a), expect_operand(b), self._mode)

    def to_integral_value(self: Any, a: Any, /) -> Any:
        return _arithmetic.to_integral(self, expect_operand(a), self._mode, False)

    def to_integral_exact(self: Any, a: Any, /) -> Any:
        return _arithmetic.to_integral(self, expect_operand(a), self._mode, True)

    to_integral = to_integral_value

    def fma(self: Any, a: Any, b: Any, c: Any, /) -> Any:
        from ._miscellany import fma

        return fma(self, expect_operand(a), expect_operand(b), expect_operand(c))

    def power(self: Any, a: Any, b: Any, modulo: Any = None) -> Any:
        modulo = None if modulo is None else expect_operand(modulo)
        return _power(self, expect_operand(a), expect_operand(b), modulo)


def add_methods() -> None:
    for source, cls in ((_MoreOfDecimal, Decimal), (_MoreOfContext, Context)):
        for name, member in vars(source).items():
            if callable(member):
                setattr(cls, name, member)
    _add_operator("add", "add", _arithmetic.add)
    _add_operator("sub", "subtract", _arithmetic.subtract)
    _add_operator("mul", "multiply", _arithmetic.multiply)
    _add_operator("truediv", "divide", _arithmetic.divide)
    _add_operator("floordiv", "divide_int", _arithmetic.divide_int)
    _add_operator("mod", "remainder", _arithmetic.remainder)
    _add_operator("divmod", "divmod", _arithmetic.divide_with_remainder)
    _add_sign_operator("pos", "plus", _arithmetic.plus)
    _add_sign_operator("neg", "minus", _arithmetic.minus)
    _add_sign_operator("abs", "abs", _arithmetic.magnitude)
    _add_unary("normalize", _arithmetic.normalize)
    for name in ("exp", "ln", "log10", "sqrt"):
        _add_unary(name, _deferred("_elementary", name))
    for name in (
        *("is_normal", "is_subnormal", "logb", "logical_invert", "next_minus", "next_plus"),
        *("number_class", "to_eng_string"),
    ):
        _add_unary(name, _deferred("_miscellany", name))
    for name in (
        *("compare", "compare_signal", "compare_total", "compare_total_mag", "copy_sign"),
        *("logical_and", "logical_or", "logical_xor", "max_mag", "min_mag", "next_toward"),
        *("remainder_near", "rotate", "same_quantum", "scaleb", "shift"),
    ):
        _add_binary(name, _deferred("_miscellany", name))
    _add_binary("max", _deferred("_miscellany", "maximum"))
    _add_binary("min", _deferred("_miscellany", "minimum"))
    for name in ("finite", "infinite", "nan", "qnan", "signed", "snan", "zero"):
        _add_query("is_" + name)
    _add_query("copy_abs")
    _add_query("copy_negate")
