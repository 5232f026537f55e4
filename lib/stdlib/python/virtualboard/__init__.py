"""A microcontroller board for testing firmware, and the test's side of its pins and buses.

Importing this module completes `machine` and puts the VM on a virtual clock.
"""

import random
import time

import machine

from . import _system
from ._buses import I2C, SPI, I2CBus, Registers, SoftI2C, SoftSPI, SPIBus, i2c, spi
from ._clock import TimeIsUp, clock
from ._pins import ADC, PWM, Pin, Signal, Wire, pin
from ._serial import UART, SerialLine, uart
from ._system import Reset
from ._timers import RTC, WDT, Timer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = [
    "I2CBus",
    "Registers",
    "Reset",
    "SPIBus",
    "SerialLine",
    "Wire",
    "after",
    "i2c",
    "pin",
    "reset",
    "run",
    "spi",
    "uart",
]


def after(ms: float, action: Callable[..., object], *args: Any) -> None:
    """Calls action(*args) in so many milliseconds, whatever the firmware is doing then."""
    clock.call_after(round(ms * 1_000_000), lambda: action(*args))


def run(main: Callable[[], object], ms: float) -> None:
    """Calls main(), and lets exactly so many milliseconds pass, even if it never returns."""
    clock.deadline = clock.now + round(ms * 1_000_000)
    try:
        main()
        clock.sleep(clock.deadline - clock.now)
    except TimeIsUp:
        pass
    finally:
        clock.deadline = None


def reset() -> None:
    """Starts again with a new board: at time 0, with nothing attached, driven or recorded."""
    clock.reset()
    random.seed(0)


def _install() -> None:
    for kind in ADC, I2C, Pin, PWM, RTC, Signal, SoftI2C, SoftSPI, SPI, Timer, UART, WDT:
        setattr(machine, kind.__name__, kind)
    for name in _system.__all__:
        setattr(machine, name, getattr(_system, name))
    time._use_clock(clock)  # type: ignore[attr-defined]
    reset()


_install()
