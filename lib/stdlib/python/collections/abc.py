"""The abstract base classes of containers, iterators and awaitables."""

from abc import ABCMeta, abstractmethod
from collections import deque

from _types import GenericAlias, array, inherited

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The classes that any class belongs to by having these methods. It is filled in at the end.
_SUFFICIENT_METHODS: dict[type, tuple[str, ...]] = {}
_ABSENT = object()


def _has_sufficient_methods(cls: type, candidate: type) -> Any:
    names = _SUFFICIENT_METHODS.get(cls)
    if names and all(inherited(candidate, name, None) is not None for name in names):
        return True
    return NotImplemented


_by_methods: Any = classmethod(_has_sufficient_methods)
_generic: Any = classmethod(GenericAlias)


class Hashable(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _by_methods

    @abstractmethod
    def __hash__(self) -> int:
        return 0


class Sized(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _by_methods

    @abstractmethod
    def __len__(self) -> int:
        return 0


class Container(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _by_methods
    __class_getitem__ = _generic

    @abstractmethod
    def __contains__(self, x: Any) -> bool:
        return False


class Buffer(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _by_methods

    @abstractmethod
    def __buffer__(self, flags: int, /) -> memoryview:
        raise NotImplementedError


class Callable(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _by_methods

    @abstractmethod
    def __call__(self, *args: Any, **kwds: Any) -> Any:
        return False

    def __class_getitem__(cls, key: Any) -> Any:
        if not isinstance(key, tuple) or len(key) != 2:
            raise TypeError("Callable must be used as Callable[[arg, ...], result].")
        takes, gives = key
        if isinstance(takes, (list, tuple)):
            return _CallableAlias(cls, (*takes, gives))
        if not _stands_for_parameters(takes):
            raise TypeError(
                f"Expected a list of types, an ellipsis, ParamSpec, or Concatenate. Got {takes}"
            )
        return _CallableAlias(cls, key)


def _stands_for_parameters(hint: Any) -> bool:
    """Is it `...`, a ParamSpec or a Concatenate?"""
    return hint is ... or getattr(type(hint), "_is_parameter_list", False)


class _CallableAlias(GenericAlias):  # type: ignore[misc]
    """Callable[[int, str], bool], whose __args__ are flat: (int, str, bool)."""

    __slots__ = ()

    def _as_written(self) -> tuple[Any, Any]:
        *takes, gives = self.__args__
        return (takes[0] if len(takes) == 1 and _stands_for_parameters(takes[0]) else takes), gives

    def __repr__(self) -> str:
        return repr(GenericAlias(self.__origin__, self._as_written()))

    def __getitem__(self, key: Any) -> Any:
        arguments = super().__getitem__(key).__args__
        if isinstance(arguments[0], (list, tuple)):
            arguments = (*arguments[0], *arguments[1:])
        return _CallableAlias(self.__origin__, arguments)


# Iterators and awaitables


class Iterable(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _by_methods
    __class_getitem__ = _generic

    @abstractmethod
    def __iter__(self) -> Any:
        yield from ()


class Iterator(Iterable):
    __slots__ = ()

    @abstractmethod
    def __next__(self) -> Any:
        raise StopIteration

    def __iter__(self) -> Any:
        return self


class Reversible(Iterable):
    __slots__ = ()

    @abstractmethod
    def __reversed__(self) -> Any:
        yield from ()


def _raise_thrown(kind: Any, value: Any, traceback: Any) -> None:
    if value is None:
        value = kind() if isinstance(kind, type) else kind
    raise value if traceback is None else value.with_traceback(traceback)


def _close_by_throwing(target: Any, description: str) -> None:
    try:
        target.throw(GeneratorExit)
    except (GeneratorExit, StopIteration):
        return
    raise RuntimeError(description + " ignored GeneratorExit")


class Generator(Iterator):
    __slots__ = ()

    def __next__(self) -> Any:
        return self.send(None)

    @abstractmethod
    def send(self, value: Any) -> Any:
        raise StopIteration

    @abstractmethod
    def throw(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        _raise_thrown(typ, val, tb)

    def close(self) -> None:
        _close_by_throwing(self, "generator")


class Awaitable(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _by_methods
    __class_getitem__ = _generic

    @abstractmethod
    def __await__(self) -> Any:
        yield


class Coroutine(Awaitable):
    __slots__ = ()

    @abstractmethod
    def send(self, value: Any) -> Any:
        raise StopIteration

    @abstractmethod
    def throw(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        _raise_thrown(typ, val, tb)

    def close(self) -> None:
        _close_by_throwing(self, "coroutine")


class AsyncIterable(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _by_methods
    __class_getitem__ = _generic

    @abstractmethod
    def __aiter__(self) -> Any:
        raise NotImplementedError


class AsyncIterator(AsyncIterable):
    __slots__ = ()

    @abstractmethod
    async def __anext__(self) -> Any:
        raise StopAsyncIteration

    def __aiter__(self) -> Any:
        return self


class AsyncGenerator(AsyncIterator):
    __slots__ = ()

    async def __anext__(self) -> Any:
        return await self.asend(None)

    @abstractmethod
    async def asend(self, value: Any) -> Any:
        raise StopAsyncIteration

    @abstractmethod
    async def athrow(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        _raise_thrown(typ, val, tb)

    async def aclose(self) -> None:
        try:
            await self.athrow(GeneratorExit)
        except (GeneratorExit, StopAsyncIteration):
            return
        raise RuntimeError("asynchronous generator ignored GeneratorExit")


class Collection(Sized, Iterable, Container):
    __slots__ = ()


# Sets


def _all_in(items: Any, container: Any) -> bool:
    return all(item in container for item in items)


def _as_set(like: Any, operand: Any) -> Any:
    """The operand of a set operator as a Set, or None if it is not iterable."""
    if isinstance(operand, Set):
        return operand
    return like._from_iterable(operand) if isinstance(operand, Iterable) else None


class Set(Collection):
    __slots__ = ()

    @classmethod
    def _from_iterable(cls: Any, it: Any) -> Any:
        return cls(it)

    def __le__(self, other: Any) -> Any:
        if isinstance(other, Set):
            return len(self) <= len(other) and _all_in(self, other)
        return NotImplemented

    def __ge__(self, other: Any) -> Any:
        if isinstance(other, Set):
            return len(self) >= len(other) and _all_in(other, self)
        return NotImplemented

    def __lt__(self, other: Any) -> Any:
        if isinstance(other, Set):
            return len(self) < len(other) and self.__le__(other)
        return NotImplemented

    def __gt__(self, other: Any) -> Any:
        if isinstance(other, Set):
            return len(self) > len(other) and self.__ge__(other)
        return NotImplemented

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, Set):
            return len(self) == len(other) and self.__le__(other)
        return NotImplemented

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)

    def __and__(self, other: Any) -> Any:
        if isinstance(other, Iterable):
            return self._from_iterable(item for item in other if item in self)
        return NotImplemented

    def __or__(self, other: Any) -> Any:
        if isinstance(other, Iterable):
            return self._from_iterable([*self, *other])
        return NotImplemented

    def __sub__(self, other: Any) -> Any:
        unwanted = _as_set(self, other)
        if unwanted is None:
            return NotImplemented
        return self._from_iterable(item for item in self if item not in unwanted)

    def __rsub__(self, other: Any) -> Any:
        source = _as_set(self, other)
        if source is None:
            return NotImplemented
        return self._from_iterable(item for item in source if item not in self)

    def __xor__(self, other: Any) -> Any:
        other = _as_set(self, other)
        return NotImplemented if other is None else (self - other) | (other - self)

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__

    def _hash(self) -> int:
        return hash(frozenset(self))


class MutableSet(Set):
    __slots__ = ()

    @abstractmethod
    def add(self, value: Any) -> None:
        raise NotImplementedError

    @abstractmethod
    def discard(self, value: Any) -> None:
        raise NotImplementedError

    def remove(self, value: Any) -> None:
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self) -> Any:
        first = next(iter(self), _ABSENT)
        if first is _ABSENT:
            raise KeyError
        self.discard(first)
        return first

    def clear(self) -> None:
        _call_until(KeyError, self.pop)

    def __ior__(self, it: Any) -> Any:
        for item in it:
            self.add(item)
        return self

    def __iand__(self, it: Any) -> Any:
        for item in self - it:
            self.discard(item)
        return self

    def __isub__(self, it: Any) -> Any:
        for item in list(it) if it is self else it:
            self.discard(item)
        return self

    def __ixor__(self, it: Any) -> Any:
        if not isinstance(it, Set):
            it = self._from_iterable(it)
        for item in list(it):
            (self.discard if item in self else self.add)(item)
        return self


def _call_until(error: type[Exception], function: Any) -> None:
    try:
        while True:
            function()
    except error:
        return


# Mappings


class Mapping(Collection):
    __slots__ = ()
    __reversed__ = None
    _match_kind_ = 2

    @abstractmethod
    def __getitem__(self, key: Any) -> Any:
        raise KeyError

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key: Any) -> bool:
        return Mapping.get(self, key, _ABSENT) is not _ABSENT

    def keys(self) -> Any:
        return KeysView(self)

    def items(self) -> Any:
        return ItemsView(self)

    def values(self) -> Any:
        return ValuesView(self)

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, Mapping):
            return dict(self.items()) == dict(other.items())
        return NotImplemented


class MappingView(Sized):
    __slots__ = ("_mapping",)
    __class_getitem__ = _generic

    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._mapping!r})"


class KeysView(MappingView, Set):
    __slots__ = ()
    _from_iterable: Any = staticmethod(set)

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping

    def __iter__(self) -> Any:
        yield from self._mapping


class ItemsView(MappingView, Set):
    __slots__ = ()
    _from_iterable: Any = staticmethod(set)

    def __contains__(self, item: Any) -> bool:
        key, value = item
        held = Mapping.get(self._mapping, key, _ABSENT)
        return held is not _ABSENT and (held is value or bool(held == value))

    def __iter__(self) -> Any:
        mapping = self._mapping
        return ((key, mapping[key]) for key in mapping)


class ValuesView(MappingView, Collection):
    __slots__ = ()

    def __contains__(self, value: Any) -> bool:
        return any(item is value or item == value for item in self)

    def __iter__(self) -> Any:
        mapping = self._mapping
        return (mapping[key] for key in mapping)


class MutableMapping(Mapping):
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, key: Any, value: Any) -> None:
        raise KeyError

    @abstractmethod
    def __delitem__(self, key: Any) -> None:
        raise KeyError

    def pop(self, key: Any, default: Any = _ABSENT) -> Any:
        value = self[key] if default is _ABSENT else Mapping.get(self, key, _ABSENT)
        if value is _ABSENT:
            return default
        del self[key]
        return value

    def popitem(self) -> tuple[Any, Any]:
        first = next(iter(self), _ABSENT)
        if first is _ABSENT:
            raise KeyError
        return first, MutableMapping.pop(self, first)

    def clear(self) -> None:
        _call_until(KeyError, self.popitem)

    def update(self, other: Any = (), /, **kwds: Any) -> None:
        pairs = other
        if hasattr(other, "keys"):
            keys = other if isinstance(other, Mapping) else other.keys()
            pairs = ((key, other[key]) for key in keys)
        for source in pairs, kwds.items():
            for key, value in source:
                self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        value = Mapping.get(self, key, _ABSENT)
        if value is _ABSENT:
            self[key] = value = default
        return value


# Sequences


def _items_from(sequence: Any, position: int) -> Any:
    try:
        while True:
            yield sequence[position]
            position += 1
    except IndexError:
        return


class Sequence(Reversible, Collection):
    __slots__ = ()
    _match_kind_ = 1

    @abstractmethod
    def __getitem__(self, index: Any) -> Any:
        raise IndexError

    def __iter__(self) -> Any:
        return _items_from(self, 0)

    def __reversed__(self) -> Any:
        return (self[position] for position in range(len(self) - 1, -1, -1))

    def __contains__(self, value: Any) -> bool:
        return any(item is value or item == value for item in self)

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        if start < 0 or (stop is not None and stop < 0):
            start, stop, _ = slice(start, stop).indices(len(self))
        for position, item in enumerate(_items_from(self, start), start):
            if stop is not None and position >= stop:
                break
            if item is value or item == value:
                return position
        raise ValueError

    def count(self, value: Any) -> int:
        return len([None for item in self if item is value or item == value])


class ByteString(Sequence):
    __slots__ = ()


class MutableSequence(Sequence):
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, index: Any, value: Any) -> None:
        raise IndexError

    @abstractmethod
    def __delitem__(self, index: Any) -> None:
        raise IndexError

    @abstractmethod
    def insert(self, index: int, value: Any) -> None:
        raise IndexError

    def append(self, value: Any) -> None:
        self.insert(len(self), value)

    def extend(self, values: Any) -> None:
        for value in list(values) if values is self else values:
            self.append(value)

    def __iadd__(self, values: Any) -> Any:
        self.extend(values)
        return self

    def pop(self, index: int = -1) -> Any:
        removed = self[index]
        del self[index]
        return removed

    def remove(self, value: Any) -> None:
        del self[self.index(value)]

    def clear(self) -> None:
        _call_until(IndexError, self.pop)

    def reverse(self) -> None:
        low, high = 0, len(self) - 1
        while low < high:
            self[low], self[high] = self[high], self[low]
            low, high = low + 1, high - 1


def _describe_classes() -> None:
    _SUFFICIENT_METHODS.update(
        {
            AsyncGenerator: ("__aiter__", "__anext__", "asend", "athrow", "aclose"),
            AsyncIterable: ("__aiter__",),
            AsyncIterator: ("__aiter__", "__anext__"),
            Awaitable: ("__await__",),
            Buffer: ("__buffer__",),
            Callable: ("__call__",),
            Collection: ("__len__", "__iter__", "__contains__"),
            Container: ("__contains__",),
            Coroutine: ("__await__", "send", "throw", "close"),
            Generator: ("__iter__", "__next__", "send", "throw", "close"),
            Hashable: ("__hash__",),
            Iterable: ("__iter__",),
            Iterator: ("__iter__", "__next__"),
            Reversible: ("__iter__", "__reversed__"),
            Sized: ("__len__",),
        }
    )
    empty: dict[Any, Any] = {}
    built_in: dict[Any, list[type]] = {
        Buffer: [bytes, bytearray, memoryview, array],
        ByteString: [bytes, bytearray],
        ItemsView: [type(empty.items())],
        KeysView: [type(empty.keys())],
        Mapping: [type(Mapping.__dict__)],
        MutableMapping: [dict],
        MutableSequence: [list, bytearray, deque, array],
        MutableSet: [set],
        Sequence: [tuple, str, bytes, range, memoryview],
        Set: [frozenset],
        ValuesView: [type(empty.values())],
    }
    for abstract, classes in built_in.items():
        abstract._abc_adopt(*classes)


_describe_classes()

__all__ = [
    name for name, value in globals().items() if isinstance(value, ABCMeta) and name[0] != "_"
]
