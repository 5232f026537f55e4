"""Protocol: classes that others belong to by having the same attributes."""

from abc import ABCMeta

from _types import inherited
from annotationlib import _FORWARDREF, get_annotations  # type: ignore[attr-defined]

from ._variables import Generic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ABSENT = object()

# What every class has, and what `typing` and `abc` add. None of it is asked of an implementation.
_NOT_MEMBERS = frozenset(
    """
    __abstractmethods__ __annotate__ __annotate_func__ __annotations__ __annotations_cache__
    __class_getitem__ __dict__ __doc__ __final__ __firstlineno__ __init__ __match_args__ __module__
    __new__ __non_callable_proto_members__ __orig_bases__ __orig_class__ __parameters__
    __protocol_attrs__ __qualname__ __slots__ __static_attributes__ __subclasshook__ __type_params__
    __weakref__ _abc_impl _is_protocol _is_runtime_protocol
    """.split()  # noqa: SIM905
)

# The classes of the library that are protocols in all but name, and so may be bases of one.
_HONORARY = {
    "collections.abc": "AsyncIterable AsyncIterator Awaitable Buffer Callable Collection Container "
    "Hashable Iterable Iterator Reversible Sized",
    "contextlib": "AbstractAsyncContextManager AbstractContextManager",
    "io": "Reader Writer",
    "os": "PathLike",
}


def is_protocol(tp: Any, /) -> bool:
    return isinstance(tp, type) and bool(getattr(tp, "_is_protocol", False)) and tp is not Protocol


def _check_bases(cls: type) -> None:
    for base in cls.__bases__:
        is_honorary = base.__name__ in _HONORARY.get(base.__module__, "").split()
        if not (base in (object, Generic, Protocol) or is_honorary or is_protocol(base)):
            raise TypeError(f"Protocols can only inherit from other protocols, got {base!r}")


def _member_names(cls: type) -> set[str]:
    names: set[str] = set()
    for ancestor in cls.__mro__:
        if ancestor not in (object, Generic, Protocol):
            names.update(ancestor.__dict__, get_annotations(ancestor, format=_FORWARDREF))
    return names - _NOT_MEMBERS


def _expect_checkable(cls: Any) -> None:
    if not cls._is_runtime_protocol:
        raise TypeError(
            "Instance and class checks can only be used with @runtime_checkable protocols"
        )


def _has_statically(instance: Any, name: str, may_be_none: bool) -> bool:
    """Neither properties nor __getattr__ run. A method that is set to None is taken away."""
    value = inherited(type(instance), name, _ABSENT)
    if isinstance(instance, type):
        value = inherited(instance, name, value)
    elif value is _ABSENT or value is None:
        try:
            value = object.__getattribute__(instance, name)
        except AttributeError:
            return False
    return value is not _ABSENT and (may_be_none or value is not None)


def _is_asked_by_abc() -> bool:
    """An abstract class asks each of its subclasses, which must not fail for being a protocol."""
    import sys

    frame = sys._getframe(2)
    return frame.f_globals.get("__name__") in ("abc", "functools")


class _ProtocolMeta(ABCMeta):
    __module__ = "typing"

    def __subclasscheck__(cls: Any, other: Any) -> bool:
        if cls is Protocol:
            return type.__subclasscheck__(cls, other)
        is_doubtful = cls._is_protocol and (
            not cls._is_runtime_protocol or cls.__non_callable_proto_members__
        )
        if is_doubtful and isinstance(other, type) and not _is_asked_by_abc():
            _expect_checkable(cls)
            names = ", ".join(map(repr, sorted(cls.__non_callable_proto_members__)))
            raise TypeError(
                "Protocols with non-method members don't support issubclass(). "
                f"Non-method members: {names}."
            )
        return ABCMeta.__subclasscheck__(cls, other)

    def __instancecheck__(cls: Any, instance: Any) -> bool:
        if cls is Protocol:
            return type.__instancecheck__(cls, instance)
        if not cls._is_protocol:
            return ABCMeta.__instancecheck__(cls, instance)
        _expect_checkable(cls)
        if ABCMeta.__subclasscheck__(cls, type(instance)):
            return True
        data = cls.__non_callable_proto_members__
        return all(_has_statically(instance, name, name in data) for name in cls.__protocol_attrs__)


def _has_members(cls: Any, other: Any) -> Any:
    """The __subclasshook__ of every protocol."""
    if not cls._is_protocol:
        return NotImplemented
    declared = other.__protocol_attrs__ if is_protocol(other) else ()
    for name in cls.__protocol_attrs__:
        value = inherited(other, name, _ABSENT)
        if value is None or (value is _ABSENT and name not in declared):
            return NotImplemented
    return True


def _init_of_protocol(self: Any, *args: Any, **kwargs: Any) -> None:
    """Refuses a protocol. For any other class it passes on to the next real __init__."""
    cls = type(self)
    if cls._is_protocol:
        raise TypeError("Protocols cannot be instantiated")
    if cls.__init__ is _init_of_protocol:
        inits = [vars(ancestor).get("__init__", _init_of_protocol) for ancestor in cls.__mro__]
        cls.__init__ = next(init for init in inits if init is not _init_of_protocol)
        cls.__init__(self, *args, **kwargs)


class Protocol(Generic, metaclass=_ProtocolMeta):
    __module__ = "typing"
    __slots__ = ()
    _role = "base"
    _is_protocol = True
    _is_runtime_protocol = False

    def __init_subclass__(cls: Any, *args: Any, **kwargs: Any) -> None:
        super().__init_subclass__(*args, **kwargs)
        own = cls.__dict__
        cls._is_protocol = own.get("_is_protocol") or Protocol in cls.__bases__
        if not cls._is_protocol:
            return
        _check_bases(cls)
        cls.__protocol_attrs__ = _member_names(cls)
        if cls._is_runtime_protocol:
            runtime_checkable(cls)
        if "__subclasshook__" not in own:
            cls.__subclasshook__ = classmethod(_has_members)
        if cls.__init__ == object.__init__:
            cls.__init__ = _init_of_protocol


def runtime_checkable(cls: Any) -> Any:
    if not is_protocol(cls):
        raise TypeError(f"@runtime_checkable can be only applied to protocol classes, got {cls!r}")
    cls._is_runtime_protocol = True
    cls.__non_callable_proto_members__ = {
        name for name in cls.__protocol_attrs__ if not callable(getattr(cls, name, None))
    }
    return cls


def get_protocol_members(tp: Any, /) -> frozenset[str]:
    if not is_protocol(tp):
        raise TypeError(f"{tp!r} is not a Protocol")
    return frozenset(tp.__protocol_attrs__)
