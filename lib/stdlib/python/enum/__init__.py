"""Enumerations. All but the plain kind are loaded when they are first asked for."""

from ._body import EnumDict, auto, member, nonmember
from ._core import Enum, EnumType, ReprEnum, unique
from ._core import MemberProperty as property

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

EnumMeta = EnumType

_FROM_TYPED = ("IntEnum", "StrEnum")
_FROM_FLAGS = ("CONFORM", "EJECT", "KEEP", "STRICT", "Flag", "FlagBoundary", "IntFlag")
_FROM_EXTRAS = (
    *("CONTINUOUS", "NAMED_FLAGS", "UNIQUE", "EnumCheck", "verify"),
    *("global_enum", "global_enum_repr", "global_flag_repr", "global_str"),
    *("pickle_by_enum_name", "pickle_by_global_name"),
)

__all__ = [
    "Enum",
    "EnumDict",
    "EnumMeta",
    "EnumType",
    "ReprEnum",
    "auto",
    "member",
    "nonmember",
    "property",
    "unique",
]
__all__ += _FROM_TYPED + _FROM_FLAGS + _FROM_EXTRAS


def __getattr__(name: str) -> Any:
    part: Any
    if name in _FROM_TYPED:
        from . import _typed as part
    elif name in _FROM_FLAGS:
        from . import _flags as part
    elif name in _FROM_EXTRAS or name in ("bin", "show_flag_values"):
        from . import _extras as part
    else:
        raise AttributeError(f"module 'enum' has no attribute {name!r}")
    value = globals()[name] = getattr(part, name)
    return value


def __dir__() -> list[str]:
    return list({*globals(), *__all__})
