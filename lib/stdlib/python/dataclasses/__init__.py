"""@dataclass, and the functions that work on what it makes."""

from types import FunctionType, GenericAlias

from annotationlib import _FORWARDREF  # type: ignore[attr-defined]

from ._fields import CLASS_VARIABLE as _FIELD_CLASSVAR
from ._fields import INIT_ONLY as _FIELD_INITVAR
from ._fields import (
    KW_ONLY,
    MISSING,
    ORDINARY,
    Field,
    InitVar,
    collect_fields,
    field,
)
from ._methods import FrozenInstanceError, add_methods

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

__all__ = [
    "KW_ONLY",
    "MISSING",
    "Field",
    "FrozenInstanceError",
    "InitVar",
    "asdict",
    "astuple",
    "dataclass",
    "field",
    "fields",
    "is_dataclass",
    "make_dataclass",
    "replace",
]

_FIELD = ORDINARY
_MISSING_TYPE = type(MISSING)


class _DataclassParams:
    """The arguments of the decorator, as attributes."""

    def __init__(self, **options: bool) -> None:
        self.__dict__.update(options)

    def __repr__(self) -> str:
        shown = ",".join(f"{name}={value!r}" for name, value in self.__dict__.items())
        return f"_DataclassParams({shown})"


class _SignatureDoc:
    """The __doc__ of a class that has none. It is worked out only if it is read."""

    def __get__(self, instance: Any, owner: type) -> str:
        import inspect

        try:
            signature = inspect.signature(owner, annotation_format=_FORWARDREF)
        except (TypeError, ValueError):
            return owner.__name__
        return owner.__name__ + str(signature).replace(" -> None", "")


def _check_options(cls: type, options: Any) -> None:
    if options.order and not options.eq:
        raise ValueError("eq must be true if order is true")
    if options.weakref_slot and not options.slots:
        raise TypeError("weakref_slot is True but slots is False")
    inherited = [getattr(base, "__dataclass_params__", None) for base in cls.__mro__[1:-1]]
    for base_options in inherited:
        if base_options is not None and bool(base_options.frozen) != bool(options.frozen):
            kinds = ("frozen", "non-frozen") if options.frozen else ("non-frozen", "frozen")
            raise TypeError("cannot inherit {} dataclass from a {} one".format(*kinds))


def _decorate(cls: Any, options: Any) -> Any:
    _check_options(cls, options)
    cls.__dataclass_fields__ = collect_fields(cls, options.kw_only)
    cls.__dataclass_params__ = options
    add_methods(cls, options)
    if "__replace__" not in cls.__dict__:
        cls.__replace__ = replace
    if not cls.__dict__.get("__doc__"):
        cls.__doc__ = _SignatureDoc()
    if options.slots:
        from ._slots import with_slots

        cls = with_slots(cls, options)
    if getattr(cls, "__abstractmethods__", None):
        import abc

        abc.update_abstractmethods(cls)
    return cls


def dataclass(
    cls: type | None = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    slots: bool = False,
    weakref_slot: bool = False,
) -> Any:
    options = _DataclassParams(
        init=init,
        repr=repr,
        eq=eq,
        order=order,
        unsafe_hash=unsafe_hash,
        frozen=frozen,
        match_args=match_args,
        kw_only=kw_only,
        slots=slots,
        weakref_slot=weakref_slot,
    )
    return (lambda cls: _decorate(cls, options)) if cls is None else _decorate(cls, options)


def fields(class_or_instance: Any) -> tuple[Field, ...]:
    table = getattr(class_or_instance, "__dataclass_fields__", None)
    if table is None:
        raise TypeError("must be called with a dataclass type or instance")
    return tuple([each for each in table.values() if each._field_type is ORDINARY])


def is_dataclass(obj: Any) -> bool:
    return hasattr(obj if isinstance(obj, type) else type(obj), "__dataclass_fields__")


def _expect_instance(obj: Any, function: str) -> None:
    if not hasattr(type(obj), "__dataclass_fields__"):
        raise TypeError(f"{function}() should be called on dataclass instances")


_IMMUTABLE = frozenset(
    (type(None), bool, int, float, complex, str, bytes, range, type, FunctionType, GenericAlias)
)


def _unpacked(value: Any, record: Callable[[list[tuple[str, Any]]], Any]) -> Any:
    """A deep copy, in which `record` makes something of the names and values of each dataclass."""
    kind = type(value)
    if kind in _IMMUTABLE:
        return value
    if hasattr(kind, "__dataclass_fields__"):
        names = [each.name for each in fields(kind)]
        return record([(name, _unpacked(getattr(value, name), record)) for name in names])
    if isinstance(value, (list, tuple)):
        items = [_unpacked(item, record) for item in value]
        return kind(*items) if hasattr(kind, "_fields") else kind(items)
    if isinstance(value, dict):
        pairs = [(_unpacked(key, record), _unpacked(item, record)) for key, item in value.items()]
        factory = getattr(value, "default_factory", MISSING)
        return kind(dict(pairs)) if factory is MISSING else kind(factory, pairs)
    import copy

    return copy.deepcopy(value)


def asdict(obj: Any, *, dict_factory: Callable[[list[tuple[str, Any]]], Any] = dict) -> Any:
    _expect_instance(obj, "asdict")
    return _unpacked(obj, dict_factory)


def astuple(obj: Any, *, tuple_factory: Callable[[list[Any]], Any] = tuple) -> Any:
    _expect_instance(obj, "astuple")
    return _unpacked(obj, lambda pairs: tuple_factory([value for _, value in pairs]))


def replace(obj: Any, /, **changes: Any) -> Any:
    _expect_instance(obj, "replace")
    for name, each in obj.__dataclass_fields__.items():
        if each._field_type is _FIELD_CLASSVAR:
            continue
        if name in changes:
            if not each.init:
                raise TypeError(
                    f"field {name} is declared with init=False, "
                    "it cannot be specified with replace()"
                )
        elif each.init:
            if each._field_type is _FIELD_INITVAR and each.default is MISSING:
                raise TypeError(f"InitVar {name!r} must be specified with replace()")
            changes[name] = getattr(obj, name)
    return type(obj)(**changes)


def _class_body(descriptions: Iterable[Any]) -> dict[str, Any]:
    """Each description is a name, (name, type) or (name, type, default)."""
    import keyword
    import typing

    annotations: dict[str, Any] = {}
    body: dict[str, Any] = {"__annotations__": annotations}
    for description in descriptions:
        parts: Any = (description, typing.Any) if isinstance(description, str) else description
        if len(parts) not in (2, 3):
            raise TypeError(f"Invalid field: {description!r}")
        name = parts[0]
        if not isinstance(name, str) or not name.isidentifier():
            raise TypeError(f"Field names must be valid identifiers: {name!r}")
        if keyword.iskeyword(name):
            raise TypeError(f"Field names must not be keywords: {name!r}")
        if name in annotations:
            raise TypeError(f"Field name duplicated: {name!r}")
        annotations[name] = parts[1]
        if len(parts) == 3:
            body[name] = parts[2]
    return body


def make_dataclass(
    cls_name: str,
    fields: Iterable[Any],
    *,
    bases: tuple[Any, ...] = (),
    namespace: dict[str, Any] | None = None,
    module: str | None = None,
    decorator: Callable[..., Any] = dataclass,
    **options: bool,
) -> Any:
    import sys
    import types

    module = module or sys._getframe(1).f_globals.get("__name__", "__main__")
    body = {"__module__": module, **(namespace or {}), **_class_body(fields)}
    return decorator(types.new_class(cls_name, bases, {}, lambda ns: ns.update(body)), **options)
