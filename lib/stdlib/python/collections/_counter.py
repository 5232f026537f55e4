"""collections.Counter."""

from collections import _count_elements  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, NoReturn, Self

__all__ = ["Counter"]


def _is_mapping(source: object) -> bool:
    if isinstance(source, dict):
        return True
    if not hasattr(source, "items"):  # Spares the usual iterables an import.
        return False
    from collections.abc import Mapping

    return isinstance(source, Mapping)


def _count_of(pair: tuple[Any, Any]) -> Any:
    return pair[1]


def _larger(own: Any, other: Any) -> Any:
    return other if own < other else own


def _smaller(own: Any, other: Any) -> Any:
    return own if own < other else other


class Counter(dict):  # type: ignore[type-arg]
    """A dict of counts, in which a missing item counts 0."""

    def __init__(self, iterable: Any = None, /, **counts: Any) -> None:
        super().__init__()
        self.update(iterable, **counts)

    def __missing__(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    @classmethod
    def fromkeys(cls, iterable: Any, v: Any = None) -> NoReturn:
        raise NotImplementedError(
            "Counter.fromkeys() is undefined.  Use Counter(iterable) instead."
        )

    def update(self, iterable: Any = None, /, **counts: Any) -> None:
        if iterable is not None and not _is_mapping(iterable):
            _count_elements(self, iterable)
        elif iterable and not self:
            super().update(iterable)
        elif iterable:
            for key, count in iterable.items():
                self[key] = count + self.get(key, 0)
        if counts:
            self.update(counts)

    def subtract(self, iterable: Any = None, /, **counts: Any) -> None:
        for source in (iterable, counts):
            if source is None:
                continue
            pairs = source.items() if _is_mapping(source) else ((key, 1) for key in source)
            for key, count in pairs:
                self[key] = self.get(key, 0) - count

    def total(self) -> Any:
        return sum(self.values())

    def most_common(self, n: int | None = None) -> list[tuple[Any, Any]]:
        if n is not None and 8 * n < len(self):
            from heapq import nlargest

            return nlargest(n, self.items(), _count_of)
        ranking = sorted(self.items(), key=_count_of, reverse=True)
        return ranking if n is None else ranking[: max(n, 0)]

    def elements(self) -> Iterator[Any]:
        return (key for key, count in self.items() for _ in range(count))

    def copy(self) -> Self:
        return type(self)(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def __repr__(self) -> str:
        try:
            shown = dict(self.most_common())
        except TypeError:  # The counts have no order.
            shown = dict(self)
        return f"{type(self).__name__}({shown or ''})"

    # Comparisons treat counters as multisets.

    def _holds(self, other: Any, test: Callable[[Any, Any], Any]) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        return all(test(self[key], other[key]) for key in self._keys_with(other))

    def _keys_with(self, other: Counter) -> list[Any]:
        return list(self) + [key for key in other if key not in self]

    def __eq__(self, other: object) -> Any:
        return self._holds(other, lambda a, b: a == b)

    def __ne__(self, other: object) -> Any:
        equal = self.__eq__(other)
        return equal if equal is NotImplemented else not equal

    def __le__(self, other: object) -> Any:
        return self._holds(other, lambda a, b: a <= b)

    def __ge__(self, other: object) -> Any:
        return self._holds(other, lambda a, b: a >= b)

    def __lt__(self, other: object) -> Any:
        within = self.__le__(other)
        return self != other if within is True else within

    def __gt__(self, other: object) -> Any:
        covers = self.__ge__(other)
        return self != other if covers is True else covers

    # Arithmetic keeps only the counts that come out above 0.

    def _combined(self, other: Any, combine: Callable[[Any, Any], Any]) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        return _positive((key, combine(self[key], other[key])) for key in self._keys_with(other))

    def _absorb(self, other: Any, keys: Iterable[Any], combine: Callable[[Any, Any], Any]) -> Self:
        for key in keys:
            self[key] = combine(self[key], other[key])
        for key in [key for key, count in self.items() if not count > 0]:
            del self[key]
        return self

    def __add__(self, other: Any) -> Any:
        return self._combined(other, lambda a, b: a + b)

    def __sub__(self, other: Any) -> Any:
        return self._combined(other, lambda a, b: a - b)

    def __or__(self, other: Any) -> Any:
        return self._combined(other, _larger)

    def __and__(self, other: Any) -> Any:
        return self._combined(other, _smaller)

    def __iadd__(self, other: Any) -> Self:
        return self._absorb(other, other.keys(), lambda a, b: a + b)

    def __isub__(self, other: Any) -> Self:
        return self._absorb(other, other.keys(), lambda a, b: a - b)

    def __ior__(self, other: Any) -> Self:
        return self._absorb(other, other.keys(), _larger)

    def __iand__(self, other: Any) -> Self:
        return self._absorb(other, self, _smaller)

    def __pos__(self) -> Counter:
        return _positive(self.items())

    def __neg__(self) -> Counter:
        return _positive((key, 0 - count) for key, count in self.items())


def _positive(pairs: Iterable[tuple[Any, Any]]) -> Counter:
    return Counter({key: count for key, count in pairs if count > 0})
