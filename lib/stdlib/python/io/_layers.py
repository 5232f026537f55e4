"""The abstract kinds of stream, and the layers that buffer any raw stream."""

import io
from abc import ABCMeta
from errno import EAGAIN
from io import DEFAULT_BUFFER_SIZE, IOBase, UnsupportedOperation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "BufferedIOBase",
    "BufferedRWPair",
    "BufferedRandom",
    "BufferedReader",
    "BufferedWriter",
    "RawIOBase",
    "TextIOBase",
    "open_code",
    "text_encoding",
]


def _unsupported(name: str) -> Any:
    def method(self: object, *args: object) -> None:
        raise UnsupportedOperation(name)

    return method


def _limit(size: Any) -> int:
    """The argument of read() as an int, which is negative for no limit."""
    return -1 if size is None else range(size).stop


def _checked(position: int) -> int:
    if position < 0:
        raise OSError(f"Raw stream returned invalid position {position}")
    return position


def _fill(target: Any, read: Any) -> int | None:
    view = memoryview(target).cast("B")
    if view.readonly:
        raise TypeError("readinto() argument must be a writable buffer")
    data = read(len(view))
    if data is None:
        return None
    view[: len(data)] = data
    return len(data)


class RawIOBase(IOBase, metaclass=ABCMeta):
    def read(self, size: int | None = -1, /) -> bytes | None:
        size = _limit(size)
        if size < 0:
            return self.readall()
        space = bytearray(size)
        count = self.readinto(space)
        if count is not None and not 0 <= count <= size:
            raise ValueError(f"readinto returned {count} outside buffer size {size}")
        return None if count is None else bytes(space[:count])

    def readall(self) -> bytes | None:
        pieces = []
        while piece := self.read(DEFAULT_BUFFER_SIZE):
            pieces.append(piece)
        return b"".join(pieces) if pieces else piece

    def readinto(self, buffer: Any, /) -> int | None:
        raise NotImplementedError

    def write(self, data: Any, /) -> int | None:
        raise NotImplementedError


def _close_when_collected(self: IOBase) -> None:
    """Not for raw streams, which might be closed before the layer that must flush to them."""
    try:
        self.close()
    except (AttributeError, ValueError):
        return  # It was never initialised, or is detached.


class BufferedIOBase(IOBase, metaclass=ABCMeta):
    __del__ = _close_when_collected
    read, read1, write, detach = map(_unsupported, ("read", "read1", "write", "detach"))

    def readinto(self, buffer: Any, /) -> int | None:
        return _fill(buffer, self.read)

    def readinto1(self, buffer: Any, /) -> int | None:
        return _fill(buffer, self.read1)


class TextIOBase(IOBase, metaclass=ABCMeta):
    __del__ = _close_when_collected
    encoding = errors = newlines = None
    read, readline, write, detach = map(_unsupported, ("read", "readline", "write", "detach"))
    _takes_str = True  # print() gives other subclasses of IOBase bytes, as a board does.


class _Layer(BufferedIOBase):
    """Where the raw stream can seek, at most one of `_ahead` and `_unsent` holds anything."""

    _abilities: tuple[str, ...] = ()
    _raw: Any = None

    def __init__(self, raw: Any, buffer_size: int = DEFAULT_BUFFER_SIZE) -> None:
        self._raw = None
        if not 0 < _limit(buffer_size) < 2**31:
            raise ValueError("buffer size must be strictly positive, and under 2 GB")
        # A stream written for a board does not say what it can do.
        if not isinstance(raw, IOBase) or isinstance(raw, (RawIOBase, BufferedIOBase)):
            for ability in self._abilities:
                if not getattr(raw, ability)():
                    raise UnsupportedOperation(f"File or stream is not {ability}.")
        self._size = buffer_size
        # Nothing flushes at exit, so what is meant for a file is not held back.
        self._most_unsent = 0 if type(raw) is io.FileIO else buffer_size
        self._ahead, self._next = b"", 0
        self._unsent = bytearray()
        self._raw = raw

    @property
    def raw(self) -> Any:
        return self._raw

    def _attached(self) -> Any:
        if self._raw is None:
            raise ValueError("raw stream has been detached or is uninitialized")
        return self._raw

    def _open(self, ability: str = "") -> Any:
        if ability and ability not in self._abilities:
            raise UnsupportedOperation(ability.removesuffix("able").replace("writ", "write"))
        if self.closed:
            raise ValueError("I/O operation on closed file.")
        return self._raw

    closed: Any = property(lambda self: self._attached().closed)
    name: Any = property(lambda self: self._attached().name)
    mode: Any = property(lambda self: self._attached().mode)

    def __repr__(self) -> str:
        name = f" name={self._raw.name!r}" if hasattr(self._raw, "name") else ""
        return f"<_io.{type(self).__name__}{name}>"

    def fileno(self) -> Any:
        return self._attached().fileno()

    def isatty(self) -> Any:
        return self._attached().isatty()

    def seekable(self) -> Any:
        return self._attached().seekable()

    def readable(self) -> Any:
        return "readable" in self._abilities and self._attached().readable()

    def writable(self) -> Any:
        return "writable" in self._abilities and self._attached().writable()

    # Reading

    def _ready(self, wanted: int = 0) -> int | None:
        """Reads once if need be. It is 0 at the end, and None if the stream would block."""
        if self._next == len(self._ahead):
            self._send(len(self._unsent))
            space = bytearray(max(self._size, min(wanted, 16 * DEFAULT_BUFFER_SIZE)))
            count = self._raw.readinto(space)
            if count is None:
                return None
            if not (isinstance(count, int) and 0 <= count <= len(space)):
                raise OSError(f"raw readinto() returned invalid length {count}")
            self._ahead, self._next = bytes(memoryview(space)[:count]), 0
        return len(self._ahead) - self._next

    def _take(self, limit: int) -> bytes:
        piece = self._ahead[self._next : None if limit < 0 else self._next + limit]
        self._next += len(piece)
        return piece

    def _gather(self, size: int, is_line: bool) -> bytes | None:
        self._open("readable")
        pieces = []
        ready: int | None = 0
        while size != 0 and (ready := self._ready(0 if is_line else size)):
            line_size = self._ahead.find(b"\n", self._next) + 1 - self._next if is_line else 0
            is_last = line_size > 0 and not 0 <= size < line_size
            pieces.append(self._take(line_size if is_last else size))
            size = 0 if is_last else size - len(pieces[-1])
        return None if ready is None and not pieces else b"".join(pieces)

    def read(self, size: int | None = -1, /) -> bytes | None:
        if _limit(size) < -1:
            raise ValueError("read length must be non-negative or -1")
        return self._gather(_limit(size), False)

    def readline(self, size: int | None = -1, /) -> bytes:
        return self._gather(_limit(size), True) or b""

    def read1(self, size: int = -1, /) -> bytes:
        self._open("readable")
        return self._take(_limit(size)) if size != 0 and self._ready(size) else b""

    def readinto1(self, buffer: Any, /) -> int | None:
        def read(size: int) -> bytes:
            """What is buffered, and for a request larger than the buffer one raw read as well."""
            held = self._take(size)
            wanted = size - len(held)
            return held + self.read1(wanted) if wanted > self._size or not held else held

        self._open("readable")
        return _fill(buffer, read)

    def _peek(self, size: int = 0, /) -> bytes:
        self._open("readable")
        self._ready()
        return self._ahead[self._next :]

    # Writing

    def _send(self, size: int) -> None:
        while size > 0:
            count = self._raw.write(self._unsent[:size])
            if count is None:
                raise BlockingIOError(EAGAIN, "write could not complete without blocking", 0)
            if not 0 <= count <= size:
                raise OSError(f"raw write() returned invalid length {count}")
            del self._unsent[:count]
            size -= count

    def _give_back_unread(self) -> None:
        if unread := len(self._ahead) - self._next:
            self._raw.seek(-unread, 1)
            self._next += unread

    def write(self, data: Any, /) -> int:
        self._open("writable")
        self._give_back_unread()
        view = memoryview(data)
        self._unsent += view
        try:
            if len(self._unsent) > self._most_unsent:
                self._send(len(self._unsent))
        except BlockingIOError as error:
            if (refused := len(self._unsent) - self._size) > 0:
                del self._unsent[self._size :]
                error.characters_written = view.nbytes - refused
                raise
        return view.nbytes

    def flush(self) -> None:
        self._open()
        self._send(len(self._unsent))
        if "writable" in self._abilities:
            self._give_back_unread()

    def truncate(self, size: int | None = None, /) -> Any:
        raw = self._open("writable")
        self.flush()
        return raw.truncate(size)

    # Positions and closing

    def tell(self) -> Any:
        return max(
            _checked(self._open().tell()) + len(self._unsent) - len(self._ahead) + self._next, 0
        )

    def seek(self, offset: int, whence: int = 0, /) -> Any:
        if whence not in (0, 1, 2):
            raise ValueError(f"whence value {whence} unsupported")
        if not self._open().seekable():
            raise UnsupportedOperation("File or stream is not seekable.")
        self._send(len(self._unsent))
        unread = len(self._ahead) - self._next
        position = _checked(self._raw.seek(offset - unread if whence == 1 else offset, whence))
        self._next += unread
        return position

    def detach(self) -> Any:
        self.flush()
        raw, self._raw = self._raw, None
        return raw

    def close(self) -> None:
        if not self.closed:
            try:
                self.flush()
            finally:
                self._raw.close()


class BufferedReader(_Layer):
    __module__ = "_io"
    _abilities = ("readable",)
    peek = _Layer._peek


class BufferedWriter(_Layer):
    __module__ = "_io"
    _abilities = ("writable",)


class BufferedRandom(_Layer):
    __module__ = "_io"
    _abilities = ("seekable", "readable", "writable")
    peek = _Layer._peek


def _forwarded(side: str, name: str) -> Any:
    return lambda self, *args: getattr(getattr(self, side), name)(*args)


class BufferedRWPair(BufferedIOBase):
    def __init__(self, reader: Any, writer: Any, buffer_size: int = DEFAULT_BUFFER_SIZE, /) -> None:
        self._reader = BufferedReader(reader, buffer_size)
        self._writer = BufferedWriter(writer, buffer_size)

    read, read1, readline, peek, readable = (
        _forwarded("_reader", name) for name in ("read", "read1", "readline", "peek", "readable")
    )
    write, flush, writable = (
        _forwarded("_writer", name) for name in ("write", "flush", "writable")
    )
    closed: Any = property(lambda self: self._writer.closed)

    def isatty(self) -> bool:
        return bool(self._reader.isatty() or self._writer.isatty())

    def close(self) -> None:
        try:
            self._writer.close()
        finally:
            self._reader.close()


def open_code(path: str) -> Any:
    return open(path, "rb")


def text_encoding(encoding: str | None, stacklevel: int = 2, /) -> str:
    return "utf-8" if encoding is None else encoding


def _register_built_in_streams(module: Any) -> None:
    RawIOBase.register(module.FileIO)
    BufferedIOBase.register(module.BytesIO)
    TextIOBase.register(module.StringIO)
    TextIOBase.register(module.TextIOWrapper)
    for index, layer in enumerate((BufferedReader, BufferedWriter, BufferedRandom)):
        layer.register(module._buffered_files[index])


_register_built_in_streams(io)
