"""EnumType and Enum.

A member is a plain attribute of its class, so reading it costs what any class attribute does. Only
one whose name is also that of an inherited property, such as `value`, stands behind a descriptor.
"""

import sys
from types import DynamicClassAttribute, MappingProxyType

from _types import inherited

from ._body import EnumDict, as_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

ABSENT: Any = object()
_set_class_attribute = type.__setattr__


class MemberProperty(DynamicClassAttribute):
    """A property of members, which on the class gives the member of the same name, if any."""

    __module__ = "enum"
    member: Any = None
    name = clsname = ""

    def __set_name__(self, ownerclass: type, name: str) -> None:
        self.name, self.clsname = name, ownerclass.__name__

    def __get__(self, instance: Any, ownerclass: Any = None) -> Any:
        if instance is None:
            if self.member is None:
                raise AttributeError(f"{ownerclass!r} has no attribute {self.name!r}")
            return self.member
        if self.fget is None:
            raise AttributeError(f"{ownerclass!r} member has no attribute {self.name!r}")
        return self.fget(instance)

    def __set__(self: Any, instance: Any, value: Any) -> None:
        complaint = f"<enum {self.clsname!r}> cannot set attribute {self.name!r}"
        self._accessor(self.fset, complaint)(instance, value)

    def __delete__(self: Any, instance: Any) -> None:
        complaint = f"<enum {self.clsname!r}> cannot delete attribute {self.name!r}"
        self._accessor(self.fdel, complaint)(instance)


MemberProperty.__name__ = MemberProperty.__qualname__ = "property"


def _beside(hidden: Any, owner: type, name: str, member: Any) -> MemberProperty:
    """A descriptor that shows the class `member`, and instances the inherited `hidden`."""
    if isinstance(hidden, (DynamicClassAttribute, property)):
        both = MemberProperty(hidden.fget, hidden.fset, hidden.fdel)
    else:

        def read(instance: Any) -> Any:
            own = instance.__dict__.get(name, ABSENT)
            if own is not ABSENT:
                return own
            return hidden.__get__(instance, owner) if hasattr(hidden, "__get__") else hidden

        both = MemberProperty(read, lambda instance, value: instance.__dict__.update({name: value}))
    both.__set_name__(owner, name)
    both.member = member
    return both


def add_name(cls: Any, name: str, member: Any) -> None:
    known = cls._member_map_.get(name, member)
    if known is not member:
        raise NameError(f"{name!r} is already bound: {known!r}")
    hidden = inherited(cls, name, ABSENT)
    is_alone = hidden is ABSENT or hidden is member
    _set_class_attribute(cls, name, member if is_alone else _beside(hidden, cls, name, member))
    cls._member_map_[name] = member


def find_member(cls: Any, value: Any) -> Any:
    """The member with this value, or None. Unhashable values are searched for one by one."""
    try:
        return cls._value2member_map_.get(value)
    except TypeError:
        pairs = [(each._value_, each) for each in cls._member_map_.values()]
        return next((each for held, each in pairs + cls._unhashable_ if held == value), None)


def add_value(cls: Any, value: Any, member: Any) -> None:
    try:
        cls._value2member_map_.setdefault(value, member)
    except TypeError:
        cls._unhashable_.append((value, member))


def _instantiate(cls: Any, name: str, value: Any) -> Any:
    data_type = cls._member_type_
    args = value if isinstance(value, tuple) and data_type is not tuple else (value,)
    member = cls._new_member_(cls, *args) if cls._use_args_ else object.__new__(cls)
    if not hasattr(member, "_value_"):
        try:
            member._value_ = value if data_type is object else data_type(*args)
        except Exception as error:
            raise TypeError("_value_ not set in __new__, unable to create it") from error
    member._name_ = name
    member.__objclass__ = cls
    member.__init__(*args)
    member._sort_order_ = len(cls._member_names_)
    return member


class _Members:
    """Makes the members from __set_name__, so that they exist when __init_subclass__ runs."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values
        self.error: Exception | None = None

    def __set_name__(self, cls: Any, own_name: str) -> None:
        type.__delattr__(cls, own_name)
        try:
            for name, value in self.values.items():
                member = _instantiate(cls, name, value)
                original = find_member(cls, member._value_)
                if original is None and cls._admit(member):
                    cls._member_names_.append(name)
                add_name(cls, name, member if original is None else original)
                if original is None:
                    add_value(cls, member._value_, member)
        except Exception as error:
            self.error = error  # To be raised later, without a note about this class.


def _is_enum(cls: type) -> bool:
    return isinstance(cls, EnumType)


def _enum_base(name: str, bases: tuple[type, ...]) -> Any:
    """The last base, which has to be an enumeration without members."""
    for base in bases:
        if isinstance(base, EnumType) and base._member_names_:
            raise TypeError(f"<enum {name!r}> cannot extend {base!r}")
    if bases and not _is_enum(bases[-1]):
        raise TypeError(
            "new enumerations should be created as "
            "`EnumName([mixin_type, ...] [data_type,] enum_type)`"
        )
    return bases[-1] if bases else None


def _data_type_in(base: Any) -> Any:
    """The class that holds data for `base`, or object if it only mixes in methods."""
    if _is_enum(base):
        return base._member_type_
    holds_data = base.__new__ != object.__new__ or hasattr(base, "__dataclass_fields__")
    return base if holds_data else object


def _data_type(name: str, bases: tuple[type, ...]) -> Any:
    found = {_data_type_in(base) for base in bases} - {object}
    if len(found) > 1:
        raise TypeError(f"too many data types for {name!r}: {found!r}")
    return found.pop() if found else object


def _fields_repr(value: Any) -> str:
    shown = [name for name, field in value.__dataclass_fields__.items() if field.repr]
    return ", ".join(f"{name}={getattr(value, name)!r}" for name in shown)


def _value_repr(bases: tuple[Any, ...]) -> Any:
    """What shows a member's value, or None for repr()."""
    for base in bases:
        if _is_enum(base):
            return base._value_repr_
        if base.__repr__ != object.__repr__:
            options = getattr(base, "__dataclass_params__", None)
            return _fields_repr if options and options.repr else base.__repr__
    return None


def _constructor(body: EnumDict, data_type: Any, base: Any) -> Any:
    """The __new__ that makes members. Afterwards the class's __new__ only looks them up."""
    candidates = [body.get("__new__")]
    if base is not None:
        candidates += [getattr(owner, "__new_member__", None) for owner in (data_type, base)]
        candidates += [data_type.__new__, base.__new__]
    for candidate in candidates:
        if candidate is not None and candidate not in (object.__new__, look_up):
            return candidate.__func__ if isinstance(candidate, staticmethod) else candidate
    return object.__new__


def _settle_text_methods(cls: Any, body: EnumDict, base: Any) -> None:
    """A data type comes first in the MRO, but decides how members show only under ReprEnum."""
    data_type = cls._member_type_
    names = [name for name in _TEXT_METHODS if name not in body]
    if ReprEnum in cls.__bases__:
        own_str = data_type.__str__ != object.__str__
        kept = {"__str__": data_type.__str__ if own_str else data_type.__repr__}
        kept["__format__"] = data_type.__format__
        for name, method in kept.items():
            if name in names:
                names.remove(name)
                _set_class_attribute(cls, name, method)
    for name in names:
        found = inherited(cls, name, None)
        if found in (inherited(data_type, name, None), inherited(object, name, None)):
            _set_class_attribute(cls, name, inherited(base, name, None))


_TEXT_METHODS = ("__repr__", "__str__", "__format__", "__reduce_ex__")


def _check_order(cls: Any, order: Any) -> None:
    """`_order_` may also name aliases, which do not count."""
    aliases = cls._member_map_.keys() - cls._member_names_
    expected = [name for name in as_names(order) if name not in aliases]
    if expected != cls._member_names_:
        raise TypeError(
            f"member order does not match _order_:\n  {cls._member_names_!r}\n  {expected!r}"
        )


def _missing_member(cls: Any, value: Any) -> Any:
    if not cls._member_map_:
        raise TypeError(f"{cls!r} has no members; specify `names=()` to create an empty enum")
    invalid = ValueError(f"{value!r} is not a valid {cls.__qualname__}")
    try:
        found = cls._missing_(value)
        if found is not None and not cls._accepts_substitute(found):
            raise TypeError(
                f"error in {cls.__name__}._missing_: returned {found!r} "
                "instead of None or a valid member"
            )
    except Exception as error:
        if not isinstance(error, ValueError):
            error.__context__ = invalid
        raise
    if found is None:
        raise invalid
    return found


def look_up(cls: Any, value: Any) -> Any:
    """Color(1)"""
    found = value if type(value) is cls else find_member(cls, value)
    if found is None and cls._unhashable_:
        found = next((member for held, member in cls._unhashable_ if held == value), None)
    return _missing_member(cls, value) if found is None else found


def _named_values(base: Any, names: Any, start: int) -> list[tuple[str, Any]]:
    """The members that the functional form was given, in any of its four ways."""
    given = as_names(names)
    if not given or not isinstance(given[0], str):
        return given  # type: ignore[return-value]
    if not isinstance(names, (str, list, tuple)):
        return [(name, names[name]) for name in given]
    values: list[Any] = []
    for name in given:
        values.append(base._generate_next_value_(name, start, len(values), values[:]))
    return list(zip(given, values, strict=True))


def _define(base: Any, title: str, names: Any, options: dict[str, Any]) -> Any:
    """Enum("Color", "RED GREEN")"""
    bases = (base,) if options["type"] is None else (options["type"], base)
    metaclass: Any = type(base)
    body = metaclass.__prepare__(title, bases)
    for name, value in _named_values(base, () if names is None else names, options["start"]):
        body[name] = value
    body["__module__"] = options["module"] or sys._getframe(2).f_globals.get("__name__")
    body["__qualname__"] = options["qualname"] or title
    return metaclass.__new__(metaclass, title, bases, body, boundary=options["boundary"])


class EnumType(type):
    __module__ = "enum"

    if TYPE_CHECKING:
        _member_names_: list[str]
        _member_map_: dict[str, Any]

    @classmethod
    def __prepare__(metacls, cls: str, bases: tuple[type, ...], /, **kwds: Any) -> EnumDict:
        body = EnumDict(cls)
        base = _enum_base(cls, bases)
        if base is not None:
            body["_generate_next_value_"] = base._generate_next_value_
        return body

    def __new__(
        metacls,
        cls: str,
        bases: tuple[type, ...],
        classdict: EnumDict,
        *,
        boundary: Any = None,
        **kwds: Any,
    ) -> Any:
        base = _enum_base(cls, bases)
        members = _Members({name: classdict[name] for name in classdict.member_names})
        if invalid := members.values.keys() & ("mro", ""):
            raise ValueError("invalid enum member name(s) " + ",".join(map(repr, invalid)))
        namespace = metacls._namespace(cls, bases, classdict, base)
        if boundary is not None:
            namespace["_boundary_"] = boundary
        namespace["_pending_members_"] = members
        made: Any = super().__new__(metacls, cls, bases, namespace, **kwds)
        if members.error is not None:
            raise members.error
        if len(bases) > 1:
            _settle_text_methods(made, classdict, base)
        if "__new__" in classdict:
            made.__new_member__ = staticmethod(made._new_member_)
        made.__new__ = staticmethod(look_up)
        made._complete(classdict)
        order = classdict.get("_order_", classdict.get("__order__"))
        if order is not None:
            _check_order(made, order)
        return made

    @staticmethod
    def _namespace(name: str, bases: tuple[type, ...], body: EnumDict, base: Any) -> dict[str, Any]:
        """All that the class starts with: what is not a member, and its empty tables."""
        left_out = {*body._members, *body._ignored, "_ignore_", "_order_", "__order__"}
        namespace = {key: value for key, value in body.items() if key not in left_out}
        data_type = _data_type(name, bases)
        constructor = _constructor(body, data_type, base)
        namespace.update(
            _generate_next_value_=staticmethod(body._next_value),
            _new_member_=staticmethod(constructor),
            _use_args_=constructor != object.__new__,
            _member_type_=data_type,
            _value_repr_=staticmethod(_value_repr(bases)),
            _member_names_=[],
            _member_map_={},
            _value2member_map_={},
            _unhashable_=[],
        )
        return namespace

    def __call__(
        cls: Any,
        value: Any,
        names: Any = ABSENT,
        *values: Any,
        module: str | None = None,
        qualname: str | None = None,
        type: type | None = None,
        start: int = 1,
        boundary: Any = None,
    ) -> Any:
        if cls._member_map_ or (names is ABSENT and type is None):
            return cls.__new__(cls, value if names is ABSENT else (value, names, *values))
        options = {"module": module, "qualname": qualname, "type": type, "start": start}
        return _define(
            cls, value, None if names is ABSENT else names, {**options, "boundary": boundary}
        )

    def __bool__(cls) -> bool:
        return True

    def __len__(cls) -> int:
        return len(cls._member_names_)

    def __iter__(cls) -> Iterator[Any]:
        return map(cls._member_map_.__getitem__, cls._member_names_)

    def __reversed__(cls) -> Iterator[Any]:
        return map(cls._member_map_.__getitem__, reversed(cls._member_names_))

    def __getitem__(cls, name: str) -> Any:
        return cls._member_map_[name]

    def __contains__(cls: Any, value: Any) -> bool:
        return isinstance(value, cls) or bool(cls._has_value(value))

    @property
    def __members__(cls) -> Any:
        return MappingProxyType(cls._member_map_)

    def __repr__(cls: Any) -> str:
        return f"<{'flag' if hasattr(cls, '_flag_mask_') else 'enum'} {cls.__name__!r}>"

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"cannot reassign member {name!r}")
        super().__setattr__(name, value)

    def __delattr__(cls, name: str) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"{cls.__name__!r} cannot delete member {name!r}.")
        super().__delattr__(name)

    def __dir__(cls: Any) -> list[str]:
        special = "class contains doc getitem iter len members module name qualname init_subclass"
        names = {*cls._member_names_, *(f"__{name}__" for name in special.split())}
        if cls._use_args_:
            names.add("__new__")
        if cls._member_type_ is not object:
            names.update(dir(cls._member_type_))
        return sorted(names)


class Enum(metaclass=EnumType):
    __module__ = "enum"

    if TYPE_CHECKING:
        _name_: Any
        _value_: Any

    @MemberProperty
    def name(self) -> Any:
        return self._name_

    @MemberProperty
    def value(self) -> Any:
        return self._value_

    def __init__(self, *args: Any, **kwds: Any) -> None:
        pass

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        if not last_values:
            return start
        try:
            highest = max(last_values)
        except TypeError:
            raise TypeError("unable to sort non-numeric values") from None
        try:
            return highest + 1
        except TypeError:
            raise TypeError(f"unable to increment {highest!r}") from None

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    def _add_alias_(self, name: str) -> None:
        add_name(type(self), name, self)

    def _add_value_alias_(self, value: Any) -> None:
        holder = find_member(type(self), value)
        if holder is None:
            add_value(type(self), value, self)
        elif holder is not self:
            raise ValueError(f"{value!r} is already bound: {holder!r}")

    def __repr__(self: Any) -> str:
        show = self._value_repr_ or repr
        return f"<{type(self).__name__}.{self._name_}: {show(self._value_)}>"

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, format_spec: str) -> str:
        return format(str(self), format_spec)

    def __dir__(self: Any) -> list[str]:
        names = {"__class__", "__doc__", "__eq__", "__hash__", "__module__"}
        if self._member_type_ is not object:
            names.update(object.__dir__(self))
        public = {name for name in self.__dict__ if name[0] != "_"}
        for ancestor in type(self).__mro__:
            public.update(name for name in ancestor.__dict__ if name[0] != "_")
        for name in self._member_map_:
            if not isinstance(inherited(type(self), name, None), MemberProperty):
                public.discard(name)
        return sorted(names | public)

    def __reduce_ex__(self, proto: Any) -> Any:
        return type(self), (self._value_,)

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any) -> Any:
        return self

    # The four places where flags differ.

    @classmethod
    def _admit(cls, member: Any) -> bool:
        """Takes note of a member with a new value. Is it one that iterating shows?"""
        return True

    @classmethod
    def _complete(cls, body: EnumDict) -> None:
        """Runs once all the members are made."""

    @classmethod
    def _accepts_substitute(cls, found: Any) -> bool:
        """May _missing_() return this?"""
        return isinstance(found, cls)

    @classmethod
    def _has_value(cls: Any, value: Any) -> bool:
        return find_member(cls, value) is not None or any(
            held == value for held, _ in cls._unhashable_
        )


class ReprEnum(Enum):
    __module__ = "enum"

    def __init_subclass__(cls: Any, **kwds: Any) -> None:
        if cls._member_type_ is object:
            raise TypeError(
                "ReprEnum subclasses must be mixed with a data type (i.e. int, str, float, etc.)"
            )
        super().__init_subclass__(**kwds)


def unique(enumeration: Any) -> Any:
    aliases = [
        f"{name} -> {member.name}"
        for name, member in enumeration.__members__.items()
        if name != member.name
    ]
    if aliases:
        raise ValueError(f"duplicate values found in {enumeration!r}: {', '.join(aliases)}")
    return enumeration
