"""The constants of os, and what it does with names and descriptors."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "EX_OK",
    "F_OK",
    "O_APPEND",
    "O_CREAT",
    "O_EXCL",
    "O_RDONLY",
    "O_RDWR",
    "O_TRUNC",
    "O_WRONLY",
    "R_OK",
    "SEEK_CUR",
    "SEEK_END",
    "SEEK_SET",
    "W_OK",
    "X_OK",
    "_exit",
    "altsep",
    "curdir",
    "defpath",
    "devnull",
    "error",
    "extsep",
    "fdopen",
    "fsdecode",
    "fsencode",
    "ftruncate",
    "get_exec_path",
    "getcwdb",
    "isatty",
    "linesep",
    "lseek",
    "name",
    "pardir",
    "pathsep",
    "process_cpu_count",
    "read",
    "stat_result",
    "truncate",
    "utime",
    "write",
]

_native: Any = os

name, linesep = "posix", "\n"
curdir, pardir, extsep, pathsep, altsep = ".", "..", ".", ":", None
defpath, devnull = "/bin:/usr/bin", "/dev/null"
EX_OK = 0
F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4
SEEK_SET, SEEK_CUR, SEEK_END = 0, 1, 2
O_RDONLY, O_WRONLY, O_RDWR = 0, 1, 2
O_CREAT, O_EXCL, O_TRUNC, O_APPEND = 0o100, 0o200, 0o1000, 0o2000
error = OSError
stat_result = _native._stat_class()
process_cpu_count = os.cpu_count


def fsencode(filename: Any) -> bytes:
    path = os.fspath(filename)
    return path if isinstance(path, bytes) else bytes(path, "utf-8", "surrogateescape")


def fsdecode(filename: Any) -> str:
    path = os.fspath(filename)
    return path if isinstance(path, str) else str(path, "utf-8", "surrogateescape")


def getcwdb() -> bytes:
    return fsencode(os.getcwd())


def get_exec_path(env: Any = None) -> list[str]:
    return str((os.environ if env is None else env).get("PATH", defpath)).split(pathsep)


def utime(path: Any, times: Any = None, *, ns: Any = None) -> None:
    if times is not None and ns is not None:
        raise ValueError("utime: you may specify either 'times' or 'ns' but not both")
    if times is not None:
        ns = [int(time // 1) * 10**9 + int(time % 1 * 1e9) for time in times]
    if ns is None:
        _native._set_times(path)
    elif len(ns) == 2:
        _native._set_times(path, *divmod(ns[0], 10**9), *divmod(ns[1], 10**9))
    else:
        raise TypeError("utime: 'times' and 'ns' must be pairs of numbers")


def _exit(status: int) -> None:
    """A script cannot end its host's process, so this only ends the script."""
    raise SystemExit(status)


def fdopen(fd: int, *args: Any, **keywords: Any) -> Any:
    if not isinstance(fd, int):
        raise TypeError(f"invalid fd type ({type(fd)}, expected integer)")
    return open(fd, *args, **keywords)


def _borrow(fd: int) -> Any:
    return fdopen(fd, "rb+", 0, closefd=False)


def read(fd: int, length: int, /) -> Any:
    with _borrow(fd) as file:
        return file.read(length) if file.seekable() else file.read1(length)


def write(fd: int, data: Any, /) -> Any:
    with _borrow(fd) as file:
        return file.write(data)


def lseek(fd: int, position: int, whence: int, /) -> Any:
    with _borrow(fd) as file:
        return file.seek(position, whence)


def ftruncate(fd: int, length: int, /) -> None:
    with _borrow(fd) as file:
        file.truncate(length)


def truncate(path: Any, length: int) -> None:
    with _borrow(path) if isinstance(path, int) else open(path, "rb+") as file:
        file.truncate(length)


def isatty(fd: int, /) -> Any:
    try:
        with _borrow(fd) as file:
            return file.isatty()
    except OSError:
        return False
