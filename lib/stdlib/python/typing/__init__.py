"""Type hints. Most programs only name them in annotations, so each part is loaded on first use."""

from _types import GenericAlias as GenericAlias
from _types import Union

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

Text = str

# The names that each submodule provides.
_PARTS = {
    "_forms": "Annotated Any Callable ClassVar Concatenate Final Literal LiteralString Never "
    "NoReturn NotRequired Optional ReadOnly Required Self Tuple TypeAlias TypeGuard TypeIs Unpack "
    "_SpecialForm",
    "_aliases": "NewType _GenericAlias _SpecialGenericAlias _union_member get_args get_origin",
    "_variables": "AnyStr Generic NoDefault ParamSpec ParamSpecArgs ParamSpecKwargs TypeAliasType "
    "TypeVar TypeVarTuple _generic_base _param_spec _type_alias _type_var _type_var_tuple",
    "_substitution": "_substitute",
    "_protocols": "Protocol get_protocol_members is_protocol runtime_checkable",
    "_interfaces": "BinaryIO IO SupportsAbs SupportsBytes SupportsComplex SupportsFloat "
    "SupportsIndex SupportsInt SupportsRound TextIO",
    "_records": "NamedTuple TypedDict is_typeddict",
    "_hints": "ForwardRef evaluate_forward_ref get_type_hints no_type_check "
    "no_type_check_decorator",
}
_PART_OF = {name: part for part, names in _PARTS.items() for name in names.split()}

# The old names of generic classes: the module and name of each, and how many arguments it takes.
_OLD_NAMES = {
    "AbstractSet": ("collections.abc", "Set", 1),
    "AsyncContextManager": ("contextlib", "AbstractAsyncContextManager", 2),
    "AsyncGenerator": ("collections.abc", "AsyncGenerator", 2),
    "AsyncIterable": ("collections.abc", "AsyncIterable", 1),
    "AsyncIterator": ("collections.abc", "AsyncIterator", 1),
    "Awaitable": ("collections.abc", "Awaitable", 1),
    "ByteString": ("collections.abc", "ByteString", 0),
    "ChainMap": ("collections", "ChainMap", 2),
    "Collection": ("collections.abc", "Collection", 1),
    "Container": ("collections.abc", "Container", 1),
    "ContextManager": ("contextlib", "AbstractContextManager", 2),
    "Coroutine": ("collections.abc", "Coroutine", 3),
    "Counter": ("collections", "Counter", 1),
    "DefaultDict": ("collections", "defaultdict", 2),
    "Deque": ("collections", "deque", 1),
    "Dict": ("builtins", "dict", 2),
    "FrozenSet": ("builtins", "frozenset", 1),
    "Generator": ("collections.abc", "Generator", 3),
    "Hashable": ("collections.abc", "Hashable", 0),
    "ItemsView": ("collections.abc", "ItemsView", 2),
    "Iterable": ("collections.abc", "Iterable", 1),
    "Iterator": ("collections.abc", "Iterator", 1),
    "KeysView": ("collections.abc", "KeysView", 1),
    "List": ("builtins", "list", 1),
    "Mapping": ("collections.abc", "Mapping", 2),
    "MappingView": ("collections.abc", "MappingView", 1),
    "Match": ("re", "Match", 1),
    "MutableMapping": ("collections.abc", "MutableMapping", 2),
    "MutableSequence": ("collections.abc", "MutableSequence", 1),
    "MutableSet": ("collections.abc", "MutableSet", 1),
    "OrderedDict": ("collections", "OrderedDict", 2),
    "Pattern": ("re", "Pattern", 1),
    "Reversible": ("collections.abc", "Reversible", 1),
    "Sequence": ("collections.abc", "Sequence", 1),
    "Set": ("builtins", "set", 1),
    "Sized": ("collections.abc", "Sized", 0),
    "Type": ("builtins", "type", 1),
    "ValuesView": ("collections.abc", "ValuesView", 1),
}

__all__ = [
    "TYPE_CHECKING",
    "Text",
    "Union",
    "assert_never",
    "assert_type",
    "cast",
    "clear_overloads",
    "dataclass_transform",
    "final",
    "get_overloads",
    "overload",
    "override",
    "reveal_type",
]
__all__ += [name for name in (*_PART_OF, *_OLD_NAMES) if name[0] != "_"]


def __getattr__(name: str) -> Any:
    if name in _PART_OF:
        value = getattr(__import__(f"{__name__}.{_PART_OF[name]}", None, None, [name]), name)
    elif name in _OLD_NAMES:
        value = __getattr__("_SpecialGenericAlias")(name, *_OLD_NAMES[name])
    elif name in ("T", "KT", "VT"):  # Not documented, but programs import them.
        value = __getattr__("TypeVar")(name)
    else:
        raise AttributeError(f"module 'typing' has no attribute {name!r}")
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return list({*globals(), *__all__})


def cast(typ: Any, val: Any) -> Any:
    return val


def assert_type(val: Any, typ: Any, /) -> Any:
    return val


def assert_never(arg: Any, /) -> Any:
    shown = repr(arg)
    shown = shown if len(shown) <= 100 else shown[:100] + "..."
    raise AssertionError(f"Expected code to be unreachable, but got: {shown}")


def reveal_type(obj: Any, /) -> Any:
    import sys

    print(f"Runtime type is {type(obj).__name__!r}", file=sys.stderr)
    return obj


def _marked(target: Any, name: str) -> Any:
    """A mark is only a courtesy to other tools, so an object may refuse it."""
    try:
        setattr(target, name, True)
    except (AttributeError, TypeError):
        pass
    return target


def final(f: Any) -> Any:
    return _marked(f, "__final__")


def override(method: Any, /) -> Any:
    return _marked(method, "__override__")


def dataclass_transform(
    *,
    eq_default: bool = True,
    order_default: bool = False,
    kw_only_default: bool = False,
    frozen_default: bool = False,
    field_specifiers: tuple[Any, ...] = (),
    **kwargs: Any,
) -> Callable[[Any], Any]:
    def mark(target: Any) -> Any:
        target.__dataclass_transform__ = {
            "eq_default": eq_default,
            "order_default": order_default,
            "kw_only_default": kw_only_default,
            "frozen_default": frozen_default,
            "field_specifiers": field_specifiers,
            "kwargs": kwargs,
        }
        return target

    return mark


# For each function, its overloads by the line that they start on, so that running the same
# definitions again adds none.
_overloads: dict[tuple[Any, Any], dict[int, Any]] = {}


def _overload_key(function: Any) -> tuple[Any, Any]:
    return getattr(function, "__module__", None), getattr(function, "__qualname__", None)


def _call_of_overload(*args: Any, **kwds: Any) -> Any:
    raise NotImplementedError(
        "You should not call an overloaded function. A series of @overload-decorated functions "
        "outside a stub module should always be followed by an implementation that is not "
        "@overload-ed."
    )


def overload(func: Any) -> Any:
    function = getattr(func, "__func__", func)
    if hasattr(function, "__code__"):
        known = _overloads.setdefault(_overload_key(function), {})
        known[function.__code__.co_firstlineno] = func
    return _call_of_overload


def get_overloads(func: Any) -> list[Any]:
    return list(_overloads.get(_overload_key(getattr(func, "__func__", func)), {}).values())


def clear_overloads() -> None:
    _overloads.clear()
