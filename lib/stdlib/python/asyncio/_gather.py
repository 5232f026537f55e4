"""gather() and wait_for() as CPython has them."""

from ._dialect import IS_BOARD
from ._waiting import wait
from .exceptions import CancelledError
from .futures import Future, current_loop, failure_of
from .tasks import as_future
from .timeouts import timeout as time_limit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Gathering(Future):
    """The results of several awaitables, in their order."""

    _is_cancelling = False

    def __init__(self, awaitables: Any, returns_exceptions: bool) -> None:
        first = awaitables[0] if awaitables else None
        super().__init__(loop=first._loop if isinstance(first, Future) else current_loop())
        self._returns_exceptions = returns_exceptions
        distinct = {id(each): each for each in awaitables}
        futures = {key: as_future(each, self._loop) for key, each in distinct.items()}
        self.members = [futures[id(each)] for each in awaitables]
        self._unfinished = set(futures.values())
        if not futures:
            self.set_result([])
        for member in futures.values():
            if not member.done():
                member.add_done_callback(self._note)
        for member in futures.values():
            if member.done():
                self._note(member)

    def cancel(self, msg: Any = None) -> bool:
        """Passes the request on. It is done only once its members have reacted."""
        if self._is_done:
            return False
        accepted = [member.cancel(msg) for member in dict.fromkeys(self.members)]
        if any(accepted):
            self._is_cancelling = True
            self._cancel_message = msg
        return any(accepted)

    def _note(self, member: Future) -> None:
        self._unfinished.discard(member)
        failure = failure_of(member)
        if self._is_done:
            return
        if failure is not None and not self._returns_exceptions:
            self._end_with(failure)
        elif self._unfinished:
            return
        elif self._is_cancelling:
            self._end_with(self._cancellation())
        else:
            self.set_result([_outcome(each) for each in self.members])

    def _end_with(self, failure: BaseException) -> None:
        self.set_exception(failure)
        if isinstance(failure, CancelledError):
            self.exception()  # A cancellation needs no report.


def _outcome(future: Future) -> Any:
    if future.cancelled() and not IS_BOARD:
        return CancelledError(future._cancel_message or "")
    failure = failure_of(future)
    return future.result() if failure is None else failure


def gather(*aws: Any, return_exceptions: bool = False) -> Any:
    return Gathering(aws, return_exceptions)


async def wait_for(fut: Any, timeout: float | None) -> Any:
    if timeout is None or timeout > 0:
        async with time_limit(timeout):
            return await fut
    # With no time at all, a coroutine is cancelled before it starts.
    future = as_future(fut, current_loop())
    if not future.cancel():
        return future.result()
    await wait([future])
    try:
        return future.result()
    except CancelledError as cancellation:
        raise TimeoutError from cancellation
