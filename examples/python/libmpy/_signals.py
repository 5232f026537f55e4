"""Keeps what a signal handler raises from being lost during a call into the library.

CPython runs a handler only when the main thread next runs Python code. Inside the library that is
either never, or in a ctypes callback, which discards exceptions. So for the length of such a call
the handlers are wrapped, to hand what they raise to the caller. And as Ctrl-C must also stop a
script that calls nothing back, a thread watches for it.
"""

import contextlib
import importlib
import os
import select
import signal
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any, Protocol, TypeVar

_Result = TypeVar("_Result")
_Handler = Callable[[int, FrameType | None], Any]

# The functions of `signal` are these, plus conversions to enums that cost more than a whole call.
_raw = importlib.import_module("_signal")

# The signals whose handlers commonly raise.
_WRAPPED = (signal.SIGINT, signal.SIGTERM, signal.SIGALRM)


class Caller(Protocol):
    """Whoever is waiting for the library."""

    def escape(self, problem: BaseException) -> object:
        """Ends the call early, and raises `problem` when it has returned."""

    def request_stop(self, is_wanted: bool) -> None:
        """Asks the call to return, or withdraws that request. Any thread may do so."""


class _MainThread:
    def __init__(self) -> None:
        self.caller: Caller | None = None  # None while the host's own code runs.
        self._handlers: dict[int, _Handler] = {}
        self._lock = threading.RLock()
        self._stopped: Caller | None = None
        self._pipe: tuple[int, int] | None = None
        self._hosts_wakeup = -1
        self.is_watched = False

    def start_watching(self) -> None:
        self._handlers = {}
        for number in _WRAPPED:
            if callable(handler := _raw.getsignal(number)):
                self._handlers[number] = handler
                _raw.signal(number, self._on_signal)
        self._hosts_wakeup = signal.set_wakeup_fd((self._pipe or self._start_thread())[1])
        self.is_watched = True

    def stop_watching(self) -> None:
        if self.is_watched:
            self.is_watched = False
            signal.set_wakeup_fd(self._hosts_wakeup)
        # Ctrl-C comes last, so that it cannot leave the others wrapped.
        for number, handler in reversed(self._handlers.items()):
            if _raw.getsignal(number) == self._on_signal:
                _raw.signal(number, handler)

    def after_fork(self) -> None:
        """The child has no watching thread, and must not wake its parent's."""
        if self.is_watched:
            signal.set_wakeup_fd(-1)
        for descriptor in self._pipe or ():
            os.close(descriptor)
        self._pipe, self._lock = None, threading.RLock()

    def _start_thread(self) -> tuple[int, int]:
        self._pipe = os.pipe()
        for descriptor in self._pipe:
            os.set_blocking(descriptor, False)
        threading.Thread(target=self._watch, name="libmpy Ctrl-C", daemon=True).start()
        return self._pipe

    def _watch(self) -> None:
        assert self._pipe
        waiting = select.poll()
        waiting.register(self._pipe[0], select.POLLIN)
        while waiting.poll():
            with self._lock:
                arrived, caller = self._take_signals(), self.caller
                # Another handler might not raise, and a script cannot go on after a stop.
                raises = self._handlers.get(signal.SIGINT) is signal.default_int_handler
                if signal.SIGINT in arrived and raises and caller:
                    self._stopped = caller
                    caller.request_stop(True)

    def _take_signals(self) -> bytes:
        """The numbers of those that have arrived. An event loop of the host's gets them too."""
        arrived = b""
        with contextlib.suppress(OSError):
            arrived = os.read(self._pipe[0], 4096) if self._pipe else b""
            if self._hosts_wakeup != -1:
                os.write(self._hosts_wakeup, arrived)
        return arrived

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        # The watcher only had to get the main thread here. The handler decides what follows.
        with self._lock:
            self._take_signals()
            stopped, self._stopped = self._stopped, None
            if stopped:
                stopped.request_stop(False)
        try:
            self._handlers[number](number, frame)
        except BaseException as problem:
            if not self.caller:
                raise
            self.caller.escape(problem)


_main = _MainThread()
os.register_at_fork(after_in_child=_main.after_fork)


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


class InLibrary:
    """The context of `caller`'s calls into the library."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._is_main = _is_main_thread()

    def __enter__(self) -> None:
        if not self._is_main:
            return
        self._outer, self._is_outermost = _main.caller, not _main.is_watched
        try:
            _main.caller = self._caller
            if self._is_outermost:
                _main.start_watching()
        except BaseException:  # A handler ran before it was wrapped.
            self.__exit__()
            raise

    def __exit__(self, *problem: object) -> None:
        if self._is_main:
            try:
                if self._is_outermost:
                    _main.stop_watching()
            finally:
                _main.caller = self._outer


def call_host(function: Callable[..., _Result], /, *arguments: Any, **keywords: Any) -> _Result:
    """Calls the host's own code from a callback. In it, handlers raise as usual."""
    if not _is_main_thread():
        return function(*arguments, **keywords)
    caller = _main.caller
    try:
        _main.caller = None
        return function(*arguments, **keywords)
    finally:
        _main.caller = caller
