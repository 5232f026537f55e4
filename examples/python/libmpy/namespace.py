"""Name spaces: the globals that code runs in."""

from collections.abc import Iterator, MutableMapping
from ctypes import byref, c_int32, c_size_t
from typing import TYPE_CHECKING, Any

from ._ffi import c_data, c_name, c_value, library
from ._machine import Handle
from ._transfer import Transfer
from .module import Module
from .task import Task

if TYPE_CHECKING:
    from ._bridge import Bridge

FILE, EXPRESSION, _ASYNC_FILE = 0, 1, 3  # The MPY_SOURCE_ codes of vm.h.
_IN = 6


def compiled(
    transfer: Transfer, code: str | bytes | Module, path: str, kind: int = _ASYNC_FILE
) -> int:
    """A handle to a function that runs `code`."""
    if isinstance(code, Module):
        return transfer.handle(library.mpy_vm_load, code)
    return transfer.handle(library.mpy_vm_compile, *c_data(code), c_name(path), kind)


class Variables(MutableMapping[str, Any]):
    """A dict that stays in its VM. A value is copied when it is read or set."""

    def __init__(self, bridge: "Bridge", handle: Handle) -> None:
        self._bridge = bridge
        self._handle = handle

    def __contains__(self, name: object) -> bool:
        if not isinstance(name, str):
            return False
        with self._bridge.transfer() as transfer:
            inputs = transfer.put(name), _IN, self._handle
            return bool(transfer.output(library.mpy_value_compare, *inputs, ctype=c_int32))

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(name)
        with self._bridge.transfer() as transfer:
            return transfer.result(library.mpy_value_get_item, self._handle, transfer.put(name))

    def __setitem__(self, name: str, value: object) -> None:
        with self._bridge.transfer() as transfer:
            inputs = transfer.put(name), transfer.put(value)
            transfer.call(library.mpy_value_set_item, self._handle, *inputs)

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        with self._bridge.transfer() as transfer:
            transfer.call(library.mpy_value_delete_item, self._handle, transfer.put(name))

    def __iter__(self) -> Iterator[str]:
        names, position, key = [], c_size_t(), c_value()
        with self._bridge.transfer() as transfer:
            inputs = self._handle, byref(position), byref(key)
            while transfer.handle(library.mpy_value_next_pair, *inputs):
                names.append(transfer.get(transfer.hold(key.value)))
        return iter(names)

    def __len__(self) -> int:
        with self._bridge.transfer() as transfer:
            return int(transfer.output(library.mpy_value_length, self._handle, ctype=c_size_t))

    def __repr__(self) -> str:
        names = ", ".join(map(str, self)) if self._bridge.machine.pointer else "of a closed VM"
        return f"<{type(self).__name__} {names}>"


class Namespace(Variables):
    """Globals, and the running of code in them. `path` is the file that tracebacks name."""

    # As for a module, and unlike a dict.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def run(self, code: str | bytes | Module, path: str = "<string>") -> None:
        """Runs source text or a module."""
        with self._bridge.transfer() as transfer:
            function = self._bind(transfer, compiled(transfer, code, path, FILE))
            transfer.handle(library.mpy_value_call, function, None, 0, 0)

    def eval(self, expression: str) -> Any:
        """The value of an expression."""
        with self._bridge.transfer() as transfer:
            function = self._bind(transfer, compiled(transfer, expression, "<string>", EXPRESSION))
            return transfer.result(library.mpy_value_call, function, None, 0, 0)

    def load(self, code: str | bytes | Module, path: str = "<string>") -> Any:
        """A function that runs the code, as for a task. Source may await at its top level."""
        with self._bridge.transfer() as transfer:
            return transfer.get(self._bind(transfer, compiled(transfer, code, path)))

    async def run_async(self, code: str | bytes | Module, path: str = "<string>") -> None:
        """Runs the code as an awaited task, so that it can use asynchronous callbacks."""
        await Task(self._bridge, self.load(code, path), (), {})

    def _bind(self, transfer: Transfer, function: int) -> int:
        return transfer.handle(library.mpy_vm_bind, function, self._handle)
