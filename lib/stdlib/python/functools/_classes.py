"""The parts of functools for writing classes: total_ordering, cached_property, partialmethod."""

from functools import Placeholder, partial  # type: ignore[attr-defined, unused-ignore]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["cached_property", "partialmethod", "total_ordering"]

# What each comparison answers when the left operand is less, equal and greater.
_ANSWERS = {
    "__lt__": (True, False, False),
    "__le__": (True, True, False),
    "__gt__": (False, False, True),
    "__ge__": (False, True, True),
}


def _derive(name: str, source: str) -> Callable[[Any, Any], Any]:
    """The comparison `name`, in terms of the comparison `source` and equality."""
    wanted, known = _ANSWERS[name], _ANSWERS[source]
    # One outcome of `source` settles the order. The other leaves "equal" or the opposite order.
    open_outcome = known[1]
    settled = 0 if known[0] != open_outcome else 2
    if_settled, if_equal, if_opposite = wanted[settled], wanted[1], wanted[2 - settled]

    def compare(self: Any, other: Any) -> Any:
        outcome = getattr(type(self), source)(self, other)
        if outcome is NotImplemented:
            return outcome
        if bool(outcome) != open_outcome:
            return if_settled
        return if_equal if if_equal == if_opposite or self == other else if_opposite

    compare.__name__ = name
    return compare


def total_ordering(cls: type) -> type:
    """Gives a class that has one ordering method and __eq__ the other three."""
    defined = [
        name
        for name in _ANSWERS
        if any(name in base.__dict__ for base in cls.__mro__ if base is not object)
    ]
    if not defined:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    for name in _ANSWERS:
        if name not in defined:
            setattr(cls, name, _derive(name, defined[0]))
    return cls


def _generic_alias(cls: type, parameters: Any) -> Any:
    from types import GenericAlias

    return GenericAlias(cls, parameters)


class cached_property:
    """A property whose value is stored in the instance, where it hides the property."""

    __class_getitem__: Any = classmethod(_generic_alias)

    def __init__(self, func: Callable[[Any], Any]) -> None:
        self.func = func
        self.attrname: str | None = None
        for name in ("__doc__", "__module__"):
            setattr(self, name, getattr(func, name, None))

    def __set_name__(self, owner: type, name: str) -> None:
        if self.attrname not in (None, name):
            raise TypeError(
                "Cannot assign the same cached_property to two different names"
                f" ({self.attrname!r} and {name!r})."
            )
        self.attrname = name

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if instance is None:
            return self
        name = self.attrname
        if name is None:
            raise TypeError(
                "Cannot use cached_property instance without calling __set_name__ on it."
            )
        store: Any = getattr(instance, "__dict__", None)
        if store is None:
            raise TypeError(
                f"No '__dict__' attribute on {type(instance).__name__!r} instance"
                f" to cache {name!r} property."
            )
        if isinstance(instance, type):
            raise TypeError(
                f"The '__dict__' attribute on {type(instance).__name__!r} instance"
                f" does not support item assignment for caching {name!r} property."
            )
        if name not in store:
            store[name] = self.func(instance)
        return store[name]


class partialmethod:
    """A method that is another one with some arguments given, after `self`."""

    __class_getitem__: Any = classmethod(_generic_alias)

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if not (callable(func) or hasattr(func, "__get__")):
            raise TypeError(f"the first argument {func!r} must be a callable or a descriptor")
        # A partial knows how to check arguments and merge them with earlier ones.
        given = partial(print)
        if isinstance(func, partialmethod):
            given = partial(given, *func.args, **func.keywords)
            func = func.func
        given = partial(given, *args, **keywords)
        self.func: Any = func
        self.args: tuple[Any, ...] = given.args
        self.keywords: dict[str, Any] = given.keywords

    @property
    def __isabstractmethod__(self) -> bool:
        return bool(getattr(self.func, "__isabstractmethod__", False))

    def __repr__(self) -> str:
        arguments = repr(partial(abs, *self.args, **self.keywords)).partition(repr(abs))[2]
        return f"{type(self).__module__}.{type(self).__qualname__}({self.func!r}{arguments}"

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        target = self.func
        if hasattr(target, "__get__"):
            target = target.__get__(instance, owner)
        if target is not self.func:
            method: Any = partial(target, *self.args, **self.keywords)
            if hasattr(target, "__self__"):
                method.__self__ = target.__self__
            return method
        # It did not bind, so the first place is kept open for the instance.
        leading = (Placeholder, *self.args) if self.args else ()
        method = partial(target, *leading, **self.keywords)
        method.__isabstractmethod__ = self.__isabstractmethod__
        method.__partialmethod__ = self
        return method.__get__(instance, owner)
