"""socket.makefile() in the python dialect, where the file and the socket are closed separately."""

import io

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class SocketIO(io.RawIOBase):
    """It has its own copy of the socket, so the connection lasts until both are closed."""

    def __init__(self, connection: Any, mode: str) -> None:
        self._socket = connection.dup()
        self._original = connection
        self.mode = mode

    def _attempt(self, ability: str, method: Any, buffer: Any) -> Any:
        if self.closed:
            raise ValueError("I/O operation on closed file.")
        if ability not in self.mode:
            raise io.UnsupportedOperation("read" if ability == "r" else "write")
        self._socket.settimeout(self._original.gettimeout())
        try:
            return method(buffer)
        except BlockingIOError:
            return None

    def readable(self) -> bool:
        return "r" in self.mode

    def writable(self) -> bool:
        return "w" in self.mode

    def fileno(self) -> Any:
        return self._socket.fileno()

    def readinto(self, buffer: Any) -> Any:
        return self._attempt("r", self._socket.recv_into, buffer)

    def write(self, data: Any) -> Any:
        return self._attempt("w", self._socket.write, data)

    def close(self) -> None:
        super().close()
        self._socket.close()


def makefile(connection: Any, mode: str = "r", buffering: int | None = None, **text: Any) -> Any:
    if set(mode) - set("rwb"):
        raise ValueError(f"invalid mode {mode!r} (only r, w, b allowed)")
    file: Any = SocketIO(connection, mode if "w" in mode else "r")
    if buffering != 0 and "w" not in mode:
        file = io.BufferedReader(file)
    return file if "b" in mode else io.TextIOWrapper(file, **text)
