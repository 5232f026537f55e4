"""Virtual time, the events that wait for it, and the delivery of interrupts.

All times are in nanoseconds. Time passes only when the program waits, polls or uses a bus.
"""

import sys
from heapq import heapify, heappop, heappush

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MICROSECOND = 1_000
MILLISECOND = 1_000_000
SECOND = 1_000_000_000

_START_OF_2025 = 1_735_689_600 * SECOND
_LONGEST_SPIN = 100 * MILLISECOND


class TimeIsUp(BaseException):
    """Unwinds the firmware at the end of virtualboard.run()."""


class Clock:
    """vm/virtual_clock.c reads `now`, and calls read(), sleep(), idle() and spin()."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.now = 0
        self.epoch = _START_OF_2025  # The date when `now` was 0.
        self.deadline: int | None = None
        self.interrupts_enabled = True
        self.interrupt_count = 0
        self.boot_count = 0
        self.timers: set[Alarm] = set()  # Those that are running, except for the RTC's.
        self._parts: dict[Any, Any] = {}
        self._events: list[tuple[int, int, Callable[[], object]]] = []
        self._event_count = 0
        self._pending: list[tuple[Any, Any]] = []
        self._is_in_handler = False
        self._polling_since = 0
        self._last_spin = -1

    def part(self, key: Any, make: Callable[[], Any]) -> Any:
        """The board's one piece of hardware with that key, which is made on first use."""
        if key not in self._parts:
            self._parts[key] = make()
        return self._parts[key]

    def stop_timers(self) -> None:
        for alarm in list(self.timers):
            alarm.stop()

    def stop_firmware(self) -> None:
        """Drops the timers and handlers, as a reset does. The test's own events stay."""
        self.stop_timers()
        self._pending.clear()
        self.interrupts_enabled = True
        self.boot_count += 1

    # Events

    def call_after(self, delay: int, action: Callable[[], object]) -> object:
        """Returns what cancel() takes. Events for the same moment keep their order."""
        self._event_count += 1
        event = self.now + max(delay, 0), self._event_count, action
        heappush(self._events, event)
        return event

    def cancel(self, event: Any) -> None:
        if event in self._events:
            self._events.remove(event)
            heapify(self._events)

    def _advance_to(self, moment: int) -> None:
        if self.deadline is not None:
            moment = min(moment, self.deadline)
        while self._events and self._events[0][0] <= moment:
            when, _, action = heappop(self._events)
            self.now = max(self.now, when)
            self._polling_since = self.now
            action()
        self.now = max(self.now, moment)  # An action may have waited for longer.
        if self.deadline is not None and self.now >= self.deadline:
            raise TimeIsUp

    def _advance_to_next_event(self, longest: int) -> None:
        moment = self.now + longest
        self._advance_to(min(moment, self._events[0][0]) if self._events else moment)

    # Ways to spend time

    def sleep(self, duration: int) -> None:
        self._advance_to(self.now + max(duration, 0))
        self._polling_since = self.now

    def idle(self, longest: int = SECOND) -> None:
        """Sleeps until the next event at most."""
        self._advance_to_next_event(longest)
        self._polling_since = self.now

    def wait_until(self, is_done: Callable[[], object], timeout: int) -> None:
        end = self.now + timeout
        while not is_done() and self.now < end:
            self.idle(end - self.now)

    def poll(self) -> None:
        """One look at a clock or an input. A long wait gets coarser, by a thousandth of itself."""
        cost = (self.now - self._polling_since) // 1000
        self._advance_to_next_event(min(max(cost, MICROSECOND), MILLISECOND))

    def read(self, is_wall: bool) -> int:
        moment = self.now + self.epoch * is_wall
        self.poll()
        return moment

    def spin(self, has_threads: bool) -> None:
        """Called every so many steps. A loop that takes no time must be waiting for an event."""
        if self.now == self._last_spin:
            if has_threads:  # One may be asleep, and its time to wake is not among the events.
                self.idle(MILLISECOND)
            elif self._events or self.deadline is not None:
                self.idle(_LONGEST_SPIN)
        self._last_spin = self.now

    # Interrupts

    def interrupt(self, handler: Any, source: Any) -> None:
        """Like hardware, this remembers that a source is pending but not how many times."""
        if handler is None:
            return
        if (handler, source) not in self._pending:
            self._pending.append((handler, source))
        self.interrupt_count += 1
        self.run_handlers()

    def run_handlers(self) -> None:
        while self._pending and self.interrupts_enabled and not self._is_in_handler:
            handler, source = self._pending.pop(0)
            self._is_in_handler = True
            try:
                handler(source)
            except Exception as error:
                print("Uncaught exception in IRQ callback handler")
                sys.print_exception(error)  # type: ignore[attr-defined]
            finally:
                self._is_in_handler = False


clock = Clock()


class Alarm:
    """An action that can be set to happen once or at intervals, and stopped."""

    def __init__(self, action: Callable[[], object], survives_reset: bool = False) -> None:
        self._survives_reset = survives_reset
        self._action = action
        self._event: object = None
        self._period = 0
        self._due = 0

    def start(self, delay: int, repeats: bool = False) -> None:
        self.stop()
        self._period = max(delay, MICROSECOND) if repeats else 0
        self._set_for(clock.now + delay)

    def stop(self) -> None:
        clock.cancel(self._event)
        clock.timers.discard(self)
        self._event = None

    def time_left(self) -> int:
        return 0 if self._event is None else self._due - clock.now

    def _set_for(self, due: int) -> None:
        if not self._survives_reset:
            clock.timers.add(self)
        self._due = due
        self._event = clock.call_after(due - clock.now, self._ring)

    def _ring(self) -> None:
        self._event = None
        clock.timers.discard(self)
        if self._period:
            self._set_for(self._due + self._period)
        self._action()


class Irq:
    """What the irq() methods return: a handler, and the events that trigger it."""

    def __init__(self, source: Any = None, handler: Any = None, trigger: int = 0) -> None:
        self._source = source
        self._handler = handler
        self._trigger = trigger
        self._flags = 0
        self._boot = clock.boot_count

    def flags(self) -> int:
        return self._flags

    def trigger(self, events: int | None = None, /) -> int:
        previous = self._trigger
        if events is not None:
            self._trigger = events
        return previous

    def signal(self, events: int) -> None:
        if self._handler is not None and events & self._trigger and self._boot == clock.boot_count:
            self._flags = events & self._trigger
            clock.interrupt(self._handler, self._source)
