"""A FileSystem of the host's, behind the callbacks of an mpy_file_system."""

import errno
import os
from collections.abc import Callable
from ctypes import byref, memmove, sizeof, string_at
from functools import partial
from typing import Any, BinaryIO

from ._bridge import Bridge
from ._ffi import FileSystemTable, c_name, library
from ._signals import call_host
from ._transfer import Transfer
from .errors import Status
from .system import FileSystem

_WRITE, _EMPTY = 2, 4
_READING = "stat", "list", "open", "read"
_WRITING = "write", "truncate", "remove", "rename", "make_directory"

# For an exception that was made without a number.
_NUMBERS = {
    FileNotFoundError: errno.ENOENT,
    FileExistsError: errno.EEXIST,
    PermissionError: errno.EACCES,
    IsADirectoryError: errno.EISDIR,
    NotADirectoryError: errno.ENOTDIR,
}


class Mount:
    """A method that is named for a callback gets its arguments after `vm`, with paths as strs."""

    def __init__(self, bridge: Bridge, files: FileSystem, is_writable: bool) -> None:
        self._bridge = bridge
        self._files = files
        self._is_writable = is_writable
        self._open: dict[int, BinaryIO] = {}
        self._table = FileSystemTable(
            size=sizeof(FileSystemTable), finalise=bridge.machine.finalise
        )
        prototypes: dict[str, Any] = {field[0]: field[1] for field in FileSystemTable._fields_}
        self._table.close = prototypes["close"](self._on_close)
        for name in _READING + _WRITING if is_writable else _READING:
            setattr(self._table, name, prototypes[name](partial(self._serve, getattr(self, name))))

    def attach(self, transfer: Transfer, at: str) -> None:
        self._table.userdata = key = transfer.machine.new_key()
        transfer.call(library.mpy_vm_mount, c_name(at), byref(self._table))
        transfer.machine.lent[key] = self

    def _serve(self, method: Callable[..., int | None], _key: int, vm: int, *given: Any) -> int:
        arguments = [os.fsdecode(each) if isinstance(each, bytes) else each for each in given]

        def work(_: Transfer) -> int | None:
            try:
                return call_host(method, *arguments)
            except OSError as problem:
                # Its message stays here, as it may name the host's own paths.
                number = problem.errno or _NUMBERS.get(type(problem), errno.EIO)
                return int(library.mpy_vm_raise_errno(vm, number))

        return self._bridge.serve(work)

    def stat(self, path: str, info: Any) -> None:
        size, modified, is_directory = self._files.stat(path)
        info[0].size, info[0].modified = size, round(modified * 1e9)
        info[0].is_directory = bool(is_directory)

    def list(self, path: str, add: Any, context: int) -> int:
        for name in map(c_name, self._files.listdir(path)):
            if status := add(context, name, len(name)):
                return int(status)
        return 0

    def open(self, path: str, flags: int, file: Any) -> None:
        if flags & (_WRITE | _EMPTY) and not self._is_writable:
            raise OSError(errno.EROFS, path)
        mode = "w+b" if flags & _EMPTY else "r+b" if flags & _WRITE else "rb"
        file[0] = key = self._bridge.machine.new_key()
        self._open[key] = self._files.open(path, mode)

    def read(self, key: int, offset: int, start: int, capacity: int, size: Any) -> None:
        self._open[key].seek(offset)
        data = bytes(self._open[key].read(capacity)[:capacity])
        memmove(start, data, len(data))
        size[0] = len(data)

    def write(self, key: int, offset: int, start: int, size: int) -> None:
        self._check_size(offset + size)
        file, rest = self._open[key], string_at(start, size)
        file.seek(offset)
        while rest:
            if not (written := file.write(rest)):
                raise OSError(errno.EIO, "nothing was written")
            rest = rest[written:]
        file.flush()  # The library asks stat() for the size.

    def truncate(self, key: int, size: int) -> None:
        self._check_size(size)
        file = self._open[key]
        file.truncate(size)
        if file.seek(0, os.SEEK_END) < size:  # A BytesIO only shrinks.
            file.seek(size - 1)
            file.write(b"\0")
        file.flush()

    def _check_size(self, size: int) -> None:
        if size > self._files.largest_file:
            raise OSError(errno.EFBIG, "the file is too large")

    def remove(self, path: str) -> None:
        self._files.remove(path)

    def rename(self, source: str, target: str) -> None:
        self._files.rename(source, target)

    def make_directory(self, path: str) -> None:
        self._files.mkdir(path)

    def _on_close(self, _key: int, key: int) -> int:
        """It may come during a collection, and so cannot use the VM."""
        try:
            self._open.pop(key).close()
        except Exception:
            return Status.IO
        except BaseException as problem:
            return self._bridge.machine.escape(problem)
        return 0
