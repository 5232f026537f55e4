"""I2C and SPI: the firmware's controllers, and the buses that a test attaches devices to."""

from errno import EIO, ENODEV

from ._clock import SECOND, clock
from ._pins import Wire, pin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


def bytes_of(buffer: Any) -> bytes:
    return buffer.encode() if isinstance(buffer, str) else bytes(memoryview(buffer))


def byte_view(buffer: Any) -> memoryview:
    return memoryview(buffer).cast("B")


def _padded(reply: Any, size: int) -> bytes:
    """A data line that nothing drives reads as ones."""
    return (b"" if reply is None else bytes_of(reply))[:size].ljust(size, b"\xff")


class Registers:
    """The usual I2C device: a write sets a register's address, which advances with each byte."""

    def __init__(self, size: int = 256, addrsize: int = 8) -> None:
        self.memory = bytearray(size)
        self._address_size = addrsize // 8
        self._address = 0

    def _next_address(self) -> int:
        address = self._address % len(self.memory)
        self._address = address + 1
        return address

    def write(self, data: bytes) -> None:
        if len(data) >= self._address_size:
            self._address = int.from_bytes(data[: self._address_size], "big")
        for byte in data[self._address_size :]:
            self.memory[self._next_address()] = byte

    def read(self, size: int) -> bytes:
        return bytes(self.memory[self._next_address()] for _ in range(size))


class I2CBus:
    def __init__(self) -> None:
        self.devices: dict[int, Any] = {}
        self.sent: list[tuple[int, bytes]] = []

    def attach(self, address: int, device: Any) -> Any:
        """The device has write(data) and read(size). It is returned."""
        self.devices[address] = device
        return device

    def detach(self, address: int) -> None:
        del self.devices[address]


def i2c(id: Any = 0, *, scl: Any = None) -> I2CBus:
    """The bus of I2C(id), or that of the SoftI2C with that clock pin."""
    bus: I2CBus = clock.part(("i2c", id if scl is None else pin(scl)), I2CBus)
    return bus


class I2C:
    _ERROR_WITHOUT_DEVICE = EIO

    def __init__(
        self,
        id: Any = 0,
        *,
        scl: Any = None,
        sda: Any = None,
        freq: int = 400_000,
        timeout: int = 50_000,
    ) -> None:
        self._bus = i2c(id)
        self._frequency = freq
        self._frame: bytearray | None = None  # What write() has sent since start().

    def init(self, scl: Any = None, sda: Any = None, *, freq: int = 400_000) -> None:
        self._frequency = freq

    def deinit(self) -> None:
        pass

    def _spend(self, size: int) -> None:
        clock.sleep(9 * size * SECOND // self._frequency)

    def _device_at(self, address: int) -> Any:
        if address not in self._bus.devices:
            raise OSError(self._ERROR_WITHOUT_DEVICE)
        return self._bus.devices[address]

    def _deliver(self, address: int, data: bytes) -> None:
        device = self._device_at(address)
        self._bus.sent.append((address, data))
        device.write(data)

    def scan(self) -> list[int]:
        addresses = range(0x08, 0x78)
        self._spend(len(addresses))
        return [address for address in addresses if address in self._bus.devices]

    def writevto(self, addr: int, vector: Iterable[Any], stop: bool = True, /) -> int:
        data = b"".join(bytes_of(part) for part in vector)
        self._spend(1 + len(data))
        self._deliver(addr, data)
        return len(data)

    def writeto(self, addr: int, buf: Any, stop: bool = True, /) -> int:
        return self.writevto(addr, [buf], stop)

    def readfrom(self, addr: int, nbytes: int, stop: bool = True, /) -> bytes:
        self._spend(1 + nbytes)
        return _padded(self._device_at(addr).read(nbytes), nbytes)

    def readfrom_into(self, addr: int, buf: Any, stop: bool = True, /) -> None:
        view = byte_view(buf)
        view[:] = self.readfrom(addr, len(view), stop)

    def writeto_mem(self, addr: int, memaddr: int, buf: Any, *, addrsize: int = 8) -> None:
        if addrsize not in (8, 16, 24, 32):
            raise ValueError("invalid addrsize")
        self.writevto(addr, [(memaddr % (1 << addrsize)).to_bytes(addrsize // 8, "big"), buf])

    def readfrom_mem(self, addr: int, memaddr: int, nbytes: int, *, addrsize: int = 8) -> bytes:
        self.writeto_mem(addr, memaddr, b"", addrsize=addrsize)
        return self.readfrom(addr, nbytes)

    def readfrom_mem_into(self, addr: int, memaddr: int, buf: Any, *, addrsize: int = 8) -> None:
        self.writeto_mem(addr, memaddr, b"", addrsize=addrsize)
        self.readfrom_into(addr, buf)

    # The primitive operations. A device gets what was written when the transfer ends.

    def start(self) -> None:
        self.stop()
        self._frame = bytearray()

    def stop(self) -> None:
        frame, self._frame = self._frame, None
        if frame and frame[0] & 1 == 0 and frame[0] >> 1 in self._bus.devices:
            self._deliver(frame[0] >> 1, bytes(frame[1:]))

    def write(self, buf: Any) -> int:
        data = bytes_of(buf)
        self._spend(len(data))
        if self._frame is None or not data:
            return 0
        self._frame += data
        return len(data) if self._frame[0] >> 1 in self._bus.devices else 0

    def readinto(self, buf: Any, nack: bool = True, /) -> None:
        view = byte_view(buf)
        self._spend(len(view))
        frame = self._frame
        device = self._bus.devices.get(frame[0] >> 1) if frame and frame[0] & 1 else None
        view[:] = _padded(None if device is None else device.read(len(view)), len(view))


class SoftI2C(I2C):
    _ERROR_WITHOUT_DEVICE = ENODEV

    def __init__(self, scl: Any, sda: Any, *, freq: int = 400_000, timeout: int = 50_000) -> None:
        super().__init__(pin(scl), freq=freq)


class SPIBus:
    def __init__(self) -> None:
        self.sent = bytearray()
        self.settings: dict[str, Any] = {
            "baudrate": 1_000_000,
            "polarity": 0,
            "phase": 0,
            "bits": 8,
            "firstbit": SPI.MSB,
        }
        self._devices: list[tuple[Any, Wire | None]] = []

    def attach(self, device: Any, cs: Any = None) -> Any:
        """The device has exchange(data), and listens while the pin `cs` is low. It is returned."""
        self._devices.append((device, None if cs is None else pin(cs)))
        return device

    def _exchange(self, data: bytes) -> bytes:
        clock.sleep(8 * len(data) * SECOND // self.settings["baudrate"])
        self.sent += data
        reply = None
        for device, select in self._devices:
            if select is None or select.level == 0:
                reply = device.exchange(data) or reply
        return _padded(reply, len(data))


def spi(id: Any = 0, *, sck: Any = None) -> SPIBus:
    """The bus of SPI(id), or that of the SoftSPI with that clock pin."""
    bus: SPIBus = clock.part(("spi", id if sck is None else pin(sck)), SPIBus)
    return bus


class SPI:
    MSB, LSB = 0, 1
    CONTROLLER = 0

    def __init__(self, id: Any, *args: int, **settings: Any) -> None:
        self._bus = spi(id)
        SPI.init(self, *args, **settings)

    def init(self, baudrate: int | None = None, **settings: Any) -> None:
        if baudrate is not None:
            if baudrate <= 0:
                raise ValueError("baudrate must be positive")
            settings["baudrate"] = baudrate
        for name, value in settings.items():
            if name in self._bus.settings:
                self._bus.settings[name] = value
            elif name not in ("sck", "mosi", "miso", "pins"):
                raise TypeError(f"unexpected keyword argument '{name}'")

    def deinit(self) -> None:
        pass

    def write(self, buf: Any) -> None:
        self._bus._exchange(bytes_of(buf))

    def read(self, nbytes: int, write: int = 0) -> bytes:
        return self._bus._exchange(bytes([write & 0xFF]) * nbytes)

    def readinto(self, buf: Any, write: int = 0) -> None:
        view = byte_view(buf)
        view[:] = self.read(len(view), write)

    def write_readinto(self, write_buf: Any, read_buf: Any) -> None:
        data, view = bytes_of(write_buf), byte_view(read_buf)
        if len(data) != len(view):
            raise ValueError("buffers must be the same length")
        view[:] = self._bus._exchange(data)


class SoftSPI(SPI):
    def __init__(self, baudrate: int = 500_000, *, sck: Any, **settings: Any) -> None:
        super().__init__(pin(sck), baudrate, **settings)
