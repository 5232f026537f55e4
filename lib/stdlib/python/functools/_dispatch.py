"""singledispatch and singledispatchmethod: functions that go by the class of an argument."""

from abc import get_cache_token
from functools import update_wrapper
from types import MappingProxyType, UnionType
from weakref import ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["singledispatch", "singledispatchmethod"]


def _classes_in(annotation: Any) -> tuple[type, ...]:
    """The class that `annotation` is, or those of the union that it is. Otherwise none."""
    members = annotation.__args__ if isinstance(annotation, UnionType) else (annotation,)
    return members if all(isinstance(member, type) for member in members) else ()


def _annotated_classes(function: Any) -> tuple[type, ...]:
    if not getattr(function, "__annotations__", None):
        raise TypeError(
            f"Invalid first argument to `register()`: {function!r}. Use either"
            " `@register(some_class)` or plain `@register` on an annotated function."
        )
    name, annotation = next(iter(function.__annotations__.items()))
    if not _classes_in(annotation):
        from typing import get_type_hints

        annotation = get_type_hints(function)[name]
    if _classes_in(annotation):
        return _classes_in(annotation)
    is_union = isinstance(annotation, UnionType)
    fault = "not all arguments are classes" if is_union else "is not a class"
    raise TypeError(f"Invalid annotation for {name!r}. {annotation!r} {fault}.")


def _distance(cls: type, candidate: type) -> int:
    """How far up from `cls` a class lies that it is a subclass of.

    An abstract class that it does not inherit from lies just behind the last ancestor that is a
    subclass of it, and behind the abstract classes that this ancestor inherits from by name.
    """
    order = cls.__mro__
    if candidate in order:
        return 2 * order.index(candidate)
    source = [base for base in order if issubclass(base, candidate)][-1:] or [cls]
    named = [base for base in source[0].__bases__ if hasattr(base, "__abstractmethods__")]
    return 2 * max(order.index(base) for base in source + named) + 1


def _refines(cls: type, other: type) -> bool:
    """Is `cls` the more specific? Inheritance decides if each claims the other as a subclass."""
    return other in cls.__mro__[1:] or (cls not in other.__mro__ and issubclass(cls, other))


def _closest(cls: type, registered: list[type]) -> type:
    matches = [other for other in registered if other in cls.__mro__ or issubclass(cls, other)]
    distances = {
        match: _distance(cls, match)
        for match in matches
        if not any(_refines(other, match) for other in matches)
    }
    least = min(distances.values())
    rivals = [match for match, distance in distances.items() if distance == least]
    if len(rivals) > 1:
        raise RuntimeError(f"Ambiguous dispatch: {rivals[0]} or {rivals[1]}")
    return rivals[0]


class _Table:
    """The implementations of one function, and which of them each class was found to need."""

    def __init__(self, fallback: Any) -> None:
        self.registry: dict[type, Any] = {object: fallback}
        self.chosen: dict[int, tuple[Any, Any]] = {}  # By id, so that classes can be collected.
        self.token = get_cache_token()

    def dispatch(self, cls: type) -> Any:
        if self.token != get_cache_token():  # Some abstract class has gained a subclass.
            self.token = get_cache_token()
            self.chosen.clear()
        key = id(cls)
        entry = self.chosen.get(key)
        if entry is None or entry[1]() is not cls:
            function = self.registry[_closest(cls, list(self.registry))]
            entry = self.chosen[key] = function, ref(cls, lambda _: self.chosen.pop(key, None))
        return entry[0]

    def register(self, cls: Any, func: Any = None) -> Any:
        classes = _classes_in(cls)
        if classes and func is None:
            return lambda function: self.register(cls, function)
        if not classes and func is not None:
            raise TypeError(
                f"Invalid first argument to `register()`. {cls!r} is not a class or union type."
            )
        if not classes:
            classes, func = _annotated_classes(cls), cls
        self.registry.update(dict.fromkeys(classes, func))
        self.chosen.clear()
        return func


def _needs_argument(function: Any, kind: str) -> TypeError:
    name = getattr(function, "__name__", "singledispatch" + kind)
    return TypeError(f"{name} requires at least 1 positional argument")


def singledispatch(func: Callable[..., Any]) -> Any:
    table = _Table(func)
    dispatch = table.dispatch

    def generic(*args: Any, **keywords: Any) -> Any:
        if not args:
            raise _needs_argument(func, " function")
        return dispatch(args[0].__class__)(*args, **keywords)

    result: Any = update_wrapper(generic, func)
    result.dispatch = dispatch
    result.register = table.register
    result.registry = MappingProxyType(table.registry)
    result._clear_cache = table.chosen.clear
    return result


class singledispatchmethod:
    """The same for a method, which goes by its first argument after `self` or `cls`."""

    def __init__(self, func: Any) -> None:
        if not (callable(func) or hasattr(func, "__get__")):
            raise TypeError(f"{func!r} is not callable or a descriptor")
        self.func = func
        self.dispatcher = singledispatch(func)
        update_wrapper(self.dispatcher, getattr(func, "__func__", func))

    def register(self, cls: Any, method: Any = None) -> Any:
        return self.dispatcher.register(cls, method)

    @property
    def __isabstractmethod__(self) -> bool:
        return bool(getattr(self.func, "__isabstractmethod__", False))

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        return _BoundDispatch(self, instance, owner)


class _BoundDispatch:
    """A singledispatchmethod as read from an instance or a class. It looks like the function."""

    def __init__(self, method: singledispatchmethod, instance: Any, owner: type | None) -> None:
        self._binding = instance, owner
        self._dispatcher = method.dispatcher
        self.__wrapped__ = method.func
        self.__doc__ = method.dispatcher.__doc__
        self.__module__ = method.dispatcher.__module__

    def __getattr__(self, name: str) -> Any:
        if name == "__isabstractmethod__":
            return getattr(self.__wrapped__, name, False)
        if name == "_dispatcher":  # A copy that is being built has none yet.
            raise AttributeError(name)
        return getattr(self._dispatcher, name)

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        if not args:
            raise _needs_argument(self.__wrapped__, "method method")
        function = self._dispatcher.dispatch(args[0].__class__)
        if hasattr(function, "__get__"):
            function = function.__get__(*self._binding)
        return function(*args, **keywords)
