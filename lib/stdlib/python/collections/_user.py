"""UserDict, UserList and UserString: wrappers that keep a built-in container in `data`.

Most of their methods only pass a call on to `data`, so they are made from tables of names.
"""

import operator
from collections.abc import MutableMapping, MutableSequence, Sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, Self

__all__ = ["UserDict", "UserList", "UserString"]


def _plain(value: Any, wrapper: type[Any]) -> Any:
    return value.data if isinstance(value, wrapper) else value


def _define(cls: type, names: str, make: Callable[[str], Any]) -> None:
    for name in names.split():
        method = make(name)
        method.__name__ = name
        method.__qualname__ = f"{cls.__name__}.{name}"
        setattr(cls, name, method)


def _define_comparisons(cls: type) -> None:
    def comparison(name: str) -> Any:
        compare = getattr(operator, name)
        return lambda self, other: compare(self.data, _plain(other, cls))

    _define(cls, "__eq__ __lt__ __le__ __gt__ __ge__", comparison)


def _passed_on(name: str) -> Any:
    return lambda self, *args, **options: getattr(self.data, name)(*args, **options)


class _Wrapper:
    """What the three have in common."""

    data: Any

    def __repr__(self) -> str:
        return repr(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __contains__(self, item: object) -> bool:
        return item in self.data


class _MutableWrapper(_Wrapper):
    def __setitem__(self, key: Any, item: Any) -> None:
        self.data[key] = item

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def _clone(self, data: Any) -> Self:
        """An object with the same attributes but other data, made without calling __init__."""
        clone = type(self).__new__(type(self))
        clone.__dict__.update(self.__dict__, data=data)
        return clone

    def __copy__(self) -> Self:
        return self._clone(self.data.copy())


class UserDict(_MutableWrapper, MutableMapping):  # type: ignore[type-arg]
    """A mapping whose every change goes through __setitem__ and __delitem__."""

    def __init__(self, dict: Any = None, /, **values: Any) -> None:
        self.data = {}
        for source in (dict, values or None):
            if source is not None:
                self.update(source)

    @classmethod
    def fromkeys(cls, iterable: Iterable[Any], value: Any = None) -> Self:
        made = cls()
        for key in iterable:
            made[key] = value
        return made

    def __getitem__(self, key: Any) -> Any:
        if key in self.data:
            return self.data[key]
        missing = getattr(type(self), "__missing__", None)
        if missing is None:
            raise KeyError(key)
        return missing(self, key)

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __iter__(self) -> Iterator[Any]:
        return iter(self.data)

    def copy(self) -> Self:
        clone = self._clone({})
        clone.update(self)
        return clone

    def _united(self, left: Any, right: Any) -> Any:
        left, right = _plain(left, UserDict), _plain(right, UserDict)
        if isinstance(left, dict) and isinstance(right, dict):
            return type(self)(left | right)
        return NotImplemented

    def __or__(self, other: Any) -> Any:
        return self._united(self, other)

    def __ror__(self, other: Any) -> Any:
        return self._united(other, self)

    def __ior__(self, other: Any) -> Self:
        self.data |= _plain(other, UserDict)
        return self


def _as_list(items: Any) -> Any:
    items = _plain(items, UserList)
    return items if isinstance(items, list) else list(items)


class UserList(_MutableWrapper, MutableSequence):  # type: ignore[type-arg]
    """A list whose operators and slices give instances of its own class."""

    __hash__ = None  # type: ignore[assignment]

    def __init__(self, initlist: Iterable[Any] | None = None) -> None:
        self.data = [] if initlist is None else list(_plain(initlist, UserList))

    def __getitem__(self, index: Any) -> Any:
        found = self.data[index]
        return type(self)(found) if isinstance(index, slice) else found

    def insert(self, i: int, item: Any) -> None:
        self.data.insert(i, item)

    def append(self, item: Any) -> None:
        self.data.append(item)

    def extend(self, other: Iterable[Any]) -> None:
        self.data.extend(_plain(other, UserList))

    def copy(self) -> Self:
        return type(self)(self)

    def __add__(self, other: Iterable[Any]) -> Self:
        return type(self)(self.data + _as_list(other))

    def __radd__(self, other: Iterable[Any]) -> Self:
        return type(self)(_as_list(other) + self.data)

    def __iadd__(self, other: Iterable[Any]) -> Self:
        self.data += _as_list(other)
        return self

    def __mul__(self, times: int) -> Self:
        return type(self)(self.data * times)

    __rmul__ = __mul__

    def __imul__(self, times: int) -> Self:
        self.data *= times
        return self


_define_comparisons(UserList)
_define(UserList, "clear count index pop remove reverse sort", _passed_on)


def _as_str(value: Any) -> str:
    return value if isinstance(value, str) else str(_plain(value, UserString))


class UserString(_Wrapper, Sequence):  # type: ignore[type-arg]
    """A str whose operators and methods give instances of its own class."""

    maketrans = staticmethod(str.maketrans)

    def __init__(self, seq: object) -> None:
        self.data = _as_str(seq)

    def __getnewargs__(self) -> tuple[str]:
        return (self.data,)

    def __str__(self) -> str:
        return str(self.data)

    def __int__(self) -> int:
        return int(self.data)

    def __float__(self) -> float:
        return float(self.data)

    def __complex__(self) -> complex:
        return complex(self.data)

    def __hash__(self) -> int:
        return hash(self.data)

    def __contains__(self, part: object) -> bool:
        return _plain(part, UserString) in self.data

    def __getitem__(self, index: Any) -> Any:
        return type(self)(self.data[index])

    def __add__(self, other: object) -> Self:
        return type(self)(self.data + _as_str(other))

    def __radd__(self, other: object) -> Self:
        return type(self)(_as_str(other) + self.data)

    def __mul__(self, times: int) -> Self:
        return type(self)(self.data * times)

    __rmul__ = __mul__

    def __mod__(self, values: object) -> Self:
        return type(self)(self.data % values)

    def __rmod__(self, template: object) -> Self:
        return type(self)(str(template) % self)

    def encode(self, encoding: str | None = None, errors: str | None = None) -> Any:
        return self.data.encode(encoding or "utf-8", errors or "strict")


def _searching(name: str) -> Any:
    """A method of str that takes a UserString wherever it takes a str."""

    def method(self: UserString, *args: Any, **options: Any) -> Any:
        return getattr(self.data, name)(*[_plain(arg, UserString) for arg in args], **options)

    return method


def _transforming(name: str) -> Any:
    """The same, for one whose result is wrapped again."""
    call = _searching(name)
    return lambda self, *args, **options: type(self)(call(self, *args, **options))


_define_comparisons(UserString)
_define(
    UserString,
    "format format_map isalnum isalpha isascii isdecimal isdigit isidentifier islower isnumeric"
    " isprintable isspace istitle isupper join splitlines",
    _passed_on,
)
_define(
    UserString,
    "count endswith find index partition rfind rindex rpartition rsplit split startswith",
    _searching,
)
_define(
    UserString,
    "capitalize casefold center expandtabs ljust lower lstrip removeprefix removesuffix replace"
    " rjust rstrip strip swapcase title translate upper zfill",
    _transforming,
)
