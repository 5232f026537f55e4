"""Flag and IntFlag. A combination without a name is made when it is first needed, and kept."""

from ._body import EnumDict, auto
from ._core import Enum, ReprEnum
from ._typed import StrEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_OPERATORS = ("__or__", "__and__", "__xor__", "__ror__", "__rand__", "__rxor__", "__invert__")


class FlagBoundary(StrEnum):
    __module__ = "enum"
    STRICT = auto()
    CONFORM = auto()
    EJECT = auto()
    KEEP = auto()


STRICT, CONFORM, EJECT, KEEP = FlagBoundary


def bits_of(number: int) -> list[int]:
    """The powers of two that add up to it, from the lowest."""
    if number < 0:
        raise ValueError(f"{number!r} is not a positive integer")
    return [1 << place for place in range(number.bit_length()) if number >> place & 1]


def is_single_bit(number: Any) -> bool:
    return isinstance(number, int) and number > 0 and number & (number - 1) == 0


def twos_complement(num: Any, max_bits: int | None = None) -> str:
    """The sign bit, a space and the other bits: 0b0 101."""
    number: int = num.__index__()
    width = max(number.bit_length(), max_bits or 1)
    return f"0b{int(number < 0)} {number & ((1 << width) - 1):0{width}b}"


def _raise_out_of_range(cls: Any, value: int) -> None:
    width = max(value.bit_length(), cls._flag_mask_.bit_length())
    raise ValueError(
        f"{cls!r} invalid value {value!r}\n    given {twos_complement(value, width)}"
        f"\n  allowed {twos_complement(cls._flag_mask_, width)}"
    )


def _combined_name(cls: Any, value: int) -> str | None:
    """The names of the members in `value`, and then the bits that have none."""
    parts = list(cls._iter_member_(value & cls._singles_mask_))
    if value & cls._flag_mask_ & ~cls._singles_mask_:
        for member in cls._member_map_.values():
            if member._value_ and member not in parts and member._value_ & value == member._value_:
                parts.append(member)
    rest = value
    for member in parts:
        rest &= ~member._value_
    if rest and cls._boundary_ is STRICT and value & cls._flag_mask_ and parts:
        raise ValueError(f"{cls!r}: no members with value {rest!r}")
    if not parts:
        return None
    return "|".join([member._name_ for member in parts] + [cls._numeric_repr_(rest)] * bool(rest))


def _combination(cls: Any, value: int) -> Any:
    data_type = cls._member_type_
    made = object.__new__(cls) if data_type is object else data_type.__new__(cls, value)
    if not hasattr(made, "_value_"):
        made._value_ = value
    made._name_ = _combined_name(cls, value)
    return cls._value2member_map_.setdefault(value, made)


def _operands(flag: Any, other: Any, symbol: str) -> Any:
    """The value of `other`, or None if it does not combine with `flag`."""
    if isinstance(other, type(flag)):
        value = other._value_
    elif flag._member_type_ is not object and isinstance(other, flag._member_type_):
        value = other._value_ if isinstance(other, Flag) else other
    else:
        return None
    if value is None or flag._value_ is None:
        culprit = flag if flag._value_ is None else other
        raise TypeError(f"'{culprit}' cannot be combined with other flags with {symbol}")
    return value


def _flag_of(flag: Any, value: int) -> Any:
    known = flag._value2member_map_.get(value)
    return type(flag)(value) if known is None else known


class Flag(Enum, boundary=STRICT):
    __module__ = "enum"
    _numeric_repr_ = staticmethod(repr)

    @staticmethod
    def _generate_next_value_(name: str, start: Any, count: int, last_values: list[Any]) -> Any:
        if not count:
            return 1 if start is None else start
        highest = max(last_values)
        if not isinstance(highest, int):
            raise TypeError(f"invalid flag value {highest!r}")
        return 1 << highest.bit_length()

    @classmethod
    def _admit(cls: Any, member: Any) -> bool:
        return not isinstance(member._value_, int) or is_single_bit(member._value_)

    @classmethod
    def _complete(cls: Any, body: EnumDict) -> None:
        known = singles = 0
        for member in cls._member_map_.values():
            if isinstance(member._value_, int):
                known |= member._value_
                singles |= member._value_ if is_single_bit(member._value_) else 0
        cls._flag_mask_, cls._singles_mask_ = known, singles
        cls._all_bits_ = (1 << known.bit_length()) - 1
        if cls._member_type_ is not object:  # Its operators would come first.
            for name in _OPERATORS:
                if name not in body:
                    setattr(cls, name, getattr(Flag, name))

    @classmethod
    def _accepts_substitute(cls: Any, found: Any) -> bool:
        return isinstance(found, cls) or (cls._boundary_ is EJECT and isinstance(found, int))

    @classmethod
    def _has_value(cls: Any, value: Any) -> bool:
        try:
            return isinstance(cls._missing_(value), cls)
        except ValueError:
            return super()._has_value(value)

    @classmethod
    def _missing_(cls: Any, value: Any) -> Any:
        if not isinstance(value, int):
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        span = cls._all_bits_
        if not ~span <= value <= span or value & span & ~cls._flag_mask_:
            if cls._boundary_ is STRICT:
                _raise_out_of_range(cls, value)
            if cls._boundary_ is EJECT:
                return value
            if cls._boundary_ is CONFORM:
                value &= cls._flag_mask_
            elif value < 0:
                value += max(span + 1, 1 << value.bit_length())
        if value >= 0:
            return _combination(cls, value)
        return cls._value2member_map_.setdefault(value, _combination(cls, value + span + 1))

    @classmethod
    def _iter_member_by_value_(cls: Any, value: int) -> Iterator[Any]:
        return map(cls._value2member_map_.get, bits_of(value & cls._singles_mask_))

    @classmethod
    def _iter_member_by_def_(cls: Any, value: int) -> Iterator[Any]:
        return iter(sorted(cls._iter_member_by_value_(value), key=lambda each: each._sort_order_))

    _iter_member_ = _iter_member_by_def_

    def __iter__(self: Any) -> Any:
        return self._iter_member_(self._value_)

    def __len__(self) -> int:
        return len(bits_of(abs(self._value_)))

    def __bool__(self) -> bool:
        return bool(self._value_)

    def __contains__(self, other: Any) -> Any:
        if not isinstance(other, type(self)):
            raise TypeError(
                "unsupported operand type(s) for 'in': "
                f"{type(other).__qualname__!r} and {type(self).__qualname__!r}"
            )
        return other._value_ & ~self._value_ == 0

    def __repr__(self: Any) -> str:
        dotted = "" if self._name_ is None else "." + self._name_
        return f"<{type(self).__name__}{dotted}: {(self._value_repr_ or repr)(self._value_)}>"

    def __str__(self) -> str:
        suffix = f"({self._value_!r})" if self._name_ is None else "." + self._name_
        return type(self).__name__ + suffix

    def __or__(self, other: Any) -> Any:
        value = _operands(self, other, "|")
        return NotImplemented if value is None else _flag_of(self, self._value_ | value)

    def __and__(self, other: Any) -> Any:
        value = _operands(self, other, "&")
        return NotImplemented if value is None else _flag_of(self, self._value_ & value)

    def __xor__(self, other: Any) -> Any:
        value = _operands(self, other, "^")
        return NotImplemented if value is None else _flag_of(self, self._value_ ^ value)

    def __invert__(self: Any) -> Any:
        if self._value_ is None:
            raise TypeError(f"'{self}' cannot be inverted")
        keeps_unknown_bits = self._boundary_ is KEEP or self._boundary_ is EJECT
        return _flag_of(self, ~self._value_ & (-1 if keeps_unknown_bits else self._singles_mask_))

    __ror__ = __or__
    __rand__ = __and__
    __rxor__ = __xor__


class IntFlag(int, ReprEnum, Flag, boundary=KEEP):
    __module__ = "enum"
