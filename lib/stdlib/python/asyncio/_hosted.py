"""asyncio inside one of the host's tasks."""

import sys

import _task

from .events import loops
from .futures import Future, wake
from .runners import Runner
from .tasks import Task, iscoroutine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Answer(Future):
    """Done once the host has answered. The task that it wakes asks the promise for the result."""

    def __init__(self, promise: Any, loop: Any) -> None:
        super().__init__(loop=loop)
        self._promise = promise
        _task.watch(promise, loop._answers, self)
        loop._promises += 1

    def _run(self) -> None:
        wake(self)

    def _finish(self) -> None:
        self._loop._promises -= 1
        _task.unwatch(self._promise)
        super()._finish()

    def cancel(self, msg: Any = None) -> bool:
        """Returns False, which leaves raising CancelledError to the task."""
        super().cancel(msg)
        return False


def adopt(coroutine: Any) -> None:
    """Makes the coroutine that the host is running the main task of a new loop, in mid-turn."""
    loops.running = None
    if not iscoroutine(coroutine):
        return
    runner = Runner()
    loop = runner.get_loop()
    task = Task(coroutine, loop=loop)
    task._context = None  # It goes on in the context that it has had so far.
    loop._ready.clear()
    loop._current_task = task
    loop._is_running = True
    loops.running = loop
    sys.set_asyncgen_hooks(loop._adopt_generator, loop._close_generator)

    def run_to_end(awaited: Any) -> Any:
        loops.running = loop._current_task = None
        loop._is_running = False
        if awaited is None:
            loop._ready.append(task)
        else:
            task._block_on(awaited)
        with runner:
            return loop.run_until_complete(task)

    _task.hand_over(run_to_end)
