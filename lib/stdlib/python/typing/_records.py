"""NamedTuple and TypedDict: bases whose subclasses are made from their annotations."""

from annotationlib import (  # type: ignore[attr-defined]
    _FORWARDREF,
    ForwardRef,
    call_annotate_function,
    get_annotate_from_class_namespace,
)

from ._aliases import _GenericAlias, caller_module, checked, converted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ANNOTATION_KEYS = ("__annotations__", "__annotate__", "__annotate_func__")
_RESERVED_BY_TUPLES = (
    *("__new__", "__init__", "__slots__", "__getnewargs__"),
    *("_fields", "_field_defaults", "_field_types", "_make", "_replace", "_asdict", "_source"),
)


def _annotations_in(namespace: dict[str, Any]) -> dict[str, Any]:
    if "__annotations__" in namespace:
        return dict(namespace["__annotations__"])
    annotate = get_annotate_from_class_namespace(namespace)
    return dict(call_annotate_function(annotate, _FORWARDREF)) if annotate else {}


def _is_generic(base: type) -> bool:
    return base.__name__ == "Generic" and base.__module__ == "typing"


class _RecordBase:
    """What a program names as a base. It stands for a class that has the real metaclass."""

    __module__ = "typing"

    def __init__(self, name: str, metaclass: type) -> None:
        self.__name__ = self.__qualname__ = name
        self._base: Any = type.__new__(metaclass, name, (), {"__module__": "typing"})

    def __mro_entries__(self, bases: Any) -> tuple[type]:
        return (self._base,)

    def __repr__(self) -> str:
        return "typing." + self.__name__

    def _subclass(self, name: str, annotations: Any, module: Any, **options: Any) -> Any:
        namespace = {"__annotations__": dict(annotations), "__module__": module}
        made = type(self._base)(name, (self._base,), namespace, **options)
        made.__orig_bases__ = (self,)
        return made


def _defaults_of(names: list[str], namespace: dict[str, Any]) -> list[Any]:
    with_default: list[str] = []
    for name in names:
        if name in namespace:
            with_default.append(name)
        elif with_default:
            raise TypeError(
                f"Non-default namedtuple field {name} cannot follow default "
                f"field{'s' * (len(with_default) > 1)} {', '.join(with_default)}"
            )
    return [namespace[name] for name in with_default]


def _made_generic(plain: Any, bases: list[type], namespace: dict[str, Any]) -> Any:
    from _types import GenericAlias

    body = {key: namespace[key] for key in ("__module__", "__orig_bases__")}
    body.update(__slots__=(), __class_getitem__=classmethod(GenericAlias), __doc__=plain.__doc__)
    return type(plain.__name__, (plain, *bases), body)


class NamedTupleMeta(type):
    __module__ = "typing"

    def __new__(mcls, typename: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> Any:
        import collections

        generic = [base for base in bases if not isinstance(base, NamedTupleMeta)]
        if not all(map(_is_generic, generic)):
            raise TypeError("can only inherit from a NamedTuple type and Generic")
        hints = {
            name: checked(hint, f"field {name} annotation must be a type")
            for name, hint in _annotations_in(namespace).items()
        }
        make: Any = collections.namedtuple
        defaults = _defaults_of(list(hints), namespace)
        made = make(typename, list(hints), defaults=defaults, module=namespace["__module__"])
        if generic:
            made = _made_generic(made, generic, namespace)
        made.__annotations__ = hints
        for name, value in namespace.items():
            if name in _RESERVED_BY_TUPLES:
                raise AttributeError("Cannot overwrite NamedTuple attribute " + name)
            if (
                name not in hints
                and name not in _ANNOTATION_KEYS
                and not _is_empty_doc(name, value)
            ):
                setattr(made, name, value)
            if hasattr(type(value), "__set_name__"):
                value.__set_name__(made, name)
        return made


def _is_empty_doc(name: str, value: Any) -> bool:
    return name == "__doc__" and value is None


class _NamedTuple(_RecordBase):
    __module__ = "typing"

    def __call__(self, typename: str, fields: Any = None, /, **kwargs: Any) -> Any:
        if fields is not None and kwargs:
            raise TypeError(
                "Either list of fields or keywords can be provided to NamedTuple, not both"
            )
        return self._subclass(typename, kwargs if fields is None else fields, caller_module(1))


_QUALIFIERS = ("Annotated", "NotRequired", "ReadOnly", "Required")


def _qualifiers(hint: Any) -> list[str]:
    """The names of the forms around the type of a key."""
    found = []
    while isinstance(hint, _GenericAlias) and hint.__name__ in _QUALIFIERS:
        found.append(hint.__name__)
        hint = hint.__args__[0]
    if isinstance(hint, ForwardRef) and vars(hint)["_retry"]:  # It was written without quotes.
        for opening in hint.__forward_arg__.split("[")[:-1]:
            if (name := opening.rpartition(".")[2]) not in _QUALIFIERS:
                break
            found.append(name)
    return found


def _describe_keys(cls: Any, parents: list[Any], own: dict[str, Any], total: bool) -> None:
    hints: dict[str, Any] = {}
    is_required: dict[str, bool] = {}
    is_read_only: dict[str, bool] = {}
    for parent in parents:
        for key, hint in getattr(parent, "__annotations__", {}).items():
            hints[key] = hint
            is_required[key] = key in parent.__required_keys__
            is_read_only[key] = key in parent.__readonly_keys__
    for key, hint in own.items():
        hints[key] = checked(converted(hint, cls.__module__), "each key must have a type.")
        forms = _qualifiers(hint)
        is_required[key] = "Required" in forms or (total and "NotRequired" not in forms)
        if "ReadOnly" in forms and is_read_only.get(key) is False:
            raise TypeError(f"Cannot override mutable key {key!r} with read-only key")
        is_read_only[key] = "ReadOnly" in forms
    cls.__annotations__ = hints
    cls.__required_keys__ = frozenset([key for key in hints if is_required[key]])
    cls.__optional_keys__ = frozenset(hints) - cls.__required_keys__
    cls.__readonly_keys__ = frozenset([key for key in hints if is_read_only[key]])
    cls.__mutable_keys__ = frozenset(hints) - cls.__readonly_keys__
    cls.__total__ = total


class _TypedDictMeta(type):
    __module__ = "typing"

    def __new__(
        mcls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], total: bool = True
    ) -> Any:
        parents = [base for base in bases if isinstance(base, _TypedDictMeta)]
        if not all(base in parents or _is_generic(base) for base in bases):
            raise TypeError(
                "cannot inherit from both a TypedDict type and a non-TypedDict base class"
            )
        generic = {each for base in bases for each in base.__mro__ if _is_generic(each)}
        body = {key: value for key, value in namespace.items() if key not in _ANNOTATION_KEYS}
        body.setdefault("__orig_bases__", bases)
        made = super().__new__(mcls, name, (*generic, dict), body)
        _describe_keys(made, parents, _annotations_in(namespace), total)
        return made

    def __init__(cls, *args: Any, total: bool = True) -> None:
        pass

    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return dict(*args, **kwargs)

    def __subclasscheck__(cls, other: Any) -> bool:
        raise TypeError("TypedDict does not support instance and class checks")

    __instancecheck__ = __subclasscheck__


class _TypedDict(_RecordBase):
    __module__ = "typing"

    def __call__(self, typename: str, fields: Any = None, /, *, total: bool = True) -> Any:
        return self._subclass(typename, fields or (), caller_module(1), total=total)


NamedTuple = _NamedTuple("NamedTuple", NamedTupleMeta)
TypedDict = _TypedDict("TypedDict", _TypedDictMeta)


def is_typeddict(tp: Any) -> bool:
    return isinstance(tp, _TypedDictMeta)
