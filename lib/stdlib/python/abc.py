"""Abstract base classes. The checks of isinstance() and issubclass() are cached in C, by _abc."""

import _abc
from _abc import get_cache_token

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["ABC", "ABCMeta", "abstractmethod", "get_cache_token", "update_abstractmethods"]


def abstractmethod(funcobj: Any) -> Any:
    funcobj.__isabstractmethod__ = True
    return funcobj


def _list_abstract_methods(cls: type) -> None:
    names = _abc.abstract_names(cls, cls.__dict__)
    for base in cls.__bases__:
        names += _abc.abstract_names(cls, getattr(base, "__abstractmethods__", ()))
    cls.__abstractmethods__ = frozenset(names)  # type: ignore[attr-defined]


def update_abstractmethods(cls: type) -> type:
    if hasattr(cls, "__abstractmethods__"):
        _list_abstract_methods(cls)
    return cls


def _pass_on_match_kind(abstract: type, subclass: type) -> None:
    """Make `match` take a class that was registered as a Sequence or Mapping for one."""
    kind = getattr(abstract, "_match_kind_", None)
    if kind is not None:
        try:
            type.__setattr__(subclass, "_match_kind_", kind)
        except (AttributeError, TypeError):
            return  # A built-in type, which `match` knows already.


class ABCMeta(type):
    def __new__(
        mcls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], /, **kwargs: Any
    ) -> Any:
        cls = super().__new__(mcls, name, bases, namespace, **kwargs)
        _list_abstract_methods(cls)
        return cls

    __instancecheck__ = _abc.__instancecheck__
    __subclasscheck__ = _abc.__subclasscheck__

    def register(cls: Any, subclass: type) -> type:
        if not isinstance(subclass, type):
            raise TypeError("Can only register classes")
        if issubclass(subclass, cls):
            return subclass
        if issubclass(cls, subclass):
            raise RuntimeError("Refusing to create an inheritance cycle")
        cls._abc_adopt(subclass)
        _pass_on_match_kind(cls, subclass)
        return subclass

    def _abc_adopt(cls, *subclasses: type) -> None:
        """Register classes without any check."""
        if "_abc_impl" not in cls.__dict__:
            type.__setattr__(cls, "_abc_impl", [])
        cls.__dict__["_abc_impl"].extend(subclasses)
        _abc.forget_verdicts()

    def _abc_decide(cls, candidate: type) -> bool:
        """What __subclasscheck__ asks when it does not know the answer yet."""
        opinion = cls.__subclasshook__(candidate)
        if opinion is True or opinion is False:
            return opinion
        if opinion is not NotImplemented:
            raise AssertionError(
                "__subclasshook__ must return either False, True, or NotImplemented"
            )
        if type.__subclasscheck__(cls, candidate):
            return True
        children = cls.__subclasses__()
        if not isinstance(children, list):
            raise TypeError("__subclasses__() must return a list")
        return issubclass(candidate, (*cls.__dict__.get("_abc_impl", ()), *children))


class ABC(metaclass=ABCMeta):  # noqa: B024
    __slots__ = ()


# The deprecated decorators, which are made only if they are used.
_VARIANTS = {
    "abstractclassmethod": classmethod,
    "abstractproperty": property,
    "abstractstaticmethod": staticmethod,
}
__all__ += list(_VARIANTS)


def __getattr__(name: str) -> Any:
    descriptor: Any = _VARIANTS.get(name)
    if descriptor is None:
        raise AttributeError(f"module 'abc' has no attribute {name!r}")

    def __init__(self: Any, callable: Callable[..., Any]) -> None:
        descriptor.__init__(self, abstractmethod(callable))

    members: dict[str, Any] = {"__isabstractmethod__": True, "__module__": __name__}
    if descriptor is not property:
        members["__init__"] = __init__
    return globals().setdefault(name, type(name, (descriptor,), members))
