"""Records of calls, and the other values that mocks are compared and configured with."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "unittest.mock"


class _Sentinel:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"sentinel.{self.name}"

    __reduce__ = __repr__


class _Sentinels:
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return vars(self).setdefault(name, _Sentinel(name))


class _Anything:
    def __eq__(self, other: object) -> bool:
        return True

    def __repr__(self) -> str:
        return "<ANY>"


sentinel = _Sentinels()
DEFAULT = sentinel.DEFAULT
ANY = _Anything()


def joined(path: str, step: str) -> str:
    """Paths are as in "a.b().c"."""
    return path + step if not path or not step or step.startswith("(") else f"{path}.{step}"


def call_text(name: str, args: Any, kwargs: Any) -> str:
    return f"{name}({', '.join([*map(repr, args), *(f'{k}={v!r}' for k, v in kwargs.items())])})"


def _parts(record: Any) -> tuple[str | None, Any, Any]:
    """The path, args and kwargs of a tuple that may leave any of them out."""
    path, args, kwargs = None, (), {}
    for part in record:
        if isinstance(part, str):
            path = part
        elif isinstance(part, tuple):
            args = part
        else:
            kwargs = part
    return path, args, kwargs


# A tuple has these, and yet `call().__getitem__(1)` and `call().count()` must describe calls.
_TUPLE_METHODS = ("count", "index", "__getitem__", "__iter__", "__len__", "__contains__", "__add__")


class Call(tuple):  # type: ignore[type-arg]
    """(args, kwargs), or (path, args, kwargs) where the calls of a mock's children count too."""

    _previous: Call | None = None  # In `call().a()`, the call whose result this one is made on.

    @property
    def args(self) -> Any:
        return self[-2]

    @property
    def kwargs(self) -> Any:
        return self[-1]

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, (tuple, list)):
            return NotImplemented
        mine, theirs = _parts(self), _parts(other)
        if len(other) > 3 or (mine[0] != theirs[0] and None not in (mine[0], theirs[0])):
            return False
        previous = getattr(other, "_previous", None)
        if self._previous and previous and self._previous != previous:
            return False
        return theirs[1:] == mine[1:]  # What is expected goes on the left, for the sake of ANY.

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return call_text(joined("call", _parts(self)[0] or ""), self.args, self.kwargs)

    def _result(self) -> _CallPath:
        return _CallPath((_parts(self)[0] or "") + "()", self)

    def __getattribute__(self, name: str) -> Any:
        return self.__getattr__(name) if name in _TUPLE_METHODS else super().__getattribute__(name)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._result(), name)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Call:
        return self._result()(*args, **kwargs)

    def call_list(self) -> CallList:
        return CallList([*(self._previous.call_list() if self._previous else ()), self])


class _CallPath:
    """`call`, and whatever is reached from it before the next pair of brackets."""

    def __init__(self, path: str, previous: Call | None) -> None:
        self._path = path
        self._previous = previous

    def __getattr__(self, name: str) -> Any:
        if name in ("_fields", "__deepcopy__", "__setstate__", "__wrapped__"):
            raise AttributeError(name)
        return _CallPath(joined(self._path, name), self._previous)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Call:
        made = Call((self._path, args, kwargs))
        made._previous = self._previous
        return made

    def __repr__(self) -> str:
        return joined("call", self._path)


class CallList(list):  # type: ignore[type-arg]
    def __contains__(self, wanted: object) -> bool:
        """A list is looked for as a run of calls."""
        run = wanted if isinstance(wanted, list) else [wanted]
        return any(self[i : i + len(run)] == run for i in range(len(self) - len(run) + 1))

    def __repr__(self) -> str:
        from pprint import pformat

        return pformat(list(self))


call: Any = _CallPath("", None)
