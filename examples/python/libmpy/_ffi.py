"""The C API, as far as this package uses it."""

import os
from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char_p,
    c_double,
    c_int32,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
    py_object,
)
from typing import Any

DIALECTS = ("micropython", "python")

c_value = c_uint64
WRITE = CFUNCTYPE(c_int32, c_void_p, c_void_p, c_size_t)
FUNCTION = CFUNCTYPE(
    c_int32, c_void_p, c_void_p, POINTER(c_value), c_size_t, c_value, POINTER(c_value)
)
FINALISE = CFUNCTYPE(None, c_void_p)
WRITE_TO_OBJECT = CFUNCTYPE(c_int32, py_object, c_void_p, c_size_t)
IMPORT = CFUNCTYPE(c_int32, c_void_p, c_void_p, c_char_p, POINTER(c_value), POINTER(c_uint32))
ENTROPY = CFUNCTYPE(c_int32, c_void_p, c_void_p, c_size_t)
TIME = CFUNCTYPE(c_int64, c_void_p)
SLEEP = CFUNCTYPE(c_int32, c_void_p, c_int64)
HOOK = CFUNCTYPE(c_int32, c_void_p, c_void_p, c_uint32, c_value, c_value)


class CompileOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("allocate", c_void_p),
        ("allocate_userdata", c_void_p),
        ("path", c_char_p),
        ("source_name", c_char_p),
        ("flags", c_uint32),
        ("opt_level", c_uint32),
        ("small_int_bits", c_uint32),
        ("emit", c_uint32),
        ("arch", c_uint32),
        ("arch_flags", c_uint32),
        ("dialect", c_uint32),
        ("target", c_uint32),
        ("stack_limit", c_size_t),
    )


class VmOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("allocate", c_void_p),
        ("allocate_userdata", c_void_p),
        ("buffer", c_void_p),
        ("heap_limit", c_size_t),
        ("stack_limit", c_size_t),
        ("write_output", WRITE),
        ("output_userdata", c_void_p),
        ("write_error", WRITE),
        ("error_userdata", c_void_p),
        ("read_input", c_void_p),
        ("input_userdata", c_void_p),
        ("hash_seed", c_uint64),
        ("grants", c_uint32),
        ("flags", c_uint32),
        ("opt_level", c_uint32),
        ("emit", c_uint32),
        ("dialect", c_uint32),
        ("reserved", c_uint32),
        ("is_input_ready", c_void_p),
    )


class FunctionOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("name", c_char_p),
        ("call", FUNCTION),
        ("userdata", c_void_p),
        ("finalise", FINALISE),
        ("arity", c_uint32),
        ("flags", c_uint32),
    )


class TransferOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("size_limit", c_size_t),
        ("depth_limit", c_size_t),
        ("format", c_uint32),
        ("flags", c_uint32),
    )


class ClockTable(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("userdata", c_void_p),
        ("wall", TIME),
        ("monotonic", TIME),
        ("sleep", SLEEP),
    )


class FileInfo(Structure):
    _fields_ = (
        ("size", c_uint64),
        ("modified", c_int64),
        ("is_directory", c_uint32),
        ("reserved", c_uint32),
    )


def _file_callback(*parameters: Any) -> Any:
    return CFUNCTYPE(c_int32, c_void_p, c_void_p, *parameters)


class FileSystemTable(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("userdata", c_void_p),
        ("finalise", FINALISE),
        ("stat", _file_callback(c_char_p, POINTER(FileInfo))),
        ("list", _file_callback(c_char_p, WRITE, c_void_p)),
        ("open", _file_callback(c_char_p, c_uint32, POINTER(c_void_p))),
        ("read", _file_callback(c_void_p, c_uint64, c_void_p, c_size_t, POINTER(c_size_t))),
        ("write", _file_callback(c_void_p, c_uint64, c_void_p, c_size_t)),
        ("truncate", _file_callback(c_void_p, c_uint64)),
        ("close", CFUNCTYPE(c_int32, c_void_p, c_void_p)),
        ("remove", _file_callback(c_char_p)),
        ("rename", _file_callback(c_char_p, c_char_p)),
        ("make_directory", _file_callback(c_char_p)),
    )


# These return a status and end in an error parameter, which is left out here.
_FALLIBLE: dict[str, list[Any]] = {
    "mpy_compile": [c_char_p, c_size_t, c_void_p, c_void_p],
    "mpy_compile_options_set_target": [c_void_p, c_uint32],
    "mpy_module_read": [c_char_p, c_size_t, c_void_p, c_void_p],
    "mpy_module_verify": [c_void_p],
    "mpy_module_write": [c_void_p, WRITE, c_void_p],
    "mpy_module_show": [c_void_p, c_uint32, WRITE, c_void_p],
    "mpy_module_check_target": [c_void_p, c_uint32],
    "mpy_vm_new": [c_void_p, c_void_p],
    "mpy_vm_run": [c_void_p, c_char_p, c_size_t, c_char_p],
    "mpy_vm_eval": [c_void_p, c_char_p, c_size_t, c_void_p],
    "mpy_vm_run_module": [c_void_p, c_void_p],
    "mpy_vm_get_global": [c_void_p, c_char_p, c_void_p],
    "mpy_vm_set_global": [c_void_p, c_char_p, c_value],
    "mpy_vm_add_file": [c_void_p, c_char_p, c_char_p, c_size_t],
    "mpy_vm_set_steps": [c_void_p, c_uint64],
    "mpy_vm_add_path": [c_void_p, c_char_p],
    "mpy_vm_mount_directory": [c_void_p, c_char_p, c_char_p, c_uint32],
    "mpy_vm_mount_memory": [c_void_p, c_char_p, c_size_t],
    "mpy_vm_mount_image": [c_void_p, c_char_p, c_char_p, c_size_t],
    "mpy_vm_mount": [c_void_p, c_char_p, c_void_p],
    "mpy_vm_unmount": [c_void_p, c_char_p],
    "mpy_vm_set_importer": [c_void_p, IMPORT, c_void_p],
    "mpy_vm_set_clock": [c_void_p, c_void_p],
    "mpy_vm_set_entropy": [c_void_p, ENTROPY, c_void_p],
    "mpy_vm_import": [c_void_p, c_char_p, c_void_p],
    "mpy_vm_reload": [c_void_p, c_value],
    "mpy_vm_compile": [c_void_p, c_char_p, c_size_t, c_char_p, c_uint32, c_void_p],
    "mpy_vm_load": [c_void_p, c_void_p, c_void_p],
    "mpy_vm_bind": [c_void_p, c_value, c_value, c_void_p],
    "mpy_vm_new_namespace": [c_void_p, c_char_p, c_void_p],
    "mpy_vm_exception": [c_void_p, c_void_p],
    "mpy_vm_collect": [c_void_p],
    "mpy_vm_collect_for": [c_void_p, c_uint64, c_void_p],
    "mpy_vm_define_module": [c_void_p, c_char_p, c_void_p],
    "mpy_vm_define_class": [c_void_p, c_value, c_char_p, c_value, c_void_p],
    "mpy_vm_define_property": [c_void_p, c_value, c_char_p, FUNCTION, c_void_p, c_void_p],
    "mpy_vm_seal_class": [c_void_p, c_value, c_uint32],
    "mpy_vm_answer_later": [c_void_p, c_uint32, c_void_p],
    "mpy_vm_next_ready_task": [c_void_p, c_void_p],
    "mpy_task_new": [c_void_p, c_value, c_void_p, c_size_t, c_value, c_void_p],
    "mpy_task_resume": [c_void_p, c_value, c_value, c_uint64, c_void_p, c_void_p],
    "mpy_task_cancel": [c_void_p, c_value, c_uint64],
    "mpy_promise_on_abandon": [c_void_p, c_value, FINALISE, c_void_p],
    "mpy_promise_resolve": [c_void_p, c_value, c_value],
    "mpy_promise_reject": [c_void_p, c_value, c_value],
    "mpy_vm_set_hook": [c_void_p, c_uint32, HOOK, c_void_p],
    "mpy_vm_set_breakpoints": [c_void_p, c_char_p, c_void_p, c_size_t],
    "mpy_vm_step": [c_void_p, c_uint32, c_value],
    "mpy_vm_code_lines": [c_void_p, c_value, c_void_p],
    "mpy_vm_probe": [c_void_p, c_value, c_void_p, c_size_t, c_uint64, c_void_p],
    "mpy_vm_frame": [c_void_p, c_value, c_void_p],
    "mpy_vm_thread_frames": [c_void_p, c_void_p],
    "mpy_frame_caller": [c_void_p, c_value, c_void_p],
    "mpy_frame_place": [c_void_p, c_value, c_void_p, c_void_p, c_void_p],
    "mpy_frame_locals": [c_void_p, c_value, c_void_p],
    "mpy_frame_globals": [c_void_p, c_value, c_void_p],
    "mpy_frame_set_local": [c_void_p, c_value, c_char_p, c_value],
    "mpy_frame_run": [c_void_p, c_value, c_char_p, c_size_t, c_uint32, c_void_p],
    "mpy_value_encode": [c_void_p, c_value, c_void_p, WRITE_TO_OBJECT, py_object],
    "mpy_value_decode": [c_void_p, c_char_p, c_size_t, c_void_p, c_void_p],
    "mpy_value_new_weak": [c_void_p, c_value, c_void_p],
    "mpy_value_from_weak": [c_void_p, c_value, c_void_p],
    "mpy_value_set_userdata": [c_void_p, c_value, c_void_p, c_void_p, c_void_p],
    "mpy_value_get_userdata": [c_void_p, c_value, c_void_p, c_void_p],
    "mpy_value_keep": [c_void_p, c_value, c_void_p],
    "mpy_value_new_none": [c_void_p, c_void_p],
    "mpy_value_new_bool": [c_void_p, c_int32, c_void_p],
    "mpy_value_new_int": [c_void_p, c_int64, c_void_p],
    "mpy_value_new_float": [c_void_p, c_double, c_void_p],
    "mpy_value_new_str": [c_void_p, c_char_p, c_size_t, c_void_p],
    "mpy_value_new_bytes": [c_void_p, c_char_p, c_size_t, c_void_p],
    "mpy_value_new_exception": [c_void_p, c_char_p, c_char_p, c_void_p],
    "mpy_value_new_function": [c_void_p, c_void_p, c_void_p],
    "mpy_value_to_bool": [c_void_p, c_value, c_void_p],
    "mpy_value_to_int": [c_void_p, c_value, c_void_p],
    "mpy_value_to_float": [c_void_p, c_value, c_void_p],
    "mpy_value_to_text": [c_void_p, c_value, c_void_p, c_void_p],
    "mpy_value_borrow": [c_void_p, c_value, c_void_p, c_void_p],
    "mpy_value_repr": [c_void_p, c_value, c_void_p],
    "mpy_value_str": [c_void_p, c_value, c_void_p],
    "mpy_value_length": [c_void_p, c_value, c_void_p],
    "mpy_value_hash": [c_void_p, c_value, c_void_p],
    "mpy_value_is_instance": [c_void_p, c_value, c_value, c_void_p],
    "mpy_value_compare": [c_void_p, c_value, c_uint32, c_value, c_void_p],
    "mpy_value_operate": [c_void_p, c_value, c_uint32, c_value, c_void_p],
    "mpy_value_next_pair": [c_void_p, c_value, c_void_p, c_void_p, c_void_p],
    "mpy_value_set_attr": [c_void_p, c_value, c_char_p, c_value],
    "mpy_value_delete_item": [c_void_p, c_value, c_value],
    "mpy_value_get_attr": [c_void_p, c_value, c_char_p, c_void_p],
    "mpy_value_get_item": [c_void_p, c_value, c_value, c_void_p],
    "mpy_value_set_item": [c_void_p, c_value, c_value, c_value],
    "mpy_value_iter": [c_void_p, c_value, c_void_p],
    "mpy_value_next": [c_void_p, c_value, c_void_p],
    "mpy_value_call": [c_void_p, c_value, c_void_p, c_size_t, c_value, c_void_p],
}

# The result, then the parameters.
_OTHERS: dict[str, list[Any]] = {
    "mpy_version": [c_char_p],
    "mpy_arch_name": [c_char_p, c_uint32],
    "mpy_error_free": [None, c_void_p],
    "mpy_error_kind": [c_char_p, c_void_p],
    "mpy_error_message": [c_char_p, c_void_p],
    "mpy_error_report": [c_char_p, c_void_p],
    "mpy_error_file": [c_char_p, c_void_p],
    "mpy_error_line": [c_uint32, c_void_p],
    "mpy_error_column": [c_uint32, c_void_p],
    "mpy_error_exit_code": [c_int32, c_void_p],
    "mpy_error_frame_count": [c_size_t, c_void_p],
    "mpy_error_frame_file": [c_char_p, c_void_p, c_size_t],
    "mpy_error_frame_function": [c_char_p, c_void_p, c_size_t],
    "mpy_error_frame_line": [c_uint32, c_void_p, c_size_t],
    "mpy_module_free": [None, c_void_p],
    "mpy_vm_free": [None, c_void_p],
    "mpy_vm_interrupt": [None, c_void_p, c_uint32],
    "mpy_vm_steps_used": [c_uint64, c_void_p],
    "mpy_vm_heap_used": [c_size_t, c_void_p],
    "mpy_vm_get_stat": [c_uint64, c_void_p, c_uint32],
    "mpy_vm_clear_pauses": [None, c_void_p],
    "mpy_vm_end_slice": [None, c_void_p],
    "mpy_vm_raise_errno": [c_int32, c_void_p, c_int32],
    "mpy_vm_raise_value": [c_int32, c_void_p, c_value],
    "mpy_task_get_state": [c_uint32, c_void_p, c_value],
    "mpy_task_timeout": [c_int64, c_void_p, c_value],
    "mpy_value_is": [c_int32, c_void_p, c_value, c_value],
    "mpy_value_kind": [c_uint32, c_void_p, c_value],
    "mpy_value_release": [c_int32, c_void_p, c_value],
}


def _load() -> CDLL:
    try:
        loaded = CDLL(os.environ.get("LIBMPY_LIBRARY", "libmpy.so.1"))
    except OSError as problem:
        raise ImportError(f"{problem}; install libmpy, or set LIBMPY_LIBRARY") from None
    fallible = {name: [c_int32, *inputs, c_void_p] for name, inputs in _FALLIBLE.items()}
    for name, (result, *parameters) in (fallible | _OTHERS).items():
        function = getattr(loaded, name)
        function.restype = result
        function.argtypes = parameters
    return loaded


library = _load()


def c_name(text: str | os.PathLike[str]) -> bytes:
    """A name or path for C, which would cut it short at a NUL."""
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError("a name cannot contain NUL")
    return encoded


def c_data(data: str | bytes) -> tuple[bytes, int]:
    """The pointer and the size."""
    encoded = data.encode() if isinstance(data, str) else bytes(memoryview(data))
    return encoded, len(encoded)


def unsigned(name: str, number: int, bits: int) -> int:
    """Checks a number that ctypes would silently wrap."""
    if not 0 <= number < 1 << bits:
        raise ValueError(f"{name} is out of range: {number}")
    return number


def number_of(name: str, choices: tuple[str, ...]) -> int:
    """The value in C of one of an enumeration's names."""
    if name not in choices:
        raise ValueError(f"{name!r} is not one of {', '.join(choices)}")
    return choices.index(name)
