"""The methods that @dataclass adds.

Those that programs call in their inner loops are written out as source and compiled, all in one go,
so that they run as hand-written ones do. The others are closures, which cost less to make.
"""

from annotationlib import _globals_of_module  # type: ignore[attr-defined]

from ._fields import CLASS_VARIABLE, INIT_ONLY, MISSING, ORDINARY, Field, Named, repr_once

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FROM_FACTORY = Named("<factory>")
_ORDERINGS = {"__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}


class FrozenInstanceError(AttributeError):
    __module__ = "dataclasses"


class _Source:
    """Methods being written, and the values that they refer to."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.lines: list[str] = []
        self.values: list[Any] = []

    def refer(self, value: Any) -> str:
        """A variable that holds `value`, and that no field is likely to hide."""
        self.values.append(value)
        return f"__value_{len(self.values)}__"

    def define(self, name: str, parameters: str, body: list[str]) -> None:
        self.names.append(name)
        self.lines.append(f"def {name}({parameters}):\n  " + "\n  ".join(body))

    def compile(self, module: str) -> dict[str, Any]:
        if not self.names:
            return {}
        variables = ",".join([f"__value_{n + 1}__" for n in range(len(self.values))])
        lines = [f"def make({variables}):", *self.lines, f"return {','.join(self.names)},"]
        scope: dict[str, Any] = {}
        exec("\n ".join(lines), _globals_of_module(module), scope)
        return dict(zip(self.names, scope["make"](*self.values), strict=True))


def _parameter(source: _Source, field: Field) -> str:
    default = field.default if field.default_factory is MISSING else _FROM_FACTORY
    return str(field.name) if default is MISSING else f"{field.name}={source.refer(default)}"


def _parameters(source: _Source, fields: list[Field]) -> list[str]:
    positional: list[str] = []
    keywords = [_parameter(source, field) for field in fields if field.kw_only]
    for field in fields:
        if not field.kw_only:
            text = _parameter(source, field)
            if positional and "=" in positional[-1] and "=" not in text:
                earlier = positional[-1].partition("=")[0]
                raise TypeError(
                    f"non-default argument {field.name!r} follows default argument {earlier!r}"
                )
            positional.append(text)
    return [*positional, "*", *keywords] if keywords else positional


def _initial_value(source: _Source, field: Field, has_slots: bool) -> str | None:
    """An expression, or None if __init__ leaves the field alone."""
    name: str = field.name
    if field.default_factory is not MISSING:
        call = source.refer(field.default_factory) + "()"
        if not field.init:
            return call
        return f"{call} if {name} is {source.refer(_FROM_FACTORY)} else {name}"
    if field.init:
        return name
    return source.refer(field.default) if has_slots and field.default is not MISSING else None


def _write_init(source: _Source, cls: Any, fields: list[Field], options: Any) -> None:
    self = "__dataclass_self__" if "self" in cls.__dataclass_fields__ else "self"
    store = source.refer(object.__setattr__) if options.frozen else None
    body = []
    for field in fields:
        value = field._field_type is ORDINARY and _initial_value(source, field, options.slots)
        if value and store:
            body.append(f"{store}({self},{field.name!r},{value})")
        elif value:
            body.append(f"{self}.{field.name}={value}")
    if hasattr(cls, "__post_init__"):
        extras = [field.name for field in fields if field._field_type is INIT_ONLY]
        body.append(f"{self}.__post_init__({','.join(extras)})")
    parameters = _parameters(source, [field for field in fields if field.init])
    source.define("__init__", ",".join([self, *parameters]), body or ["pass"])


def _as_tuple(owner: str, names: list[str]) -> str:
    return "(" + "".join([f"{owner}.{name}," for name in names]) + ")"


def _write_comparison(source: _Source, name: str, result: str, first: list[str]) -> None:
    type_of = source.refer(type)
    check = f"if {type_of}(other) is {type_of}(self):return {result}"
    source.define(name, "self,other", [*first, check, "return NotImplemented"])


def _write_comparisons(source: _Source, cls: type, names: list[str], options: Any) -> None:
    own = cls.__dict__
    if options.eq and "__eq__" not in own:
        result = " and ".join([f"self.{name}==other.{name}" for name in names]) or "True"
        _write_comparison(source, "__eq__", result, ["if self is other:return True"])
    if options.order:
        for method, symbol in _ORDERINGS.items():
            _refuse_own(cls, method, ". Consider using functools.total_ordering")
            result = _as_tuple("self", names) + symbol + _as_tuple("other", names)
            _write_comparison(source, method, result, [])


def _refuse_own(cls: type, name: str, advice: str = "") -> None:
    if name in cls.__dict__:
        raise TypeError(f"Cannot overwrite attribute {name} in class {cls.__name__}{advice}")


def _write_hash(source: _Source, cls: Any, fields: list[Field], options: Any) -> None:
    own = cls.__dict__
    # Defining __eq__ puts None there, which is not a choice of the class's author.
    is_chosen = "__hash__" in own and not (own["__hash__"] is None and "__eq__" in own)
    if is_chosen:
        if options.unsafe_hash:
            _refuse_own(cls, "__hash__")
    elif options.unsafe_hash or (options.eq and options.frozen):
        names = [each.name for each in fields if (each.compare if each.hash is None else each.hash)]
        call = source.refer(hash) + f"({_as_tuple('self', names)})"
        source.define("__hash__", "self", ["return " + call])
    elif options.eq:
        cls.__hash__ = None


def _repr_method(names: list[str]) -> Any:
    def __repr__(self: Any) -> str:
        return repr_once(self, self.__class__.__qualname__, names, ", ")

    return __repr__


def _frozen_methods(cls: Any, names: list[str]) -> dict[str, Any]:
    """Instances of a subclass that is not a dataclass may still have attributes of their own."""

    def __setattr__(self: Any, name: str, value: Any) -> None:
        if type(self) is cls or name in names:
            raise FrozenInstanceError(f"cannot assign to field {name!r}")
        super(cls, self).__setattr__(name, value)

    def __delattr__(self: Any, name: str) -> None:
        if type(self) is cls or name in names:
            raise FrozenInstanceError(f"cannot delete field {name!r}")
        super(cls, self).__delattr__(name)

    return {"__setattr__": __setattr__, "__delattr__": __delattr__}


def add_methods(cls: Any, options: Any) -> None:
    fields = [f for f in cls.__dataclass_fields__.values() if f._field_type is not CLASS_VARIABLE]
    stored = [field for field in fields if field._field_type is ORDINARY]
    own = cls.__dict__
    source = _Source()
    if options.init:
        _write_init(source, cls, fields, options)
    _write_comparisons(source, cls, [field.name for field in stored if field.compare], options)
    _write_hash(source, cls, stored, options)
    methods = source.compile(cls.__module__)
    if "__init__" in own:
        methods.pop("__init__", None)
    elif options.init:
        hints = {field.name: field.type for field in fields if field.init}
        methods["__init__"].__annotations__ = {**hints, "return": None}
    if options.repr and "__repr__" not in own:
        methods["__repr__"] = _repr_method([field.name for field in stored if field.repr])
    if options.frozen:
        for name, method in _frozen_methods(cls, [field.name for field in stored]).items():
            _refuse_own(cls, name)
            methods[name] = method
    for name, method in methods.items():
        method.__qualname__ = f"{cls.__qualname__}.{name}"
        setattr(cls, name, method)
    if options.match_args and "__match_args__" not in own:
        positional = [field.name for field in fields if field.init and not field.kw_only]
        cls.__match_args__ = tuple(positional)  # type: ignore[misc]
