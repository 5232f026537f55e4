"""The signals. A context keeps sets of them as bits."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def _signal(name: str, *bases: type) -> Any:
    return type(name, bases, {"__module__": "decimal"})


DecimalException = _signal("DecimalException", ArithmeticError)
Clamped = _signal("Clamped", DecimalException)
DivisionByZero = _signal("DivisionByZero", DecimalException, ZeroDivisionError)
FloatOperation = _signal("FloatOperation", DecimalException, TypeError)
Inexact = _signal("Inexact", DecimalException)
InvalidOperation = _signal("InvalidOperation", DecimalException)
Rounded = _signal("Rounded", DecimalException)
Subnormal = _signal("Subnormal", DecimalException)
Overflow = _signal("Overflow", Inexact, Rounded)
Underflow = _signal("Underflow", Inexact, Rounded, Subnormal)

# These are only ever the reason for an InvalidOperation.
ConversionSyntax = _signal("ConversionSyntax", InvalidOperation)
DivisionImpossible = _signal("DivisionImpossible", InvalidOperation)
DivisionUndefined = _signal("DivisionUndefined", InvalidOperation, ZeroDivisionError)
InvalidContext = _signal("InvalidContext", InvalidOperation)

INVALID, FLOAT, BY_ZERO, OVERFLOW, UNDERFLOW = 1, 2, 4, 8, 16
SUBNORMAL, INEXACT, ROUNDED, CLAMPED = 32, 64, 128, 256

# Of several that are trapped at once, the first is raised.
BITS = {
    InvalidOperation: INVALID,
    FloatOperation: FLOAT,
    DivisionByZero: BY_ZERO,
    Overflow: OVERFLOW,
    Underflow: UNDERFLOW,
    Subnormal: SUBNORMAL,
    Inexact: INEXACT,
    Rounded: ROUNDED,
    Clamped: CLAMPED,
}


def signals_in(bits: int) -> list[Any]:
    return [signal for signal, bit in BITS.items() if bits & bit]


def names_in(bits: int) -> str:
    """In the order that the repr of a context has them in CPython."""
    order = CLAMPED, INVALID, BY_ZERO, INEXACT, FLOAT, OVERFLOW, ROUNDED, SUBNORMAL, UNDERFLOW
    return ", ".join(signal.__name__ for bit in order for signal in signals_in(bits & bit))


def _bit_of(signal: Any) -> int:
    if signal not in BITS:
        raise KeyError(f"valid values for signals are: {[each.__name__ for each in BITS]}")
    return BITS[signal]


def bits_of(signals: Any) -> int:
    """Takes a list of signals, or a mapping from every signal to whether it is set."""
    if isinstance(signals, list):
        return sum({_bit_of(signal) for signal in signals})
    if not isinstance(signals, (dict, SignalDict)):
        raise TypeError("argument must be a signal dict")
    if len(signals) != len(BITS):
        raise KeyError("invalid signal dict")
    return sum(bit for signal, bit in BITS.items() if signals[signal])


class SignalDict:
    """The flags or the traps of a context, as a mapping from signals to bools."""

    __slots__ = ("bits",)

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def __getitem__(self, signal: Any) -> bool:
        return bool(self.bits & _bit_of(signal))

    def __setitem__(self, signal: Any, is_set: object) -> None:
        self.bits = self.bits | _bit_of(signal) if is_set else self.bits & ~_bit_of(signal)

    def __delitem__(self, signal: Any) -> None:
        raise ValueError("signal keys cannot be deleted")

    def __len__(self) -> int:
        return len(BITS)

    def __iter__(self) -> Iterator[Any]:
        return iter(BITS)

    def __eq__(self, other: object) -> bool:
        return self.copy() == (other.copy() if isinstance(other, SignalDict) else other)

    def __repr__(self) -> str:
        return repr(self.copy()).replace(": ", ":")

    def copy(self) -> dict[Any, bool]:
        return {signal: self[signal] for signal in BITS}

    def keys(self) -> Any:
        return BITS.keys()

    def values(self) -> Any:
        return self.copy().values()

    def items(self) -> Any:
        return self.copy().items()

    def get(self, signal: Any, default: Any = None) -> Any:
        return self.copy().get(signal, default)

    def update(self, changes: Any) -> None:
        for signal, is_set in dict(changes).items():
            self[signal] = is_set
