"""Sandboxed virtual machines."""

import codecs
import os
from collections.abc import Callable, Iterator
from ctypes import c_int32, sizeof, string_at
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

from . import _services
from ._bridge import Bridge
from ._ffi import DIALECTS, WRITE, VmOptions, c_data, c_name, library, number_of, unsigned
from ._machine import Machine
from ._mounts import Mount
from ._object import Object
from ._signals import call_host
from .debug import Debugger
from .module import Module
from .namespace import Namespace
from .system import Clock, FileSystem, Grant, Importer
from .task import Task

_DEFAULT_HEAP_LIMIT = 256 << 20  # What the library takes a limit of 0 for.
_PAUSE_STATS = 3, 4, 5  # The MPY_VM_STAT_ codes of vm.h.


class Pauses(NamedTuple):
    """How often and for how long the collector has held up a VM. The times are in seconds."""

    number: int
    total: float
    longest: float


class VM:
    """An interpreter that reaches nothing but what it is given. vm[name] is one of its globals.

    Plain data crosses as a copy. A callable goes in as a function, and an exposed object by
    reference; anything else comes out as an Object. Threads take turns with one VM, and run
    different ones in parallel.

    `steps` is the budget of each call from the host, and None lifts it. `output` gets what the
    script prints, in pieces that bring their own newlines. `dialect` is "micropython" or "python".
    With `copy_sets`, the default in the second, a set comes out as a copy and not as an Object.

    `grants` are the parts of the real system that it may use. `importer` is asked for a module
    before any file is. `clock`, and `entropy` such as os.urandom, stand in for the system's.
    """

    def __init__(
        self,
        *,
        heap_limit: int = 16 << 20,
        steps: int | None = None,
        output: Callable[[str], object] | None = None,
        dialect: str = "micropython",
        grants: Grant = Grant.NONE,
        importer: Importer | None = None,
        clock: Clock | None = None,
        entropy: Callable[[int], bytes] | None = None,
        copy_sets: bool | None = None,
    ) -> None:
        self._output = partial(print, end="") if output is print else output
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        write = WRITE(self._on_write)
        options = VmOptions(
            size=sizeof(VmOptions),
            heap_limit=unsigned("heap_limit", heap_limit, 63) or _DEFAULT_HEAP_LIMIT,
            write_output=write,
            write_error=write,
            hash_seed=int.from_bytes(os.urandom(8)),
            grants=unsigned("grants", grants, 32),
            dialect=number_of(dialect, DIALECTS),
        )
        self._machine = Machine(options, steps)
        self._machine.keep(write)
        self._bridge = Bridge(
            self._machine, dialect == "python" if copy_sets is None else copy_sets
        )
        if importer is not None:
            _services.set_importer(self._bridge, importer)
        if clock is not None:
            _services.set_clock(self._bridge, clock)
        if entropy is not None:
            _services.set_entropy(self._bridge, entropy)

    def close(self) -> None:
        """Frees the VM now, and cancels what its tasks were waiting for."""
        self._machine.close()
        self._bridge.promises.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *problem: object) -> None:
        self.close()

    # Running code

    def run(self, code: str | bytes | Module, path: str = "<string>") -> None:
        """Runs source text or a module."""
        with self._bridge.transfer() as transfer:
            if isinstance(code, Module):
                transfer.call(library.mpy_vm_run_module, code)
            else:
                transfer.call(library.mpy_vm_run, *c_data(code), c_name(path))

    def eval(self, expression: str) -> Any:
        """The value of an expression."""
        with self._bridge.transfer() as transfer:
            return transfer.get(transfer.evaluate(expression))

    def load(self, code: str | bytes | Module, path: str = "<string>") -> Any:
        """A function that runs the code, as for a task. Source may await at its top level."""
        return self.globals.load(code, path)

    async def run_async(self, code: str | bytes | Module, path: str = "<string>") -> None:
        """Runs the code as an awaited task, so that it can use asynchronous callbacks."""
        await self.globals.run_async(code, path)

    # Globals

    @cached_property
    def globals(self) -> Namespace:
        """Those of __main__, as a mapping."""
        with self._bridge.transfer() as transfer:
            # No name of the script's can upset this way to find them.
            inputs = transfer.evaluate("lambda: 0"), b"__globals__"
            return Namespace(self._bridge, transfer.lasting(library.mpy_value_get_attr, *inputs))

    def __getitem__(self, name: str) -> Any:
        with self._bridge.transfer() as transfer:
            return transfer.result(library.mpy_vm_get_global, c_name(name))

    def __setitem__(self, name: str, value: object) -> None:
        with self._bridge.transfer() as transfer:
            transfer.call(library.mpy_vm_set_global, c_name(name), transfer.put(value))

    def __delitem__(self, name: str) -> None:
        del self.globals[name]

    def __contains__(self, name: object) -> bool:
        return name in self.globals

    def __iter__(self) -> Iterator[str]:
        return iter(self.globals)

    # Name spaces and modules

    def namespace(self, name: str, /, **variables: object) -> Namespace:
        """New globals that scripts cannot import, as for one plug-in."""
        return self._new_module(library.mpy_vm_new_namespace, name, variables)

    def define_module(self, name: str, /, **variables: object) -> Namespace:
        """A new module that scripts can import."""
        return self._new_module(library.mpy_vm_define_module, name, variables)

    def _new_module(self, function: Any, name: str, variables: dict[str, object]) -> Namespace:
        with self._bridge.transfer() as transfer:
            inputs = transfer.handle(function, c_name(name)), b"__dict__"
            made = Namespace(self._bridge, transfer.lasting(library.mpy_value_get_attr, *inputs))
        made.update(variables)
        return made

    def import_module(self, name: str) -> Any:
        """Imports a module by its full name."""
        with self._bridge.transfer() as transfer:
            return transfer.result(library.mpy_vm_import, c_name(name))

    def reload(self, module: Object | str) -> None:
        """Finds a module anew and runs it in its globals. If it does not compile, none change."""
        module = self.import_module(module) if isinstance(module, str) else module
        with self._bridge.transfer() as transfer:
            transfer.call(library.mpy_vm_reload, transfer.put(module))

    def add_file(self, path: str, contents: str | bytes) -> None:
        """Lets scripts import a file such as "util.py" or "package/__init__.mpy"."""
        with self._bridge.transfer() as transfer:
            transfer.call(library.mpy_vm_add_file, c_name(path), *c_data(contents))

    def add_path(self, directory: str | os.PathLike[str]) -> None:
        """Appends to sys.path a directory that the script can see."""
        with self._bridge.transfer() as transfer:
            transfer.call(library.mpy_vm_add_path, c_name(directory))

    # Mounts. `at` is an absolute path. To import from one, also give that to add_path().

    def mount_directory(
        self, at: str, directory: str | os.PathLike[str], *, writable: bool = False
    ) -> None:
        """Mounts a directory of the system's. No path leads out of it."""
        with self._bridge.transfer() as transfer:
            inputs = c_name(at), c_name(directory), bool(writable)
            transfer.call(library.mpy_vm_mount_directory, *inputs)

    def mount_memory(self, at: str, quota: int) -> None:
        """Mounts an empty file system that holds up to `quota` bytes, in the VM's heap."""
        with self._bridge.transfer() as transfer:
            transfer.call(library.mpy_vm_mount_memory, c_name(at), unsigned("quota", quota, 63))

    def mount_image(self, at: str, image: bytes) -> None:
        """Mounts a ROMFS image, read-only. VMs that are given the same bytes share them."""
        image = image if type(image) is bytes else bytes(memoryview(image))
        with self._bridge.transfer() as transfer:
            transfer.call(library.mpy_vm_mount_image, c_name(at), image, len(image))
            self._machine.keep(image)

    def mount(self, at: str, files: FileSystem, *, writable: bool = False) -> None:
        """Mounts a file system of the host's own."""
        if not isinstance(files, FileSystem):
            raise TypeError(f"mount() needs a FileSystem, not {type(files).__name__}")
        with self._bridge.transfer() as transfer:
            Mount(self._bridge, files, writable).attach(transfer, at)

    def unmount(self, at: str) -> None:
        """Removes a mount. Files that are open stay usable."""
        with self._bridge.transfer() as transfer:
            transfer.call(library.mpy_vm_unmount, c_name(at))

    # Tasks

    def task(self, function: object, /, *arguments: object, **keywords: object) -> Task:
        """Prepares a call, or a coroutine or generator that has not started. Nothing runs yet."""
        return Task(self._bridge, function, arguments, keywords)

    def ready_tasks(self) -> list[Task]:
        """Those whose answer has come, and that have not been resumed since."""
        self._bridge.promises.deliver()
        return list(self._bridge.promises.ready)

    @property
    def current_task(self) -> Task | None:
        """For a callback: the task that called it."""
        return self._bridge.promises.running

    def end_slice(self) -> None:
        """For a callback or hook: has the running task come back as soon as it can."""
        with self._bridge.transfer() as transfer:
            library.mpy_vm_end_slice(transfer.vm)

    @cached_property
    def debug(self) -> Debugger:
        """Hooks, breakpoints and frames."""
        return Debugger(self._bridge)

    # Limits

    @property
    def steps(self) -> int | None:
        """The budget of each call, and of all the slices of an awaited task."""
        return self._machine.steps

    @steps.setter
    def steps(self, steps: int | None) -> None:
        self._machine.steps = steps

    @property
    def steps_used(self) -> int:
        """The steps taken so far."""
        with self._bridge.transfer():
            return self._machine.steps_used()

    @property
    def heap_used(self) -> int:
        """The bytes that are allocated in the heap, garbage included."""
        with self._bridge.transfer() as transfer:
            return int(library.mpy_vm_heap_used(transfer.vm))

    def collect(self) -> None:
        """Collects garbage now, and so lets go of the host's objects that scripts have dropped."""
        with self._bridge.transfer() as transfer:
            transfer.call(library.mpy_vm_collect)

    def collect_for(self, seconds: float) -> bool:
        """Does the collector's work ahead of time, and tells whether more is worth doing."""
        nanoseconds = unsigned("the time", round(max(seconds, 0) * 1e9), 64)
        with self._bridge.transfer() as transfer:
            return bool(transfer.output(library.mpy_vm_collect_for, nanoseconds, ctype=c_int32))

    def take_pauses(self) -> Pauses:
        """The collector's pauses since this was last called."""
        with self._bridge.transfer() as transfer:
            number, total, longest = (library.mpy_vm_get_stat(transfer.vm, n) for n in _PAUSE_STATS)
            library.mpy_vm_clear_pauses(transfer.vm)
        return Pauses(number, total / 1e9, longest / 1e9)

    def interrupt(self) -> None:
        """Stops the running script, or else the next one. Any thread may call it."""
        self._machine.request_stop(True)
        self._bridge.promises.wake_all()

    def _on_write(self, _userdata: int, start: int, size: int) -> int:
        try:
            if self._output and size:
                call_host(self._output, self._decoder.decode(string_at(start, size)))
            self._machine.heed_deadline()
            return 0
        except BaseException as problem:
            return self._machine.escape(problem)
