"""Timer, RTC and WDT."""

import time

from ._clock import MICROSECOND, MILLISECOND, SECOND, Alarm, Irq, clock
from ._system import WDT_RESET, restart

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


class Timer:
    ONE_SHOT, PERIODIC = 0, 1

    def __init__(self, id: int = -1, /, **settings: Any) -> None:
        self._callback = None
        self._alarm = Alarm(lambda: clock.interrupt(self._callback, self))
        # The objects for one hardware timer take it from each other.
        self._users = [] if id == -1 else clock.part(("timer", id), list)
        if settings:
            Timer.init(self, **settings)

    def init(
        self,
        *,
        mode: int = PERIODIC,
        freq: float = -1,
        period: float = -1,
        tick_hz: int = 1000,
        callback: Any = None,
        hard: bool = True,
    ) -> None:
        if freq <= 0 and period < 0:
            raise ValueError("a timer needs a freq or a period")
        Timer.deinit(self)
        self._users.append(self._alarm)
        self._callback = callback
        interval = SECOND / freq if freq > 0 else period * SECOND / tick_hz
        self._alarm.start(round(interval), mode == Timer.PERIODIC)

    def deinit(self) -> None:
        while self._users:
            self._users.pop().stop()


def _moment_of(date: Sequence[int]) -> int:
    """From (year, month, day[, hour[, minute[, second[, microsecond]]]])."""
    year, month, day, hour, minute, second, microsecond = (*date, 0, 0, 0, 0)[:7]
    seconds = time.mktime((year, month, day, hour, minute, second, 0, 0, 0))
    return int(seconds) * SECOND + microsecond * MICROSECOND


class _RealTimeClock:
    def __init__(self) -> None:
        self.memory = b""
        self.irq = Irq()
        self.alarm = Alarm(lambda: self.irq.signal(1), survives_reset=True)


class RTC:
    ALARM0 = 0

    def __init__(self, id: int = 0, datetime: Sequence[int] | None = None) -> None:
        self._state: _RealTimeClock = clock.part("rtc", _RealTimeClock)
        if datetime is not None:
            RTC.init(self, datetime)

    def init(self, datetime: Sequence[int]) -> None:
        clock.epoch = _moment_of(datetime) - clock.now

    def deinit(self) -> None:
        RTC.init(self, (2015, 1, 1))

    def datetime(self, fields: Sequence[int] | None = None, /) -> tuple[int, ...] | None:
        if fields is None:
            seconds, fraction = divmod(clock.read(True), SECOND)
            date = time.gmtime(seconds)
            return (*date[:3], date.tm_wday, *date[3:6], fraction // MICROSECOND)
        if len(fields) != 8:
            raise ValueError("expected a tuple of 8 items")
        RTC.init(self, (*fields[:3], *fields[4:]))
        return None

    def now(self) -> tuple[int | None, ...]:
        fields = self.datetime() or ()
        return (*fields[:3], *fields[4:], None)

    def alarm(self, id: int, time: int | Sequence[int], *, repeat: bool = False) -> None:
        if isinstance(time, int):
            self._state.alarm.start(time * MILLISECOND, repeat)
        else:
            self._state.alarm.start(_moment_of(time) - clock.epoch - clock.now)

    def alarm_left(self, alarm_id: int = 0) -> int:
        return self._state.alarm.time_left() // MILLISECOND

    def alarm_cancel(self, alarm_id: int = 0) -> None:
        self._state.alarm.stop()

    def irq(self, *, trigger: int = ALARM0, handler: Any = None, wake: int = 0) -> Irq:
        self._state.irq = Irq(self, handler or (lambda _: None), 1)
        return self._state.irq

    def memory(self, data: Any = None, /) -> bytes | None:
        if data is None:
            return self._state.memory
        self._state.memory = data.encode() if isinstance(data, str) else bytes(data)
        return None


class WDT:
    def __init__(self, id: int = 0, timeout: int = 5000) -> None:
        if timeout <= 0:
            raise ValueError("timeout must be positive")
        self._timeout = timeout * MILLISECOND
        self._alarm: Alarm = clock.part(("wdt", id), lambda: Alarm(lambda: restart(WDT_RESET)))
        self._alarm.start(self._timeout)

    def feed(self) -> None:
        self._alarm.start(self._timeout)
