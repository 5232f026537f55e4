"""Saying what a script may see of an object of the host's."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar
from weakref import WeakKeyDictionary

_Class = TypeVar("_Class", bound=type)

# Through these a script would reach every attribute, or upset the object's life.
_REFUSED = frozenset(
    {"__class__", "__dict__", "__getattr__", "__getattribute__", "__setattr__", "__delattr__"}
    | {"__new__", "__init__", "__del__"}
)


@dataclass(frozen=True)
class Interface:
    """The names that a script can read or call, and those of them that it can set."""

    readable: frozenset[str]
    writable: frozenset[str]


def _interface(names: Iterable[str], writable: str | Iterable[str]) -> Interface:
    settable = frozenset([writable] if isinstance(writable, str) else writable)
    readable = settable.union(names)
    for name in readable:
        if not isinstance(name, str):
            raise TypeError(f"the name of an attribute is a str, not {type(name).__name__}")
        if name in _REFUSED or not name.isidentifier():
            raise ValueError(f"{name!r} cannot be exposed")
    return Interface(readable, settable)


@dataclass(frozen=True, eq=False)
class Exposed:
    """What expose() returns."""

    target: object
    interface: Interface


def expose(target: object, /, *names: str, writable: str | Iterable[str] = ()) -> Exposed:
    """Lets `target` pass to a script, which can read or call `names`, and also set `writable`.

    The script sees nothing else of it. With no names it is a token that can only be handed back.
    """
    return Exposed(target, _interface(names, writable))


_interfaces: WeakKeyDictionary[type, Interface] = WeakKeyDictionary()


def exposes(*names: str, writable: str | Iterable[str] = ()) -> Callable[[_Class], _Class]:
    """Decorates a class, whose instances and those of its subclasses then pass as exposed."""
    interface = _interface(names, writable)

    def register(decorated: _Class) -> _Class:
        _interfaces[decorated] = interface
        return decorated

    return register


def interface_of(value: object) -> tuple[object, Interface] | None:
    """The object that an exposed value stands for, and what is shown of it."""
    if isinstance(value, Exposed):
        return value.target, value.interface
    for ancestor in type(value).__mro__ if _interfaces else ():
        if interface := _interfaces.get(ancestor):
            return value, interface
    return None
