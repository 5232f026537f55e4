"""Waiting for futures without taking on their fate: wait(), as_completed() and shield()."""

from collections import deque

from .exceptions import TimeoutError
from .futures import Future, current_loop, failure_of, wake
from .tasks import as_future

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FIRST_COMPLETED = "FIRST_COMPLETED"
FIRST_EXCEPTION = "FIRST_EXCEPTION"
ALL_COMPLETED = "ALL_COMPLETED"


def _distinct(awaitables: Any) -> list[Any]:
    if hasattr(awaitables, "__await__"):
        raise TypeError(f"expect a list of futures, not {type(awaitables).__name__}")
    return list(dict.fromkeys(awaitables))


async def wait(
    fs: Any, *, timeout: float | None = None, return_when: str = ALL_COMPLETED
) -> tuple[set[Any], set[Any]]:
    futures = _distinct(fs)
    if not futures:
        raise ValueError("Set of Tasks/Futures is empty.")
    if return_when not in (FIRST_COMPLETED, FIRST_EXCEPTION, ALL_COMPLETED):
        raise ValueError(f"Invalid return_when value: {return_when}")
    if not all(isinstance(each, Future) for each in futures):
        raise TypeError("Passing coroutines is forbidden, use tasks explicitly.")
    loop = current_loop()
    enough = loop.create_future()
    unseen = set(futures)

    def note(future: Future) -> None:
        unseen.discard(future)
        has_failed = future._error is not None and not future.cancelled()
        if not unseen or return_when == FIRST_COMPLETED:
            wake(enough)
        elif has_failed and return_when == FIRST_EXCEPTION:
            future.exception()
            wake(enough)

    timer = None if timeout is None else loop.call_later(timeout, wake, enough)
    for future in futures:
        future.add_done_callback(note)
    try:
        await enough
    finally:
        if timer is not None:
            timer.cancel()
        for future in unseen:
            future.remove_done_callback(note)
    done = {future for future in futures if future.done()}
    return done, set(futures) - done


def wait_for_ms(awaitable: Any, timeout: float | None) -> Any:
    import asyncio

    return asyncio.wait_for(awaitable, None if timeout is None else timeout / 1000)


class as_completed:
    """`async for` gives the futures as they finish, and `for` a coroutine for each result."""

    def __init__(self, fs: Any, *, timeout: float | None = None) -> None:
        from .locks import Semaphore

        loop = current_loop()
        futures = [as_future(each, loop) for each in _distinct(fs)]
        self._unclaimed = len(futures)
        self._unfinished = set(futures)
        self._arrivals: deque[Future | None] = deque()  # None stands for one that came too late.
        self._available = Semaphore(0)
        self._timer = None
        for future in futures:
            future.add_done_callback(self._arrive)
        if futures and timeout is not None:
            self._timer = loop.call_later(timeout, self._give_up)

    def __iter__(self) -> as_completed:
        return self

    __aiter__ = __iter__

    def __next__(self) -> Any:
        if self._unclaimed == 0:
            raise StopIteration
        self._unclaimed -= 1
        return self._next_result()

    async def __anext__(self) -> Future:
        if self._unclaimed == 0:
            raise StopAsyncIteration
        self._unclaimed -= 1
        return await self._next_future()

    async def _next_result(self) -> Any:
        return (await self._next_future()).result()

    async def _next_future(self) -> Future:
        await self._available.acquire()
        future = self._arrivals.popleft()
        if future is None:
            raise TimeoutError
        return future

    def _arrive(self, future: Future) -> None:
        if future in self._unfinished:
            self._unfinished.remove(future)
            self._arrivals.append(future)
            self._available.release()
        if self._timer is not None and not self._unfinished:
            self._timer.cancel()

    def _give_up(self) -> None:
        while self._unfinished:
            self._unfinished.pop().remove_done_callback(self._arrive)
            self._arrivals.append(None)
            self._available.release()


def shield(arg: Any) -> Any:
    protected = arg if isinstance(arg, Future) else as_future(arg, current_loop())
    if protected.done():
        return protected
    front = protected.get_loop().create_future()

    def relay(_: Future) -> None:
        if front.done():
            return
        if protected.cancelled():
            front.cancel()
        elif (failure := failure_of(protected)) is not None:
            front.set_exception(failure)
        else:
            front.set_result(protected.result())

    protected.add_done_callback(relay)
    front.add_done_callback(lambda _: protected.remove_done_callback(relay))
    return front
