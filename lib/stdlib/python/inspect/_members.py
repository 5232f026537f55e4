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


def classify_class_attrs(cls: type) -> list[Attribute]:
    metaclass: type = type(cls)
    owners = [(owner, owner.__dict__) for owner in (*cls.__mro__, *metaclass.__mro__)]
    names = set(dir(cls))
    for _, members in owners:
        names.update(
            key for key in members if isinstance(members[key], types.DynamicClassAttribute)
        )
    found = []
    for name in sorted(names):
        for owner, members in owners:
            if name in members:
                found.append(Attribute(name, _kind_of(name, members[name]), owner, members[name]))
                break
    return found
