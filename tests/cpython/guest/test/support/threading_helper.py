"""Stands in for test.support.threading_helper."""

from contextlib import contextmanager

from . import SHORT_TIMEOUT, always, unchanged

reap_threads = unchanged
requires_working_threading = always(unchanged)
threading_setup = always(())
threading_cleanup = always(None)


def join_thread(thread, timeout=SHORT_TIMEOUT):
    thread.join(timeout)
    assert not thread.is_alive()


@contextmanager
def start_threads(threads, unlock=None):
    threads = list(threads)
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        if unlock:
            unlock()
        for thread in threads:
            join_thread(thread)
