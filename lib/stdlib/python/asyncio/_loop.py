"""The event loop.

It runs in rounds. Each gives one turn to the jobs that were ready at its start, in the order in
which they became so. A job is anything with a _run() method: a task, or the handle of a callback.
"""

import sys
from collections import deque

from . import _clock
from ._dialect import IS_BOARD
from ._timers import Timers
from .events import Handle, TimerHandle, loops
from .futures import Future, wake
from .tasks import Task, as_future

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_POLLIN = 1
_POLLOUT = 4
_WORKER_PAUSE = 0.0005  # How soon an idle loop notices that a thread has its result.


class Loop:
    def __init__(self) -> None:
        self._is_closed = False
        self._is_running = False
        self._is_debugging = False
        self._current_task: Any = None
        self._exception_handler: Any = None
        self._task_factory: Any = None
        self._ready: deque[Any] = deque()
        self._forget_jobs()

    def _forget_jobs(self) -> None:
        self._is_stopping = False
        self._workers = 0  # The calls of run_in_executor() that have no result yet.
        self._promises = 0  # The answers of the host that tasks wait for.
        self._answers: list[Any] = []  # The jobs for those that have come.
        self._ready.clear()
        self._timers = Timers()
        self._watcher: Any = None  # Made when a stream is first waited for.
        self._tasks: dict[Task, None] = {}  # Those that are not done, oldest first.
        self._oversights: dict[int, Any] = {}
        self._generators: list[Any] = []  # Weak references to asynchronous ones that have started.
        self._generator_room = 64  # When there are so many, the dead ones are dropped.

    def __repr__(self) -> str:
        return f"<{type(self).__name__} running={self._is_running} closed={self._is_closed}>"

    # Running

    def run_forever(self) -> None:
        self._run_until(None)

    def run_until_complete(self, future: Any) -> Any:
        self._expect_startable()
        goal = as_future(future, self)
        if IS_BOARD:
            self._run_until(goal)
            return goal.result() if goal.done() else None
        goal.add_done_callback(self._stop_after)
        try:
            self._run_until(None)
        finally:
            goal.remove_done_callback(self._stop_after)
        if not goal.done():
            raise RuntimeError("Event loop stopped before Future completed.")
        return goal.result()

    def _stop_after(self, goal: Future) -> None:
        # These two have ended the run already, and must not end the next.
        if not isinstance(goal._error, (KeyboardInterrupt, SystemExit)):
            self.stop()

    def _run_until(self, goal: Future | None) -> None:
        self._expect_startable()
        outer = loops.running
        loops.running = self
        self._is_running = True
        hooks = sys.get_asyncgen_hooks()
        sys.set_asyncgen_hooks(self._adopt_generator, self._close_generator)
        try:
            while self._run_round(goal) and not self._is_stopping:
                pass
        except MemoryError:
            # The job that failed may have been about to wake others, so nobody may wait for them.
            self._tasks.clear()
            self._workers = 0
            raise
        finally:
            sys.set_asyncgen_hooks(*hooks)
            loops.running = outer
            self._is_running = outer is self
            self._is_stopping = False

    def _run_round(self, goal: Future | None) -> bool:
        """Returns whether to go on. A board stops as soon as its goal is done."""
        ready = self._ready
        if goal is not None and goal._is_done:
            return False
        if not ready or self._timers.heap or self._watcher or self._answers:
            self._collect_jobs()
        turns = len(ready)
        while turns and ready:
            turns -= 1
            ready.popleft()._run()
            if goal is not None and goal._is_done:
                return False
        return True

    def _collect_jobs(self) -> None:
        """Readies the jobs whose stream or time has come, and waits if there is nothing to do."""
        watcher = self._watcher or None
        if watcher:
            watcher.poll(0)
        if self._answers:
            answers = self._answers[:]
            del self._answers[: len(answers)]  # The host may add more between any two steps.
            self._ready.extend(answers)
        when = self._timers.earliest()
        if not self._ready and not self._is_stopping:
            delay = None if when is None else when - self.time()
            if self._workers and (delay is None or delay > _WORKER_PAUSE):
                delay = _WORKER_PAUSE if self.time() else 0  # Without a clock it can only spin.
            if delay is None or delay > 0:
                self._idle(delay, watcher)
        if when is not None:
            self._timers.move_due(self.time(), self._ready)

    def _idle(self, delay: float | None, watcher: Any) -> None:
        if not watcher and (self._promises or delay) and _clock.leave_to_host(delay):
            return
        if self._promises and delay is None and not watcher:
            raise RuntimeError("cannot wait for the host outside a task, or under a built-in")
        _clock.pause(delay, watcher if watcher and watcher.has_sockets() else None)

    def _expect_open(self) -> None:
        if self._is_closed:
            raise RuntimeError("Event loop is closed")

    def _expect_startable(self) -> None:
        self._expect_open()
        if loops.running is None or IS_BOARD:
            return
        if self._is_running:
            raise RuntimeError("This event loop is already running")
        raise RuntimeError("Cannot run the event loop while another loop is running")

    def stop(self) -> None:
        self._is_stopping = True

    def is_running(self) -> bool:
        return self._is_running

    def is_closed(self) -> bool:
        return self._is_closed

    def close(self) -> None:
        """A board's only loop stays usable."""
        if IS_BOARD:
            return
        if self._is_running:
            raise RuntimeError("Cannot close a running event loop")
        for reference in list(self._oversights.values()):
            if oversight := reference():
                oversight._run()
        self._is_closed = True
        self._forget_jobs()

    def get_debug(self) -> bool:
        return self._is_debugging

    def set_debug(self, enabled: bool) -> None:
        self._is_debugging = enabled

    # Callbacks

    def time(self) -> float:
        """Without a clock time stands still, so that a timeout alone needs no grant."""
        try:
            return _clock.now()
        except PermissionError:
            return 0.0

    def call_soon(self, callback: Any, *args: Any, context: Any = None) -> Handle:
        self._expect_open()
        handle = Handle(callback, args, self, context)
        self._ready.append(handle)
        return handle

    call_soon_threadsafe = call_soon

    def call_later(self, delay: float, callback: Any, *args: Any, context: Any = None) -> Any:
        return self.call_at(self.time() + delay, callback, *args, context=context)

    def call_at(self, when: float, callback: Any, *args: Any, context: Any = None) -> Any:
        self._expect_open()
        handle = TimerHandle(when + 0.0, callback, args, self, context)
        self._timers.add(handle._timer, handle)
        return handle

    def run_in_executor(self, executor: Any, func: Any, *args: Any) -> Future:
        """On a board the loop itself makes the call: programs there expect no thread to intrude."""
        future = self.create_future()
        if IS_BOARD:
            self.call_soon(self._work, future, func, args)
        else:
            from threading import Thread

            Thread(target=self._work, args=(future, func, args)).start()
        self._workers += 1
        return future

    def _work(self, future: Future, function: Any, args: Any) -> None:
        outcome: tuple[Any, Any]
        try:
            outcome = future.set_result, None if future.cancelled() else function(*args)
        except BaseException as error:
            outcome = future.set_exception, error
        self._ready.append(Handle(self._deliver, (future, *outcome), self))

    def _deliver(self, future: Future, setter: Any, value: Any) -> None:
        self._workers = max(self._workers - 1, 0)
        if not future.done():
            setter(value)

    async def shutdown_default_executor(self, timeout: float | None = None) -> None:
        while self._workers:
            finished = self.create_future()
            self.call_later(_WORKER_PAUSE if self.time() else 0, wake, finished)
            await finished

    # Tasks

    def create_future(self) -> Future:
        return Future(loop=self)

    def create_task(self, coro: Any, **options: Any) -> Any:
        if self._task_factory is None:
            return Task(coro, loop=self, **options)
        return self._task_factory(self, coro, **options)

    def get_task_factory(self) -> Any:
        return self._task_factory

    def set_task_factory(self, factory: Any) -> None:
        if factory is not None and not callable(factory):
            raise TypeError("task factory must be a callable or None")
        self._task_factory = factory

    # Asynchronous generators

    def _adopt_generator(self, generator: Any) -> None:
        if not self._generators:
            from weakref import ref

            self._weak_reference = ref
        if len(self._generators) >= self._generator_room:
            self._generators = [each for each in self._generators if each() is not None]
            self._generator_room = 64 + 2 * len(self._generators)
        self._generators.append(self._weak_reference(generator))

    def _close_generator(self, generator: Any) -> None:
        if not self._is_closed:
            self.call_soon(self.create_task, self._finish_generator(generator))

    async def _finish_generator(self, generator: Any) -> None:
        try:
            await generator.aclose()
        except Exception as error:
            message = f"an error occurred during closing of asynchronous generator {generator!r}"
            self.call_exception_handler(
                {"message": message, "exception": error, "asyncgen": generator}
            )

    async def shutdown_asyncgens(self) -> None:
        generators = [each() for each in self._generators]
        self._generators = []
        unfinished = [each for each in generators if each is not None and each.ag_frame is not None]
        for task in [self.create_task(self._finish_generator(each)) for each in unfinished]:
            await task

    # Streams

    def _watch(self, stream: Any, event: int, job: Any) -> None:
        self._expect_open()
        if self._watcher is None:
            from ._watcher import Watcher

            self._watcher = Watcher(self._ready)
        self._watcher.add(stream, event, job)

    def _unwatch(self, stream: Any, event: int) -> bool:
        return self._watcher is not None and bool(self._watcher.remove(stream, event))

    def add_reader(self, fd: Any, callback: Any, *args: Any) -> None:
        self._unwatch(fd, _POLLIN)
        self._watch(fd, _POLLIN, Handle(callback, args, self))

    def add_writer(self, fd: Any, callback: Any, *args: Any) -> None:
        self._unwatch(fd, _POLLOUT)
        self._watch(fd, _POLLOUT, Handle(callback, args, self))

    def remove_reader(self, fd: Any) -> bool:
        return self._unwatch(fd, _POLLIN)

    def remove_writer(self, fd: Any) -> bool:
        return self._unwatch(fd, _POLLOUT)

    # Errors that nobody awaits

    def get_exception_handler(self) -> Any:
        return self._exception_handler

    def set_exception_handler(self, handler: Any) -> None:
        if handler is not None and not callable(handler):
            raise TypeError(f"A callable object or None is expected, got {handler!r}")
        self._exception_handler = handler

    def default_exception_handler(self, context: dict[str, Any]) -> None:
        from ._report import report

        report(context)

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        if self._exception_handler is None:
            self.default_exception_handler(context)
        elif IS_BOARD:
            self._exception_handler(self, context)
        else:
            try:
                self._exception_handler(self, context)
            except Exception as error:
                message = "Unhandled error in exception handler"
                self.default_exception_handler(
                    {"message": message, "exception": error, "context": context}
                )
