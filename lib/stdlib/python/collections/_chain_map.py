"""collections.ChainMap."""

from collections.abc import Mapping, MutableMapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any, Self

__all__ = ["ChainMap"]

_being_shown: set[int] = set()


def _absent_from_first(key: Any) -> KeyError:
    return KeyError(f"Key not found in the first mapping: {key!r}")


class ChainMap(MutableMapping):  # type: ignore[type-arg]
    """Several mappings seen as one. Reading searches them in order; writing goes to the first."""

    def __init__(self, *maps: Any) -> None:
        self.maps: list[Any] = [*maps] if maps else [{}]

    @classmethod
    def fromkeys(cls, iterable: Iterable[Any], value: Any = None, /) -> Self:
        return cls(dict.fromkeys(iterable, value))

    def new_child(self, m: Any = None, **values: Any) -> Self:
        front = {} if m is None else m
        if values:
            front.update(values)
        return type(self)(front, *self.maps)

    @property
    def parents(self) -> Self:
        return type(self)(*self.maps[1:])

    def copy(self) -> Self:
        front, *rest = self.maps
        return type(self)(front.copy(), *rest)

    __copy__ = copy

    # Reading

    def __getitem__(self, key: Any) -> Any:
        # Subscripting, unlike `in`, lets a layer such as a defaultdict supply the key.
        for layer in self.maps:
            if type(layer) is not dict or key in layer:
                try:
                    return layer[key]
                except KeyError:
                    continue
        return self.__missing__(key)

    def __missing__(self, key: Any) -> Any:
        raise KeyError(key)

    def get(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            return default
        return self[key]

    def __contains__(self, key: object) -> bool:
        return any(key in layer for layer in self.maps)

    def _keys(self) -> dict[Any, None]:
        return {key: None for layer in self.maps[::-1] for key in layer}

    def __iter__(self) -> Iterator[Any]:
        return iter(self._keys())

    def __len__(self) -> int:
        return len(self._keys())

    def __bool__(self) -> bool:
        return any(self.maps)

    def __repr__(self) -> str:
        if id(self) in _being_shown:
            return "..."
        _being_shown.add(id(self))
        try:
            return f"{type(self).__name__}({repr(list(self.maps))[1:-1]})"
        finally:
            _being_shown.remove(id(self))

    # Writing

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def __delitem__(self, key: Any) -> None:
        if key not in self.maps[0]:
            raise _absent_from_first(key)
        del self.maps[0][key]

    def pop(self, key: Any, *default: Any) -> Any:
        if not default and key not in self.maps[0]:
            raise _absent_from_first(key)
        return self.maps[0].pop(key, *default)

    def popitem(self) -> Any:
        if not self.maps[0]:
            raise KeyError("No keys found in the first mapping.")
        return self.maps[0].popitem()

    def clear(self) -> None:
        self.maps[0].clear()

    def __ior__(self, other: Any) -> Self:
        self.maps[0].update(other)
        return self

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        if not isinstance(other, Mapping):
            return NotImplemented
        layers = [other, *self.maps[::-1]]
        return type(self)({key: layer[key] for layer in layers for key in layer})
