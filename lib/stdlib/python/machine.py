"""The part of `machine` that needs no hardware. Importing `virtualboard` adds the rest."""

import time

import uctypes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Memory:
    """Words of this process's memory, by address. uctypes decides which can be reached."""

    def __init__(self, bits: int, scalar: int) -> None:
        self._bits = bits
        self._layout = {"word": scalar}

    def __repr__(self) -> str:
        return f"<{self._bits}-bit memory>"

    def _at(self, address: int) -> Any:
        place = uctypes.struct(address, self._layout)
        if address % (self._bits // 8):
            raise ValueError(f"address {address:08x} is not aligned to {self._bits // 8} bytes")
        return place

    def __getitem__(self, address: int) -> Any:
        return self._at(address).word

    def __setitem__(self, address: int, value: int) -> None:
        self._at(address).word = value

    def __delitem__(self, address: int) -> None:
        raise TypeError("cannot delete memory")


mem8 = _Memory(8, uctypes.UINT8)
mem16 = _Memory(16, uctypes.UINT16)
mem32 = _Memory(32, uctypes.UINT32)


class PinBase:
    """The base of pins that are written in Python. A subclass defines value([level])."""


class Signal:
    """A pin that is on or off, whichever level stands for that."""

    def __init__(self, pin: Any, *args: Any, invert: bool = False, **settings: Any) -> None:
        if not isinstance(pin, PinBase):
            pin = self._make_pin(pin, *args, **settings)
        elif args:
            (invert,) = args
        self._pin = pin
        self._is_inverted = bool(invert)

    def _make_pin(self, *args: Any, **settings: Any) -> Any:
        raise TypeError("expected a pin")

    def value(self, state: Any = None, /) -> Any:
        if state is None:
            return self._pin.value() ^ int(self._is_inverted)
        self._pin.value(bool(state) != self._is_inverted)
        return None

    def __call__(self, state: Any = None, /) -> Any:
        return self.value(state)

    def on(self) -> None:
        self.value(1)

    def off(self) -> None:
        self.value(0)


def _wait_for(pin: Any, level: bool, timeout_us: int) -> int | None:
    """The microseconds until the pin has that level, or None if that takes too long."""
    start = time.monotonic_ns()
    waited = 0
    while bool(pin.value()) != level:
        waited = (time.monotonic_ns() - start) // 1000
        if waited >= timeout_us:
            return None
    return waited


def time_pulse_us(pin: Any, pulse_level: int, timeout_us: int = 1_000_000, /) -> int:
    if _wait_for(pin, bool(pulse_level), timeout_us) is None:
        return -2
    duration = _wait_for(pin, not pulse_level, timeout_us)
    return -1 if duration is None else duration


def idle() -> None:
    pass


def soft_reset() -> None:
    raise SystemExit
