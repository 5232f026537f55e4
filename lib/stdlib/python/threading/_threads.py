"""Thread objects, the register of those that are alive, and thread-local data."""

import sys
from _thread import get_ident, start_new_thread
from itertools import count

from ._locks import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any

_MAIN_IDENT = 1
_alive: dict[int, Thread] = {}
_numbers = count(1)


class Thread:
    def __init__(
        self,
        group: None = None,
        target: Callable[..., object] | None = None,
        name: str | None = None,
        args: Iterable[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
        *,
        daemon: bool | None = None,
    ) -> None:
        if not name:
            purpose = getattr(target, "__name__", None)
            name = f"Thread-{next(_numbers)}" + (f" ({purpose})" if purpose else "")
        self.name = str(name)
        self.daemon: bool = current_thread().daemon if daemon is None else daemon
        self.ident: int | None = None
        self._target = target
        self._args = args
        self._kwargs = kwargs or {}
        self._ended = Event()
        self._local_data: dict[int, tuple[local, dict[str, Any]]] = {}

    @property
    def native_id(self) -> int | None:
        return self.ident

    def __repr__(self) -> str:
        state = "started" if self.is_alive() else "stopped" if self.ident else "initial"
        words = [state, "daemon" if self.daemon else "", str(self.ident or "")]
        return f"<{type(self).__name__}({self.name}, {' '.join(filter(None, words))})>"

    def _register(self, ident: int) -> None:
        self.ident = ident
        _alive[ident] = self

    def start(self) -> None:
        if self.ident is not None:
            raise RuntimeError("threads can only be started once")
        begun = Event()
        start_new_thread(self._live, (begun,))
        begun.wait()

    def _live(self, begun: Event) -> None:
        self._register(get_ident())
        begun.set()
        try:
            self.run()
        except BaseException as error:
            _report(self, error)
        finally:
            del _alive[get_ident()]
            self._local_data = {}
            self._ended.set()

    def run(self) -> None:
        if self._target is not None:
            self._target(*self._args, **self._kwargs)

    def is_alive(self) -> bool:
        return self.ident is not None and not self._ended.is_set()

    def join(self, timeout: float | None = None) -> None:
        if self.ident is None:
            raise RuntimeError("cannot join thread before it is started")
        if self.ident == get_ident():
            raise RuntimeError("cannot join current thread")
        self._ended.wait(timeout)


class Timer(Thread):
    def __init__(
        self,
        interval: float,
        function: Callable[..., object],
        args: Iterable[Any] | None = None,
        kwargs: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__()
        self.interval = interval
        self.function = function
        self.args = args or ()
        self.kwargs = kwargs or {}
        self.finished = Event()

    def cancel(self) -> None:
        self.finished.set()

    def run(self) -> None:
        if not self.finished.wait(self.interval):
            self.function(*self.args, **self.kwargs)
            self.cancel()


class _MainThread(Thread):
    pass


_main = _MainThread(name="MainThread", daemon=False)
_main._register(_MAIN_IDENT)


def main_thread() -> Thread:
    return _main


def current_thread() -> Thread:
    ident = get_ident()
    if ident not in _alive:  # _thread started it.
        Thread(name=f"Dummy-{next(_numbers)}", daemon=True)._register(ident)
    return _alive[ident]


def enumerate() -> list[Thread]:
    return list(_alive.values())


def active_count() -> int:
    return len(_alive)


def join_at_exit() -> None:
    _main._ended.set()
    while others := [each for each in enumerate() if each is not _main and not each.daemon]:
        others[0].join()


def excepthook(args: Any) -> None:
    if args.exc_type is not SystemExit:
        from traceback import print_exception

        print(f"Exception in thread {args.thread.name}:", file=sys.stderr)
        print_exception(args.exc_value)


def _report(thread: Thread, error: BaseException) -> None:
    from types import SimpleNamespace

    hook = sys.modules["threading"].excepthook  # A program may have replaced it.
    details = {"exc_type": type(error), "exc_value": error, "exc_traceback": error.__traceback__}
    hook(SimpleNamespace(thread=thread, **details))


def _attributes_of(owner: local) -> dict[str, Any]:
    """The thread holds the data, and the owner too, so that its id() cannot be used again."""
    data = current_thread()._local_data
    if id(owner) not in data:
        data[id(owner)] = owner, {}
        args, kwargs = object.__getattribute__(owner, "_local_arguments")
        type(owner).__init__(owner, *args, **kwargs)
    return data[id(owner)][1]


class local:
    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        self = super().__new__(cls)
        object.__setattr__(self, "_local_arguments", (args, kwargs))
        current_thread()._local_data[id(self)] = self, {}
        return self

    def __getattribute__(self, name: str) -> Any:
        own = _attributes_of(self)
        if name == "__dict__":
            return own
        return own[name] if name in own else object.__getattribute__(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if hasattr(getattr(type(self), name, None), "__set__"):
            object.__setattr__(self, name, value)
        else:
            _attributes_of(self)[name] = value

    def __delattr__(self, name: str) -> None:
        if _attributes_of(self).pop(name, self) is self:
            raise AttributeError(name)
