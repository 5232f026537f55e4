"""What joins a VM to its host: the values that cross by reference, and the calls that come back."""

from collections.abc import Callable
from ctypes import byref, c_int32, sizeof
from typing import Any

from ._exceptions import Causes
from ._ffi import FUNCTION, FunctionOptions, c_name, library
from ._host_objects import HostObjects
from ._machine import Handle, Machine
from ._object import Coroutine, Object
from ._pickles import COPIED_TYPES
from ._promises import Promises, is_pending
from ._signals import call_host
from ._transfer import Transfer
from .errors import Error, Status, Stopped
from .exposing import interface_of
from .namespace import compiled
from .system import VirtualClock

# Gets the handles of a call's arguments and keywords. Returns that of the result, or 0 for None.
Callback = Callable[[Transfer, list[int], int], int]

_VARIADIC_WITH_KEYWORDS = 3
_STEPS_FOR_SAMPLE = 10_000


class Bridge:
    def __init__(self, machine: Machine, copies_sets: bool) -> None:
        self.machine = machine
        self.copies_sets = copies_sets
        self.causes = Causes()  # While a task runs, its own.
        self.virtual_clock: VirtualClock | None = None
        self.promises = Promises(self)
        self.thunk = FUNCTION(self._on_call)
        self._host_objects = HostObjects()
        self._coroutine_type: Handle | None = None

    def transfer(self) -> Transfer:
        return Transfer(self, self.machine.steps)

    # References

    def reference_to(self, transfer: Transfer, value: object) -> int:
        """A handle for a value of the host's, or 0 for one that is copied."""
        if isinstance(value, Object):
            if value._libmpy_bridge is not self:
                raise ValueError("the object belongs to another VM")
            return transfer.handle(library.mpy_value_keep, value._libmpy_handle)
        if exposed := interface_of(value):
            return self._host_objects.lend(transfer, *exposed)
        if isinstance(value, COPIED_TYPES):
            return 0
        if not callable(value):
            raise TypeError(f"cannot pass a value of type {type(value).__name__} to a VM")
        return self._lend_callable(transfer, value)

    def object_for(self, transfer: Transfer, handle: int) -> object:
        """The host's value for an object that is not copied. It takes over the handle."""
        owned = Handle(self.machine, handle)
        if lent := self._host_objects.find(transfer, handle):
            return lent.target
        return (Coroutine if self._is_coroutine(transfer, handle) else Object)(self, owned)

    def _is_coroutine(self, transfer: Transfer, handle: int) -> bool:
        if not self._coroutine_type:
            with self.machine.free_of_charge(_STEPS_FOR_SAMPLE):
                code = compiled(transfer, "await None", "<host>")
                sample = transfer.handle(library.mpy_value_call, code, None, 0, 0)
                self._coroutine_type = transfer.lasting(
                    library.mpy_value_get_attr, sample, b"__class__"
                )
        inputs = handle, self._coroutine_type
        return bool(transfer.output(library.mpy_value_is_instance, *inputs, ctype=c_int32))

    # Callbacks

    def _lend_callable(self, transfer: Transfer, function: Callable[..., object]) -> int:
        def callback(transfer: Transfer, arguments: list[int], keywords: int) -> int:
            return self.call_function(transfer, function, arguments, keywords)

        return self.new_function(transfer, getattr(function, "__name__", "function"), callback)

    def new_function(self, transfer: Transfer, name: str, callback: Callback) -> int:
        options = FunctionOptions(
            size=sizeof(FunctionOptions),
            name=c_name(name),
            call=self.thunk,
            userdata=self.machine.new_key(),
            finalise=self.machine.finalise,
            flags=_VARIADIC_WITH_KEYWORDS,
        )
        handle = transfer.handle(library.mpy_value_new_function, byref(options))
        self.machine.lent[options.userdata] = callback
        return handle

    def call_function(
        self, transfer: Transfer, function: Any, arguments: list[int], keywords: int
    ) -> int:
        """Calls a function of the host's with a script's arguments, as a Callback."""
        positional = [transfer.get(handle) for handle in arguments]
        named = transfer.get(keywords) if keywords else {}
        if self.machine.escaping:
            return 0
        returned = call_host(function, *positional, **named)
        if returned is None:
            return 0
        if returned is NotImplemented:
            return transfer.evaluate("NotImplemented")
        if is_pending(returned) and not (isinstance(returned, Object) or interface_of(returned)):
            self.promises.answer_later(
                transfer, getattr(function, "__name__", "function"), returned
            )
            return 0
        return transfer.put(returned)

    def _on_call(
        self, key: int, _vm: int, arguments: Any, count: int, keywords: int, result: Any
    ) -> int:
        def call(transfer: Transfer) -> None:
            if returned := self.machine.lent[key](transfer, arguments[:count], keywords):
                result[0] = transfer.output(library.mpy_value_keep, returned)

        return self.serve(call)

    def serve(self, work: Callable[[Transfer], int | None]) -> int:
        """Does the work of a C callback, and gives its status. The script gets what it raises."""
        try:
            with self.transfer() as transfer:
                status = self._attempt(transfer, work)
            return Status.INTERRUPTED if self.machine.escaping else status
        except Error as error:  # The script was stopped, or has no room for an exception.
            return error.status
        except BaseException as problem:
            return self.machine.escape(problem)

    def _attempt(self, transfer: Transfer, work: Callable[[Transfer], int | None]) -> int:
        try:
            return work(transfer) or 0
        except Stopped:
            raise
        except Exception as problem:
            exception = self.causes.translate(transfer, problem, transfer.bytes_copied)
            return int(library.mpy_vm_raise_value(transfer.vm, exception))
