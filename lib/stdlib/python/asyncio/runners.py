"""Starting loops and tasks.

A board has one loop, which lasts: tasks may be made before it runs, and outlive a run.
"""

from ._dialect import IS_BOARD
from ._loop import Loop as Loop
from .events import get_running_loop, inherit_context, loops
from .futures import Future
from .tasks import as_future, iscoroutine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def get_event_loop(runq_len: int = 0, waitq_len: int = 0) -> Any:
    """The arguments are sizes that old programs for boards still pass. They have no effect."""
    loop = loops.running or loops.default
    if loop is not None:
        return loop
    if IS_BOARD:
        return new_event_loop()
    raise RuntimeError("There is no current event loop in thread 'MainThread'.")


def set_event_loop(loop: Any) -> None:
    loops.default = loop


def new_event_loop() -> Any:
    if not IS_BOARD:
        return Loop()
    if loops.default is None:
        loops.default = Loop()
    else:
        loops.default._forget_jobs()
    return loops.default


def _loop_for_tasks() -> Any:
    return get_event_loop() if IS_BOARD else get_running_loop()


def create_task(coro: Any, **options: Any) -> Any:
    return _loop_for_tasks().create_task(coro, **options)


def ensure_future(coro_or_future: Any, *, loop: Any = None) -> Any:
    if not isinstance(coro_or_future, Future):
        return as_future(coro_or_future, loop or get_event_loop())
    if loop is not None and loop is not coro_or_future.get_loop():
        raise ValueError("The future belongs to a different loop than the one specified")
    return coro_or_future


def current_task(loop: Any = None) -> Any:
    return (loop or get_running_loop())._current_task


def all_tasks(loop: Any = None) -> set[Any]:
    return set((loop or _loop_for_tasks())._tasks)


async def to_thread(func: Any, /, *args: Any, **kwargs: Any) -> Any:
    if (context := inherit_context()) is not None:
        func, args = context.run, (func, *args)
    return await get_running_loop().run_in_executor(None, lambda: func(*args, **kwargs))


def run_until_complete(main_task: Any = None) -> Any:
    loop = get_event_loop()
    return loop.run_forever() if main_task is None else loop.run_until_complete(main_task)


def run(main: Any, *, debug: bool | None = None, loop_factory: Any = None) -> Any:
    if IS_BOARD and loop_factory is None:
        return get_event_loop().run_until_complete(main)
    if loops.running is not None:
        raise RuntimeError("asyncio.run() cannot be called from a running event loop")
    with Runner(debug=debug, loop_factory=loop_factory) as runner:
        return runner.run(main)


class Runner:
    """A loop for several calls, which on closing cancels the tasks that are left."""

    def __init__(self, *, debug: bool | None = None, loop_factory: Any = None) -> None:
        self._debug = debug
        self._factory = loop_factory
        self._loop: Any = None
        self._is_closed = False

    def __enter__(self) -> Runner:
        self.get_loop()
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def get_loop(self) -> Any:
        if self._is_closed:
            raise RuntimeError("Runner is closed")
        if self._loop is None:
            self._loop = (self._factory or Loop)()
            self._loop.set_debug(bool(self._debug))
            if self._factory is None:
                set_event_loop(self._loop)
        return self._loop

    def run(self, coro: Any, *, context: Any = None) -> Any:
        if loops.running is not None:
            raise RuntimeError("Runner.run() cannot be called from a running event loop")
        loop = self.get_loop()
        if context is not None and iscoroutine(coro):
            coro = loop.create_task(coro, context=context)
        return loop.run_until_complete(coro)

    def close(self) -> None:
        loop, self._loop = self._loop, None
        self._is_closed = True
        if loop is None:
            return
        try:
            leftovers = list(loop._tasks)
            for task in leftovers:
                task.cancel()
            loop.run_until_complete(_wind_down(loop, leftovers))
        finally:
            if self._factory is None:
                set_event_loop(None)
            loop.close()


async def _wind_down(loop: Any, cancelled: list[Any]) -> None:
    for task in cancelled:
        try:
            await task
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:
            if not task.cancelled():
                message = "unhandled exception during asyncio.run() shutdown"
                loop.call_exception_handler({"message": message, "exception": error, "task": task})
    await loop.shutdown_asyncgens()
    await loop.shutdown_default_executor()
