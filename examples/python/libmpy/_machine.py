"""A VM of the C library: its lifetime, its lock, its budget, and what it holds of the host's."""

import itertools
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_void_p
from functools import partial
from typing import Any, TypeVar

from ._ffi import FINALISE, VmOptions, library, unsigned
from ._signals import InLibrary
from .errors import Status, check

_Borrowed = TypeVar("_Borrowed")

_INTERRUPT_NONE, _INTERRUPT_STOP = 0, 1


class Machine:
    """Whoever uses `pointer` does so between enter() and leave(), which may nest."""

    def __init__(self, options: VmOptions, steps: int | None) -> None:
        self.steps = steps
        self.heap_limit: int = options.heap_limit
        self.depth = 0
        self.deadline: float | None = None  # Of the slice of the task that is running.
        self.escaping: BaseException | None = None
        # Handles to release at the next entry, since __del__ can run anywhere and on any thread.
        self.unwanted: list[int] = []
        # What the VM's objects stand for, by the number that is their user data.
        self.lent: dict[int, Any] = {}
        self.finalise = FINALISE(partial(_take_back, weakref.ref(self)))
        self._keys = itertools.count(1)
        self._lock = threading.RLock()
        self._pointer_lock = threading.RLock()
        self._step_limit: int | None = None  # A total of steps used.
        self.pointer = c_void_p()
        check(library.mpy_vm_new, byref(options), byref(self.pointer))
        self._free = weakref.finalize(self, _free, self.pointer, self.finalise)

    def close(self) -> None:
        with self._lock, self._pointer_lock:
            if self.depth:
                raise RuntimeError("a VM cannot be closed from its own callback")
            self._free()

    def new_key(self) -> int:
        return next(self._keys)

    def keep(self, borrowed: _Borrowed) -> _Borrowed:
        """Keeps alive a C callback, or memory, for as long as the VM may use it."""
        self.lent[self.new_key()] = borrowed
        return borrowed

    def enter(self, caller: InLibrary, steps: int | None) -> None:
        """Only the outermost entry gets a new budget of `steps`."""
        self._lock.acquire()
        try:
            if not self.pointer:
                raise ValueError("the VM is closed")
            if self.depth == 0 and (steps is not None or self._step_limit):
                self._set_budget(steps)
            while self.unwanted:
                library.mpy_value_release(self.pointer, self.unwanted.pop())
            caller.__enter__()
        except BaseException:
            self._lock.release()
            raise
        self.depth += 1

    def leave(self, caller: InLibrary) -> None:
        self.depth -= 1
        problem = None
        try:
            self.heed_deadline()
            caller.__exit__()
        finally:
            if self.depth == 0 and self.escaping:
                problem, self.escaping = self.escaping, None
                self.request_stop(False)
            self._lock.release()
        if problem:
            raise problem from None

    # Steps

    def _set_budget(self, steps: int | None) -> None:
        if steps is not None and steps < 1:
            raise ValueError("steps must be positive, or None")
        library.mpy_vm_set_steps(self.pointer, unsigned("steps", steps or 0, 64), None)
        self._step_limit = steps and self.steps_used() + steps

    def steps_used(self) -> int:
        return int(library.mpy_vm_steps_used(self.pointer))

    def steps_left(self) -> int | None:
        """At least 1, because to the library a budget of 0 means none."""
        return self._step_limit and min(max(self._step_limit - self.steps_used(), 1), 2**64 - 1)

    @contextmanager
    def free_of_charge(self, most: int) -> Iterator[None]:
        """For work that is the host's own, and takes up to `most` steps."""
        before = self.steps_used()
        if self._step_limit is None or not most or before > self._step_limit:
            yield
            return
        self._move_step_limit(most)
        try:
            yield
        finally:
            self._move_step_limit(min(self.steps_used() - before - most, 0))

    def _move_step_limit(self, steps: int) -> None:
        assert self._step_limit is not None
        self._step_limit += steps
        library.mpy_vm_set_steps(self.pointer, self.steps_left(), None)

    # Stopping

    def heed_deadline(self) -> None:
        """For callbacks, each of which is one step however long it takes."""
        if self.deadline and time.monotonic() > self.deadline:
            library.mpy_vm_end_slice(self.pointer)

    def request_stop(self, is_wanted: bool) -> None:
        with self._pointer_lock:
            library.mpy_vm_interrupt(
                self.pointer, _INTERRUPT_STOP if is_wanted else _INTERRUPT_NONE
            )

    def escape(self, problem: BaseException) -> int:
        """Stops the script, so that an exception that is not for it reaches the host."""
        self.escaping = problem
        self.request_stop(True)
        return Status.INTERRUPTED


class Handle:
    """Owns an mpy_value. It can be passed to a C function as it is."""

    __slots__ = ("_as_parameter_", "_unwanted")

    def __init__(self, machine: Machine, value: int) -> None:
        self._as_parameter_ = value
        self._unwanted = machine.unwanted

    def __int__(self) -> int:
        return self._as_parameter_

    def __del__(self) -> None:
        self._unwanted.append(self._as_parameter_)


def _take_back(owner: "weakref.ref[Machine]", key: int) -> None:
    """The reference is weak so that a callback which refers to its VM does not make it immortal."""
    if machine := owner():
        del machine.lent[key]


def _free(pointer: c_void_p, _finalise: object) -> None:
    """The thunk is a parameter so that it lives until the VM has made its last call to it."""
    address, pointer.value = pointer.value, None
    library.mpy_vm_free(address)
