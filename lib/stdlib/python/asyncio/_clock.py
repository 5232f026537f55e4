"""All that asyncio knows of time."""

import sys
import time

import _task

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_native: Any = time

# A scheduled callback can make a task ready, but cannot end a wait. So waits are short.
_LONGEST_PAUSE = 0.005


def now() -> float:
    """Seconds since some fixed moment. Raises OSError if the host has granted no clock."""
    return time.monotonic()


def leave_to_host(seconds: float | None) -> bool:
    """Sets the host's task aside until an answer comes or the time is up. False if it cannot."""
    return not (seconds and "virtualboard" in sys.modules) and _task.wait(seconds)


def pause(seconds: float | None, watcher: Any) -> None:
    """Lets up to so many seconds pass, or any number for None. It may return early.

    `watcher` is None unless tasks wait for sockets. Its poll() returns once one is ready.
    """
    if watcher is None and (board := sys.modules.get("virtualboard")):
        # Only one of the board's events can make a task ready early, so it need not nap.
        board.clock.idle(int(min(seconds or 3600, 3600) * 1e9) + 1)
        return
    if watcher is None and seconds and _native._is_undisturbed():
        seconds = min(seconds, 3600)
    elif seconds is None or seconds > _LONGEST_PAUSE:
        seconds = _LONGEST_PAUSE
    if watcher is None:
        time.sleep(seconds)
    else:
        watcher.poll(seconds)
