"""Finding the fields of a class in its annotations and in those of its bases."""

import sys
from types import GenericAlias, MappingProxyType

from annotationlib import (  # type: ignore[attr-defined]
    _FORWARDREF,
    ForwardRef,
    _globals_of_module,
    get_annotations,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _MISSING_TYPE:
    __module__ = "dataclasses"


class _KW_ONLY_TYPE:
    __module__ = "dataclasses"


class Named:
    """A marker that prints as its name."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name


MISSING: Any = _MISSING_TYPE()
KW_ONLY: Any = _KW_ONLY_TYPE()
ORDINARY = Named("_FIELD")
CLASS_VARIABLE = Named("_FIELD_CLASSVAR")
INIT_ONLY = Named("_FIELD_INITVAR")
_NO_METADATA: Any = MappingProxyType({})
_being_printed: set[int] = set()


def repr_once(self: Any, title: str, names: Any, separator: str) -> str:
    """title(name=value, ...), or just ... if `self` is being printed further out."""
    key = id(self)
    if key in _being_printed:
        return "..."
    _being_printed.add(key)
    try:
        return f"{title}({separator.join([f'{name}={getattr(self, name)!r}' for name in names])})"
    finally:
        _being_printed.discard(key)


class InitVar:
    __module__ = "dataclasses"

    def __init__(self, type: Any) -> None:
        self.type = type

    def __class_getitem__(cls, type: Any) -> InitVar:
        return InitVar(type)

    def __repr__(self) -> str:
        shown = self.type.__name__ if isinstance(self.type, type) else repr(self.type)
        return f"dataclasses.InitVar[{shown}]"


class Field:
    __module__ = "dataclasses"
    __class_getitem__: Any = classmethod(GenericAlias)

    def __init__(
        self,
        default: Any,
        default_factory: Any,
        init: bool,
        repr: bool,
        hash: bool | None,
        compare: bool,
        metadata: Any,
        kw_only: Any,
        doc: str | None = None,
    ) -> None:
        self.name: Any = None
        self.type: Any = None
        self.default, self.default_factory = default, default_factory
        self.init, self.repr, self.hash, self.compare = init, repr, hash, compare
        self.metadata = _NO_METADATA if metadata is None else MappingProxyType(metadata)
        self.kw_only, self.doc = kw_only, doc
        self._field_type: Named | None = None

    def __repr__(self) -> str:
        names = "name type default default_factory init repr hash compare metadata kw_only doc"
        return repr_once(self, "Field", [*names.split(), "_field_type"], ",")

    def __set_name__(self, owner: Any, name: str) -> None:
        """The default takes this object's place in the class, and may want to know its name."""
        if hasattr(type(self.default), "__set_name__"):
            self.default.__set_name__(owner, name)


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: bool = True,
    repr: bool = True,
    hash: bool | None = None,
    compare: bool = True,
    metadata: Any = None,
    kw_only: Any = MISSING,
    doc: str | None = None,
) -> Field:
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("cannot specify both default and default_factory")
    return Field(default, default_factory, init, repr, hash, compare, metadata, kw_only, doc)


def _named_at_start(source: str, cls: type) -> Any:
    """What the text before any `[` names in the module of `cls`, without running anything."""
    first, *rest = [part.strip() for part in source.partition("[")[0].split(".")]
    found = _globals_of_module(cls.__module__).get(first)
    return getattr(found, rest[0], None) if rest and isinstance(found, type(sys)) else found


def _kind_of(hint: Any, cls: type) -> Any:
    """One of the three kinds of field, or KW_ONLY."""
    if isinstance(hint, ForwardRef):
        hint = hint.__forward_arg__
    if isinstance(hint, str):
        hint = _named_at_start(hint, cls)
    if hint is InitVar or type(hint) is InitVar:
        return INIT_ONLY
    if hint is KW_ONLY:
        return KW_ONLY
    # Asking `typing` itself would make it load ClassVar for programs that never use it.
    form = _globals_of_module("typing").get("ClassVar", MISSING)
    if hint is form or (type(hint) is not type and getattr(hint, "__origin__", None) is form):
        return CLASS_VARIABLE
    return ORDINARY


def _check(made: Field) -> None:
    name, default = made.name, made.default
    if made._field_type is not ORDINARY:
        if made.default_factory is not MISSING:
            raise TypeError(f"field {name} cannot have a default factory")
        if made._field_type is CLASS_VARIABLE and made.kw_only is not MISSING:
            raise TypeError(f"field {name} is a ClassVar but specifies kw_only")
    elif default is not MISSING and type(default).__hash__ is None:
        raise ValueError(
            f"mutable default {type(default)} for field {name} is not allowed: use default_factory"
        )


def _describe(cls: type, name: str, hint: Any, kind: Named) -> Field:
    """The field, whose default, if it has one, is left in the class."""
    made = getattr(cls, name, MISSING)
    if not isinstance(made, Field):
        is_slot = hasattr(made, "__objclass__") and hasattr(made, "__set__")
        made = Field(MISSING if is_slot else made, MISSING, True, True, None, True, None, MISSING)
    elif made.default is not MISSING:
        setattr(cls, name, made.default)
    elif name in cls.__dict__:
        delattr(cls, name)
    made.name, made.type, made._field_type = name, hint, kind
    _check(made)
    return made


def collect_fields(cls: type, kw_only: bool) -> dict[str, Field]:
    found: dict[str, Field] = {}
    for base in reversed(cls.__mro__[1:-1]):
        found.update(getattr(base, "__dataclass_fields__", ()))
    annotations = get_annotations(cls, format=_FORWARDREF)
    for name, value in cls.__dict__.items():
        if type(value) is Field and name not in annotations:
            raise TypeError(f"{name!r} is a field but has no type annotation")
    has_marker = False
    for name, hint in annotations.items():
        kind = _kind_of(hint, cls)
        if kind is not KW_ONLY:
            made = found[name] = _describe(cls, name, hint, kind)
            if made.kw_only is MISSING and kind is not CLASS_VARIABLE:
                made.kw_only = kw_only or has_marker
        elif has_marker:
            raise TypeError(f"{name!r} is KW_ONLY, but KW_ONLY has already been specified")
        else:
            has_marker = True
    return found
