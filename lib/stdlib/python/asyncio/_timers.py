"""The jobs that wait for a time."""

from heapq import heapify, heappop, heappush

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Timers:
    """A heap of timers, each a list of its time, its serial number and its job.

    The caller supplies the list, so that a task can sleep without allocating. A discarded timer
    stays in the heap without a job, and must not be added again.
    """

    def __init__(self) -> None:
        self.heap: list[list[Any]] = []
        self._serial = 0
        self._discarded = 0

    def add(self, timer: list[Any], job: Any) -> None:
        self._serial += 1
        timer[1] = self._serial
        timer[2] = job
        heappush(self.heap, timer)

    def discard(self, timer: list[Any]) -> bool:
        """Returns whether it was still waiting."""
        if timer[2] is None:
            return False
        timer[2] = None
        self._discarded += 1
        # Timeouts rarely expire, and would otherwise fill the heap.
        if self._discarded > 32 + len(self.heap) // 2:
            self.heap = [kept for kept in self.heap if kept[2] is not None]
            heapify(self.heap)
            self._discarded = 0
        return True

    def earliest(self) -> Any:
        """The time of the next job, or None."""
        heap = self.heap
        while heap and heap[0][2] is None:
            heappop(heap)
            self._discarded -= 1
        return heap[0][0] if heap else None

    def move_due(self, now: float, ready: Any) -> None:
        while (when := self.earliest()) is not None and when <= now:
            timer = heappop(self.heap)
            ready.append(timer[2])
            timer[2] = None
