"""Calls that can be set aside, to be resumed by hand or awaited."""

import contextlib
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from ._ffi import library, unsigned
from ._promises import Account
from ._transfer import Transfer
from .errors import Error

if TYPE_CHECKING:
    from asyncio import Event

    from ._bridge import Bridge

_NO_END = 2**64 - 1
# An awaited task gives the event loop a turn after whichever of these comes first.
_SLICE_STEPS, _SLICE_SECONDS = 50_000, 0.002
_CLEAN_UP_STEPS = 100_000


class TaskState(IntEnum):
    """Where a task stands: the MPY_TASK_ codes of task.h."""

    READY = 1
    RUNNING = 2
    YIELDED = 3
    WAITING = 4
    AT_BREAKPOINT = 5
    FINISHED = 6
    FAILED = 7
    CANCELLED = 8


class Task:
    """A call, a coroutine or a generator of a script's, which runs only when it is resumed.

    `await task` resumes it in slices until it ends, and gives its result. `value` is what it last
    yielded, or what it returned. Once it has ended, the futures of its callbacks are cancelled.
    """

    def __init__(
        self,
        bridge: "Bridge",
        function: object,
        arguments: Sequence[object],
        keywords: Mapping[str, object],
    ) -> None:
        self.value: Any = None
        self._bridge = bridge
        self._account = Account()
        self._end: TaskState | None = None
        self._failure: BaseException | None = None
        with bridge.transfer() as transfer:
            inputs = transfer.put(function), *transfer.put_arguments(arguments, keywords)
            self._handle = transfer.lasting(library.mpy_task_new, *inputs)
            bridge.promises.add_task(transfer, self)

    def __repr__(self) -> str:
        is_known = self._end or self._bridge.machine.pointer
        return f"<libmpy.Task {self.state.name if is_known else 'of a closed VM'}>"

    @property
    def state(self) -> TaskState:
        if self._end:
            return self._end
        self._bridge.promises.deliver()
        with self._bridge.transfer() as transfer:
            return self._state(transfer)

    def _state(self, transfer: Transfer) -> TaskState:
        return TaskState(library.mpy_task_get_state(transfer.vm, self._handle))

    @property
    def done(self) -> bool:
        """Has it finished, failed or been cancelled?"""
        return self._end is not None

    @property
    def timeout(self) -> float | None:
        """For one that sleeps: the seconds, from when it came back, until it wants to go on."""
        with self._bridge.transfer() as transfer:
            nanoseconds = library.mpy_task_timeout(transfer.vm, self._handle)
        return None if nanoseconds < 0 else nanoseconds / 1e9

    def resume(self, sent: object = None, *, steps: int | None = None) -> TaskState:
        """Runs it until it ends, yields, waits, meets a breakpoint or has taken `steps` steps.

        `sent` is the value of the `yield` that it is at. If the task fails, this raises Error.
        """
        length = _NO_END if steps is None else unsigned("steps", steps, 64)
        self._bridge.promises.deliver()
        return self._resume(sent, length, self._bridge.machine.steps, None)

    def _resume(
        self, sent: object, length: int, budget: int | None, deadline: float | None
    ) -> TaskState:
        if failure := self._account.failure:
            self._account.failure = None
            self.cancel(steps=0)
            raise failure
        with Transfer(self._bridge, budget) as transfer, self._turn(transfer, deadline):
            inputs = self._handle, 0 if sent is None else transfer.put(sent), length, None
            if value := transfer.handle(library.mpy_task_resume, *inputs):
                self.value = transfer.get(value)
            return self._state(transfer)

    def cancel(self, *, steps: int = _CLEAN_UP_STEPS) -> None:
        """Ends it. Its `finally` clauses get up to `steps` steps, and cannot wait."""
        if self._end:
            return
        # A slice cannot end under a built-in, so there has to be a budget as well.
        budget = min(2 * unsigned("steps", steps, 64) + 1000, _NO_END)
        with Transfer(self._bridge, budget) as transfer, self._turn(transfer, None):
            transfer.call(library.mpy_task_cancel, self._handle, steps)

    @contextlib.contextmanager
    def _turn(self, transfer: Transfer, deadline: float | None) -> Iterator[None]:
        """While it runs, what its callbacks leave goes to its account."""
        bridge, promises, machine = self._bridge, self._bridge.promises, transfer.machine
        outer = promises.running, bridge.causes, machine.deadline
        promises.running, bridge.causes, machine.deadline = self, self._account.causes, deadline
        promises.ready.pop(self, None)
        try:
            yield
        except BaseException as problem:
            self._failure = self._failure if self._end else problem
            raise
        finally:
            promises.running, bridge.causes, machine.deadline = outer
            self._after_turn(transfer)

    def _after_turn(self, transfer: Transfer) -> None:
        self._account.steps_left = transfer.machine.steps_left()
        self._bridge.promises.drop_abandoned()
        state = self._state(transfer)
        if state < TaskState.FINISHED:
            self._failure = None
            return
        self._end = state
        self._account.drop_all()
        self._bridge.promises.wake(self)

    # Awaiting

    def __await__(self) -> Generator[Any, None, Any]:
        return self._run_to_end().__await__()

    async def _run_to_end(self) -> Any:
        import asyncio

        awaited = self._bridge.promises.awaited
        if self in awaited:
            raise RuntimeError("the task is already being awaited")
        awaited[self] = asyncio.get_running_loop(), asyncio.Event()
        try:
            await self._take_turns()
        finally:
            del awaited[self]
            await self._wind_up()
        if self._end == TaskState.CANCELLED:
            raise asyncio.CancelledError
        if self._failure:
            raise self._failure
        return self.value

    async def _take_turns(self) -> None:
        import asyncio

        _, woken = self._bridge.promises.awaited[self]
        self._account.steps_left = self._bridge.machine.steps  # All its turns share one budget.
        while not self._end:
            woken.clear()
            self._bridge.promises.deliver()
            deadline = time.monotonic() + _SLICE_SECONDS
            state = self._resume(None, _SLICE_STEPS, self._account.steps_left, deadline)
            if state == TaskState.WAITING and not woken.is_set():
                await self._wait(woken)
            elif not self._end:
                await asyncio.sleep(0)

    async def _wait(self, woken: "Event") -> None:
        import asyncio

        timeout, clock = self.timeout, self._bridge.virtual_clock
        # Virtual time passes at once, unless that would time out a callback that is still at work.
        is_instant = clock and timeout is not None and not self._account.calls
        try:
            async with asyncio.timeout(0 if is_instant else timeout):
                await woken.wait()
        except TimeoutError:
            if clock and timeout:
                clock.sleep(timeout)

    async def _wind_up(self) -> None:
        """However the await ends, nothing that the script started goes on after it."""
        import asyncio

        if self._bridge.machine.pointer:
            with contextlib.suppress(Error):
                self.cancel()
        loop = asyncio.get_running_loop()
        futures = [call.future for call in self._account.calls.copy()]
        ours = [each for each in futures if asyncio.isfuture(each) and each.get_loop() is loop]
        try:
            if ours:
                await asyncio.wait(ours)
        finally:
            self._bridge.promises.deliver()
