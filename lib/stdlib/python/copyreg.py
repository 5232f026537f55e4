"""How objects are taken apart and rebuilt, for `copy`. object.__reduce_ex__ leads here."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["constructor", "pickle"]

dispatch_table: dict[type, Any] = {}

# A subclass of one of these is rebuilt from its value as that type.
_VALUE_TYPES: Any = (int, float, complex, str, bytes, tuple, frozenset)


def constructor(object: Any) -> None:
    if not callable(object):
        raise TypeError("constructors must be callable")


def pickle(ob_type: type, pickle_function: Any, constructor_ob: Any = None) -> None:
    if not callable(pickle_function):
        raise TypeError("reduction functions must be callable")
    if constructor_ob is not None:
        constructor(constructor_ob)
    dispatch_table[ob_type] = pickle_function


def __newobj__(cls: Any, *args: Any) -> Any:
    return cls.__new__(cls, *args)


def __newobj_ex__(cls: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return cls.__new__(cls, *args, **kwargs)


def _slotnames(cls: type) -> list[str]:
    names = []
    for base in cls.__mro__ if hasattr(cls, "__slots__") else ():
        slots = base.__dict__.get("__slots__", ())
        for name in [slots] if isinstance(slots, str) else slots:
            # Whether a private name was mangled depends on the dialect.
            mangled = f"_{base.__name__.lstrip('_')}{name}"
            if name not in ("__dict__", "__weakref__"):
                names.append(mangled if name[:2] == "__" and mangled in base.__dict__ else name)
    return names


def _object_getstate(self: object) -> Any:
    attributes = dict(getattr(self, "__dict__", ())) or None
    if not (names := _slotnames(type(self))):
        return attributes
    slots = {name: getattr(self, name) for name in names if hasattr(self, name)}
    return (attributes, slots) if slots else attributes


def _new_arguments(self: Any, is_opaque: bool) -> tuple[Any, Any]:
    cls = type(self)
    if hasattr(cls, "__getnewargs_ex__"):
        args, kwargs = self.__getnewargs_ex__()
    elif hasattr(cls, "__getnewargs__"):
        args, kwargs = self.__getnewargs__(), {}
    elif not is_opaque:
        return (), {}
    else:
        args, kwargs = tuple(base(self) for base in _VALUE_TYPES if isinstance(self, base)), {}
    if not (isinstance(args, tuple) and isinstance(kwargs, dict)):
        raise TypeError("the arguments for __new__ must be a tuple and a dict")
    return args, kwargs


def _is_described(self: Any) -> bool:
    names = "__getnewargs__", "__getnewargs_ex__", "__setstate__"
    return isinstance(self, (list, dict, *_VALUE_TYPES)) or any(
        hasattr(type(self), name) for name in names
    )


def _object_reduce(self: Any, is_opaque: bool) -> Any:
    """`is_opaque` says that the object is or derives from a built-in type other than `object`."""
    cls = type(self)
    if isinstance(self, bytearray):
        return cls, (bytes(self),), self.__getstate__()
    if is_opaque and not _is_described(self):
        raise TypeError(f"cannot pickle {cls.__name__!r} object")
    args, kwargs = _new_arguments(self, is_opaque)
    make, args = (__newobj_ex__, (cls, args, kwargs)) if kwargs else (__newobj__, (cls, *args))
    items = iter(self) if isinstance(self, list) else None
    pairs = iter(self.items()) if isinstance(self, dict) else None
    return make, args, self.__getstate__(), items, pairs
