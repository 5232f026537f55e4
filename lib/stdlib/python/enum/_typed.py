"""IntEnum and StrEnum, whose members are also ints and strs."""

from ._core import ReprEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class IntEnum(int, ReprEnum):
    __module__ = "enum"


class StrEnum(str, ReprEnum):
    __module__ = "enum"

    def __new__(cls, *values: Any) -> Any:
        if len(values) > 3:
            raise TypeError(f"too many arguments for str(): {values!r}")
        if len(values) == 1 and not isinstance(values[0], str):
            raise TypeError(f"{values[0]!r} is not a string")
        for role, given in zip(("encoding", "errors"), values[1:], strict=False):
            if not isinstance(given, str):
                raise TypeError(f"{role} must be a string, not {given!r}")
        text = str(*values)
        member = str.__new__(cls, text)
        member._value_ = text
        return member

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> str:
        return name.lower()
