"""Files and data in the format of gzip, which is RFC 1952."""

import builtins
import io
import os
import struct
import time
import zlib
from errno import EBADF

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BadGzipFile", "GzipFile", "compress", "decompress", "open"]

READ, WRITE = "rb", "wb"

_MAGIC = b"\x1f\x8b"
_HAS_CRC, _HAS_EXTRA, _HAS_NAME, _HAS_COMMENT = 2, 4, 8, 16
_UNKNOWN_SYSTEM = 255
_PIECE_SIZE = 8192
_TRUNCATED = "Compressed file ended before the end-of-stream marker was reached"


class BadGzipFile(OSError):
    pass


def _header(level: int, mtime: float | None, name: bytes) -> bytes:
    effort = {zlib.Z_BEST_COMPRESSION: 2, zlib.Z_BEST_SPEED: 4}.get(level, 0)
    moment = int(time.time() if mtime is None else mtime)
    fields = zlib.DEFLATED, _HAS_NAME if name else 0, moment, effort, _UNKNOWN_SYSTEM
    return _MAGIC + struct.pack("<BBIBB", *fields) + (name and name + b"\0")


def _trailer(crc: int, size: int) -> bytes:
    return struct.pack("<II", crc, size & 0xFFFFFFFF)


class _Members(io.RawIOBase):
    """The contents of all the members of a file, one after the other."""

    def __init__(self, file: Any) -> None:
        self.file = file
        self.mtime: int | None = None
        self.restart()

    def restart(self) -> None:
        self.pending = b""  # Read from the file, and not used yet.
        self.inflater: Any = None
        self.position = self.crc = self.size = 0

    def readable(self) -> bool:
        return True

    seekable = readable

    def take(self, size: int, is_required: bool = True) -> bytes:
        while len(self.pending) < size and (more := self.file.read(_PIECE_SIZE)):
            self.pending += more
        taken, self.pending = self.pending[:size], self.pending[size:]
        if is_required and len(taken) < size:
            raise EOFError(_TRUNCATED)
        return taken

    def start_member(self) -> bool:
        first = self.take(1, False)
        while first == b"\0" and self.mtime is not None:  # Padding may follow a member.
            first = self.take(1, False)
        if not first:
            return False
        if (magic := first + self.take(1, False)) != _MAGIC:
            raise BadGzipFile(f"Not a gzipped file ({magic!r})")
        method, flags, self.mtime, _ = struct.unpack("<BBIH", self.take(8))
        if method != zlib.DEFLATED:
            raise BadGzipFile("Unknown compression method")
        self.skip_optional_fields(flags)
        self.inflater, self.crc, self.size = zlib.decompressobj(-zlib.MAX_WBITS), 0, 0
        return True

    def skip_optional_fields(self, flags: int) -> None:
        if flags & _HAS_EXTRA:
            self.take(int.from_bytes(self.take(2), "little"))
        for has_text in (flags & _HAS_NAME, flags & _HAS_COMMENT):
            while has_text and self.take(1) != b"\0":
                pass
        self.take(2 if flags & _HAS_CRC else 0)

    def finish_member(self) -> None:
        self.pending, self.inflater = self.inflater.unused_data, None
        found, wanted = self.take(8), _trailer(self.crc, self.size)
        if found[:4] != wanted[:4]:
            raise BadGzipFile(
                f"CRC check failed {int.from_bytes(found[:4], 'little'):#x} != {self.crc:#x}"
            )
        if found != wanted:
            raise BadGzipFile("Incorrect length of data produced")

    def inflate(self, most: int) -> Any:
        packed = self.pending or self.file.read(_PIECE_SIZE)
        data = self.inflater.decompress(packed, most)
        if not (packed or data or self.inflater.eof):
            raise EOFError(_TRUNCATED)
        self.pending = self.inflater.unconsumed_tail
        self.crc, self.size = zlib.crc32(data, self.crc), self.size + len(data)
        self.position += len(data)
        return data

    def read(self, size: int = -1) -> Any:
        if size < 0:
            return b"".join(iter(lambda: self.read(_PIECE_SIZE), b""))
        while size and (self.inflater or self.start_member()):
            if self.inflater.eof:
                self.finish_member()
            elif data := self.inflate(size):
                return data
        return b""

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def tell(self) -> int:
        return self.position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        while whence == io.SEEK_END and self.read(_PIECE_SIZE):
            pass
        target = offset if whence == io.SEEK_SET else self.position + offset
        if target < self.position:
            self.file.seek(0)
            self.restart()
        while self.position < target and self.read(min(target - self.position, _PIECE_SIZE)):
            pass
        return self.position


class GzipFile(io.BufferedIOBase):
    fileobj: Any = None

    def __init__(
        self,
        filename: Any = None,
        mode: str | None = None,
        compresslevel: int = 9,
        fileobj: Any = None,
        mtime: float | None = None,
    ) -> None:
        mode = mode or str(getattr(fileobj, "mode", READ))
        if "t" in mode or mode[0] not in "rwax":
            raise ValueError(f"Invalid mode: {mode!r}")
        self.mode, self._owns_file = READ if mode[0] == "r" else WRITE, fileobj is None
        name = getattr(fileobj, "name", "") if filename is None else os.fspath(filename)
        self.name = name if isinstance(name, (str, bytes)) else ""
        if self.mode == WRITE:
            self._deflater = zlib.compressobj(compresslevel, wbits=-zlib.MAX_WBITS)
            header = _header(compresslevel, mtime, self._stored_name())
        file = builtins.open(filename, mode[0] + "b") if fileobj is None else fileobj  # noqa: SIM115
        if self.mode == WRITE:
            self._crc = self._size = 0
            file.write(header)
        else:
            self._reader: Any = io.BufferedReader(_Members(file))
        self.fileobj = file

    def _stored_name(self) -> bytes:
        """The format has room only for Latin-1."""
        name = os.path.basename(self.name)
        if isinstance(name, str):
            name = bytes(map(ord, name)) if max(name, default="") <= "\xff" else b""
        return name.removesuffix(b".gz")

    def _require(self, mode: str) -> None:
        if self.closed:
            raise ValueError("I/O operation on closed file")
        if self.mode != mode:
            wrong = "read() on write-only" if mode == READ else "write() on read-only"
            raise OSError(EBADF, f"{wrong} GzipFile object")

    def _contents(self) -> Any:
        self._require(READ)
        return self._reader

    @property
    def closed(self) -> bool:
        return self.fileobj is None

    @property
    def mtime(self) -> Any:
        return self._reader.raw.mtime if self.mode == READ else None

    def __repr__(self) -> str:
        return f"<gzip {repr(self.fileobj)[1:-1]} {id(self):#x}>"

    def readable(self) -> bool:
        return self.mode == READ

    def writable(self) -> bool:
        return self.mode == WRITE

    def seekable(self) -> bool:
        return True

    def fileno(self) -> Any:
        return self.fileobj.fileno()

    def read(self, size: int | None = -1) -> Any:
        return self._contents().read(size)

    def read1(self, size: int = -1) -> Any:
        return self._contents().read1(size)

    def readline(self, size: int | None = -1) -> Any:
        return self._contents().readline(size)

    def peek(self, n: int) -> Any:
        return self._contents().peek(n)

    def write(self, data: Any) -> int:
        self._require(WRITE)
        data = bytes(memoryview(data))
        self.fileobj.write(self._deflater.compress(data))
        self._crc, self._size = zlib.crc32(data, self._crc), self._size + len(data)
        return len(data)

    def tell(self) -> int:
        return self.seek(0, io.SEEK_CUR)

    def rewind(self) -> None:
        self._contents().seek(0)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        """While writing it can only go forward, which writes zeros."""
        self._require(self.mode)
        if self.mode == READ:
            return int(self._reader.seek(offset, whence))
        if whence not in (io.SEEK_SET, io.SEEK_CUR):
            raise ValueError("Seek from end not supported")
        target = offset if whence == io.SEEK_SET else self._size + offset
        if target < self._size:
            raise OSError("Negative seek in write mode")
        while self._size < target:
            self.write(bytes(min(target - self._size, _PIECE_SIZE)))
        return self._size

    def flush(self, zlib_mode: int = zlib.Z_SYNC_FLUSH) -> None:
        self._require(self.mode)
        if self.mode == WRITE:
            self.fileobj.write(self._deflater.flush(zlib_mode))
            self.fileobj.flush()

    def close(self) -> None:
        file, self.fileobj = self.fileobj, None
        if file is None:
            return
        try:
            if self.mode == WRITE:
                file.write(self._deflater.flush() + _trailer(self._crc, self._size))
        finally:
            if self._owns_file:
                file.close()


def open(
    filename: Any,
    mode: str = "rb",
    compresslevel: int = 9,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> Any:
    if "t" in mode and "b" in mode:
        raise ValueError(f"Invalid mode: {mode!r}")
    for name, value in {"encoding": encoding, "errors": errors, "newline": newline}.items():
        if value is not None and "t" not in mode:
            raise ValueError(f"Argument {name!r} not supported in binary mode")
    is_file = hasattr(filename, "read") or hasattr(filename, "write")
    path, file = (None, filename) if is_file else (os.fspath(filename), None)
    binary: Any = GzipFile(path, mode.replace("t", ""), compresslevel, file)
    return io.TextIOWrapper(binary, encoding, errors, newline) if "t" in mode else binary


def compress(data: Any, compresslevel: int = 9, *, mtime: float | None = 0) -> bytes:
    data = bytes(memoryview(data))
    packed = zlib.compress(data, compresslevel, -zlib.MAX_WBITS)
    return _header(compresslevel, mtime, b"") + packed + _trailer(zlib.crc32(data), len(data))


def decompress(data: Any) -> Any:
    return _Members(io.BytesIO(data)).read()
