"""Seeing what a script does: hooks, breakpoints, stepping and frames."""

from collections.abc import Callable, Iterable
from ctypes import byref, c_char_p, c_size_t, c_uint32
from enum import IntEnum, IntFlag
from typing import Any

from ._bridge import Bridge
from ._ffi import HOOK, c_data, c_name, c_value, library, unsigned
from ._machine import Handle
from ._object import Object
from ._signals import call_host
from ._transfer import Transfer
from .errors import Error, Frame, Status, Stopped
from .namespace import EXPRESSION, FILE, Namespace, Variables
from .task import Task


class Event(IntFlag):
    """What a hook is called for: the MPY_EVENT_ bits of debug.h."""

    CALL = 1
    RETURN = 2
    LINE = 4
    EXCEPTION = 8
    BREAKPOINT = 16
    STEP = 32
    TICK = 64


class Step(IntEnum):
    """How far a step goes: the MPY_STEP_ codes of debug.h."""

    NONE = 0
    INTO = 1
    OVER = 2
    OUT = 3
    RESUME = 4  # For a hook that lets a breakpoint pass: goes on with the step that it ended.


class StackFrame:
    """A frame of a script's. It shows where that frame is now, or where it ended."""

    def __init__(self, bridge: Bridge, handle: Handle) -> None:
        self._bridge = bridge
        self._handle = handle

    @property
    def place(self) -> Frame:
        """The file, function and line, as they are now."""
        file, function, line = c_char_p(), c_char_p(), c_uint32()
        with self._bridge.transfer() as transfer:
            outputs = byref(file), byref(function), byref(line)
            transfer.call(library.mpy_frame_place, self._handle, *outputs)
            return Frame(_text(file), _text(function), line.value)

    @property
    def file(self) -> str:
        return self.place.file

    @property
    def function(self) -> str:
        return self.place.function

    @property
    def line(self) -> int:
        return self.place.line

    @property
    def caller(self) -> "StackFrame | None":
        return _frame_from(self._bridge, library.mpy_frame_caller, self._handle)

    @property
    def locals(self) -> Variables:
        """The variables that are bound now. Setting one sets it in the frame."""
        with self._bridge.transfer() as transfer:
            handle = transfer.lasting(library.mpy_frame_locals, self._handle)
            return _Locals(self._bridge, handle, self._handle)

    @property
    def globals(self) -> Namespace:
        with self._bridge.transfer() as transfer:
            return Namespace(
                self._bridge, transfer.lasting(library.mpy_frame_globals, self._handle)
            )

    def eval(self, expression: str) -> Any:
        """The value of an expression that sees the frame's variables."""
        return self._run(expression, EXPRESSION)

    def run(self, source: str) -> None:
        """Runs statements that see and can set the frame's variables."""
        self._run(source, FILE)

    def _run(self, source: str, kind: int) -> Any:
        with self._bridge.transfer() as transfer:
            return transfer.result(library.mpy_frame_run, self._handle, *c_data(source), kind)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, StackFrame) or other._bridge is not self._bridge:
            return NotImplemented
        with self._bridge.transfer() as transfer:
            return bool(library.mpy_value_is(transfer.vm, self._handle, other._handle))

    def __hash__(self) -> int:
        with self._bridge.transfer() as transfer:
            return int(transfer.output(library.mpy_value_hash, self._handle))

    def __repr__(self) -> str:
        if not self._bridge.machine.pointer:
            return "<frame of a closed VM>"
        return "<frame of {1} at {0}:{2}>".format(*self.place)


def _text(text: c_char_p) -> str:
    return (text.value or b"").decode(errors="replace")


def _frame_from(bridge: Bridge, function: Any, source: Handle | int) -> StackFrame | None:
    with bridge.transfer() as transfer:
        handle = transfer.lasting(function, source)
    return StackFrame(bridge, handle) if int(handle) else None


class _Locals(Variables):
    def __init__(self, bridge: Bridge, handle: Handle, frame: Handle) -> None:
        super().__init__(bridge, handle)
        self._frame = frame

    def __setitem__(self, name: str, value: object) -> None:
        with self._bridge.transfer() as transfer:
            try:
                inputs = self._frame, c_name(name), transfer.put(value)
                transfer.call(library.mpy_frame_set_local, *inputs)
            except Error as error:
                if error.status == Status.NOT_FOUND:
                    raise KeyError(name) from None
                raise
            self._handle = transfer.lasting(library.mpy_frame_locals, self._frame)

    def __delitem__(self, name: str) -> None:
        raise TypeError("a frame's variable cannot be deleted")


Hook = Callable[[Event, StackFrame, Any], object]


class Debugger:
    """A VM's `debug`. It costs nothing until it is used."""

    def __init__(self, bridge: Bridge) -> None:
        self._bridge = bridge
        self._hook: Hook | None = None
        self._thunk = bridge.machine.keep(HOOK(self._on_event))

    def set_hook(self, hook: Hook | None, events: Event = ~Event.TICK) -> None:
        """Has hook(event, frame, value) called for each of `events`. None removes the hook.

        `value` is what is returned, yielded or raised. What the hook raises stops the script and
        reaches the host.
        """
        with self._bridge.transfer() as transfer:
            wanted = unsigned("events", events, 32) if hook else 0
            transfer.call(library.mpy_vm_set_hook, wanted, self._thunk, None)
            self._hook = hook

    def set_breakpoints(self, file: str, lines: Iterable[int]) -> None:
        """Replaces those of a file. Each calls the hook if that takes it, or pauses the task."""
        numbers = [unsigned("line", line, 32) for line in lines]
        with self._bridge.transfer() as transfer:
            array = (c_uint32 * len(numbers))(*numbers)
            transfer.call(library.mpy_vm_set_breakpoints, c_name(file), array, len(numbers))

    def step(self, how: Step, frame: StackFrame | None = None) -> None:
        """Asks for one step, which is taken when the script goes on. OVER and OUT need `frame`."""
        if frame is None and how in (Step.OVER, Step.OUT):
            raise ValueError(f"a step {Step(how).name} needs a frame")
        with self._bridge.transfer() as transfer:
            transfer.call(library.mpy_vm_step, Step(how), frame._handle if frame else 0)

    def frame(self, task: Task | None = None) -> StackFrame | None:
        """The innermost frame of a task, or of the code that has called back."""
        return _frame_from(self._bridge, library.mpy_vm_frame, task._handle if task else 0)

    def thread_frames(self) -> dict[int, StackFrame]:
        """The innermost frame of each of the script's threads, by its _thread.get_ident()."""
        frames, position, key = {}, c_size_t(), c_value()
        with self._bridge.transfer() as transfer:
            inputs = transfer.handle(library.mpy_vm_thread_frames), byref(position), byref(key)
            while int(frame := transfer.lasting(library.mpy_value_next_pair, *inputs)):
                frames[transfer.get(transfer.hold(key.value))] = StackFrame(self._bridge, frame)
        return frames

    def probe(self, function: Object, *arguments: object, steps: int = 100_000) -> Any:
        """Calls a function aside from the script: with no events, and with steps of its own."""
        with self._bridge.transfer() as transfer:
            handles, count, _ = transfer.put_arguments(arguments, {})
            inputs = transfer.put(function), handles, count, unsigned("steps", steps, 64)
            return transfer.result(library.mpy_vm_probe, *inputs)

    def lines(self, function: Object) -> list[int]:
        """The lines that can have an event, in a function and all the code nested in it."""
        with self._bridge.transfer() as transfer:
            return list(transfer.result(library.mpy_vm_code_lines, transfer.put(function)))

    def _on_event(self, _userdata: int, _vm: int, event: int, frame: int, value: int) -> int:
        assert self._hook
        try:
            with self._bridge.transfer() as transfer:
                kept = StackFrame(self._bridge, transfer.lasting(library.mpy_value_keep, frame))
                call_host(self._hook, Event(event), kept, _shown(transfer, value))
            return 0
        except Stopped as stop:
            return stop.status
        except BaseException as problem:
            return self._bridge.machine.escape(problem)


def _shown(transfer: Transfer, value: int) -> object:
    """Watching a script must not break it, so a value that cannot be copied stays in the VM."""
    try:
        return transfer.get(value) if value else None
    except Stopped:
        raise
    except (Error, TypeError, ValueError):
        return Object(transfer.bridge, transfer.lasting(library.mpy_value_keep, value))
