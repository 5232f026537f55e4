"""Looking at attributes without running the code that computes them."""

import types
from collections import namedtuple

from _types import inherited

from . import _ABSENT, _has, _members_by, isdatadescriptor, isroutine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Attribute = namedtuple("Attribute", "name kind defining_class object")


def _own_attribute(instance: Any, name: str) -> Any:
    if issubclass(type(instance), type):
        return inherited(instance, name, _ABSENT)
    shadow = inherited(type(instance), "__dict__", None)
    if isinstance(shadow, property):  # Reading it would run code.
        return _ABSENT
    try:
        return dict.get(object.__getattribute__(instance, "__dict__"), name, _ABSENT)
    except (AttributeError, TypeError):
        return _ABSENT


def getattr_static(obj: Any, attr: str, default: Any = _ABSENT) -> Any:
    shared = inherited(type(obj), attr, _ABSENT)
    overrides = (
        not issubclass(type(obj), type) and isdatadescriptor(shared) and _has(shared, "__get__")
    )
    for found in (_ABSENT if overrides else _own_attribute(obj, attr), shared, default):
        if found is not _ABSENT:
            return found
    raise AttributeError(attr)


def getmembers_static(object: Any, predicate: Any = None) -> list[tuple[str, Any]]:
    return _members_by(getattr_static, object, predicate)


def _kind_of(name: str, member: Any) -> str:
    if name == "__new__":
        return "static method"
    kinds = {staticmethod: "static method", classmethod: "class method", property: "property"}
    for descriptor, kind in kinds.items():
        if isinstance(member, descriptor):
            return kind
    return "method" if isroutine(member) else "data"


def _classified(cls: type, name: str) -> Attribute | None:
    metaclass: type = type(cls)
    for owner in (*cls.__mro__, *metaclass.__mro__):
        member = owner.__dict__.get(name, _ABSENT)
        is_hidden = isinstance(member, types.DynamicClassAttribute) and hasattr(cls, name)
        if member is not _ABSENT and not is_hidden:
            return Attribute(name, _kind_of(name, member), owner, member)
    computed = getattr(cls, name, _ABSENT)  # By the interpreter, or a metaclass's __getattr__.
    if computed is _ABSENT:
        return None
    return Attribute(name, _kind_of(name, computed), metaclass, computed)


def classify_class_attrs(cls: type) -> list[Attribute]:
    names = set(dir(cls))
    for ancestor in cls.__mro__:
        for name, member in ancestor.__dict__.items():
            if isinstance(member, types.DynamicClassAttribute):
                names.add(name)
    found = [_classified(cls, name) for name in sorted(names)]
    return [each for each in found if each is not None]


def getclasstree(classes: list[type], unique: bool = False) -> list[Any]:
    below: dict[type, list[type]] = {}
    for cls in dict.fromkeys(classes):
        for base in cls.__bases__:
            below.setdefault(base, []).append(cls)
            if unique and base in classes:
                break

    def nested(level: list[type]) -> list[Any]:
        entries: list[Any] = []
        for cls in sorted(level, key=lambda each: (each.__module__, each.__name__)):
            entries.append((cls, cls.__bases__))
            if cls in below:
                entries.append(nested(below[cls]))
        return entries

    placed = {cls for level in below.values() for cls in level}
    return nested(list({*below, *classes} - placed))
