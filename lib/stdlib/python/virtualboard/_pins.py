"""Wires, and what reads or drives one of them: Pin, Signal, ADC and PWM."""

import machine

from ._clock import MILLISECOND, SECOND, Irq, clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_FULL_SCALE = 65535
_SUPPLY_VOLTS = 3.3


class Wire:
    """One pin of the board. All the Pin objects with its id share this, and the test sees it."""

    def __init__(self, name: Any) -> None:
        self.name = name
        self.level = 0
        self.history: list[tuple[int, int]] = []  # (ticks_ms, level) for each change.
        self.voltage: float | None = None  # What an ADC reads, if not the level.
        self.frequency = 0  # Of its PWM output, or 0.
        self.duty = 0.0  # The part of each period for which that is high.
        self.bitstreams: list[bytes] = []
        self._settings: dict[str, Any] = {"mode": Pin.IN, "pull": None, "drive": 0, "value": 0}
        self._driven: int | None = None
        self._irq = Irq()
        self._watchers: list[Callable[[int], object]] = []

    def drive(self, level: int | None) -> None:
        """Holds the wire high or low from outside. None lets it go."""
        self._driven = None if level is None else int(bool(level))
        self._settle()

    def watch(self, watcher: Callable[[int], object]) -> None:
        """Calls watcher(level) at every change."""
        self._watchers.append(watcher)

    def _configure(self, **settings: Any) -> None:
        self._settings.update(settings)
        self._settle()

    def _resting_level(self) -> int:
        mode, latch = self._settings["mode"], int(bool(self._settings["value"]))
        if mode == Pin.OUT or (mode == Pin.OPEN_DRAIN and not latch):
            return latch
        if self._driven is not None:
            return self._driven
        # An open-drain line is taken to have its pull-up resistor.
        return int(self._settings["pull"] == Pin.PULL_UP or mode == Pin.OPEN_DRAIN)

    def _settle(self) -> None:
        level = self._resting_level()
        if level == self.level:
            return
        self.level = level
        self.history.append((clock.now // MILLISECOND, level))
        for watcher in self._watchers:
            watcher(level)
        rose, fell = Pin.IRQ_RISING | Pin.IRQ_HIGH_LEVEL, Pin.IRQ_FALLING | Pin.IRQ_LOW_LEVEL
        self._irq.signal(rose if level else fell)


def pin(name: Any) -> Wire:
    """The wire of a Pin, or of the pin with that number or name."""
    if isinstance(name, Pin):
        return name._wire
    if not isinstance(name, (int, str, tuple)):
        raise ValueError("invalid pin")
    wire: Wire = clock.part(("pin", name), lambda: Wire(name))
    return wire


class _NamedPins:
    def __getattr__(self, name: str) -> Pin:
        return Pin(name)


class Pin(machine.PinBase):
    IN, OUT, OPEN_DRAIN, ALT, ALT_OPEN_DRAIN, ANALOG = range(6)
    PULL_UP, PULL_DOWN, PULL_HOLD = 1, 2, 4
    DRIVE_0, DRIVE_1, DRIVE_2 = range(3)
    IRQ_LOW_LEVEL, IRQ_HIGH_LEVEL, IRQ_FALLING, IRQ_RISING = 1, 2, 4, 8
    board = cpu = _NamedPins()

    def __init__(self, id: Any, *args: Any, **settings: Any) -> None:
        self._wire = pin(id)
        Pin.init(self, *args, **settings)

    def __repr__(self) -> str:
        return f"Pin({self._wire.name!r})"

    def init(
        self,
        mode: int | None = -1,
        pull: int | None = -1,
        *,
        value: Any = None,
        drive: int = -1,
        alt: int = -1,
        hold: bool = False,
    ) -> None:
        if mode is not None and not -1 <= mode <= Pin.ANALOG:
            raise ValueError("invalid pin mode")
        given = {"mode": -1 if mode is None else mode, "pull": pull, "drive": drive}
        changes = {name: setting for name, setting in given.items() if setting != -1}
        if value is not None:
            changes["value"] = value
        self._wire._configure(**changes)

    def value(self, level: Any = None, /) -> int | None:
        if level is None:
            clock.poll()
            return self._wire.level
        self._wire._configure(value=level)
        return None

    def __call__(self, level: Any = None, /) -> int | None:
        return self.value(level)

    def on(self) -> None:
        self._wire._configure(value=1)

    def off(self) -> None:
        self._wire._configure(value=0)

    high, low = on, off

    def toggle(self) -> None:
        self._wire._configure(value=not self._wire._settings["value"])

    def _setting(self, name: str, value: int | None) -> Any:
        if value == -1:
            return self._wire._settings[name]
        self._wire._configure(**{name: value})
        return None

    def mode(self, mode: int = -1, /) -> Any:
        return self._setting("mode", mode)

    def pull(self, pull: int | None = -1, /) -> Any:
        return self._setting("pull", pull)

    def drive(self, drive: int = -1, /) -> Any:
        return self._setting("drive", drive)

    def irq(
        self,
        handler: Any = None,
        trigger: int = IRQ_FALLING | IRQ_RISING,
        *,
        priority: int = 1,
        wake: int | None = None,
        hard: bool = False,
    ) -> Irq:
        self._wire._irq = Irq(self, handler, trigger)
        return self._wire._irq


class Signal(machine.Signal):
    def _make_pin(self, *args: Any, **settings: Any) -> Pin:
        return Pin(*args, **settings)


class ADC:
    # Code for the ESP32 passes these. Every input here spans the supply voltage.
    ATTN_0DB, ATTN_2_5DB, ATTN_6DB, ATTN_11DB = range(4)
    WIDTH_9BIT, WIDTH_10BIT, WIDTH_11BIT, WIDTH_12BIT = range(9, 13)

    def __init__(self, id: Any, *, sample_ns: int = 0, atten: int = 0) -> None:
        self._wire = pin(id)
        self._bits = 12

    def init(self, *, sample_ns: int = 0, atten: int = 0) -> None:
        pass

    def atten(self, attenuation: int, /) -> None:
        pass

    def width(self, bits: int, /) -> None:
        self._bits = bits

    def _sample(self) -> float:
        clock.poll()
        volts = self._wire.voltage
        return self._wire.level if volts is None else min(max(volts / _SUPPLY_VOLTS, 0), 1)

    def read_u16(self) -> int:
        return round(self._sample() * _FULL_SCALE)

    def read_uv(self) -> int:
        return round(self._sample() * _SUPPLY_VOLTS * 1_000_000)

    def read(self) -> int:
        return self.read_u16() >> 16 - self._bits


class PWM:
    def __init__(self, dest: Any, *, invert: bool = False, **settings: int) -> None:
        self._wire = pin(dest)
        self._is_inverted = invert
        self._frequency = 1000
        self._duty = 0.0
        PWM.init(self, **settings)

    def init(
        self,
        *,
        freq: int | None = None,
        duty_u16: int | None = None,
        duty_ns: int | None = None,
        duty: int | None = None,
    ) -> None:
        if freq is not None:
            if freq <= 0:
                raise ValueError("frequency must be positive")
            self._frequency = freq
        for value, full in (duty_u16, _FULL_SCALE), (duty_ns, self._period()), (duty, 1023):
            if value is not None:
                self._duty = min(max(value / full, 0.0), 1.0)
        self._wire.frequency = self._frequency
        self._wire.duty = 1 - self._duty if self._is_inverted else self._duty

    def _period(self) -> float:
        return SECOND / self._frequency

    def deinit(self) -> None:
        self._wire.frequency, self._wire.duty = 0, 0.0

    def _setting(self, name: str, value: int | None, current: float) -> int | None:
        if value is None:
            return round(current)
        PWM.init(self, **{name: value})
        return None

    def freq(self, value: int | None = None, /) -> int | None:
        return self._setting("freq", value, self._frequency)

    def duty_u16(self, value: int | None = None, /) -> int | None:
        return self._setting("duty_u16", value, self._duty * _FULL_SCALE)

    def duty_ns(self, value: int | None = None, /) -> int | None:
        return self._setting("duty_ns", value, self._duty * self._period())

    def duty(self, value: int | None = None, /) -> int | None:
        return self._setting("duty", value, self._duty * 1023)
