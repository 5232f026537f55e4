"""Which loop is running, and the callbacks that a loop holds."""

import sys
from _thread import get_ident

import _task

from ._dialect import IS_BOARD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Loops:
    """Each of the host's tasks has loops of its own. So has each thread, except on a board."""

    def __init__(self) -> None:
        self._shared: dict[Any, Any] = {"default": None, 0: None}

    def _store(self) -> Any:
        own = _task.locals()
        return self._shared if own is None else own

    @property
    def running(self) -> Any:
        own = _task.locals()
        if own is None:
            return self._shared.get(0 if IS_BOARD else get_ident())
        if "running" not in own and _task.coroutine() is not None:
            from ._hosted import adopt

            adopt(_task.coroutine())
        return own.get("running")

    @running.setter
    def running(self, loop: Any) -> None:
        store = self._store()
        key = "running" if store is not self._shared else 0 if IS_BOARD else get_ident()
        store[key] = loop
        if loop is None and store is self._shared and not IS_BOARD:
            del store[key]

    @property
    def default(self) -> Any:
        """What get_event_loop() gives while none runs."""
        return self._store().get("default")

    @default.setter
    def default(self, loop: Any) -> None:
        self._store()["default"] = loop


loops: Any = _Loops()


def get_running_loop() -> Any:
    if loops.running is None:
        raise RuntimeError("no running event loop")
    return loops.running


def inherit_context() -> Any:
    """A copy of the context variables, or None in a program that has none."""
    module = sys.modules.get("contextvars")
    return None if module is None else module.copy_context()


class Handle:
    """A call that a loop will make."""

    def __init__(self, callback: Any, args: Any, loop: Any, context: Any = None) -> None:
        self._callback = callback
        self._args = args
        self._loop = loop
        self._context = inherit_context() if context is None else context

    def __repr__(self) -> str:
        what = "cancelled" if self.cancelled() else repr(self._callback)
        return f"<{type(self).__name__} {what}>"

    def get_context(self) -> Any:
        return self._context

    def cancel(self) -> None:
        self._callback = self._args = None

    def cancelled(self) -> bool:
        return self._args is None

    def _run(self) -> None:
        callback = self._callback
        if self._args is None:
            return
        try:
            if self._context is None:
                callback(*self._args)
            else:
                self._context.run(callback, *self._args)
        except (KeyboardInterrupt, SystemExit, MemoryError):
            raise
        except BaseException as error:
            message = f"Exception in callback {callback!r}"
            self._loop.call_exception_handler(
                {"message": message, "exception": error, "handle": self}
            )


class TimerHandle(Handle):
    """A call that a loop will make at a certain time."""

    def __init__(self, when: float, callback: Any, args: Any, loop: Any, context: Any) -> None:
        super().__init__(callback, args, loop, context)
        self._timer = [when, 0, None]

    def when(self) -> Any:
        return self._timer[0]

    def cancel(self) -> None:
        super().cancel()
        self._loop._timers.discard(self._timer)
