"""The names of the interpreter's own types, and the parts of the `class` statement as functions."""

from _types import GenericAlias
from _types import Union as UnionType
from _types import make_awaitable as _make_awaitable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any


def _current_traceback() -> Any:
    try:
        raise ValueError
    except ValueError as error:
        return error.__traceback__


def _sample_coroutine() -> Any:
    async def nothing() -> None:
        pass

    sample = nothing()
    sample.close()
    return sample


async def _sample_async_generator() -> Any:
    yield


def _sample_cell(held: Any = None) -> Any:
    reader: Any = lambda: held  # noqa: E731
    return reader.__closure__[0]


# Each of these is the type of its sample, which is made only if the name is used.
_SAMPLES: dict[str, Callable[[], Any]] = {
    "AsyncGeneratorType": _sample_async_generator,
    "CellType": _sample_cell,
    "ClassMethodDescriptorType": lambda: dict.__dict__["fromkeys"],
    "CodeType": lambda: _sample_cell.__code__,
    "CoroutineType": _sample_coroutine,
    "FrameType": lambda: _current_traceback().tb_frame,
    "GeneratorType": lambda: (item for item in "a"),
    "GetSetDescriptorType": lambda: _slot_of_new_class(),
    "MemberDescriptorType": lambda: _slot_of_new_class(),
    "MethodDescriptorType": lambda: str.join,
    "MethodWrapperType": lambda: object().__str__,
    "ModuleType": lambda: __import__("_types"),
    "TracebackType": _current_traceback,
    "WrapperDescriptorType": lambda: object.__init__,
}


def _slot_of_new_class() -> Any:
    return type("Sample", (), {"__slots__": ("slot",)}).__dict__["slot"]


def __getattr__(name: str) -> type:
    if name not in _SAMPLES:
        raise AttributeError(f"module 'types' has no attribute {name!r}")
    found = globals()[name] = type(_SAMPLES[name]())
    return found


def __dir__() -> list[str]:
    return list({*globals(), *_SAMPLES})


class SimpleNamespace:
    def __init__(self, mapping_or_iterable: Any = None, /, **kwargs: Any) -> None:
        if mapping_or_iterable is not None:
            kwargs = dict(mapping_or_iterable) | kwargs
        for name, value in kwargs.items():
            object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        title = "namespace" if type(self) is SimpleNamespace else type(self).__name__
        if id(self) in _being_printed:
            return title + "(...)"
        _being_printed.add(id(self))
        try:
            shown = [f"{name}={value!r}" for name, value in self.__dict__.items()]
        finally:
            _being_printed.discard(id(self))
        return f"{title}({', '.join(shown)})"

    def __eq__(self, other: object) -> Any:
        if issubclass(type(other), SimpleNamespace):
            return self.__dict__ == other.__dict__
        return NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), self.__dict__

    def __replace__(self, /, **changes: Any) -> SimpleNamespace:
        copy = type(self)()
        copy.__dict__.update(self.__dict__, **changes)
        return copy


_being_printed: set[int] = set()

BuiltinFunctionType = BuiltinMethodType = type(len)
EllipsisType = type(...)
FunctionType = LambdaType = type(_sample_cell)
MappingProxyType = type(SimpleNamespace.__dict__)
MethodType = type(SimpleNamespace().__repr__)
NoneType = type(None)
NotImplementedType = type(NotImplemented)


class DynamicClassAttribute:
    """A property that only instances have. On the class, the metaclass's __getattr__ answers."""

    def __init__(
        self, fget: Any = None, fset: Any = None, fdel: Any = None, doc: str | None = None
    ) -> None:
        self.fget, self.fset, self.fdel = fget, fset, fdel
        self._own_doc = doc
        self.__doc__ = doc or getattr(fget, "__doc__", None)
        self.__isabstractmethod__ = bool(getattr(fget, "__isabstractmethod__", False))

    def __get__(self, instance: Any, ownerclass: type | None = None) -> Any:
        if instance is not None:
            return self._accessor(self.fget, "unreadable attribute")(instance)
        if self.__isabstractmethod__:
            return self
        raise AttributeError

    def __set__(self, instance: Any, value: Any) -> None:
        self._accessor(self.fset, "can't set attribute")(instance, value)

    def __delete__(self, instance: Any) -> None:
        self._accessor(self.fdel, "can't delete attribute")(instance)

    @staticmethod
    def _accessor(function: Any, complaint: str) -> Any:
        if function is None:
            raise AttributeError(complaint)
        return function

    def getter(self, fget: Any) -> Any:
        return type(self)(fget, self.fset, self.fdel, self._own_doc)

    def setter(self, fset: Any) -> Any:
        return type(self)(self.fget, fset, self.fdel, self._own_doc)

    def deleter(self, fdel: Any) -> Any:
        return type(self)(self.fget, self.fset, fdel, self._own_doc)


def resolve_bases(bases: Iterable[Any]) -> Any:
    resolved: list[Any] = []
    is_changed = False
    for base in bases:
        if isinstance(base, type) or not hasattr(base, "__mro_entries__"):
            resolved.append(base)
            continue
        entries = base.__mro_entries__(bases)
        if not isinstance(entries, tuple):
            raise TypeError("__mro_entries__ must return a tuple")
        resolved += entries
        is_changed = True
    return tuple(resolved) if is_changed else bases


def _most_derived(metaclasses: list[type]) -> type:
    for candidate in metaclasses:
        if all(issubclass(candidate, other) for other in metaclasses):
            return candidate
    raise TypeError(
        "metaclass conflict: the metaclass of a derived class must be a (non-strict) "
        "subclass of the metaclasses of all its bases"
    )


def prepare_class(
    name: str, bases: tuple[Any, ...] = (), kwds: dict[str, Any] | None = None
) -> tuple[Any, Any, dict[str, Any]]:
    keywords = dict(kwds or ())
    metaclass = keywords.pop("metaclass", type(bases[0]) if bases else type)
    if isinstance(metaclass, type):
        metaclass = _most_derived([metaclass, *map(type, bases)])
    prepare = getattr(metaclass, "__prepare__", None)
    return metaclass, prepare(name, bases, **keywords) if prepare else {}, keywords


def new_class(
    name: str,
    bases: tuple[Any, ...] = (),
    kwds: dict[str, Any] | None = None,
    exec_body: Callable[[Any], Any] | None = None,
) -> Any:
    classes = resolve_bases(bases)
    metaclass, namespace, keywords = prepare_class(name, classes, kwds)
    if exec_body is not None:
        exec_body(namespace)
    if classes is not bases:
        namespace["__orig_bases__"] = bases
    return metaclass(name, classes, namespace, **keywords)


def get_original_bases(cls: type, /) -> Any:
    if not isinstance(cls, type):
        raise TypeError(f"Expected an instance of type, not {type(cls).__name__!r}")
    return cls.__dict__.get("__orig_bases__", cls.__bases__)


_CO_GENERATOR, _CO_COROUTINE = 0x20, 0x80


class _GeneratorWrapper:
    """Makes a generator awaitable."""

    def __init__(self, generator: Any) -> None:
        self._generator = generator

    def __getattr__(self, name: str) -> Any:
        if name.startswith("cr_"):
            name = "gi_yieldfrom" if name == "cr_await" else "gi_" + name[3:]
        return getattr(self._generator, name)

    def __dir__(self) -> list[str]:
        parts = ("code", "frame", "running", "suspended")
        forwarded = [prefix + part for prefix in ("cr_", "gi_") for part in parts]
        return [*object.__dir__(self), *forwarded, "cr_await", "gi_yieldfrom"]

    def __await__(self) -> Any:
        is_real = type(self._generator) is __getattr__("GeneratorType")
        return self._generator if is_real else self

    __iter__ = __await__

    def __next__(self) -> Any:
        return next(self._generator)

    def send(self, value: Any) -> Any:
        return self._generator.send(value)

    def throw(self, kind: Any, *details: Any) -> Any:
        return self._generator.throw(kind, *details)

    def close(self) -> Any:
        return self._generator.close()


def coroutine(func: Any) -> Any:
    if not callable(func):
        raise TypeError("types.coroutine() expects a callable")
    flags = func.__code__.co_flags if type(func) is FunctionType else 0
    if flags & _CO_GENERATOR:
        _make_awaitable(func.__code__)
    if flags & (_CO_GENERATOR | _CO_COROUTINE):
        return func
    from collections.abc import Coroutine, Generator
    from functools import wraps
    from inspect import isawaitable

    @wraps(func)
    def awaitable(*args: Any, **kwargs: Any) -> Any:
        result = func(*args, **kwargs)
        needs_help = isinstance(result, Generator) and not (
            isinstance(result, Coroutine) or isawaitable(result)
        )
        return _GeneratorWrapper(result) if needs_help else result

    return awaitable


__all__ = [
    "BuiltinFunctionType",
    "BuiltinMethodType",
    "DynamicClassAttribute",
    "EllipsisType",
    "FunctionType",
    "GenericAlias",
    "LambdaType",
    "MappingProxyType",
    "MethodType",
    "NoneType",
    "NotImplementedType",
    "SimpleNamespace",
    "UnionType",
    "coroutine",
    "get_original_bases",
    "new_class",
    "prepare_class",
    "resolve_bases",
]
__all__ += list(_SAMPLES)
