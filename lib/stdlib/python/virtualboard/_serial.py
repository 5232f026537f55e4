"""UART, and the serial line that a test holds the other end of."""

from errno import EINVAL
from io import IOBase

from ._buses import byte_view, bytes_of
from ._clock import MILLISECOND, SECOND, Irq, clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# The stream protocol.
_FLUSH, _POLL, _CLOSE = 1, 3, 4
_READABLE, _WRITABLE = 1, 4


class SerialLine:
    def __init__(self) -> None:
        self.sent = bytearray()
        self.breaks = 0
        self.settings: dict[str, Any] = {
            "baudrate": 9600,
            "bits": 8,
            "parity": None,
            "stop": 1,
            "timeout": 0,
            "timeout_char": 0,
        }
        self._received = bytearray()
        self._device: Any = None
        self._irq = Irq()

    def attach(self, device: Any) -> Any:
        """The device has write(data), which may return a reply. It is returned."""
        self._device = device
        return device

    def feed(self, data: Any) -> None:
        """Sends bytes to the firmware."""
        data = bytes_of(data)
        for byte in data:
            self._received.append(byte)
            self._irq.signal(UART.IRQ_RX)
        if data:
            self._irq.signal(UART.IRQ_RXIDLE)

    def _transmit(self, data: bytes) -> None:
        settings = self.settings
        bits = 1 + settings["bits"] + (settings["parity"] is not None) + settings["stop"]
        clock.sleep(int(len(data) * bits * SECOND // settings["baudrate"]))
        self.sent += data
        self._irq.signal(UART.IRQ_TXIDLE)
        if self._device is not None:
            self.feed(self._device.write(data) or b"")

    def _wait_for(self, has_enough: Callable[[], bool]) -> None:
        """Waits `timeout` for the first byte, and `timeout_char` for each of the others."""
        clock.poll()
        size = -1
        while size != len(self._received) and not has_enough():
            size = len(self._received)
            timeout = self.settings["timeout_char" if size else "timeout"]
            self._wait_for_more_than(size, timeout * MILLISECOND)

    def _wait_for_more_than(self, size: int, timeout: int) -> None:
        clock.wait_until(lambda: len(self._received) > size, timeout)

    def _take(self, limit: int) -> bytes | None:
        size = len(self._received) if limit < 0 else limit
        data = bytes(self._received[:size])
        del self._received[:size]
        return data if data or limit == 0 else None


def uart(id: Any = 0) -> SerialLine:
    """The line of UART(id)."""
    line: SerialLine = clock.part(("uart", id), SerialLine)
    return line


class UART(IOBase):
    CTS, RTS = 1, 2
    INV_TX, INV_RX = 1, 2
    IRQ_RX, IRQ_RXIDLE, IRQ_TXIDLE, IRQ_BREAK = 1, 2, 4, 8

    def __init__(self, id: Any, *args: Any, **settings: Any) -> None:
        self._line = uart(id)
        UART.init(self, *args, **settings)

    def init(self, *args: Any, **settings: Any) -> None:
        """Pins, buffer sizes and whatever else a port takes are recorded with the rest."""
        settings.update(zip(("baudrate", "bits", "parity", "stop"), args, strict=False))
        if settings.get("baudrate", 1) <= 0:
            raise ValueError("baudrate must be positive")
        self._line.settings.update(settings)

    def deinit(self) -> None:
        self._line._irq = Irq()
        self._line._received.clear()

    def any(self) -> int:
        clock.poll()
        return len(self._line._received)

    def read(self, nbytes: int | None = -1, /) -> bytes | None:
        line, limit = self._line, -1 if nbytes is None else nbytes
        line._wait_for(lambda: 0 <= limit <= len(line._received))
        return line._take(limit)

    def readinto(self, buf: Any, nbytes: int | None = None, /) -> int | None:
        view = byte_view(buf)[:nbytes]
        data = self.read(len(view))
        if data is None:
            return None
        view[: len(data)] = data
        return len(data)

    def readline(self, size: int | None = -1, /) -> Any:
        line, limit = self._line, -1 if size is None else size
        line._wait_for(lambda: b"\n" in line._received or 0 <= limit <= len(line._received))
        end = line._received.find(b"\n") + 1
        return line._take(end if end and not 0 <= limit < end else limit)

    def write(self, buf: Any, /) -> int:
        data = bytes_of(buf)
        self._line._transmit(data)
        return len(data)

    def sendbreak(self) -> None:
        self._line.breaks += 1

    def flush(self) -> None:
        """write() returns only when all has been sent."""

    def txdone(self) -> bool:
        return True

    def irq(self, handler: Any = None, trigger: int = 0, hard: bool = False) -> Irq:
        self._line._irq = Irq(self, handler, trigger)
        return self._line._irq

    def ioctl(self, request: int, argument: int, /) -> int:
        if request == _POLL:
            return argument & (_WRITABLE | (_READABLE if self.any() else 0))
        return 0 if request in (_FLUSH, _CLOSE) else -EINVAL
