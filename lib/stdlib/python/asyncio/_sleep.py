"""Sleeping, which on a board must work while the heap is locked."""

from . import _clock
from ._dialect import IS_BOARD
from .events import get_running_loop, loops
from .futures import wake

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LONGEST_MS = (1 << 61) - 1  # As for time.ticks_add().


class Nap:
    """A coroutine that sleeps once, and can then be used again. Each task keeps one.

    It yields itself to its task, which calls begin().
    """

    def __init__(self) -> None:
        self.is_taken = False
        self.seconds = 0.0
        self._has_yielded = False
        self._timer: list[Any] = [0, 0, None]
        self._end = StopIteration()

    def __await__(self) -> Any:
        return self

    __iter__ = __await__

    def send(self, value: object = None) -> Nap:
        if self.is_taken and not self._has_yielded:
            self._has_yielded = True
            return self
        self.is_taken = self._has_yielded = False
        raise self._end.with_traceback(None)

    __next__ = send

    def throw(self, error: Any, *details: object) -> None:
        self.close()
        raise error

    def close(self) -> None:
        self.is_taken = self._has_yielded = False

    def begin(self, task: Any) -> None:
        loop = task._loop
        if self.seconds > 0:
            self._timer[0] = loop.time() + self.seconds
            loop._timers.add(self._timer, task)
        else:
            loop._ready.append(task)

    def cancel(self, msg: object = None) -> bool:
        """Wakes the task. It returns False, which leaves raising CancelledError to the task."""
        task = self._timer[2]
        if task is not None:
            task._loop._timers.discard(self._timer)
            task._loop._ready.append(task)
            self._timer = [0, 0, None]
        return False


def _nap(seconds: float) -> Nap:
    if seconds > 0:
        _clock.now()  # Without a clock, it is the sleeper that gets the error.
    task = loops.running and loops.running._current_task
    nap: Nap = Nap() if task is None or task._nap.is_taken else task._nap
    nap.is_taken = True
    nap.seconds = seconds
    return nap


class _Turn:
    def __await__(self) -> Any:
        yield

    __iter__ = __await__


_NEXT_TURN = _Turn()


async def sleep(delay: float, result: Any = None) -> Any:
    if delay <= 0:
        await _NEXT_TURN
    elif delay != delay:
        raise ValueError("Invalid delay: NaN (not a number)")
    elif IS_BOARD:
        await _nap(delay)
    else:
        # Waking through a future takes one more turn, on which CPython's order depends.
        _clock.now()
        loop = get_running_loop()
        alarm = loop.create_future()
        timer = loop.call_later(delay, wake, alarm)
        try:
            await alarm
        finally:
            timer.cancel()
    return result


def sleep_ms(t: float) -> Any:
    if t > _LONGEST_MS:
        raise OverflowError("ticks interval overflow")
    return _nap(t / 1000) if IS_BOARD else sleep(t / 1000)
