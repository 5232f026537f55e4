"""What subscripting gives, such as List[int] or Stack[T], and the checks on its arguments."""

import sys

from _types import GenericAlias, Union, hint_repr, variables_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

NoneType = type(None)
_CACHE_SIZE = 256
_cache: dict[Any, Any] = {}


def cached(make: Callable[[Any, Any], Any], owner: Any, key: Any) -> Any:
    """make(owner, key), remembered: a program may well say Stack[int]() in a loop."""
    try:
        return _cache[owner, key]
    except KeyError:
        pass
    except TypeError:
        return make(owner, key)
    if len(_cache) >= _CACHE_SIZE:
        _cache.clear()
    return _cache.setdefault((owner, key), make(owner, key))


def caller_module(depth: int) -> Any:
    """The module of the code that is `depth` calls above the caller."""
    return sys._getframe(depth + 1).f_globals.get("__name__", "__main__")


def as_tuple(key: Any) -> tuple[Any, ...]:
    return key if isinstance(key, tuple) else (key,)


def shown(hint: Any) -> str:
    if isinstance(hint, tuple):
        return "[" + ", ".join(map(shown, hint)) + "]"
    return "NoneType" if hint is NoneType else str(hint_repr(hint))


def converted(hint: Any, module: str | None = None, is_class: bool = False) -> Any:
    """None stands for its type, and a string for a forward reference."""
    if not isinstance(hint, str):
        return NoneType if hint is None else hint
    from annotationlib import ForwardRef

    reference = ForwardRef(hint, module=module, is_class=is_class)
    return reference.__forward_code__ and reference  # Compiling refuses bad syntax now.


def checked(hint: Any, complaint: str, allowed: tuple[str, ...] = ()) -> Any:
    """The converted hint, if it can be a type. Of ClassVar and Final, only those `allowed` can."""
    if type(hint) is type and hint.__module__ != "typing":
        return hint
    hint = converted(hint)
    if type(hint) is tuple:
        raise TypeError(f"{complaint} Got {hint!r}.")
    if isinstance(hint, (Hint, type)):
        is_alias = isinstance(hint, _GenericAlias)
        subject = vars(hint)["__origin__"] if is_alias else hint
        role = vars(subject).get("_role") if isinstance(subject, (Hint, type)) else None
        if role in ("ClassVar", "Final", "base") and role not in allowed and is_alias:
            raise TypeError(f"{hint} is not valid as type argument")
        if role is not None and role not in allowed and not is_alias:
            raise TypeError(f"Plain {hint} is not valid as type argument")
    return hint


def _union_member(hint: Any) -> Any:
    return checked(hint, "Union[arg, ...]: each arg must be a type.")


def stands_for_parameters(hint: Any) -> bool:
    """Is it `...`, a ParamSpec or a Concatenate?"""
    return hint is ... or getattr(type(hint), "_is_parameter_list", False)


class Hint:
    """The base of all hints that are not classes. They are values, which copying leaves alone."""

    __module__ = "typing"

    def __or__(self, other: Any) -> Any:
        return Union[self, other]

    def __ror__(self, other: Any) -> Any:
        return Union[other, self]

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any) -> Any:
        return self


def _is_dunder(name: str) -> bool:
    return name[:2] == name[-2:] == "__"


def _will_be_generic(alias: Any, bases: tuple[Any, ...]) -> bool:
    """Does one of the bases after `alias` bring in Generic?"""
    from ._variables import Generic

    for base in bases[[base is alias for base in bases].index(True) + 1 :]:
        entries = (base,) if isinstance(base, type) else base.__mro_entries__(bases)
        if isinstance(base, StandIn) or any(issubclass(entry, Generic) for entry in entries):
            return True
    return False


class StandIn(Hint):
    """A hint that can be called, subclassed and asked for attributes as its origin can."""

    __module__ = "typing"
    _name: str | None = None  # In `typing`, if the hint prints under that.

    if TYPE_CHECKING:
        __origin__: Any

    def __init_subclass__(cls) -> None:
        if cls.__module__.partition(".")[0] != "typing":
            raise TypeError("Cannot subclass special typing classes")

    def __getattr__(self, name: str) -> Any:
        if name in ("__name__", "__qualname__"):
            return self._name or self.__origin__.__name__
        if _is_dunder(name) or "__origin__" not in self.__dict__:
            raise AttributeError(name)
        return getattr(self.__origin__, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if _is_dunder(name):
            object.__setattr__(self, name, value)
        else:
            setattr(self.__origin__, name, value)

    def __dir__(self) -> list[str]:
        borrowed = [name for name in dir(self.__origin__) if not _is_dunder(name)]
        return list({*object.__dir__(self), *borrowed})

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if self._name in ("List", "Dict", "Tuple", "Set", "FrozenSet", "Type"):
            raise TypeError(
                f"Type {self._name} cannot be instantiated; "
                f"use {self.__origin__.__name__}() instead"
            )
        instance = self.__origin__(*args, **kwargs)
        try:
            instance.__orig_class__ = self
        except Exception:  # Many instances take no such attribute, each with its own error.
            pass
        return instance

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[Any, ...]:
        from ._variables import Generic

        entries = () if self.__origin__ in bases else (self.__origin__,)
        return entries if _will_be_generic(self, bases) else (*entries, Generic)

    def __instancecheck__(self, instance: Any) -> bool:
        return self.__subclasscheck__(type(instance))

    def __subclasscheck__(self, cls: Any) -> bool:
        raise TypeError("Subscripted generics cannot be used with class and instance checks")


class _GenericAlias(StandIn):
    __module__ = "typing"

    if TYPE_CHECKING:
        __args__: tuple[Any, ...]
        __parameters__: tuple[Any, ...]

    def __init__(self, origin: Any, args: Any, *, name: str | None = None) -> None:
        args = as_tuple(args)
        self.__dict__.update(
            __origin__=origin, __args__=args, __parameters__=variables_in(args), _name=name
        )
        if name is None:
            self.__module__ = origin.__module__

    def copy_with(self, args: tuple[Any, ...]) -> Any:
        return type(self)(self.__origin__, args, name=self._name)

    def __getitem__(self, key: Any) -> Any:
        from ._substitution import _substitute

        if vars(self.__origin__).get("_role") == "base":
            raise TypeError(f"Cannot subscript already-subscripted {self}")
        if not self.__parameters__:
            raise TypeError(f"{self} is not a generic class")
        return self.copy_with(_substitute(self, tuple(map(converted, as_tuple(key)))))

    def __iter__(self) -> Iterator[Any]:
        from ._forms import Unpack

        yield Unpack[self]

    def _identity(self) -> Any:
        return self.__origin__, self.__args__

    def __eq__(self, other: object) -> Any:
        if isinstance(other, _GenericAlias):
            return self._identity() == other._identity()
        return NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        title = "typing." + self._name if self._name else shown(self.__origin__)
        return title + (shown(self.__args__) if self.__args__ else "[()]")

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[Any, ...]:
        from ._variables import Generic

        origin = self.__origin__
        if not isinstance(origin, type):
            raise TypeError(f"Cannot subclass {self!r}")
        if self._name:
            return super().__mro_entries__(bases)
        if origin is not Generic:
            return (origin,)
        # Generic[T] only lists the variables if Generic comes in later, or through Protocol.
        later = [base for base in bases[bases.index(self) :] if base is not self]
        is_redundant = any(isinstance(base, _GenericAlias) for base in later) or any(
            isinstance(base, type) and vars(base).get("_role") == "base" for base in bases
        )
        return () if is_redundant else (origin,)


_LAST_DEFAULTS: dict[str, tuple[Any, ...]] = {
    "AsyncContextManager": (bool | None,),
    "AsyncGenerator": (NoneType,),
    "ContextManager": (bool | None,),
    "Generator": (NoneType, NoneType),
}
_BUILT_IN = {cls.__name__: cls for cls in (dict, frozenset, list, set, tuple, type)}


class _SpecialGenericAlias(StandIn):
    """An old name of a generic class, such as List. The class is imported when it is needed."""

    __module__ = "typing"
    __iter__ = None

    def __init__(self, name: str, module: str, original: str, arity: int) -> None:
        self.__dict__.update(_name=name, _source=(module, original), _nparams=arity)

    def __getattr__(self, name: str) -> Any:
        if "__origin__" not in self.__dict__ and (name == "__origin__" or not _is_dunder(name)):
            module, original = self.__dict__["_source"]
            if module == "builtins":
                self.__origin__ = _BUILT_IN[original]
            else:
                self.__origin__ = getattr(__import__(module, None, None, [original]), original)
            return getattr(self, name)
        return super().__getattr__(name)

    def __getitem__(self, key: Any) -> Any:
        return cached(type(self)._subscript, self, key)

    def _subscript(self, key: Any) -> Any:
        args = [checked(arg, "Parameters to generic types must be types.") for arg in as_tuple(key)]
        arity, defaults = self._nparams, _LAST_DEFAULTS.get(str(self._name), ())
        if arity == 0:
            raise TypeError(f"{self} is not a generic class")
        lacking = arity - len(args)
        if not 0 <= lacking <= len(defaults):
            expected = f"at least {arity - len(defaults)}" if defaults else arity
            raise TypeError(
                f"Too {'many' if lacking < 0 else 'few'} arguments for {self}; "
                f"actual {len(args)}, expected {expected}"
            )
        return self.copy_with((*args, *defaults[len(defaults) - lacking :]))

    def copy_with(self, params: tuple[Any, ...]) -> Any:
        return _GenericAlias(self.__origin__, params, name=self._name)

    def __repr__(self) -> str:
        return f"typing.{self._name}"

    def __subclasscheck__(self, cls: Any) -> bool:
        if isinstance(cls, _GenericAlias):
            return super().__subclasscheck__(cls)
        is_old_name = isinstance(cls, _SpecialGenericAlias)
        return issubclass(cls.__origin__ if is_old_name else cls, self.__origin__)


class NewType(Hint):
    __module__ = "typing"

    def __init__(self, name: str, tp: Any) -> None:
        self.__qualname__ = name
        self.__name__ = name.rpartition(".")[2]
        self.__supertype__ = tp
        self.__module__ = caller_module(1)

    def __call__(self, value: Any, /) -> Any:
        return value

    def __repr__(self) -> str:
        return f"{self.__module__}.{self.__qualname__}"

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[Any, ...]:
        raise TypeError(
            "Cannot subclass an instance of NewType. Perhaps you were looking for: "
            f"`Derived = NewType('Derived', {self.__name__})`"
        )


def get_origin(tp: Any) -> Any:
    from ._forms import Annotated, _AnnotatedAlias
    from ._variables import Generic, ParamSpecPart

    if isinstance(tp, _AnnotatedAlias):
        return Annotated
    if isinstance(tp, (StandIn, GenericAlias, Union, ParamSpecPart)):
        return tp.__origin__
    return tp if tp is Generic else None


def is_callable_alias(hint: Any) -> bool:
    origin = hint.__origin__
    return isinstance(origin, type) and shown(origin) == "collections.abc.Callable"


def get_args(tp: Any) -> tuple[Any, ...]:
    if not isinstance(tp, (_GenericAlias, GenericAlias, Union)):
        return ()
    if isinstance(tp, _GenericAlias) and "__metadata__" in tp.__dict__:
        return (tp.__origin__, *tp.__metadata__)
    args: tuple[Any, ...] = tp.__args__
    if is_callable_alias(tp) and not (len(args) == 2 and stands_for_parameters(args[0])):
        return list(args[:-1]), args[-1]
    return args
