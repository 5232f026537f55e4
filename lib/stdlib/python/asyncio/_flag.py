"""ThreadSafeFlag: how an interrupt handler or a scheduled callback wakes a task."""

from .events import Handle
from .futures import current_loop, wake

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ThreadSafeFlag:
    """set() may run between any two instructions of the loop, and with the heap locked.

    So it only appends to the ready queue, a job that wait() has prepared.
    """

    _wakers: Any = ()

    def __init__(self) -> None:
        self.state = 0

    def set(self) -> None:
        self.state = 1
        wakers, self._wakers = self._wakers, ()
        for waker in wakers:
            waker._loop._ready.append(waker)

    def clear(self) -> None:
        self.state = 0

    def ioctl(self, request: int, events: int) -> int:
        """For select.poll, to which a flag that is set looks ready."""
        return (events if self.state else 0) if request == 3 else -1

    async def wait(self) -> None:
        loop = current_loop()
        while not self.state:
            signal = loop.create_future()
            waker = Handle(wake, (signal,), loop)
            self._wakers = [each for each in self._wakers if not each.cancelled()] + [waker]
            try:
                if not self.state:
                    await signal
            finally:
                waker.cancel()
        self.state = 0
