"""What sys tells of how the interpreter was built and started. It is the same on every host."""

import sys
from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "_xoptions",
    "abiflags",
    "audit",
    "base_exec_prefix",
    "base_prefix",
    "builtin_module_names",
    "call_tracing",
    "dont_write_bytecode",
    "exec_prefix",
    "executable",
    "flags",
    "getdefaultencoding",
    "getfilesystemencodeerrors",
    "getfilesystemencoding",
    "getswitchinterval",
    "is_finalizing",
    "prefix",
    "pycache_prefix",
    "setswitchinterval",
    "stdlib_module_names",
    "thread_info",
    "warnoptions",
]

_native: Any = sys

executable = prefix = exec_prefix = base_prefix = base_exec_prefix = abiflags = ""
dont_write_bytecode = True
pycache_prefix = None
warnoptions: list[str] = []
_xoptions: dict[str, str] = {}
builtin_module_names = tuple(sorted(_native._module_names(False)))
stdlib_module_names = frozenset(_native._module_names(True))

_FLAGS = {
    "debug": 0,
    "inspect": 0,
    "interactive": 0,
    "optimize": __import__("micropython").opt_level(),
    "dont_write_bytecode": 1,
    "no_user_site": 1,
    "no_site": 1,
    "ignore_environment": 0,
    "verbose": 0,
    "bytes_warning": 0,
    "quiet": 0,
    "hash_randomization": 0,
    "isolated": 0,
    "dev_mode": False,
    "utf8_mode": 1,
    "warn_default_encoding": 0,
    "safe_path": False,
    "int_max_str_digits": sys.get_int_max_str_digits(),
}
flags = namedtuple("flags", _FLAGS)(**_FLAGS)
_THREADS = dict.fromkeys(("name", "lock", "version"))
thread_info = namedtuple("thread_info", _THREADS)(**_THREADS)
_switch_interval = 0.005


def getswitchinterval() -> float:
    return _switch_interval


def setswitchinterval(interval: float, /) -> None:
    """It is only remembered, as the VM does not switch threads by the clock."""
    global _switch_interval
    if interval <= 0:
        raise ValueError("switch interval must be strictly positive")
    _switch_interval = float(interval)


def getdefaultencoding() -> str:
    return "utf-8"


def getfilesystemencoding() -> str:
    return "utf-8"


def getfilesystemencodeerrors() -> str:
    return "surrogateescape"


def call_tracing(func: Any, args: tuple[Any, ...], /) -> Any:
    if not isinstance(args, tuple):
        raise TypeError("call_tracing() argument 2 must be tuple")
    return func(*args)


def audit(event: str, /, *args: object) -> None:
    """There is no addaudithook() to listen."""


def is_finalizing() -> bool:
    """No Python code runs once a VM is being freed."""
    return False
