"""Type variables, Generic and `type` aliases, and what the compiler calls for type parameters."""

from _types import GenericAlias, variables_in

from ._aliases import (
    Hint,
    _GenericAlias,
    as_tuple,
    cached,
    caller_module,
    checked,
    converted,
    stands_for_parameters,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


class NoDefaultType:
    __module__ = "builtins"
    __slots__ = ()

    def __new__(cls) -> Any:
        return NoDefault

    def __repr__(self) -> str:
        return "typing.NoDefault"

    def __reduce__(self) -> str:
        return "NoDefault"


NoDefault: Any = object.__new__(NoDefaultType)


class _Deferred:
    """The value of an expression, which is evaluated when it is first needed."""

    def __init__(self, value: Any = None, evaluate: Callable[[], Any] | None = None) -> None:
        self.value, self.evaluate = value, evaluate

    def __call__(self, format: int = 1) -> Any:
        if self.evaluate is not None:
            self.value = self.evaluate()
            self.evaluate = None
        return self.value


def _deferred(evaluate: Callable[[], Any] | None) -> _Deferred | None:
    return None if evaluate is None else _Deferred(evaluate=evaluate)


class _Sealed(Hint):
    """A hint whose class cannot be extended outside this module, and that is no base itself."""

    __module__ = "typing"

    def __init_subclass__(cls) -> None:
        if cls.__module__ != "typing":
            name = cls.__bases__[0].__name__
            raise TypeError(f"type 'typing.{name}' is not an acceptable base type")

    def __mro_entries__(self, bases: Any) -> Any:
        raise TypeError(f"Cannot subclass an instance of {type(self).__name__}")


class _Variable(_Sealed):
    __module__ = "typing"
    __covariant__ = __contravariant__ = False
    __infer_variance__ = True
    evaluate_bound: Any = None
    evaluate_constraints: Any = None
    evaluate_default: Any = None

    def _declare(self, name: str, default: Any) -> None:
        """The part of __init__ that all kinds share."""
        if not isinstance(name, str):
            raise TypeError(f"name must be str, not {type(name).__name__}")
        self.__name__ = name
        self.__module__ = caller_module(2)
        if default is not NoDefault:
            self.evaluate_default = _Deferred(default)

    def _restrict(self, bound: Any, covariant: Any, contravariant: Any, inferred: Any) -> None:
        if covariant and contravariant:
            raise ValueError("Bivariant types are not supported.")
        if inferred and (covariant or contravariant):
            raise ValueError("Variance cannot be specified with infer_variance.")
        self.__covariant__, self.__contravariant__ = bool(covariant), bool(contravariant)
        self.__infer_variance__ = bool(inferred)
        if bound is not None:
            self.evaluate_bound = _Deferred(checked(bound, "Bound must be a type."))

    @property
    def __bound__(self) -> Any:
        return self.evaluate_bound() if self.evaluate_bound else None

    @property
    def __default__(self) -> Any:
        return self.evaluate_default() if self.evaluate_default else NoDefault

    def has_default(self) -> bool:
        return self.evaluate_default is not None

    def __repr__(self) -> str:
        if self.__infer_variance__:
            return self.__name__
        return (
            "+" if self.__covariant__ else "-" if self.__contravariant__ else "~"
        ) + self.__name__


class TypeVar(_Variable):
    __module__ = "typing"

    def __init__(
        self,
        name: str,
        *constraints: Any,
        bound: Any = None,
        default: Any = NoDefault,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
    ) -> None:
        self._declare(name, default)
        self._restrict(bound, covariant, contravariant, infer_variance)
        if len(constraints) == 1:
            raise TypeError("A single constraint is not allowed")
        if constraints and bound is not None:
            raise TypeError("Constraints cannot be combined with bound=...")
        if constraints:
            self.evaluate_constraints = _Deferred(constraints)

    @property
    def __constraints__(self) -> Any:
        return self.evaluate_constraints() if self.evaluate_constraints else ()

    def __typing_subst__(self, value: Any) -> Any:
        value = checked(value, "Parameters to generic types must be types.")
        is_starred = isinstance(value, GenericAlias) and value.__unpacked__
        if is_starred or (isinstance(value, _GenericAlias) and value.__name__ == "Unpack"):
            raise TypeError(f"{value} is not valid as type argument")
        return value


class TypeVarTuple(_Variable):
    __module__ = "typing"
    _is_variadic = True

    def __init__(self, name: str, *, default: Any = NoDefault) -> None:
        self._declare(name, default)

    def __iter__(self) -> Iterator[Any]:
        from ._forms import Unpack

        yield Unpack[self]

    def __typing_subst__(self, value: Any) -> Any:
        raise TypeError("Substitution of bare TypeVarTuple is not supported")


class ParamSpecPart(_Sealed):
    __module__ = "typing"
    _suffix = ""

    def __init__(self, origin: Any) -> None:
        self.__origin__ = origin

    def __repr__(self) -> str:
        return f"{getattr(self.__origin__, '__name__', self.__origin__)}.{self._suffix}"

    def __eq__(self, other: Any) -> Any:
        return self.__origin__ == other.__origin__ if type(other) is type(self) else NotImplemented


class ParamSpecArgs(ParamSpecPart):
    __module__ = "typing"
    _suffix = "args"


class ParamSpecKwargs(ParamSpecPart):
    __module__ = "typing"
    _suffix = "kwargs"


class ParamSpec(_Variable):
    __module__ = "typing"
    _is_parameter_list = True
    args = property(ParamSpecArgs)
    kwargs = property(ParamSpecKwargs)

    def __init__(
        self,
        name: str,
        *,
        bound: Any = None,
        default: Any = NoDefault,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
    ) -> None:
        self._declare(name, default)
        self._restrict(bound, covariant, contravariant, infer_variance)

    def __typing_subst__(self, value: Any) -> Any:
        if isinstance(value, (list, tuple)):
            return tuple([checked(each, "Expected a type.") for each in value])
        if not stands_for_parameters(value):
            raise TypeError(
                f"Expected a list of types, an ellipsis, ParamSpec, or Concatenate. Got {value}"
            )
        return value


class TypeAliasType(_Sealed):
    __module__ = "typing"

    if TYPE_CHECKING:
        __name__: str
        __type_params__: tuple[Any, ...]
        evaluate_value: _Deferred

    def __init__(self, name: str, value: Any, *, type_params: tuple[Any, ...] = ()) -> None:
        if not isinstance(name, str):
            raise TypeError(f"name must be str, not {type(name).__name__}")
        if not isinstance(type_params, tuple):
            raise TypeError("type_params must be a tuple")
        self._fill(name, type_params, _Deferred(value), caller_module(1))

    def _fill(self, name: str, type_params: Any, value: _Deferred, module: Any) -> None:
        self.__dict__.update(
            __name__=name, __type_params__=type_params, evaluate_value=value, __module__=module
        )

    def __setattr__(self, name: str, value: Any = None) -> None:
        raise AttributeError(
            f"attribute {name!r} of 'typing.TypeAliasType' objects is not writable"
        )

    __delattr__ = __setattr__

    @property
    def __value__(self) -> Any:
        return self.evaluate_value()

    @property
    def __parameters__(self) -> tuple[Any, ...]:
        return _as_subscript(self.__type_params__)

    def __getitem__(self, key: Any) -> Any:
        if not self.__type_params__:
            raise TypeError("Only generic type aliases are subscriptable")
        return GenericAlias(self, key)

    def __repr__(self) -> str:
        return self.__name__


def _as_subscript(variables: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple([next(iter(v)) if isinstance(v, TypeVarTuple) else v for v in variables])


def _check_declaration(base: type, args: tuple[Any, ...]) -> None:
    """Generic[...] and Protocol[...] list variables."""
    title = base.__name__ + "[...]"
    if not args:
        raise TypeError(f"Parameter list to {title} cannot be empty")
    for arg in args:
        is_starred = isinstance(arg, _GenericAlias) and arg.__name__ == "Unpack"
        variable = arg.__args__[0] if is_starred else arg
        if not isinstance(variable, TypeVarTuple if is_starred else (TypeVar, ParamSpec)):
            raise TypeError(
                f"Parameters to {title} must all be type variables "
                "or parameter specification variables."
            )
    if len(set(args)) != len(args):
        raise TypeError(f"Parameters to {title} must all be unique")
    _check_defaults(variables_in(args))


def _check_defaults(variables: tuple[Any, ...]) -> None:
    for position, later in enumerate(variables[1:]):
        earlier = variables[position]
        if earlier.has_default() and not later.has_default():
            raise TypeError(
                f"Type parameter {later!r} without a default follows type parameter with a default"
            )
        if isinstance(earlier, TypeVarTuple) and isinstance(later, TypeVar) and later.has_default():
            raise TypeError("Type parameter with a default follows TypeVarTuple")


def _is_base(cls: Any) -> bool:
    """Is it Generic or Protocol itself?"""
    return isinstance(cls, type) and vars(cls).get("_role") == "base"


def _subscript_class(cls: Any, key: Any) -> Any:
    args = tuple(map(converted, as_tuple(key)))
    if _is_base(cls):
        _check_declaration(cls, args)
        return _GenericAlias(cls, args)
    variables = cls.__parameters__
    if not variables:
        raise TypeError(f"{cls} is not a generic class")
    if len(args) != len(variables) or any(type(each) is not TypeVar for each in variables):
        from ._substitution import flattened, values_for

        args = flattened(variables, values_for(cls, variables, list(args)))
    return _GenericAlias(cls, args)


def _variables_of_class(bases: tuple[Any, ...]) -> tuple[Any, ...]:
    """Those that Generic[...] lists, or else all that the bases use."""
    used: tuple[Any, ...] = variables_in(bases)
    lists = [b for b in bases if isinstance(b, _GenericAlias) and _is_base(b.__origin__)]
    generics = [base for base in lists if base.__origin__ is Generic]
    if len(generics) > 1:
        raise TypeError("Cannot inherit from Generic[...] multiple times.")
    if not generics:
        return used
    listed: tuple[Any, ...] = generics[0].__parameters__
    if unlisted := [str(each) for each in used if each not in listed]:
        raise TypeError(
            f"Some type variables ({', '.join(unlisted)}) are not listed in "
            f"Generic[{', '.join(map(str, listed))}]"
        )
    return listed


class Generic:
    __module__ = "typing"
    __slots__ = ()
    _role = "base"

    def __class_getitem__(cls, params: Any) -> Any:
        return cached(_subscript_class, cls, params)

    def __init_subclass__(cls: Any, *args: Any, **kwargs: Any) -> None:
        super().__init_subclass__(*args, **kwargs)
        bases = vars(cls).get("__orig_bases__", cls.__bases__)
        if not _is_base(cls) and any(base is Generic for base in bases):
            raise TypeError("Cannot inherit from plain Generic")
        cls.__parameters__ = _variables_of_class(bases)


AnyStr = TypeVar("AnyStr", bytes, str)
AnyStr.__module__ = "typing"

# Compiled code calls the rest. A bound, constraints, default or value is a function, or None.


def _parameter(kind: Any, name: str, default: Any) -> Any:
    variable = object.__new__(kind)
    variable.__name__ = name
    variable.evaluate_default = _deferred(default)
    return variable


def _type_var(name: str, bound: Any, constraints: Any, default: Any) -> Any:
    variable = _parameter(TypeVar, name, default)
    variable.evaluate_bound = _deferred(bound)
    variable.evaluate_constraints = _deferred(constraints)
    return variable


def _param_spec(name: str, default: Any) -> Any:
    return _parameter(ParamSpec, name, default)


def _type_var_tuple(name: str, default: Any) -> Any:
    return _parameter(TypeVarTuple, name, default)


def _type_alias(name: str, type_params: tuple[Any, ...], value: Any, module: Any) -> Any:
    alias = object.__new__(TypeAliasType)
    alias._fill(name, type_params, _Deferred(evaluate=value), module)
    return alias


def _generic_base(type_params: tuple[Any, ...]) -> Any:
    return _GenericAlias(Generic, _as_subscript(type_params))
