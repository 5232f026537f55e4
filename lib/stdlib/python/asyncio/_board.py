"""gather() and wait_for() as MicroPython has them.

Both are coroutines. A cancellation reaches them first, and they pass it on without waiting.
"""

from ._gather import Gathering
from ._waiting import wait
from .exceptions import CancelledError, TimeoutError
from .futures import current_loop
from .tasks import Task, as_future

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Gathering(Gathering):
    def cancel(self, msg: Any = None) -> bool:
        return super(Gathering, self).cancel(msg)


def _is_awaited(task: Task) -> bool:
    return any(isinstance(job, Task) for job in task._followers)


async def gather(*aws: Any, return_exceptions: bool = False) -> Any:
    tasks = [each for each in aws if isinstance(each, Task)]
    if any(_is_awaited(task) for task in tasks):
        raise RuntimeError("can't gather")
    gathering = _Gathering(aws, return_exceptions)
    for task in tasks:
        task._is_gathered = True
    try:
        return await gathering
    except CancelledError:
        if gathering.cancelled():
            for member in gathering.members:
                member.cancel()
        raise
    finally:
        for task in tasks:
            task._is_gathered = False
        # What a member raises from now on is for others to await, or to be reported.
        for member in gathering.members:
            member.remove_done_callback(gathering._note)


async def wait_for(fut: Any, timeout: float | None) -> Any:
    future = as_future(fut, current_loop())
    if timeout is None:
        return await future
    try:
        if not future.done():
            await wait([future], timeout=timeout)
    except CancelledError:
        future.cancel()
        raise
    if not future.cancel():
        return future.result()
    await wait([future])
    if not future.cancelled():
        future.result()  # An error in its cleanup matters more than the timeout.
    raise TimeoutError
