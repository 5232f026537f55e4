"""Reading and writing without blocking: sockets, and whatever else select.poll takes."""

from io import BytesIO

from ._dialect import IS_BOARD
from ._line import Line
from ._sleep import sleep
from ._watcher import readable, writable
from .futures import current_loop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CHUNK = 4096
_BYTE_STRINGS = (bytes, bytearray)  # Built once, as write() must work with the heap locked.
DEFAULT_LIMIT = 65536


class IncompleteReadError(EOFError):
    def __init__(self, partial: bytes, expected: int | None) -> None:
        total = "undefined" if expected is None else expected
        super().__init__(f"{len(partial)} bytes read on a total of {total} expected bytes")
        self.partial = partial
        self.expected = expected


class LimitOverrunError(Exception):
    def __init__(self, message: str, consumed: int) -> None:
        super().__init__(message)
        self.consumed = consumed


class Stream:
    """Both a reader and a writer. Without `s`, it reads what feed_data() gives it.

    Only a socket is read ahead. A device is asked for no more than the caller wants, as it may
    block for the rest or have other readers. `s`, `e` and `out_buf` are MicroPython's names.
    """

    def __init__(self, s: Any = None, e: Any = None, *, limit: int | None = None) -> None:
        self.s = s
        self.e = e or {}
        self.out_buf: Any = b""
        self._limit = DEFAULT_LIMIT if limit is None and not IS_BOARD else limit
        self._is_socket = hasattr(s, "recvfrom")
        self._unread = bytearray()
        self._has_ended = False
        self._failure: BaseException | None = None
        self._hungry = Line()
        self._flusher: Any = None  # The task that sends `out_buf` in the background.
        self._is_closing = False
        self._is_closed = False
        self._ends_output = False

    async def __aenter__(self) -> Stream:
        return self

    async def __aexit__(self, *details: object) -> None:
        await self.wait_closed()

    def __aiter__(self) -> Stream:
        return self

    async def __anext__(self) -> bytes:
        if line := await self.readline():
            return line
        raise StopAsyncIteration

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        return self.e.get(name, default)

    # Reading

    def feed_data(self, data: bytes) -> None:
        self._unread.extend(data)
        self._hungry.wake_all()

    def feed_eof(self) -> None:
        self._has_ended = True
        self._hungry.wake_all()

    def set_exception(self, exc: BaseException) -> None:
        self._failure = exc
        self._hungry.wake_all()

    def exception(self) -> BaseException | None:
        return self._failure

    def at_eof(self) -> bool:
        return self._has_ended and not self._unread

    async def _when_readable(self, method: Any, *args: Any) -> Any:
        """Calls a method of the stream until it has something, which at the end is empty."""
        while not self._is_closed:
            await readable(self.s)
            try:
                if not self._is_closed and (result := method(*args)) is not None:
                    return result
            except BlockingIOError:
                pass
        return b""

    async def _fetch(self, wanted: int | None) -> bool:
        """Adds to what is unread, or returns False at the end. None asks for a line."""
        before = len(self._unread)
        if self.s is None:
            while len(self._unread) == before and not (self._has_ended or self._failure):
                await self._hungry.wait()
            if self._failure is not None:
                raise self._failure
            return len(self._unread) != before
        if self._is_socket:
            data = await self._when_readable(
                self.s.recv, min(max(wanted or 0, _CHUNK), 16 * _CHUNK)
            )
        elif wanted is None:
            data = await self._when_readable(self.s.readline)
        else:
            data = await self._when_readable(self.s.read, wanted)
        self._unread.extend(data.encode() if isinstance(data, str) else data)
        self._has_ended = not data
        return bool(data)

    def _take(self, size: int) -> bytes:
        data = bytes(self._unread[:size])
        del self._unread[:size]
        return data

    async def read(self, n: int = -1) -> Any:
        if n < 0:
            while await self._fetch(_CHUNK):
                pass
            return self._take(len(self._unread))
        if n and not self._unread:
            if self.s is not None and not self._is_socket:
                return await self._when_readable(self.s.read, n)
            await self._fetch(n)
        return self._take(n)

    async def readinto(self, buf: Any) -> int:
        if self.s is not None and not self._is_socket and not self._unread:
            return await self._when_readable(self.s.readinto, buf) or 0
        return BytesIO(await self.read(memoryview(buf).nbytes)).readinto(buf)

    async def readexactly(self, n: int) -> bytes:
        if n < 0:
            raise ValueError("readexactly size can not be less than zero")
        while len(self._unread) < n:
            if not await self._fetch(n - len(self._unread)):
                raise IncompleteReadError(self._take(n), n)
        return self._take(n)

    async def readline(self) -> bytes:
        try:
            return await self._read_through((b"\n",), None)
        except IncompleteReadError as error:
            return error.partial
        except LimitOverrunError as error:
            self._take(error.consumed)
            raise ValueError(error.args[0]) from None

    async def readuntil(self, separator: Any = b"\n") -> bytes:
        separators = separator if isinstance(separator, tuple) else (separator,)
        if not separators or not all(separators):
            raise ValueError("Separator should be at least one-byte string")
        return await self._read_through(separators, 1)

    async def _read_through(self, separators: tuple[bytes, ...], step: int | None) -> bytes:
        searched = 0
        while True:
            ends = [
                found + len(each)
                for each in separators
                if (found := self._unread.find(each, max(searched - len(each) + 1, 0))) >= 0
            ]
            searched = min(ends) if ends else len(self._unread)
            if self._limit is not None and searched > self._limit + max(map(len, separators)):
                raise LimitOverrunError("Separator is not found within the limit", searched)
            if ends:
                return self._take(searched)
            if not await self._fetch(step):
                raise IncompleteReadError(self._take(searched), None)

    # Writing

    def write(self, buf: Any) -> None:
        """Sends what it can at once. On a board the rest waits for drain()."""
        if isinstance(buf, str) and IS_BOARD:
            buf = buf.encode()
        if not self.out_buf:
            sent = self._send(buf)
            if sent == 0 and isinstance(buf, bytes):
                self.out_buf = buf
            elif sent != len(buf) or not isinstance(buf, _BYTE_STRINGS):
                self.out_buf = bytes(buf)[sent:]
        else:
            if not isinstance(self.out_buf, bytearray):
                self.out_buf = bytearray(self.out_buf)
            self.out_buf += buf
        if self.out_buf and not IS_BOARD:
            self._flush_in_background()

    def writelines(self, data: Any) -> None:
        self.write(b"".join(data))

    def _send(self, data: Any) -> int:
        if not self._is_socket:
            return self.s.write(data) or 0
        try:
            return int(self.s.send(data))
        except BlockingIOError:
            return 0
        except OSError as error:
            if IS_BOARD:
                raise
            self._failure = error  # For drain(), which is where CPython's programs expect it.
            return memoryview(data).nbytes

    async def _flush(self) -> None:
        while self.out_buf:
            await writable(self.s)
            # A view of bytes loses its front without being copied.
            if not isinstance(self.out_buf, memoryview):
                self.out_buf = memoryview(bytes(self.out_buf))
            if self.out_buf:
                self.out_buf = self.out_buf[self._send(self.out_buf) :] or b""

    def _flush_in_background(self) -> None:
        if self._flusher is None:
            self._flusher = current_loop().create_task(self._flush_and_finish())

    async def _flush_and_finish(self) -> None:
        try:
            await self._flush()
        except OSError as error:
            self._failure = error
        finally:
            self._flusher = None
            self.out_buf = b""
            self._finish_output()

    def _finish_output(self) -> None:
        if self.out_buf:
            self._flush_in_background()
        elif self._is_closing and not self._is_closed:
            self._is_closed = True
            self.s.close()
        elif self._ends_output and not self._is_closed and self._failure is None:
            self._ends_output = False
            self.s.shutdown(1)

    async def drain(self) -> None:
        if self.out_buf:
            await self._flush()
        elif IS_BOARD:
            await sleep(0)  # A loop that only writes must let other tasks run.
        if self._failure is not None:
            raise self._failure

    async def awrite(self, buf: Any, off: int = 0, sz: int = -1) -> None:
        self.write(buf[off:] if sz < 0 else buf[off : off + sz])
        await self.drain()

    awritestr = awrite

    def can_write_eof(self) -> bool:
        return self._is_socket

    def write_eof(self) -> None:
        self._ends_output = True
        self._finish_output()

    def is_closing(self) -> bool:
        return self._is_closing

    def close(self) -> None:
        """Closes the stream once all that was written has gone out."""
        self._is_closing = True
        self._finish_output()

    async def wait_closed(self) -> None:
        self.close()
        if self._flusher is not None:
            await self._flusher

    aclose = wait_closed


StreamReader = StreamWriter = Stream
