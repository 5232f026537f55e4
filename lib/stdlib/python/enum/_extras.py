"""verify(), global_enum() and the other rarely used parts of enum."""

import sys

from ._core import Enum, ReprEnum
from ._flags import Flag, bits_of, is_single_bit, twos_complement
from ._typed import StrEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

bin = twos_complement


class EnumCheck(StrEnum):
    __module__ = "enum"
    CONTINUOUS = "no skipped integer values"
    NAMED_FLAGS = "multi-flag aliases may not contain unnamed flags"
    UNIQUE = "one name per value"


CONTINUOUS, NAMED_FLAGS, UNIQUE = EnumCheck


def show_flag_values(value: Any) -> list[int]:
    return bits_of(value.value if isinstance(value, Enum) else value)


def _check_unique(cls: Any) -> None:
    members = cls.__members__.items()
    aliases = [f"{name} -> {member.name}" for name, member in members if name != member.name]
    if aliases:
        raise ValueError(f"aliases found in {cls!r}: {', '.join(aliases)}")


def _check_continuous(cls: Any) -> None:
    values = {member.value for member in cls}
    if not values:
        return
    low, high = min(values), max(values)
    is_flag = issubclass(cls, Flag)
    expected = bits_of(high - low) if is_flag else range(low, high)
    gaps = ", ".join(str(value) for value in expected if value not in values)
    if gaps:
        kind = "flag" if is_flag else "enum"
        raise ValueError(f"invalid {kind} {cls.__name__!r}: missing values {gaps}"[:256])


def _check_named_flags(cls: Any) -> None:
    culprits, unnamed = [], 0
    for name, member in cls.__members__.items():
        if member.value > 0 and member.value & ~cls._singles_mask_:
            culprits.append(name)
            unnamed |= member.value & ~cls._singles_mask_
    if not culprits:
        return
    *others, last = culprits
    who = f"aliases {', '.join(others)} and {last} are" if others else f"alias {last} is"
    what = f"value {unnamed:#x}" if is_single_bit(unnamed) else f"combined values of {unnamed:#x}"
    raise ValueError(
        f"invalid Flag {cls.__name__!r}: {who} missing {what} "
        "[use enum.show_flag_values(value) for details]"
    )


_CHECKS = {CONTINUOUS: _check_continuous, NAMED_FLAGS: _check_named_flags, UNIQUE: _check_unique}


class verify:
    __module__ = "enum"

    def __init__(self, *checks: Any) -> None:
        self.checks = checks

    def __call__(self, enumeration: Any) -> Any:
        if not issubclass(enumeration, Enum):
            raise TypeError("the 'verify' decorator only works with Enum and Flag")
        for check in self.checks:
            _CHECKS[check](enumeration)
        return enumeration


def _module_of(member: Any) -> str:
    return type(member).__module__.rpartition(".")[2]


def global_enum_repr(self: Any) -> str:
    return f"{_module_of(self)}.{self._name_}"


def global_flag_repr(self: Any) -> str:
    module = _module_of(self)
    if self._name_ is None:
        return f"{module}.{type(self).__name__}({self._value_!r})"
    parts = self._name_.split("|")
    return "|".join(part if part[0].isdigit() else f"{module}.{part}" for part in parts)


def global_str(self: Any) -> Any:
    return f"{type(self).__name__}({self._value_!r})" if self._name_ is None else self._name_


def global_enum(cls: Any, update_str: bool = False) -> Any:
    cls.__repr__ = global_flag_repr if issubclass(cls, Flag) else global_enum_repr
    if update_str or not issubclass(cls, ReprEnum):
        cls.__str__ = global_str
    vars(sys.modules.get(cls.__module__) or __import__(cls.__module__)).update(cls.__members__)
    return cls


def pickle_by_global_name(self: Any, proto: int) -> Any:
    return self.name


def pickle_by_enum_name(self: Any, proto: int) -> Any:
    return getattr, (type(self), self._name_)
