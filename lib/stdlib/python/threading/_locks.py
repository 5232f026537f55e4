"""All that waits. A thread can lose its turn at any call or jump, so each class has a lock."""

from _thread import allocate_lock, get_ident

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class RLock:
    def __init__(self) -> None:
        self._lock = allocate_lock()
        self.holder = 0
        self.depth = 0

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self.holder != get_ident():
            if not self._lock.acquire(blocking, timeout):
                return False
            self.holder = get_ident()
        self.depth += 1
        return True

    def release(self) -> None:
        if self.holder != get_ident():
            raise RuntimeError("cannot release un-acquired lock")
        self.depth -= 1
        if self.depth == 0:
            self.holder = 0
            self._lock.release()

    def locked(self) -> bool:
        return self._lock.locked()

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *details: object) -> None:
        self.release()


class Condition:
    def __init__(self, lock: Any = None) -> None:
        self._lock = RLock() if lock is None else lock
        self._sleepers: dict[Any, None] = {}  # A held lock for each, the oldest first.

    def acquire(self, blocking: bool = True, timeout: float = -1) -> Any:
        return self._lock.acquire(blocking, timeout)

    def release(self) -> None:
        self._lock.release()

    def locked(self) -> Any:
        return self._lock.locked()

    def __enter__(self) -> Any:
        return self._lock.acquire()

    def __exit__(self, *details: object) -> None:
        self._lock.release()

    def _times_held(self, action: str) -> int:
        lock = self._lock
        if isinstance(lock, RLock):
            count = lock.depth if lock.holder == get_ident() else 0
        else:
            count = int(lock.locked())
        if count == 0:
            raise RuntimeError(f"cannot {action} on un-acquired lock")
        return count

    def wait(self, timeout: float | None = None) -> bool:
        count = self._times_held("wait")
        alarm = allocate_lock()
        alarm.acquire()
        self._sleepers[alarm] = None
        for _ in range(count):
            self._lock.release()
        try:
            alarm.acquire(True, -1 if timeout is None else max(timeout, 0))
        finally:
            for _ in range(count):
                self._lock.acquire()
            was_woken = self._sleepers.pop(alarm, True)
        return bool(was_woken)

    def wait_for(self, predicate: Callable[[], Any], timeout: float | None = None) -> Any:
        if timeout is None:
            while not (result := predicate()):
                self.wait()
            return result
        if (result := predicate()) or timeout <= 0:
            return result
        from time import monotonic

        deadline = monotonic() + timeout
        while not (result := predicate()) and (left := deadline - monotonic()) > 0:
            self.wait(left)
        return result

    def notify(self, n: int = 1) -> None:
        self._times_held("notify")
        for _ in range(min(n, len(self._sleepers))):
            oldest = next(iter(self._sleepers))
            del self._sleepers[oldest]
            oldest.release()

    def notify_all(self) -> None:
        self.notify(len(self._sleepers))


class Semaphore:
    _limit: int | None = None

    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("semaphore initial value must be >= 0")
        self._value = value
        self._changed = Condition(allocate_lock())

    def acquire(self, blocking: bool = True, timeout: float | None = None) -> bool:
        if timeout is not None and not blocking:
            raise ValueError("can't specify timeout for non-blocking acquire")
        with self._changed:
            is_free: bool = self._changed.wait_for(
                lambda: self._value > 0, timeout if blocking else 0
            )
            self._value -= is_free
        return is_free

    def release(self, n: int = 1) -> None:
        if n < 1:
            raise ValueError("n must be one or more")
        with self._changed:
            if self._limit is not None and self._value + n > self._limit:
                raise ValueError("Semaphore released too many times")
            self._value += n
            self._changed.notify(n)

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *details: object) -> None:
        self.release()


class BoundedSemaphore(Semaphore):
    def __init__(self, value: int = 1) -> None:
        super().__init__(value)
        self._limit = value


class Event:
    def __init__(self) -> None:
        self._is_set = False
        self._changed = Condition(allocate_lock())

    def is_set(self) -> bool:
        return self._is_set

    def set(self) -> None:
        with self._changed:
            self._is_set = True
            self._changed.notify_all()

    def clear(self) -> None:
        self._is_set = False

    def wait(self, timeout: float | None = None) -> bool:
        with self._changed:
            return self._is_set or self._changed.wait(timeout)


class BrokenBarrierError(RuntimeError):
    pass


class _Meeting:
    """One use of a barrier. Those who wait hold on to theirs, so the next cannot disturb them."""

    arrivals = 0
    is_complete = False
    is_broken = False


class Barrier:
    def __init__(
        self, parties: int, action: Callable[[], object] | None = None, timeout: float | None = None
    ) -> None:
        if parties < 1:
            raise ValueError("parties must be >= 1")
        self.parties = parties
        self._action = action
        self._timeout = timeout
        self._meeting = _Meeting()
        self._changed = Condition()

    @property
    def n_waiting(self) -> int:
        return 0 if self.broken else self._meeting.arrivals

    @property
    def broken(self) -> bool:
        return self._meeting.is_broken

    def wait(self, timeout: float | None = None) -> int:
        with self._changed:
            meeting = self._meeting
            position = meeting.arrivals
            meeting.arrivals += 1
            try:
                if meeting.arrivals == self.parties and not meeting.is_broken:
                    if self._action:
                        self._action()
                    meeting.is_complete = True
                    self._meeting = _Meeting()
                self._changed.wait_for(
                    lambda: meeting.is_complete or meeting.is_broken,
                    self._timeout if timeout is None else timeout,
                )
            finally:
                meeting.is_broken = not meeting.is_complete
                self._changed.notify_all()
        if meeting.is_broken:
            raise BrokenBarrierError
        return position

    def abort(self) -> None:
        with self._changed:
            self._meeting.is_broken = True
            self._changed.notify_all()

    def reset(self) -> None:
        with self._changed:
            self.abort()
            self._meeting = _Meeting()
