"""WeakSet, WeakKeyDictionary and WeakValueDictionary.

An entry goes when the callback of its reference runs, which can be between any two instructions.
So iteration is always over a list of the entries, and passes over those that have died since.
"""

from collections.abc import Mapping, MutableMapping, MutableSet
from weakref import ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, Self

__all__ = ["KeyedRef", "WeakKeyDictionary", "WeakSet", "WeakValueDictionary"]


def _callback_for(container: Any) -> Callable[[Any], None]:
    """Tells `container` of a dead reference, without keeping the container alive."""
    weak_container = ref(container)

    def on_death(dead: Any) -> None:
        alive = weak_container()
        if alive is not None:
            alive._forget(dead)

    return on_death


def _targets(references: Iterable[Any]) -> Iterator[Any]:
    for reference in list(references):
        target = reference()
        if target is not None:
            yield target


def _has_reference_to(references: Any, target: object) -> bool:
    try:
        reference = ref(target)
    except TypeError:
        return False
    return reference in references


class WeakSet(MutableSet):  # type: ignore[type-arg]
    """A set that does not keep its members alive."""

    def __init__(self, data: Iterable[Any] | None = None) -> None:
        self.data: set[Any] = set()
        self._on_death = _callback_for(self)
        self.update(() if data is None else data)

    def _forget(self, dead: Any) -> None:
        self.data.discard(dead)

    def __iter__(self) -> Iterator[Any]:
        return _targets(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __contains__(self, item: object) -> bool:
        return _has_reference_to(self.data, item)

    def __repr__(self) -> str:
        return repr(self.data)

    def __reduce__(self) -> tuple[Any, ...]:
        state: Any = self.__getstate__()  # With __slots__, a pair that starts with the dict.
        has_slots = isinstance(state, tuple)
        own = dict(state[0] if has_slots else state)
        del own["data"], own["_on_death"]
        return type(self), (list(self),), (own, state[1]) if has_slots else own

    def add(self, item: Any) -> None:
        self.data.add(ref(item, self._on_death))

    def discard(self, item: Any) -> None:
        self.data.discard(ref(item))

    def remove(self, item: Any) -> None:
        self.data.remove(ref(item))

    def pop(self) -> Any:
        while self.data:
            item = self.data.pop()()
            if item is not None:
                return item
        raise KeyError("pop from empty WeakSet")

    def clear(self) -> None:
        self.data.clear()

    def copy(self) -> Self:
        return type(self)(self)

    # The algebra is that of an ordinary set of the members.

    def _become(self, members: set[Any]) -> Self:
        self.data = {ref(item, self._on_death) for item in members}
        return self

    def update(self, other: Iterable[Any]) -> None:
        for item in other:
            self.add(item)

    def difference_update(self, other: Iterable[Any]) -> None:
        self.data.difference_update([ref(item) for item in other])

    def intersection_update(self, other: Iterable[Any]) -> None:
        self._become(set(self).intersection(other))

    def symmetric_difference_update(self, other: Iterable[Any]) -> None:
        self._become(set(self).symmetric_difference(other))

    def union(self, other: Iterable[Any]) -> Self:
        return type(self)(set(self).union(other))

    def difference(self, other: Iterable[Any]) -> Self:
        return type(self)(set(self).difference(other))

    def intersection(self, other: Iterable[Any]) -> Self:
        return type(self)(set(self).intersection(other))

    def symmetric_difference(self, other: Iterable[Any]) -> Self:
        return type(self)(set(self).symmetric_difference(other))

    def issubset(self, other: Iterable[Any]) -> bool:
        return set(self) <= set(other)

    def issuperset(self, other: Iterable[Any]) -> bool:
        return set(self) >= set(other)

    def __lt__(self, other: Iterable[Any]) -> bool:
        return set(self) < set(other)

    def __gt__(self, other: Iterable[Any]) -> bool:
        return set(self) > set(other)

    def __eq__(self, other: object) -> Any:
        return set(self) == set(other) if isinstance(other, WeakSet) else NotImplemented

    __le__ = issubset
    __ge__ = issuperset


class _WeakMapping(MutableMapping):  # type: ignore[type-arg]
    """What the two dictionaries share. Each defines items() as a generator."""

    def __init__(self, source: Any = (), /, **values: Any) -> None:
        self.data: dict[Any, Any] = {}
        self._on_death = _callback_for(self)
        self.update(source, **values)

    def update(self, source: Any = None, /, **values: Any) -> None:
        if source is not None and not hasattr(source, "items"):
            source = dict(source)
        for entries in (values,) if source is None else (source, values):
            for key, value in entries.items():
                self[key] = value

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Iterator[Any]:
        return (key for key, _ in self.items())

    def keys(self) -> Any:
        return iter(self)

    def values(self) -> Any:
        return (value for _, value in self.items())

    def clear(self) -> None:
        self.data.clear()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {id(self):#x}>"

    def copy(self) -> Self:
        return type(self)(self.items())

    __copy__ = copy

    def __ior__(self, other: Any) -> Self:
        self.update(other)
        return self

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return type(self)(other).__ior__(self) if isinstance(other, Mapping) else NotImplemented


class WeakKeyDictionary(_WeakMapping):
    """A mapping whose entries last only as long as their keys."""

    def __init__(self, dict: Any = None) -> None:
        super().__init__(dict)

    def _forget(self, dead: Any) -> None:
        self.data.pop(dead, None)

    def __getitem__(self, key: Any) -> Any:
        return self.data[ref(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[ref(key, self._on_death)] = value

    def __delitem__(self, key: Any) -> None:
        del self.data[ref(key)]

    def __contains__(self, key: object) -> bool:
        return _has_reference_to(self.data, key)

    def get(self, key: Any, default: Any = None) -> Any:
        return self.data.get(ref(key), default)

    def items(self) -> Any:
        return ((key, self[key]) for key in _targets(self.data) if key in self)

    def keyrefs(self) -> list[Any]:
        return list(self.data)

    def popitem(self) -> tuple[Any, Any]:
        key = None
        while key is None:
            reference, value = self.data.popitem()
            key = reference()
        return key, value

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        from copy import deepcopy

        return type(self)((key, deepcopy(value, memo)) for key, value in self.items())


class KeyedRef(ref):  # type: ignore[type-arg]
    """A reference to a value of a WeakValueDictionary, which knows the key that it is under."""

    def __new__(cls, target: Any, callback: Any, key: Any) -> Self:
        return super().__new__(cls, target, callback)

    def __init__(self, target: Any, callback: Any, key: Any) -> None:
        self.key = key


class WeakValueDictionary(_WeakMapping):
    """A mapping whose entries last only as long as their values."""

    def _forget(self, dead: KeyedRef) -> None:
        if self.data.get(dead.key) is dead:  # The key may have a newer value.
            del self.data[dead.key]

    def _value(self, key: Any) -> Any:
        reference = self.data.get(key)
        return None if reference is None else reference()

    def __getitem__(self, key: Any) -> Any:
        value = self._value(key)
        if value is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[key] = KeyedRef(value, self._on_death, key)

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def __contains__(self, key: object) -> bool:
        return self._value(key) is not None

    def get(self, key: Any, default: Any = None) -> Any:
        value = self._value(key)
        return default if value is None else value

    def items(self) -> Any:
        for key in list(self.data):
            value = self._value(key)
            if value is not None:
                yield key, value

    def valuerefs(self) -> list[Any]:
        return list(self.data.values())

    def itervaluerefs(self) -> Iterator[Any]:
        return iter(self.valuerefs())

    def popitem(self) -> tuple[Any, Any]:
        value = None
        while value is None:
            key, reference = self.data.popitem()
            value = reference()
        return key, value

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        from copy import deepcopy

        return type(self)((deepcopy(key, memo), value) for key, value in self.items())
