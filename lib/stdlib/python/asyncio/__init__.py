"""Coroutines that take turns, with the APIs of both MicroPython and CPython.

Only the loop and its tasks are loaded at first. Each other part is loaded when it is first named.
"""

import sys

from ._dialect import IS_BOARD
from ._sleep import sleep, sleep_ms
from .events import Handle, TimerHandle, get_running_loop
from .exceptions import CancelledError, InvalidStateError, TimeoutError
from .futures import Future, isfuture
from .runners import (
    Loop,
    Runner,
    all_tasks,
    create_task,
    current_task,
    ensure_future,
    get_event_loop,
    new_event_loop,
    run,
    run_until_complete,
    set_event_loop,
    to_thread,
)
from .tasks import Task, iscoroutine, iscoroutinefunction

AbstractEventLoop = BaseEventLoop = EventLoop = SelectorEventLoop = Loop

# Libraries for boards check that they have the third design of MicroPython's asyncio.
__version__ = (3, 0, 0)

_PARTS = {
    "_board" if IS_BOARD else "_gather": "gather wait_for",
    "_flag": "ThreadSafeFlag",
    "_waiting": "as_completed shield wait wait_for_ms "
    "ALL_COMPLETED FIRST_COMPLETED FIRST_EXCEPTION",
    "_policy": "DefaultEventLoopPolicy get_event_loop_policy set_event_loop_policy",
    "_network": "Server open_connection start_server",
    "locks": "Barrier BoundedSemaphore BrokenBarrierError Condition Event Lock Semaphore",
    "queues": "LifoQueue PriorityQueue Queue QueueEmpty QueueFull QueueShutDown",
    "streams": "IncompleteReadError LimitOverrunError Stream StreamReader StreamWriter",
    "taskgroups": "TaskGroup",
    "timeouts": "Timeout timeout timeout_at",
}
_PART_OF = {name: part for part, names in _PARTS.items() for name in names.split()}

__all__ = [
    "AbstractEventLoop",
    "BaseEventLoop",
    "CancelledError",
    "EventLoop",
    "Future",
    "Handle",
    "InvalidStateError",
    "Loop",
    "Runner",
    "SelectorEventLoop",
    "Task",
    "TimeoutError",
    "TimerHandle",
    "all_tasks",
    "create_task",
    "current_task",
    "ensure_future",
    "get_event_loop",
    "get_running_loop",
    "iscoroutine",
    "iscoroutinefunction",
    "isfuture",
    "new_event_loop",
    "run",
    "run_until_complete",
    "set_event_loop",
    "sleep",
    "sleep_ms",
    "to_thread",
]
__all__ += _PART_OF


def _load(part: str) -> object:
    __import__("asyncio." + part)
    return sys.modules["asyncio." + part]


def __getattr__(name: str) -> object:
    if name == "core" or name in _PARTS:
        return _load(name)
    if name not in _PART_OF:
        raise AttributeError(f"module 'asyncio' has no attribute {name!r}")
    value = globals()[name] = getattr(_load(_PART_OF[name]), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
