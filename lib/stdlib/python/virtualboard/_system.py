"""The functions and constants of `machine` that concern the whole chip."""

import random

from ._clock import MILLISECOND, clock
from ._pins import pin as wire_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, NoReturn

__all__ = [
    "DEEPSLEEP",
    "DEEPSLEEP_RESET",
    "HARD_RESET",
    "IDLE",
    "PWRON_RESET",
    "SLEEP",
    "SOFT_RESET",
    "WDT_RESET",
    "bitstream",
    "deepsleep",
    "disable_irq",
    "enable_irq",
    "freq",
    "idle",
    "lightsleep",
    "reset",
    "reset_cause",
    "rng",
    "sleep",
    "soft_reset",
    "unique_id",
]

IDLE, SLEEP, DEEPSLEEP = 1, 2, 4
PWRON_RESET, HARD_RESET, WDT_RESET, DEEPSLEEP_RESET, SOFT_RESET = range(1, 6)

_CAUSES = {
    HARD_RESET: "machine.reset()",
    WDT_RESET: "the watchdog was not fed",
    DEEPSLEEP_RESET: "woke from deep sleep",
    SOFT_RESET: "machine.soft_reset()",
}
_FOREVER = 1 << 62


class Reset(BaseException):
    """The board has restarted. A test may catch this and start the firmware again."""

    def __init__(self, cause: int) -> None:
        super().__init__(_CAUSES[cause])
        self.cause = cause


class _Chip:
    frequency = 125_000_000
    reset_cause = PWRON_RESET


def _chip() -> _Chip:
    chip: _Chip = clock.part("chip", _Chip)
    return chip


def restart(cause: int) -> NoReturn:
    clock.stop_firmware()
    _chip().reset_cause = cause
    raise Reset(cause)


def reset() -> NoReturn:
    restart(HARD_RESET)


def soft_reset() -> NoReturn:
    restart(SOFT_RESET)


def reset_cause() -> int:
    return _chip().reset_cause


def freq(hz: int | None = None, /) -> int | None:
    if hz is None:
        return _chip().frequency
    _chip().frequency = hz
    return None


def unique_id() -> bytes:
    return b"libmpy"


def rng() -> int:
    return random.getrandbits(24)


def disable_irq() -> int:
    state, clock.interrupts_enabled = clock.interrupts_enabled, False
    return int(state)


def enable_irq(state: int = 1, /) -> None:
    clock.interrupts_enabled = bool(state)
    clock.run_handlers()


def idle() -> None:
    clock.idle(MILLISECOND)


def lightsleep(time_ms: int | None = None, /) -> None:
    """Any interrupt that has a handler ends the sleep."""
    count = clock.interrupt_count
    timeout = _FOREVER if time_ms is None else time_ms * MILLISECOND
    clock.wait_until(lambda: clock.interrupt_count != count, timeout)


def sleep() -> None:
    lightsleep()


def deepsleep(time_ms: int | None = None, /) -> NoReturn:
    """Timers and the watchdog stop. A pin's interrupt or the RTC's ends the sleep early."""
    clock.stop_timers()
    lightsleep(time_ms)
    restart(DEEPSLEEP_RESET)


def bitstream(pin: Any, encoding: int, timing: Sequence[int], data: Any, /) -> None:
    if encoding != 0 or len(timing) != 4:
        raise ValueError("expected encoding 0 and four durations")
    sent = bytes(data)
    wire_of(pin).bitstreams.append(sent)
    clock.sleep(8 * len(sent) * sum(timing) // 2)
