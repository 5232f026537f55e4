"""TCP clients and servers."""

import socket

from ._dialect import IS_BOARD
from ._line import Line
from ._watcher import readable, writable
from .exceptions import CancelledError
from .futures import current_loop
from .streams import Stream
from .tasks import iscoroutine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _refuse_tls(ssl: object) -> None:
    if ssl:
        raise NotImplementedError("TLS is not supported")


def _address(connection: Any, method: str) -> Any:
    """A board's sockets have neither method, nor has whatever a program puts in their place."""
    return getattr(connection, method)() if hasattr(connection, method) else None


def _stream_of(connection: Any, peer: Any, limit: int | None) -> Stream:
    connection.setblocking(False)
    details = {
        "peername": peer,
        "sockname": _address(connection, "getsockname"),
        "socket": connection,
    }
    return Stream(connection, details, limit=limit)


async def _connect(family: int, address: Any) -> Any:
    connection = socket.socket(family, socket.SOCK_STREAM)
    try:
        connection.setblocking(False)
        try:
            connection.connect(address)
        except BlockingIOError:
            await writable(connection)
            can_tell = hasattr(connection, "getsockopt")
            if number := can_tell and connection.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
                details = () if IS_BOARD else (f"Connect call failed {address}",)
                raise OSError(number, *details) from None
    except BaseException:
        connection.close()
        raise
    return connection


async def open_connection(
    host: Any = None,
    port: Any = None,
    ssl: object = None,
    server_hostname: object = None,
    *,
    limit: int | None = None,
    family: int = 0,
    sock: Any = None,
) -> tuple[Stream, Stream]:
    _refuse_tls(ssl)
    choices = [] if sock else socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)
    for choice in choices:
        try:
            sock = await _connect(choice[0], choice[-1])
            break
        except OSError:
            if choice is choices[-1]:
                raise
    stream = _stream_of(sock, _address(sock, "getpeername"), limit)
    return stream, stream


class Server:
    """Accepts connections in a task of its own, and gives each to the callback."""

    def __init__(self, listener: Any, callback: Any, limit: int | None) -> None:
        self.sockets: tuple[Any, ...] = (listener,)
        self._loop = current_loop()
        self._callback = callback
        self._limit = limit
        self._acceptor: Any = None
        self._mourners = Line()

    async def __aenter__(self) -> Server:
        return self

    async def __aexit__(self, *details: object) -> None:
        self.close()

    def get_loop(self) -> Any:
        return self._loop

    def is_serving(self) -> bool:
        return self._acceptor is not None

    async def start_serving(self) -> None:
        if not self.sockets:
            raise RuntimeError(f"server {self!r} is closed")
        if self._acceptor is None:
            self._acceptor = self._loop.create_task(self._accept_all(self.sockets[0]))

    async def serve_forever(self) -> None:
        await self.start_serving()
        try:
            await self.wait_closed()
        finally:
            self.close()
        raise CancelledError

    def close(self) -> None:
        acceptor, self._acceptor = self._acceptor, None
        if acceptor is not None and acceptor is not self._loop._current_task:
            acceptor.cancel()
        for listener in self.sockets:
            listener.close()
        self.sockets = ()
        self._mourners.wake_all()

    async def wait_closed(self) -> None:
        try:
            if self.sockets:
                await self._mourners.wait()
        except CancelledError:
            # On a board this is how a program serves forever, and cancelling it ends the server.
            if IS_BOARD:
                self.close()
            raise

    async def _accept_all(self, listener: Any) -> None:
        try:
            while self.sockets:
                await readable(listener)
                try:
                    connection, peer = listener.accept()
                    stream = _stream_of(connection, peer, self._limit)
                except OSError:
                    continue  # The client has left already, or descriptors are short for now.
                self._loop.create_task(self._serve(stream))
        finally:
            self.close()

    async def _serve(self, stream: Stream) -> None:
        try:
            if iscoroutine(result := self._callback(stream, stream)):
                await result
        except BaseException:
            stream.close()
            raise


async def start_server(
    callback: Any,
    host: Any = None,
    port: Any = None,
    backlog: int = 100,
    ssl: object = None,
    *,
    limit: int | None = None,
    family: int = 0,
    sock: Any = None,
    reuse_address: object = None,
    reuse_port: bool = False,
    start_serving: bool = True,
) -> Server:
    _refuse_tls(ssl)
    if IS_BOARD and not start_serving:
        # Portable programs learn from this that their server cannot be started later.
        raise TypeError("unexpected keyword argument 'start_serving'")
    if sock is None:
        choices = socket.getaddrinfo(
            host or None, port or 0, family, socket.SOCK_STREAM, 0, socket.AI_PASSIVE
        )
        # It has one socket. Of the addresses of a name, that for IPv4 suits the most clients.
        choice = min(choices, key=lambda each: each[0] != socket.AF_INET)
        sock = socket.create_server(
            choice[-1], family=choice[0], backlog=backlog, reuse_port=reuse_port
        )
    else:
        sock.listen(backlog)
    sock.setblocking(False)
    server = Server(sock, callback, limit)
    if start_serving:
        await server.start_serving()
    return server
