"""Events, locks and their relatives."""

from ._line import Line
from .exceptions import CancelledError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Event:
    def __init__(self) -> None:
        self.state = False  # Libraries for boards read it by this name.
        self._line = Line()

    def is_set(self) -> bool:
        return self.state

    def set(self) -> None:
        self.state = True
        self._line.wake_all()

    def clear(self) -> None:
        self.state = False

    async def wait(self) -> bool:
        if not self.state:
            await self._line.wait()
        return True


class _Permits:
    """A released permit goes straight to the first in line, so that nobody can overtake."""

    def __init__(self, count: int) -> None:
        self._value = count
        self._in_transit = 0  # Permits of tasks that have been woken, but have not run yet.
        self._line = Line()

    def __repr__(self) -> str:
        return f"<asyncio.{type(self).__name__} [{'locked' if self.locked() else 'unlocked'}]>"

    async def __aenter__(self) -> None:
        await self.acquire()

    async def __aexit__(self, *details: object) -> None:
        self.release()

    def locked(self) -> bool:
        return self._value == 0 or self._in_transit > 0

    async def acquire(self) -> bool:
        if self._value > 0 and self._in_transit == 0:
            self._value -= 1
        else:
            await self._line.wait(self._decline)
            self._in_transit -= 1
            self._serve_line()
        return True

    def release(self) -> None:
        self._hand_on()

    def _hand_on(self) -> None:
        self._value += 1
        self._serve_line()

    def _decline(self) -> None:
        self._in_transit -= 1
        self._hand_on()

    def _serve_line(self) -> None:
        while self._value > 0 and self._line.wake_first():
            self._value -= 1
            self._in_transit += 1


class Lock(_Permits):
    def __init__(self) -> None:
        super().__init__(1)
        self._is_held = False  # It is not while it passes from one task to the next.

    def locked(self) -> bool:
        return self._is_held

    async def acquire(self) -> bool:
        self._is_held = await super().acquire()
        return True

    def release(self) -> None:
        if not self._is_held:
            raise RuntimeError("Lock is not acquired.")
        self._is_held = False
        self._hand_on()


class Semaphore(_Permits):
    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("Semaphore initial value must be >= 0")
        super().__init__(value)


class BoundedSemaphore(Semaphore):
    def __init__(self, value: int = 1) -> None:
        super().__init__(value)
        self._bound = value

    def release(self) -> None:
        if self._value >= self._bound:
            raise ValueError("BoundedSemaphore released too many times")
        self._hand_on()


class Condition:
    def __init__(self, lock: Lock | None = None) -> None:
        self._lock = Lock() if lock is None else lock
        self._line = Line()

    async def __aenter__(self) -> None:
        await self.acquire()

    async def __aexit__(self, *details: object) -> None:
        self.release()

    def locked(self) -> bool:
        return self._lock.locked()

    async def acquire(self) -> bool:
        return await self._lock.acquire()

    def release(self) -> None:
        self._lock.release()

    async def wait(self) -> bool:
        self._expect_locked("wait")
        self.release()
        try:
            await self._line.wait(self._line.wake_first)
        except CancelledError:
            await self._regain_lock()
            raise
        if cancellation := await self._regain_lock():
            self._line.wake_first()
            raise cancellation
        return True

    async def wait_for(self, predicate: Any) -> Any:
        while not (result := predicate()):
            await self.wait()
        return result

    def notify(self, n: int = 1) -> None:
        self._expect_locked("notify")
        while n > 0 and self._line.wake_first():
            n -= 1

    def notify_all(self) -> None:
        self._expect_locked("notify")
        self._line.wake_all()

    def _expect_locked(self, action: str) -> None:
        if not self.locked():
            raise RuntimeError(f"cannot {action} on un-acquired lock")

    async def _regain_lock(self) -> CancelledError | None:
        """The caller's `async with` will release the lock, so a cancellation has to wait."""
        postponed = None
        while True:
            try:
                await self.acquire()
            except CancelledError as error:
                postponed = error
            else:
                return postponed


class BrokenBarrierError(RuntimeError):
    """The barrier was aborted or reset."""


class Barrier:
    """It fills, and then empties. Tasks that come while it empties wait outside."""

    def __init__(self, parties: int) -> None:
        if parties < 1:
            raise ValueError("parties must be >= 1")
        self.parties = parties
        self.broken = False
        self._occupants = 0
        self._departures = 0
        self._is_emptying = False
        self._is_evicting = False  # Those inside get BrokenBarrierError.
        self._inside = Line()
        self._outside = Line()

    async def __aenter__(self) -> int:
        return await self.wait()

    async def __aexit__(self, *details: object) -> None:
        pass

    @property
    def n_waiting(self) -> int:
        return 0 if self._is_emptying else self._occupants

    async def wait(self) -> int:
        while self._is_emptying and not self.broken:
            await self._outside.wait()
        if self.broken:
            raise BrokenBarrierError("Barrier aborted")
        self._occupants += 1
        try:
            if self._occupants == self.parties:
                self._start_emptying()
                return self.parties - 1
            await self._inside.wait()
            if self._is_evicting:
                raise BrokenBarrierError("Abort or reset of barrier")
            self._departures += 1
            return self._departures - 1
        finally:
            self._leave()

    async def reset(self) -> None:
        self.broken = False
        self._evict()

    async def abort(self) -> None:
        self.broken = True
        self._evict()

    def _evict(self) -> None:
        if self._occupants:
            self._is_evicting = True
            self._start_emptying()

    def _start_emptying(self) -> None:
        self._is_emptying = True
        self._inside.wake_all()

    def _leave(self) -> None:
        self._occupants -= 1
        if self._occupants == 0:
            self._is_emptying = self._is_evicting = False
            self._departures = 0
            self._outside.wake_all()
