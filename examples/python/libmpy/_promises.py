"""Callbacks that answer later: each joins a future of the host's to a promise in the VM.

A future may finish on any thread and at any time, so that only queues its answer. deliver() hands
the answers to the VM, and wakes the tasks that waited for them.

asyncio is slow to import, and a host that does not use it should not pay for that.
"""

import contextlib
from collections import deque
from collections.abc import Callable, Generator
from ctypes import c_void_p
from dataclasses import dataclass, field
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec
from weakref import WeakValueDictionary

from ._exceptions import Causes
from ._ffi import FINALISE, library
from ._machine import Handle
from ._transfer import Transfer
from .errors import Error, Status, Stopped

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, Event

    from ._bridge import Bridge
    from .task import Task

_Parameters = ParamSpec("_Parameters")

_LATER_CALL, _LATER_AWAITABLE = 0, 1
_TASK_TAG = 2  # Of their user data.
_FUTURE_BYTES = 1024


@dataclass(frozen=True)
class _Blocking:
    pending: Any

    def __await__(self) -> Generator[Any, None, Any]:
        """So that the host's own code can still await the function."""
        return (yield from self.pending.__await__())


def blocking(function: Callable[_Parameters, object]) -> Callable[_Parameters, Any]:
    """Makes a function that answers later a plain call to a script, whose task waits in it."""

    @wraps(function)
    def call(*arguments: _Parameters.args, **keywords: _Parameters.kwargs) -> Any:
        result = function(*arguments, **keywords)
        return _Blocking(result) if is_pending(result) else result

    return call


def is_pending(value: object) -> bool:
    """Is it an awaitable, or a concurrent.futures.Future?"""
    return hasattr(type(value), "__await__") or hasattr(type(value), "add_done_callback")


def running_loop() -> "AbstractEventLoop | None":
    import asyncio

    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def _call_in(loop: "AbstractEventLoop", function: Callable[[], object]) -> None:
    """From any thread. A loop that has closed has nothing left to tell."""
    if loop is running_loop():
        function()
    elif not loop.is_closed():
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(function)


@dataclass(eq=False)
class _Call:
    """One that has not been answered."""

    key: int
    name: str
    future: Any
    promise: Handle
    caller: "Task"
    size: int  # Roughly, what it takes of the host's memory.
    is_dropped: bool = False

    def drop(self) -> None:
        if self.is_dropped:
            return
        self.is_dropped = True
        if hasattr(self.future, "get_loop"):
            _call_in(self.future.get_loop(), self.future.cancel)
        else:
            self.future.cancel()


@dataclass
class Account:
    """What the callbacks of one task have left with the host."""

    calls: dict[_Call, None] = field(default_factory=dict)
    causes: Causes = field(default_factory=Causes)
    failure: BaseException | None = None  # Of an answer that could not be given to the script.
    steps_left: int | None = None  # Of the budget that its latest turn had.

    def drop_all(self) -> None:
        for call in list(self.calls):
            call.drop()
        self.causes.clear()


class Promises:
    def __init__(self, bridge: "Bridge") -> None:
        self.running: Task | None = None
        self.ready: dict[Task, None] = {}  # Those that were woken, and that nobody awaits.
        self.awaited: dict[Task, tuple[AbstractEventLoop, Event]] = {}
        self._bridge = bridge
        self._tasks: WeakValueDictionary[int, Task] = WeakValueDictionary()
        self._finished: deque[_Call] = deque()
        self._size = 0
        self._unanswered: dict[int, _Call] = {}  # By the user data of `_on_abandoned`.
        self._abandoned: list[int] = []
        self._on_abandoned = FINALISE(self._abandoned.append)

    def add_task(self, transfer: Transfer, task: "Task") -> None:
        key = transfer.machine.new_key()
        transfer.call(library.mpy_value_set_userdata, task._handle, _TASK_TAG, key, None)
        self._tasks[key] = task

    # Asking

    def answer_later(self, transfer: Transfer, name: str, pending: Any) -> None:
        how = _LATER_CALL if isinstance(pending, _Blocking) else _LATER_AWAITABLE
        pending = pending.pending if isinstance(pending, _Blocking) else pending
        size, key = transfer.bytes_copied + _FUTURE_BYTES, transfer.machine.new_key()
        try:
            caller = self._check_call(name, pending, size)
            promise = _new_promise(transfer, name, how)
            transfer.call(library.mpy_promise_on_abandon, promise, self._on_abandoned, key)
        except BaseException:
            _discard(pending)
            raise
        self._unanswered[key] = call = _Call(key, name, _future_of(pending), promise, caller, size)
        caller._account.calls[call] = None
        self._size += size
        call.future.add_done_callback(lambda _: self._on_finished(call))

    def _check_call(self, name: str, pending: object, size: int) -> "Task":
        if not self.running:
            raise RuntimeError(f"{name}() answers later, so it needs run_async() or a task")
        if not hasattr(pending, "add_done_callback") and not running_loop():
            raise RuntimeError(f"{name}() is asynchronous, and the host has no event loop running")
        if self._size + size > self._bridge.machine.heap_limit:
            raise MemoryError("too many calls are waiting for the host")
        return self.running

    def drop_abandoned(self) -> None:
        """Cancels the futures that scripts have stopped waiting for."""
        while self._abandoned:
            if call := self._unanswered.get(self._abandoned.pop()):
                call.drop()

    # Answering

    def _on_finished(self, call: _Call) -> None:
        self._finished.append(call)
        # The caller may have left the promise for another to await. Any awaited task delivers it.
        is_awaited = call.caller in self.awaited
        self.wake(call.caller if is_awaited else next(iter(self.awaited.copy()), call.caller))

    def wake(self, task: "Task") -> None:
        """Has whoever awaits it look at it again. Any thread may call it."""
        if waiting := self.awaited.get(task):
            _call_in(waiting[0], waiting[1].set)

    def wake_all(self) -> None:
        for task in self.awaited.copy():
            self.wake(task)

    def deliver(self) -> None:
        machine = self._bridge.machine
        while self._finished and machine.pointer:
            try:
                call = self._finished.popleft()
            except IndexError:  # Another thread took it.
                return
            account = call.caller._account
            steps = account.steps_left if call.caller in self.awaited else machine.steps
            with Transfer(self._bridge, steps) as transfer:
                self._settle(transfer, call)
                self._wake_ready_tasks(transfer)
                account.steps_left = machine.steps_left()

    def _settle(self, transfer: Transfer, call: _Call) -> None:
        account = call.caller._account
        del account.calls[call], self._unanswered[call.key]
        self._size -= call.size
        try:
            try:
                _pass_on(transfer, call)
            except Stopped:
                raise
            except Exception as problem:
                exception = account.causes.translate(transfer, problem, call.size)
                transfer.call(library.mpy_promise_reject, call.promise, exception)
        except BaseException as problem:
            account.failure = problem
            self._make_ready(call.caller)

    def _wake_ready_tasks(self, transfer: Transfer) -> None:
        try:
            while handle := transfer.handle(library.mpy_vm_next_ready_task):
                inputs = handle, _TASK_TAG
                key = transfer.output(library.mpy_value_get_userdata, *inputs, ctype=c_void_p)
                if task := self._tasks.get(key):
                    self._make_ready(task)
        except Error:  # The heap has no room for a handle. To be woken in vain does no harm.
            for task in list(self._tasks.values()):
                if not task.done:
                    self._make_ready(task)

    def _make_ready(self, task: "Task") -> None:
        if task in self.awaited:
            self.wake(task)
        else:
            self.ready[task] = None

    def close(self) -> None:
        for call in list(self._unanswered.values()):
            call.drop()
        self.ready.clear()
        self.wake_all()


def _new_promise(transfer: Transfer, name: str, how: int) -> Handle:
    try:
        return transfer.lasting(library.mpy_vm_answer_later, how)
    except Error as error:
        if error.status != Status.CANNOT_WAIT:
            raise
        raise RuntimeError(f"{name}() cannot wait under a built-in or a callback") from None


def _discard(pending: Any) -> None:
    """Closing a coroutine keeps CPython from warning that it never ran."""
    if hasattr(pending, "add_done_callback"):
        pending.cancel()
    elif hasattr(pending, "close"):
        pending.close()


def _future_of(pending: Any) -> Any:
    if hasattr(pending, "add_done_callback"):
        return pending
    import asyncio

    return asyncio.ensure_future(pending)


def _pass_on(transfer: Transfer, call: _Call) -> None:
    """Gives the script the future's result, or raises what the script is to get."""
    if not call.future.cancelled():
        transfer.call(library.mpy_promise_resolve, call.promise, transfer.put(call.future.result()))
    elif call.is_dropped:
        raise RuntimeError(f"{call.name}() was cancelled, as nothing was waiting for it")
    else:
        module = transfer.handle(library.mpy_vm_import, b"asyncio")
        cancelled = transfer.handle(library.mpy_value_get_attr, module, b"CancelledError")
        transfer.call(library.mpy_promise_reject, call.promise, cancelled)
