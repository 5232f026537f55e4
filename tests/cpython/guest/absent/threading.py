"""Locks for one thread, and a Thread that can be subclassed. A test that starts one fails."""


class Semaphore:
    def __init__(self, value=1):
        self.value = value

    def acquire(self, blocking=True, timeout=None):
        if self.value == 0 and blocking:
            raise RuntimeError("no other thread could release it")
        was_free, self.value = self.value > 0, max(self.value - 1, 0)
        return was_free

    def release(self):
        self.value += 1

    def locked(self):
        return self.value == 0

    __enter__ = acquire

    def __exit__(self, *details):
        self.release()


Lock = BoundedSemaphore = Semaphore


class Thread:
    def __init__(self, *args, **kwargs):
        raise NotImplementedError("there are no threads")
