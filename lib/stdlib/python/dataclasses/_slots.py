"""@dataclass(slots=True). A class cannot gain slots, so a second one takes its place."""

from ._fields import ORDINARY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _inherited_slots(cls: type) -> set[str]:
    names: set[str] = set()
    for base in cls.__mro__[1:-1]:
        slots = base.__dict__.get("__slots__", ("__weakref__",))
        if hasattr(slots, "__next__"):
            raise TypeError(f"Slots of '{base.__name__}' cannot be determined")
        names.update([slots] if isinstance(slots, str) else slots)
    return names


def _redirect_super(member: Any, old: type, new: type) -> None:
    """Make super() and __class__ in a method mean the new class."""
    parts = [member]
    if isinstance(member, property):
        parts = [member.fget, member.fset, member.fdel]
    for part in parts:
        function = getattr(part, "__func__", None) or getattr(part, "__wrapped__", part)
        for cell in getattr(function, "__closure__", None) or ():
            try:
                if cell.cell_contents is old:
                    cell.cell_contents = new
            except ValueError:
                continue  # The variable has no value yet.


def _state_methods(names: list[str]) -> dict[str, Any]:
    """What lets `copy` fill in a frozen instance."""

    def __getstate__(self: Any) -> list[Any]:
        return [getattr(self, name) for name in names]

    def __setstate__(self: Any, state: list[Any]) -> None:
        for name, value in zip(names, state, strict=True):
            object.__setattr__(self, name, value)

    return {"__getstate__": __getstate__, "__setstate__": __setstate__}


def with_slots(cls: Any, options: Any) -> Any:
    if "__slots__" in cls.__dict__:
        raise TypeError(f"{cls.__name__} already specifies __slots__")
    names = [name for name, f in cls.__dataclass_fields__.items() if f._field_type is ORDINARY]
    dropped = {*names, "__dict__", "__weakref__"}
    body = _state_methods(names) if options.frozen else {}
    body.update({name: value for name, value in cls.__dict__.items() if name not in dropped})
    taken = _inherited_slots(cls)
    wanted = [*names, "__weakref__"] if options.weakref_slot else names
    body["__slots__"] = tuple([name for name in wanted if name not in taken])
    body["__qualname__"] = cls.__qualname__
    made = type(cls)(cls.__name__, cls.__bases__, body)
    for member in body.values():
        _redirect_super(member, cls, made)
    return made
