"""Exposed objects as a script has them: instances of a sealed class with only the exposed names."""

from collections.abc import Callable
from ctypes import byref, c_void_p, cast
from dataclasses import dataclass
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from ._ffi import c_name, library
from ._machine import Handle
from ._signals import call_host
from ._transfer import Transfer
from .exposing import Interface, expose

_TAG = 1  # Of their user data.
_SEAL_INSTANCES_AND_SUBCLASSES = 3
_STEPS_FOR_INSTANCE = 16

# A script could do nothing with what these return, unless that were exposed too.
_ITERATORS = {"__iter__": "__next__", "__reversed__": "__next__", "__aiter__": "__anext__"}


@dataclass(eq=False)
class Lent:
    """An object of the host's, for as long as a script has it."""

    target: Any
    interface: Interface
    weak: Handle


class HostObjects:
    def __init__(self) -> None:
        self._classes: dict[tuple[type, Interface], Handle] = {}
        self._lent: WeakValueDictionary[tuple[int, Interface], Lent] = WeakValueDictionary()

    def lend(self, transfer: Transfer, target: object, interface: Interface) -> int:
        """A handle to the script's object for `target`, which is the same one each time."""
        known = self._lent.get((id(target), interface))
        if known and (instance := transfer.handle(library.mpy_value_from_weak, known.weak)):
            return instance
        machine = transfer.machine
        with machine.free_of_charge(_STEPS_FOR_INSTANCE):
            made_by = self._class_for(transfer, type(target), interface)
            instance = transfer.handle(library.mpy_value_call, made_by, None, 0, 0)
        lent = Lent(target, interface, transfer.lasting(library.mpy_value_new_weak, instance))
        key = machine.new_key()
        transfer.call(library.mpy_value_set_userdata, instance, _TAG, key, machine.finalise)
        machine.lent[key] = self._lent[id(target), interface] = lent
        return instance

    def find(self, transfer: Transfer, handle: int) -> Lent | None:
        key = c_void_p()
        if self._classes:
            library.mpy_value_get_userdata(transfer.vm, handle, _TAG, byref(key), None)
        return transfer.machine.lent[key.value] if key.value else None

    def _class_for(self, transfer: Transfer, kind: type, interface: Interface) -> Handle:
        if (kind, interface) not in self._classes:
            home = transfer.handle(library.mpy_vm_new_namespace, b"host")
            made = transfer.lasting(library.mpy_vm_define_class, home, c_name(kind.__name__), 0)
            for name in sorted(interface.readable):
                _Member(self, interface, name).define(transfer, made, kind)
            transfer.call(library.mpy_vm_seal_class, made, _SEAL_INSTANCES_AND_SUBCLASSES)
            self._classes[kind, interface] = made
        return self._classes[kind, interface]


@dataclass(frozen=True)
class _Member:
    """One exposed name of a class."""

    objects: HostObjects
    interface: Interface
    name: str

    def define(self, transfer: Transfer, owner: Handle, kind: type) -> None:
        bridge, name = transfer.bridge, c_name(self.name)
        is_writable = self.name in self.interface.writable
        if callable(getattr(kind, self.name, None)) and not is_writable:
            method = bridge.new_function(transfer, self.name, self._call)
            transfer.call(library.mpy_value_set_attr, owner, name, method)
            return
        key = transfer.machine.new_key()
        transfer.machine.lent[key] = self._get_or_set
        setter = cast(bridge.thunk, c_void_p) if is_writable else None
        transfer.call(library.mpy_vm_define_property, owner, name, bridge.thunk, setter, key)

    def _target(self, transfer: Transfer, arguments: list[int]) -> Any:
        """A script can call a method on any value, such as an object that hides this name."""
        lent = self.objects.find(transfer, arguments[0]) if arguments else None
        if not lent or lent.interface != self.interface:
            raise TypeError(f"{self.name} needs an object of its own class")
        return lent.target

    def _call(self, transfer: Transfer, arguments: list[int], keywords: int) -> int:
        method = call_host(getattr, self._target(transfer, arguments), self.name)
        if self.name in _ITERATORS:
            method = partial(_exposed_iterator, method, self.name)
        return transfer.bridge.call_function(transfer, method, arguments[1:], keywords)

    def _get_or_set(self, transfer: Transfer, arguments: list[int], _keywords: int) -> int:
        """The library passes a second argument only to a setter."""
        access = getattr if len(arguments) == 1 else setattr
        function = partial(access, self._target(transfer, arguments), self.name)
        return transfer.bridge.call_function(transfer, function, arguments[1:], 0)


def _exposed_iterator(method: Callable[[], object], name: str) -> object:
    return expose(method(), _ITERATORS[name], "__aiter__" if name == "__aiter__" else "__iter__")
