"""The body of an enumeration as it runs: which of its names become members, and auto()."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_UNSET: Any = object()
_HOOKS = (
    *("_order_", "_ignore_", "_missing_", "_generate_next_value_", "_numeric_repr_"),
    *("_add_alias_", "_add_value_alias_"),
    *("_iter_member_", "_iter_member_by_def_", "_iter_member_by_value_"),
)


class auto:
    __module__ = "enum"

    def __init__(self, value: Any = _UNSET) -> None:
        self.value = value

    def __repr__(self) -> str:
        return "auto(_auto_null)" if self.value is _UNSET else f"auto({self.value!r})"


class member:
    __module__ = "enum"

    def __init__(self, value: Any) -> None:
        self.value = value


class nonmember:
    __module__ = "enum"

    def __init__(self, value: Any) -> None:
        self.value = value


def is_framed(name: str, width: int) -> bool:
    """Has it exactly `width` underscores at each end, as _sunder_ and __dunder__ names do?"""
    core = name.strip("_")
    frame = "_" * width
    return bool(core) and name == frame + core + frame


def as_names(names: Any) -> list[str]:
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)


class EnumDict(dict):  # type: ignore[type-arg]
    __module__ = "enum"

    def __init__(self, cls_name: str | None = None) -> None:
        super().__init__()
        self._class_name = cls_name or ""
        self._members: dict[str, Any] = {}
        self._history: list[Any] = []  # What auto() goes on from.
        self._ignored: list[str] = []
        self._next_value: Any = None
        self._has_used_auto = False

    @property
    def member_names(self) -> list[str]:
        return list(self._members)

    def __setitem__(self, key: str, value: Any) -> None:
        if key[:1] == "_" and self._is_setting(key):
            self._note_setting(key, value)
        elif key in self._members:
            raise TypeError(f"{key!r} already defined as {self[key]!r}")
        elif isinstance(value, nonmember):
            value = value.value
        elif key not in self._ignored and self._is_member_value(value):
            if key in self:
                raise TypeError(f"{key!r} already defined as {self[key]!r}")
            value = self._fill_in(key, value.value if isinstance(value, member) else value)
            self._members[key] = value
        dict.__setitem__(self, key, value)

    def update(self, members: Any = (), **more_members: Any) -> None:  # type: ignore[override]
        for name, value in [*dict(members).items(), *more_members.items()]:
            self[name] = value

    def _is_setting(self, name: str) -> bool:
        """Is it a special or private name? One dialect mangles __private and the other does not."""
        if name.endswith("__"):
            return is_framed(name, 2)
        prefix = "_" + self._class_name.lstrip("_") + "__"
        return is_framed(name, 1) or name.startswith((prefix, "__"))

    def _note_setting(self, name: str, value: Any) -> None:
        if name == "_generate_next_value_":
            if self._has_used_auto:
                raise TypeError("_generate_next_value_ must be defined before members")
            self._next_value = value.__func__ if isinstance(value, staticmethod) else value
        elif name == "_ignore_":
            self._ignored = as_names(value)
            if late := self._members.keys() & self._ignored:
                raise ValueError(f"_ignore_ cannot specify already set names: {late!r}")
        elif is_framed(name, 1) and name not in _HOOKS and not name.startswith("_repr_"):
            if not name.startswith(f"_{self._class_name}__"):
                raise ValueError(
                    f"_sunder_ names, such as {name!r}, are reserved for future Enum use"
                )

    def _is_member_value(self, value: Any) -> bool:
        """Methods, other descriptors and nested classes are not members."""
        if type(value) in (int, str, tuple, auto):
            return True
        if isinstance(value, type):
            nested = f"{self._class_name}.{value.__name__}"
            if ("." + value.__qualname__).endswith("." + nested):
                return False
        return not (
            hasattr(value, "__get__") or hasattr(value, "__set__") or hasattr(value, "__delete__")
        )

    def _fill_in(self, name: str, value: Any) -> Any:
        """`value` with each auto() in it replaced."""
        if isinstance(value, auto):
            return self._resolve(name, value)
        if not isinstance(value, tuple) or not any(isinstance(part, auto) for part in value):
            self._history.append(value)
            return value
        parts = [self._resolve(name, part) if isinstance(part, auto) else part for part in value]
        return value._make(parts) if hasattr(value, "_make") else type(value)(parts)

    def _resolve(self, name: str, marker: auto) -> Any:
        if marker.value is _UNSET:
            self._has_used_auto = True
            marker.value = self._next_value(name, 1, len(self._members), self._history[:])
        self._history.append(marker.value)
        return marker.value
