"""What drivers for boards take from MicroPython's asyncio.core.

They wait for a device with `yield core._io_queue.queue_read(device)`.
"""

import asyncio

from ._watcher import readable, writable
from .runners import current_task


class _IOQueue:
    queue_read = staticmethod(readable)
    queue_write = staticmethod(writable)


_io_queue = _IOQueue()


def __getattr__(name: str) -> object:
    return current_task() if name == "cur_task" else getattr(asyncio, name)
