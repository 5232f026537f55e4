"""Time limits on a block of code."""

import builtins

from . import exceptions
from ._dialect import IS_BOARD
from .events import get_running_loop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# MicroPython has no timeout(), so its users may catch either class.
_Expired: Any = builtins.TimeoutError
if IS_BOARD:
    _Expired = type("TimeoutError", (exceptions.TimeoutError, builtins.TimeoutError), {})


class Timeout:
    """Cancels its task at the deadline, and turns that cancellation into TimeoutError."""

    def __init__(self, when: float | None) -> None:
        self._deadline = when
        self._task: Any = None
        self._alarm: Any = None
        self._is_inside = False
        self._has_expired = False
        self._earlier_requests = 0

    def __repr__(self) -> str:
        if self._is_inside and not self._has_expired:
            deadline = None if self._deadline is None else round(self._deadline, 3)
            return f"<Timeout [active] when={deadline}>"
        ended = "expired" if self._has_expired else "finished"
        return f"<Timeout [{'created' if self._task is None else ended}]>"

    def when(self) -> float | None:
        return self._deadline

    def expired(self) -> bool:
        return self._has_expired

    def reschedule(self, when: float | None) -> None:
        if self._task is None:
            raise RuntimeError("Timeout has not been entered")
        if self._has_expired or not self._is_inside:
            state = "expired" if self._has_expired else "finished"
            raise RuntimeError(f"Cannot change state of {state} Timeout")
        self._deadline = when
        self._disarm()
        loop = self._task.get_loop()
        if when is not None and when > loop.time():
            self._alarm = loop.call_at(when, self._expire)
        elif when is not None:
            self._alarm = loop.call_soon(self._expire)

    async def __aenter__(self) -> Timeout:
        if self._task is not None:
            raise RuntimeError("Timeout has already been entered")
        self._task = get_running_loop()._current_task
        if self._task is None:
            raise RuntimeError("Timeout should be used inside a task")
        self._is_inside = True
        self._earlier_requests = self._task.cancelling()
        self.reschedule(self._deadline)
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._is_inside = False
        self._disarm()
        if not self._has_expired:
            return
        is_only_request = self._task.uncancel() <= self._earlier_requests
        if is_only_request and isinstance(error, exceptions.CancelledError):
            raise _Expired from error

    def _disarm(self) -> None:
        if self._alarm is not None:
            self._alarm.cancel()
            self._alarm = None

    def _expire(self) -> None:
        self._has_expired = True
        self._task.cancel()


def timeout(delay: float | None) -> Timeout:
    now = get_running_loop().time()
    return Timeout(None if delay is None else now + delay)


def timeout_at(when: float | None) -> Timeout:
    return Timeout(when)
