"""Threads that take turns inside the VM, and the means for them to wait for each other."""

from _thread import TIMEOUT_MAX, get_ident, stack_size
from _thread import LockType as Lock

from ._locks import (
    Barrier,
    BoundedSemaphore,
    BrokenBarrierError,
    Condition,
    Event,
    RLock,
    Semaphore,
)
from ._threads import (
    Thread,
    Timer,
    active_count,
    current_thread,
    enumerate,
    excepthook,
    local,
    main_thread,
)
from ._threads import join_at_exit as _join_at_exit  # noqa: F401 (the VM calls it)

ThreadError = RuntimeError
get_native_id = get_ident
__excepthook__ = excepthook

__all__ = [
    "TIMEOUT_MAX",
    "Barrier",
    "BoundedSemaphore",
    "BrokenBarrierError",
    "Condition",
    "Event",
    "Lock",
    "RLock",
    "Semaphore",
    "Thread",
    "ThreadError",
    "Timer",
    "active_count",
    "current_thread",
    "enumerate",
    "excepthook",
    "get_ident",
    "get_native_id",
    "local",
    "main_thread",
    "stack_size",
]
