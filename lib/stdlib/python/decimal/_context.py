"""Context, and the one that is current. The package adds most of its operations."""

from ._rounding import ROUND_HALF_EVEN, ROUND_HALF_UP, check_rounding
from ._signals import (
    BY_ZERO,
    CLAMPED,
    INVALID,
    OVERFLOW,
    UNDERFLOW,
    SignalDict,
    bits_of,
    names_in,
    signals_in,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_PREC = MAX_EMAX = 10**18 - 1
MIN_EMIN = -MAX_EMAX
MIN_ETINY = MIN_EMIN - MAX_PREC + 1

_SETTINGS = ("prec", "rounding", "Emin", "Emax", "capitals", "clamp", "flags", "traps")


def _int_setting(name: str, slot: str, least: int, most: int, shown: str) -> Any:
    def change(self: Context, value: int) -> None:
        if not isinstance(value, int):
            raise TypeError("an integer is required")
        if not least <= value <= most:
            raise ValueError(f"valid range for {name} is [{shown}]")
        setattr(self, slot, int(value))

    return property(lambda self: getattr(self, slot), change)


def _signals_setting(slot: str) -> Any:
    def change(self: Context, signals: Any) -> None:
        if isinstance(signals, list):
            raise TypeError("argument must be a signal dict")
        getattr(self, slot).bits = bits_of(signals)

    return property(lambda self: getattr(self, slot), change)


class Context:
    __module__ = "decimal"
    __slots__ = ("_capitals", "_clamp", "_emax", "_emin", "_mode", "_prec", "_raised", "_trapped")
    _prec: int
    _mode: str
    _emin: int
    _emax: int
    _capitals: int
    _clamp: int
    _raised: SignalDict
    _trapped: SignalDict

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return DefaultContext._copy_as(cls, 0)

    def __init__(
        self,
        prec: int | None = None,
        rounding: str | None = None,
        Emin: int | None = None,
        Emax: int | None = None,
        capitals: int | None = None,
        clamp: int | None = None,
        flags: Any = None,
        traps: Any = None,
    ) -> None:
        values = prec, rounding, Emin, Emax, capitals, clamp, flags, traps
        self._change({name: values[place] for place, name in enumerate(_SETTINGS)})

    def _change(self, settings: dict[str, Any]) -> None:
        for name, value in settings.items():
            if name not in _SETTINGS:
                raise TypeError(f"{name!r} is an invalid keyword argument for this function")
            if value is not None:
                is_signals = name in ("flags", "traps")
                setattr(self, name, SignalDict(bits_of(value)) if is_signals else value)

    prec = _int_setting("prec", "_prec", 1, MAX_PREC, "1, MAX_PREC")
    Emin = _int_setting("Emin", "_emin", MIN_EMIN, 0, "MIN_EMIN, 0")
    Emax = _int_setting("Emax", "_emax", 0, MAX_EMAX, "0, MAX_EMAX")
    capitals = _int_setting("capitals", "_capitals", 0, 1, "0, 1")
    clamp = _int_setting("clamp", "_clamp", 0, 1, "0, 1")
    flags, traps = _signals_setting("_raised"), _signals_setting("_trapped")

    @property
    def rounding(self) -> str:
        return self._mode

    @rounding.setter
    def rounding(self, rounding: str) -> None:
        self._mode = check_rounding(rounding)

    def _signal(self, bits: int, reason: Any = None) -> None:
        self._raised.bits |= bits
        if bits & self._trapped.bits:
            trapped = signals_in(bits & self._trapped.bits)
            raise trapped[0]([reason] if reason else trapped)

    def _copy_as(self, cls: Any, flags: int) -> Any:
        copy = object.__new__(cls)
        copy._prec, copy._mode, copy._capitals = self._prec, self._mode, self._capitals
        copy._emin, copy._emax, copy._clamp = self._emin, self._emax, self._clamp
        copy._raised, copy._trapped = SignalDict(flags), SignalDict(self._trapped.bits)
        return copy

    def copy(self) -> Any:
        return self._copy_as(Context, self._raised.bits)

    __copy__ = copy

    def __reduce__(self) -> Any:
        signals = signals_in(self._raised.bits), signals_in(self._trapped.bits)
        return type(self), (*[getattr(self, name) for name in _SETTINGS[:6]], *signals)

    def __repr__(self) -> str:
        parts = [f"{name}={getattr(self, name)}" for name in _SETTINGS[:6]]
        for name in _SETTINGS[6:]:
            parts.append(f"{name}=[{names_in(getattr(self, name).bits)}]")
        return f"Context({', '.join(parts)})"

    def clear_flags(self) -> None:
        self._raised.bits = 0

    def clear_traps(self) -> None:
        self._trapped.bits = 0

    def Etiny(self) -> int:
        return self._emin - self._prec + 1

    def Etop(self) -> int:
        return self._emax - self._prec + 1


def _template(prec: int, rounding: str, traps: int) -> Context:
    self = object.__new__(Context)
    self._prec, self._mode, self._capitals, self._clamp = prec, rounding, 1, 0
    self._emin, self._emax = -999999, 999999
    self._raised, self._trapped = SignalDict(0), SignalDict(traps)
    return self


DefaultContext = _template(28, ROUND_HALF_EVEN, INVALID | BY_ZERO | OVERFLOW)
BasicContext = _template(9, ROUND_HALF_UP, INVALID | BY_ZERO | OVERFLOW | UNDERFLOW | CLAMPED)
ExtendedContext = _template(9, ROUND_HALF_EVEN, 0)

_current: Context | None = None


def IEEEContext(bits: int, /) -> Context:
    if bits % 32 or not 0 < bits <= 512:
        raise ValueError(
            "argument must be a multiple of 32, with a maximum of IEEE_CONTEXT_MAX_BITS"
        )
    self = _template(bits // 32 * 9 - 2, ROUND_HALF_EVEN, 0)
    self._emax = 3 << bits // 16 + 3
    self._emin, self._clamp = 1 - self._emax, 1
    return self


def getcontext() -> Context:
    global _current
    if _current is None:
        _current = Context()
    return _current


def setcontext(context: Context, /) -> None:
    global _current
    if not isinstance(context, Context):
        raise TypeError("argument must be a context")
    is_template = context in (DefaultContext, BasicContext, ExtendedContext)
    _current = context._copy_as(Context, 0) if is_template else context


def context_or_current(context: Context | None) -> Context:
    if context is None:
        return _current or getcontext()
    if not isinstance(context, Context):
        raise TypeError("optional argument must be a context")
    return context


class localcontext:
    __module__ = "decimal"

    def __init__(self, ctx: Context | None = None, **kwargs: Any) -> None:
        self._inside: Context = context_or_current(ctx).copy()
        self._inside._change(kwargs)

    def __enter__(self) -> Context:
        self._outside = getcontext()
        setcontext(self._inside)
        return self._inside

    def __exit__(self, *details: object) -> None:
        setcontext(self._outside)
