"""weakref.WeakMethod."""

from weakref import ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self

__all__ = ["WeakMethod"]


class WeakMethod(ref):  # type: ignore[type-arg]
    """A reference to a bound method, which lasts as long as both its object and its function."""

    _function: Any
    _bind: Any

    def __new__(cls, meth: Any, callback: Callable[[Any], Any] | None = None) -> Self:
        if not (hasattr(meth, "__self__") and hasattr(meth, "__func__")):
            raise TypeError(f"argument should be a bound method, not {type(meth)}")
        pending = [] if callback is None else [callback]

        def on_death(_: Any) -> None:
            method = weak_self()
            if pending and method is not None:
                pending.pop()(method)

        self = super().__new__(cls, meth.__self__, on_death)
        self._function = ref(meth.__func__, on_death)
        self._bind = type(meth)
        weak_self = ref(self)
        return self

    def __init__(self, meth: Any, callback: Callable[[Any], Any] | None = None) -> None:
        """Takes the same keywords as __new__, which has done the work."""

    def _parts(self) -> tuple[Any, Any] | None:
        function, target = self._function(), super().__call__()
        return None if function is None or target is None else (function, target)

    def __call__(self) -> Any:
        parts = self._parts()
        return parts and self._bind(*parts)

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, WeakMethod):
            return NotImplemented
        parts = self._parts()
        return self is other or (parts is not None and parts == other._parts())

    def __ne__(self, other: object) -> Any:
        return not self == other if isinstance(other, WeakMethod) else NotImplemented

    def __hash__(self) -> int:
        return super().__hash__()
