"""The line in which tasks wait for a lock, an event or a queue."""

from collections import deque

from .futures import current_loop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Line:
    """Tasks are woken in the order in which they came."""

    def __init__(self) -> None:
        # A cancelled future stays until it reaches the front, or most of the line is like it.
        self._futures: deque[Any] = deque()
        self._leavers = 0

    async def wait(self, pass_on: Any = None) -> None:
        """Calls `pass_on` if the task is woken, but cancelled before it can make use of that."""
        future = current_loop().create_future()
        self._futures.append(future)
        try:
            await future
        except GeneratorExit:
            raise
        except BaseException:
            future.cancel()
            if future.cancelled():
                self._note_leaver()
            elif pass_on is not None:
                pass_on()
            raise

    def _note_leaver(self) -> None:
        self._leavers += 1
        if 2 * self._leavers > len(self._futures):
            self._futures = deque([each for each in self._futures if not each.done()])
            self._leavers = 0

    def wake_first(self) -> bool:
        """Returns whether any task was waiting."""
        while self._futures:
            future = self._futures.popleft()
            if not future.done():
                future.set_result(None)
                return True
        return False

    def wake_all(self) -> None:
        while self.wake_first():
            pass
