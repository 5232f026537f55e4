"""TaskGroup: tasks that end before the block that made them, and fail together."""

from .events import get_running_loop
from .exceptions import CancelledError
from .futures import wake

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class TaskGroup:
    def __init__(self) -> None:
        self._owner: Any = None  # The task that runs the block.
        self._members: dict[Any, None] = {}
        self._failures: list[BaseException] = []
        self._emptied: Any = None  # A future, once the block has ended.
        self._has_left_block = False
        self._is_collapsing = False
        self._has_cancelled_owner = False

    async def __aenter__(self) -> TaskGroup:
        if self._owner is not None:
            raise RuntimeError(f"TaskGroup {self!r} has already been entered")
        self._owner = get_running_loop()._current_task
        if self._owner is None:
            raise RuntimeError(f"TaskGroup {self!r} cannot determine the parent task")
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._has_left_block = True
        if error is not None:
            self._collapse()
        cancellation = await self._outlast_members()
        if isinstance(error, CancelledError):
            cancellation = error
        elif error is not None:
            self._failures.append(error)
        if self._has_cancelled_owner and self._owner.uncancel() == 0:
            cancellation = None
        if self._failures:
            self._raise_failures(cancellation is not None)
        if cancellation is not None:
            raise cancellation

    def create_task(self, coro: Any, **options: Any) -> Any:
        if refusal := self._refusal():
            coro.close()
            raise RuntimeError(f"TaskGroup {self!r} {refusal}")
        task = self._owner.get_loop().create_task(coro, **options)
        self._members[task] = None
        task.add_done_callback(self._release)
        return task

    def _refusal(self) -> str | None:
        if self._owner is None:
            return "has not been entered"
        if self._has_left_block and not self._members:
            return "is finished"
        return "is shutting down" if self._is_collapsing else None

    async def _outlast_members(self) -> CancelledError | None:
        """Returns the cancellation that made it cancel them, if one did."""
        cancellation = None
        while self._members:
            self._emptied = self._owner.get_loop().create_future()
            try:
                await self._emptied
            except CancelledError as error:
                if not self._is_collapsing:
                    cancellation = error
                self._collapse()
        return cancellation

    def _raise_failures(self, hides_cancellation: bool) -> None:
        failures, self._failures = self._failures, []
        for failure in failures:
            if isinstance(failure, (KeyboardInterrupt, SystemExit)):
                raise failure
        if hides_cancellation and self._owner.cancelling():
            self._owner._owes_cancellation = True  # It comes back at the owner's next wait.
        raise BaseExceptionGroup("unhandled errors in a TaskGroup", failures) from None

    def _collapse(self) -> None:
        if not self._is_collapsing:
            self._is_collapsing = True
            for task in self._members:
                task.cancel()

    def _release(self, task: Any) -> None:
        del self._members[task]
        if self._emptied is not None and not self._members:
            wake(self._emptied)
        if task.cancelled() or task.exception() is None:
            return
        self._failures.append(task.exception())
        if not self._is_collapsing:
            self._collapse()
            self._has_cancelled_owner = self._owner.cancel()
