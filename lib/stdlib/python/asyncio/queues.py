"""Queues between tasks."""

from collections import deque
from heapq import heappop, heappush

from ._line import Line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class QueueEmpty(Exception):
    """get_nowait() found no item."""


class QueueFull(Exception):
    """put_nowait() found no room."""


class QueueShutDown(Exception):
    """The queue takes no more items, or has no more to give."""


class Queue:
    """A subclass chooses another order with _init(), _put() and _get()."""

    def __init__(self, maxsize: int = 0) -> None:
        self.maxsize = maxsize
        self._consumers = Line()
        self._producers = Line()
        self._joiners = Line()
        self._unfinished_tasks = 0
        self._is_shut = False
        self._init(maxsize)

    def __class_getitem__(cls, item: Any) -> Any:
        from types import GenericAlias

        return GenericAlias(cls, item)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} maxsize={self.maxsize} qsize={self.qsize()}>"

    def _init(self, maxsize: int) -> None:
        self._queue: Any = deque()

    def _put(self, item: Any) -> None:
        self._queue.append(item)

    def _get(self) -> Any:
        return self._queue.popleft()

    def qsize(self) -> int:
        return len(self._queue)

    def empty(self) -> bool:
        return not self._queue

    def full(self) -> bool:
        return 0 < self.maxsize <= self.qsize()

    async def put(self, item: Any) -> None:
        while self.full() and not self._is_shut:
            await self._producers.wait(self._producers.wake_first)
        self.put_nowait(item)

    def put_nowait(self, item: Any) -> None:
        if self._is_shut:
            raise QueueShutDown
        if self.full():
            raise QueueFull
        self._put(item)
        self._unfinished_tasks += 1
        self._consumers.wake_first()

    async def get(self) -> Any:
        while self.empty() and not self._is_shut:
            await self._consumers.wait(self._consumers.wake_first)
        return self.get_nowait()

    def get_nowait(self) -> Any:
        if self.empty():
            raise QueueShutDown if self._is_shut else QueueEmpty
        item = self._get()
        self._producers.wake_first()
        return item

    def task_done(self) -> None:
        if self._unfinished_tasks == 0:
            raise ValueError("task_done() called too many times")
        self._unfinished_tasks -= 1
        if self._unfinished_tasks == 0:
            self._joiners.wake_all()

    async def join(self) -> None:
        if self._unfinished_tasks:
            await self._joiners.wait()

    def shutdown(self, immediate: bool = False) -> None:
        self._is_shut = True
        while immediate and not self.empty():
            self._get()
            if self._unfinished_tasks:
                self.task_done()
        self._consumers.wake_all()
        self._producers.wake_all()


class LifoQueue(Queue):
    def _get(self) -> Any:
        return self._queue.pop()


class PriorityQueue(Queue):
    def _init(self, maxsize: int) -> None:
        self._queue = []

    def _put(self, item: Any) -> None:
        heappush(self._queue, item)

    def _get(self) -> Any:
        return heappop(self._queue)
