"""The host's importer, clock and entropy, behind the callbacks of system.h."""

from collections.abc import Callable
from ctypes import byref, memmove, sizeof
from functools import partial
from typing import Any

from ._bridge import Bridge
from ._ffi import ENTROPY, IMPORT, SLEEP, TIME, ClockTable, c_name, library
from ._machine import Machine
from ._signals import call_host
from ._transfer import Transfer
from .errors import Status
from .module import Module
from .system import Clock, Importer, Package, VirtualClock

_IMPORT_PACKAGE = 1
_LONGEST_SLEEP = 0.05  # An interrupt waits for a sleep to return, and the library then asks again.


def set_importer(bridge: Bridge, importer: Importer) -> None:
    def on_import(_userdata: int, _vm: int, name: bytes, module: Any, flags: Any) -> int:
        def work(transfer: Transfer) -> int:
            found = call_host(importer, name.decode())
            if found is None:
                return Status.NOT_FOUND
            if isinstance(found, Package):
                found, flags[0] = found.code, _IMPORT_PACKAGE
            module[0] = transfer.output(library.mpy_value_keep, _module(transfer, name, found))
            return 0

        return bridge.serve(work)

    with bridge.transfer() as transfer:
        transfer.call(library.mpy_vm_set_importer, bridge.machine.keep(IMPORT(on_import)), None)


def _module(transfer: Transfer, name: bytes, found: object) -> int:
    if not isinstance(found, dict):
        return transfer.put(found.to_bytes() if isinstance(found, Module) else found)
    module = transfer.handle(library.mpy_vm_new_namespace, name)
    for key, value in found.items():
        transfer.call(library.mpy_value_set_attr, module, c_name(key), transfer.put(value))
    return module


def _guarded(machine: Machine, work: Callable[..., int], _userdata: int, *arguments: int) -> int:
    """For a callback that cannot raise in the script. What it raises reaches the host."""
    try:
        return call_host(work, *arguments)
    except BaseException as problem:
        return machine.escape(problem)


def set_clock(bridge: Bridge, clock: Clock) -> None:
    longest = float("inf") if isinstance(clock, VirtualClock) else _LONGEST_SLEEP

    def sleep(nanoseconds: int) -> int:
        clock.sleep(min(nanoseconds / 1e9, longest))
        return 0

    table = ClockTable(
        size=sizeof(ClockTable),
        wall=TIME(partial(_guarded, bridge.machine, lambda: _nanoseconds(clock.time_ns()))),
        monotonic=TIME(
            partial(_guarded, bridge.machine, lambda: _nanoseconds(clock.monotonic_ns()))
        ),
        sleep=SLEEP(partial(_guarded, bridge.machine, sleep)),
    )
    with bridge.transfer() as transfer:
        transfer.call(library.mpy_vm_set_clock, byref(bridge.machine.keep(table)))
    bridge.virtual_clock = clock if isinstance(clock, VirtualClock) else None


def _nanoseconds(time: int) -> int:
    """ctypes would wrap or drop a bad one."""
    return max(-(2**63), min(int(time), 2**63 - 1))


def set_entropy(bridge: Bridge, entropy: Callable[[int], bytes]) -> None:
    def fill(start: int, size: int) -> int:
        data = bytes(memoryview(entropy(size)))
        if len(data) != size:
            raise ValueError(f"entropy gave {len(data)} bytes, not {size}")
        memmove(start, data, size)
        return 0

    thunk = bridge.machine.keep(ENTROPY(partial(_guarded, bridge.machine, fill)))
    with bridge.transfer() as transfer:
        transfer.call(library.mpy_vm_set_entropy, thunk, None)
