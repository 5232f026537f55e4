"""The jobs that wait for a stream to become readable or writable."""

import select

from .futures import Future, current_loop, wake

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _key(stream: Any) -> Any:
    return (stream,) if isinstance(stream, int) else id(stream)


class Watcher:
    """It is true while it has jobs. A job is readied in every round until it is removed."""

    def __init__(self, ready: Any) -> None:
        self._ready = ready
        self._poller: Any = select.poll()
        self._jobs: dict[Any, list[tuple[int, Any]]] = {}
        self._sockets: set[Any] = set()

    def __bool__(self) -> bool:
        return bool(self._jobs)

    def has_sockets(self) -> bool:
        return bool(self._sockets)

    def add(self, stream: Any, event: int, job: Any) -> None:
        self._assign(stream, [*self._jobs.get(_key(stream), ()), (event, job)])

    def remove(self, stream: Any, event: int) -> bool:
        """Cancels the callbacks for that event, and returns whether there were any."""
        jobs = [job for wanted, job in self._jobs.get(_key(stream), ()) if wanted == event]
        for job in jobs:
            self.forget(stream, job)
            job.cancel()
        return bool(jobs)

    def forget(self, stream: Any, job: Any) -> None:
        if pairs := self._jobs.get(_key(stream)):
            self._assign(stream, [pair for pair in pairs if pair[1] is not job])

    def _assign(self, stream: Any, pairs: list[tuple[int, Any]]) -> None:
        if pairs:
            self._poller.register(stream, sum({event for event, _ in pairs}))
            self._jobs[_key(stream)] = pairs
            if isinstance(stream, int) or hasattr(stream, "recvfrom"):
                self._sockets.add(_key(stream))
        else:
            self._poller.unregister(stream)
            del self._jobs[_key(stream)]
            self._sockets.discard(_key(stream))

    def poll(self, seconds: float) -> None:
        for stream, events in self._poller.ipoll(seconds * 1000):
            has_trouble = events & ~(select.POLLIN | select.POLLOUT)
            for wanted, job in self._jobs.get(_key(stream), ()):
                if events & wanted or has_trouble:
                    self._ready.append(job)


class Readiness(Future):
    """Done once the stream is ready for the event, or has failed."""

    def __init__(self, stream: Any, event: int) -> None:
        super().__init__(loop=current_loop())
        self._stream = stream
        self._loop._watch(stream, event, self)
        self._watcher = self._loop._watcher

    def _run(self) -> None:
        wake(self)

    def _finish(self) -> None:
        self._watcher.forget(self._stream, self)
        super()._finish()

    def cancel(self, msg: Any = None) -> bool:
        """Returns False, so that the task raises CancelledError even after a bare `yield` of it."""
        super().cancel(msg)
        return False


def readable(stream: Any) -> Readiness:
    return Readiness(stream, select.POLLIN)


def writable(stream: Any) -> Readiness:
    return Readiness(stream, select.POLLOUT)
