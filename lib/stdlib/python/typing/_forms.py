"""The special forms: Any, Optional, Literal, Callable and the like."""

from _types import Union

from ._aliases import (
    Hint,
    NoneType,
    _GenericAlias,
    _SpecialGenericAlias,
    as_tuple,
    checked,
    converted,
    get_args,
    shown,
    stands_for_parameters,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any as Value


class _AnyMeta(type):
    def __instancecheck__(cls, instance: Value) -> bool:
        if cls is Any:
            raise TypeError("typing.Any cannot be used with isinstance()")
        return super().__instancecheck__(instance)

    def __repr__(cls) -> str:
        return "typing.Any" if cls is Any else super().__repr__()


class Any(metaclass=_AnyMeta):
    __module__ = "typing"

    def __new__(cls, *args: Value, **kwargs: Value) -> Value:
        if cls is Any:
            raise TypeError("Any cannot be instantiated")
        return super().__new__(cls)


class _SpecialForm(Hint):
    """`subscript(form, key)` gives form[key]. A form that is a type by itself has no `_role`."""

    __module__ = "typing"
    __iter__ = None

    def __init__(self, name: str, subscript: Value = None) -> None:
        self._name = self.__name__ = self.__qualname__ = name
        self._subscript = subscript
        self._role = name if subscript else None

    def __init_subclass__(cls) -> None:
        raise TypeError("Cannot subclass special typing classes")

    def __getitem__(self, key: Value) -> Value:
        if self._subscript is None:
            raise TypeError(f"{self} is not subscriptable")
        return self._subscript(self, key)

    def __repr__(self) -> str:
        return "typing." + self._name

    def __call__(self, *args: Value, **kwds: Value) -> Value:
        raise TypeError(f"Cannot instantiate {self!r}")

    def __mro_entries__(self, bases: Value) -> Value:
        raise TypeError(f"Cannot subclass {self!r}")

    def __instancecheck__(self, instance: Value) -> bool:
        raise TypeError(f"{self} cannot be used with isinstance()")

    def __subclasscheck__(self, cls: Value) -> bool:
        raise TypeError(f"{self} cannot be used with issubclass()")


def _one_type(form: _SpecialForm, key: Value) -> Value:
    allowed = ("ClassVar", "Final") if form is ClassVar or form is Final else ()
    return _GenericAlias(form, (checked(key, f"{form} accepts only single type.", allowed),))


def _optional(form: _SpecialForm, key: Value) -> Value:
    return Union[checked(key, "typing.Optional requires a single type."), NoneType]


class _LiteralGenericAlias(_GenericAlias):
    def _identity(self) -> Value:
        """Literal[1] is not Literal[True], and the order does not count."""
        return frozenset([(type(value), value) for value in self.__args__])


def _literal(form: _SpecialForm, key: Value) -> Value:
    values: list[Value] = []
    for value in as_tuple(key):
        values += value.__args__ if isinstance(value, _LiteralGenericAlias) else [value]
    try:
        values = list({(type(value), value): value for value in values}.values())
    except TypeError:
        pass  # Unhashable values stay as they are.
    return _LiteralGenericAlias(form, tuple(values))


class _AnnotatedAlias(_GenericAlias):
    __module__ = "typing"
    __iter__: Value = None

    def __init__(self, origin: Value, metadata: tuple[Value, ...]) -> None:
        if isinstance(origin, _AnnotatedAlias):
            origin, metadata = origin.__origin__, origin.__metadata__ + metadata
        super().__init__(origin, (origin,), name="Annotated")
        self.__metadata__: tuple[Value, ...] = metadata

    def copy_with(self, args: tuple[Value, ...]) -> Value:
        return _AnnotatedAlias(args[0], self.__metadata__)

    def _identity(self) -> Value:
        return Annotated, self.__origin__, self.__metadata__

    def __repr__(self) -> str:
        parts = [shown(self.__origin__), *map(repr, self.__metadata__)]
        return f"typing.Annotated[{', '.join(parts)}]"

    def __mro_entries__(self, bases: Value) -> Value:
        return (self.__origin__,)


def _annotated(form: _SpecialForm, key: Value) -> Value:
    if not isinstance(key, tuple) or len(key) < 2:
        raise TypeError(
            "Annotated[...] should be used with at least two arguments (a type and an annotation)."
        )
    if is_unpacked_variable(key[0]):
        raise TypeError("Annotated[...] should not be used with an unpacked TypeVarTuple")
    origin = checked(key[0], "Annotated[t, ...]: t must be a type.", ("ClassVar", "Final"))
    return _AnnotatedAlias(origin, key[1:])


class _ConcatenateGenericAlias(_GenericAlias):
    _is_parameter_list = True

    def copy_with(self, args: tuple[Value, ...]) -> Value:
        *first, last = args
        if isinstance(last, (list, tuple)):
            return (*first, *last)
        rest = last.__args__ if isinstance(last, _ConcatenateGenericAlias) else (last,)
        return super().copy_with((*first, *rest))


def _concatenate(form: _SpecialForm, key: Value) -> Value:
    if key == ():
        raise TypeError("Cannot take a Concatenate of no types.")
    *first, last = as_tuple(key)
    if not stands_for_parameters(last) or isinstance(last, _GenericAlias):
        raise TypeError(
            "The last parameter to Concatenate should be a ParamSpec variable or ellipsis."
        )
    types = [checked(each, "Concatenate[arg, ...]: each arg must be a type.") for each in first]
    return _ConcatenateGenericAlias(form, (*types, last))


class _UnpackGenericAlias(_GenericAlias):
    def __getitem__(self, key: Value) -> Value:
        return key if is_unpacked_variable(self) else super().__getitem__(key)


def is_unpacked_variable(hint: Value) -> bool:
    """Is it *Ts?"""
    return isinstance(hint, _UnpackGenericAlias) and hasattr(type(hint.__args__[0]), "_is_variadic")


def _unpack(form: _SpecialForm, key: Value) -> Value:
    return _UnpackGenericAlias(form, (checked(key, f"{form} accepts only single type."),))


class _CallableGenericAlias(_GenericAlias):
    """Its __args__ are flat: the parameters, and then the result."""

    __module__ = "typing"
    __iter__: Value = None

    def __init__(self, origin: Value, args: Value, *, name: str | None = None) -> None:
        if isinstance(args[0], (list, tuple)):
            args = (*args[0], *args[1:])
        super().__init__(origin, args, name=name)

    def __repr__(self) -> str:
        takes, gives = get_args(self)
        takes = tuple(takes) if isinstance(takes, list) else takes
        return f"typing.Callable[{shown(takes)}, {shown(gives)}]"


class _CallableType(_SpecialGenericAlias):
    __module__ = "typing"

    def _subscript(self, key: Value) -> Value:
        if not isinstance(key, tuple) or len(key) != 2:
            raise TypeError("Callable must be used as Callable[[arg, ...], result].")
        takes = key[0] if isinstance(key[0], list) else as_tuple(key[0])
        gives = checked(key[1], "Callable[args, result]: result must be a type.")
        return self.copy_with((*map(converted, takes), gives))

    def copy_with(self, params: tuple[Value, ...]) -> Value:
        return _CallableGenericAlias(self.__origin__, params, name=self._name)


class _TupleType(_SpecialGenericAlias):
    __module__ = "typing"

    def _subscript(self, key: Value) -> Value:
        complaint = "Tuple[t0, t1, ...]: each t must be a type."
        return self.copy_with(tuple([checked(each, complaint) for each in as_tuple(key)]))


Callable = _CallableType("Callable", "collections.abc", "Callable", 2)
Tuple = _TupleType("Tuple", "builtins", "tuple", -1)

LiteralString = _SpecialForm("LiteralString")
Never = _SpecialForm("Never")
NoReturn = _SpecialForm("NoReturn")
Self = _SpecialForm("Self")
TypeAlias = _SpecialForm("TypeAlias")

Annotated = _SpecialForm("Annotated", _annotated)
ClassVar = _SpecialForm("ClassVar", _one_type)
Concatenate = _SpecialForm("Concatenate", _concatenate)
Final = _SpecialForm("Final", _one_type)
Literal = _SpecialForm("Literal", _literal)
NotRequired = _SpecialForm("NotRequired", _one_type)
Optional = _SpecialForm("Optional", _optional)
ReadOnly = _SpecialForm("ReadOnly", _one_type)
Required = _SpecialForm("Required", _one_type)
TypeGuard = _SpecialForm("TypeGuard", _one_type)
TypeIs = _SpecialForm("TypeIs", _one_type)
Unpack = _SpecialForm("Unpack", _unpack)
