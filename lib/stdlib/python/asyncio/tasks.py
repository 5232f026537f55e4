"""Task: a future that runs a coroutine to get its result."""

from itertools import count

from _task import promise

from ._dialect import IS_BOARD
from ._sleep import Nap
from .events import inherit_context
from .exceptions import CancelledError
from .futures import Future

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_numbers = count(1)


def iscoroutine(obj: object) -> bool:
    """On a board any generator counts."""
    kind = type(obj)
    return hasattr(kind, "send") and (IS_BOARD or hasattr(kind, "__await__"))


def iscoroutinefunction(func: object) -> bool:
    import inspect

    return inspect.iscoroutinefunction(func)


class Task(Future):
    """Until it is done, a task is running, or in the ready queue, or held by `_blocker`."""

    _blocker: Any = None  # The future or nap that it waits for.
    _owes_cancellation = False  # It raises CancelledError in the coroutine at its next turn.
    _cancel_requests = 0
    _is_gathered = False

    def __init__(
        self,
        coro: Any,
        *,
        loop: Any = None,
        name: object = None,
        context: Any = None,
        eager_start: bool = False,
    ) -> None:
        if not iscoroutine(coro):
            raise TypeError(f"a coroutine was expected, got {coro!r}")
        super().__init__(loop=loop)
        loop = self._loop
        loop._expect_open()
        self.coro = coro
        self._name: int | str = next(_numbers) if name is None else str(name)
        self._context = inherit_context() if context is None else context
        self._nap = Nap() if IS_BOARD else None
        loop._tasks[self] = None
        if eager_start and loop.is_running():
            self._run()
        else:
            loop._ready.append(self)

    def __repr__(self) -> str:
        details = f" name={self.get_name()!r} coro={self.coro!r}"
        return f"<{type(self).__name__} {self._describe(details)}>"

    def get_coro(self) -> Any:
        return self.coro

    def get_context(self) -> Any:
        return self._context

    def get_name(self) -> str:
        return self._name if isinstance(self._name, str) else f"Task-{self._name}"

    def set_name(self, value: object) -> None:
        self._name = str(value)

    def get_stack(self, *, limit: int | None = None) -> list[Any]:
        """The frame in which it is suspended, or those of the exception that ended it."""
        frame = getattr(self.coro, "cr_frame", None) or getattr(self.coro, "gi_frame", None)
        frames = [] if frame is None else [frame]
        entry = self._error_traceback
        while entry is not None:
            frames.append(entry.tb_frame)
            entry = entry.tb_next
        return frames[:limit]

    def set_result(self, result: Any) -> None:
        raise RuntimeError("Task does not support set_result operation")

    def set_exception(self, exception: Any) -> None:
        raise RuntimeError("Task does not support set_exception operation")

    def cancel(self, msg: Any = None) -> bool:
        if IS_BOARD and self is self._loop._current_task:
            raise RuntimeError("can't cancel self")
        if self._is_done:
            return False
        self._cancel_requests += 1
        if self._blocker is None or not self._blocker.cancel(msg):
            self._owes_cancellation = True
            self._cancel_message = msg
        return True

    def cancelling(self) -> int:
        return self._cancel_requests

    def uncancel(self) -> int:
        if self._cancel_requests == 1:
            self._owes_cancellation = False
        self._cancel_requests = max(self._cancel_requests - 1, 0)
        return self._cancel_requests

    def _run(self, error: BaseException | None = None) -> None:
        """Runs the coroutine up to its next wait."""
        if self._owes_cancellation:
            self._owes_cancellation = False
            error = self._cancellation()
        self._blocker = None
        loop = self._loop
        outer = loop._current_task
        loop._current_task = self
        try:
            if self._context is not None:
                resume = self.coro.send if error is None else self.coro.throw
                awaited = self._context.run(resume, error)
            elif error is None:
                awaited = self.coro.send(None)
            else:
                awaited = self.coro.throw(error)
        except BaseException as ending:
            self._end(ending)
        else:
            if awaited is None:
                loop._ready.append(self)
            else:
                self._block_on(awaited)
        finally:
            loop._current_task = outer

    def _block_on(self, awaited: Any) -> None:
        if type(awaited) is promise:
            from ._hosted import Answer

            awaited = Answer(awaited, self._loop)
        if type(awaited) is Nap:
            awaited.begin(self)
        elif objection := self._objection_to(awaited):
            self._loop.call_soon(self._run, RuntimeError(objection))
            return
        else:
            (self._loop._ready if awaited._is_done else awaited._followers).append(self)
        self._blocker = awaited
        if self._owes_cancellation and awaited.cancel(self._cancel_message):
            self._owes_cancellation = False

    def _objection_to(self, awaited: Any) -> str | None:
        if not isinstance(awaited, Future):
            return f"Task got bad yield: {awaited!r}"
        if awaited is self:
            return f"Task cannot await on itself: {self!r}"
        if awaited._loop is not self._loop:
            return f"Task {self!r} got Future {awaited!r} attached to a different loop"
        return "can't wait" if IS_BOARD and getattr(awaited, "_is_gathered", False) else None

    def _end(self, ending: BaseException) -> None:
        self._loop._tasks.pop(self, None)
        if isinstance(ending, CancelledError):
            self._error = ending
            Future.cancel(self)
        elif not isinstance(ending, StopIteration):
            self._fail(ending)
            if isinstance(ending, (KeyboardInterrupt, SystemExit)):
                self.exception()  # Whoever runs the loop gets it, so it needs no report.
                raise ending
        elif self._owes_cancellation:
            Future.cancel(self, self._cancel_message)
        else:
            self._value = ending.value
            self._finish()


async def _await(awaitable: Any) -> Any:
    return await awaitable


def as_future(awaitable: Any, loop: Any) -> Any:
    """A future as it is, and anything else that can be awaited as a new task."""
    if isinstance(awaitable, Future):
        return awaitable
    if iscoroutine(awaitable):
        return loop.create_task(awaitable)
    if hasattr(awaitable, "__await__"):
        return loop.create_task(_await(awaitable))
    raise TypeError("An asyncio.Future, a coroutine or an awaitable is required")
