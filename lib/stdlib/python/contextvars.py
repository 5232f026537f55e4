"""Variables that have a value of their own in each asyncio task and each thread."""

from collections.abc import Mapping
from threading import local
from types import GenericAlias

import _task

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Context", "ContextVar", "Token", "copy_context"]

_ABSENT: Any = object()


class Context(Mapping):  # type: ignore[type-arg]
    """Copies share their dict, so it is replaced and never changed."""

    def __init__(self) -> None:
        self._values: dict[ContextVar, Any] = {}
        self._is_entered = False

    def __getitem__(self, variable: ContextVar) -> Any:
        if not isinstance(variable, ContextVar):
            raise TypeError(f"a ContextVar key was expected, got {variable!r}")
        return self._values[variable]

    def __iter__(self) -> Any:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def copy(self) -> Context:
        twin = Context()
        twin._values = self._values
        return twin

    def run(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if self._is_entered:
            raise RuntimeError(f"cannot enter context: {self!r} is already entered")
        outer, _thread.context = _thread.context, self
        self._is_entered = True
        try:
            return function(*args, **kwargs)
        finally:
            self._is_entered = False
            _thread.context = outer


class _Thread:
    """The running one. Each of the host's tasks counts as a thread."""

    _local = local()

    def _store(self) -> Any:
        own = _task.locals()
        return self._local.__dict__ if own is None else own

    @property
    def context(self) -> Context:
        own = self._store()
        if "context" not in own:
            own["context"] = Context()
        return own["context"]  # type: ignore[no-any-return]

    @context.setter
    def context(self, context: Context) -> None:
        self._store()["context"] = context


_thread = _Thread()


def copy_context() -> Context:
    return _thread.context.copy()


class _Missing:
    def __repr__(self) -> str:
        return "<Token.MISSING>"


class Token:
    MISSING = _Missing()

    def __init__(self, variable: ContextVar) -> None:
        self.var = variable
        self.old_value = _thread.context._values.get(variable, self.MISSING)
        self._context: Context | None = _thread.context  # None once it is used.

    def __class_getitem__(cls, item: Any) -> Any:
        return GenericAlias(cls, item)

    def __repr__(self) -> str:
        return (
            f"<Token{' used' if self._context is None else ''} var={self.var!r} at {id(self):#x}>"
        )

    def __enter__(self) -> Token:
        return self

    def __exit__(self, *details: object) -> None:
        self.var.reset(self)


class ContextVar:
    def __init__(self, name: str, *, default: Any = _ABSENT) -> None:
        if not isinstance(name, str):
            raise TypeError("context variable name must be a str")
        self._name = name
        self._default = default

    def __class_getitem__(cls, item: Any) -> Any:
        return GenericAlias(cls, item)

    def __repr__(self) -> str:
        default = "" if self._default is _ABSENT else f" default={self._default!r}"
        return f"<ContextVar name={self._name!r}{default} at {id(self):#x}>"

    @property
    def name(self) -> str:
        return self._name

    def get(self, default: Any = _ABSENT, /) -> Any:
        value = _thread.context._values.get(self, self._default if default is _ABSENT else default)
        if value is _ABSENT:
            raise LookupError(self)
        return value

    def set(self, value: Any, /) -> Token:
        token = Token(self)
        _thread.context._values = _thread.context._values | {self: value}
        return token

    def reset(self, token: Token, /) -> None:
        if not isinstance(token, Token):
            raise TypeError(f"expected an instance of Token, got {token!r}")
        if token._context is None:
            raise RuntimeError(f"{token!r} has already been used once")
        if token.var is not self:
            raise ValueError(f"{token!r} was created by a different ContextVar")
        if token._context is not _thread.context:
            raise ValueError(f"{token!r} was created in a different Context")
        token._context = None
        _thread.context._values = _thread.context._values | {self: token.old_value}
        if token.old_value is Token.MISSING:
            del _thread.context._values[self]
