"""Future: a result that is still to come."""

from ._dialect import IS_BOARD
from .events import Handle, loops
from .exceptions import CancelledError, InvalidStateError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def isfuture(obj: object) -> bool:
    return isinstance(obj, Future)


def current_loop() -> Any:
    """The running loop, or else the default one."""
    if loops.running is not None:
        return loops.running
    from .runners import get_event_loop

    return get_event_loop()


def wake(future: Future, result: object = None) -> None:
    """Gives a result to a future that may have been cancelled."""
    if not future._is_done:
        future.set_result(result)


def failure_of(future: Future) -> Any:
    """What result() would raise for a future that is done, or None."""
    return future._cancellation() if future._is_cancelled else future.exception()


class _Oversight:
    """Reports the exception of a future unless somebody asks for it in time.

    A board gives the other tasks one turn to ask. CPython waits until the future is garbage, which
    may be found late here, so closing the loop also ends the wait.
    """

    def __init__(self, future: Future) -> None:
        self._future: Any = future
        if IS_BOARD:
            future._loop._ready.append(self)
        else:
            from weakref import ref

            future._loop._oversights[id(self)] = ref(self)

    def dismiss(self) -> None:
        if self._future is not None:
            self._future._loop._oversights.pop(id(self), None)
            self._future = None

    def _run(self) -> None:
        future = self._future
        if future is None:
            return
        self.dismiss()
        verb = "wasn't" if IS_BOARD else "was never"
        message = f"{type(future).__name__} exception {verb} retrieved"
        future._loop.call_exception_handler(
            {"message": message, "exception": future._error, "future": future}
        )

    __del__ = _run


class Future:
    _is_done = False
    _is_cancelled = False
    _value: Any = None
    _error: Any = None
    _error_traceback: Any = None
    _cancel_message: Any = None
    _oversight: Any = None

    def __init__(self, *, loop: Any = None) -> None:
        self._loop = current_loop() if loop is None else loop
        # The tasks that await it and the handles of its callbacks, which run once it is done.
        self._followers: list[Any] = []

    def __class_getitem__(cls, item: Any) -> Any:
        from types import GenericAlias

        return GenericAlias(cls, item)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._describe('')}>"

    def _describe(self, details: str) -> str:
        if not self._is_done or self._is_cancelled:
            return ("cancelled" if self._is_done else "pending") + details
        if self._error is not None:
            return f"finished{details} exception={self._error!r}"
        return f"finished{details} result={self._value!r}"

    def __await__(self) -> Any:
        if not self._is_done:
            yield self
        return self.result()

    __iter__ = __await__

    def get_loop(self) -> Any:
        return self._loop

    def done(self) -> bool:
        return self._is_done

    def cancelled(self) -> bool:
        return self._is_cancelled

    def result(self) -> Any:
        if self._is_done and self._error is None and not self._is_cancelled:
            return self._value
        if not self._is_done:
            raise InvalidStateError("Result is not set.")
        raise self.exception().with_traceback(self._error_traceback)

    def exception(self) -> Any:
        if not self._is_done:
            raise InvalidStateError("Exception is not set.")
        if self._is_cancelled:
            raise self._cancellation()
        if self._oversight is not None:
            self._oversight.dismiss()
        return self._error

    def add_done_callback(self, fn: Any, *, context: Any = None) -> None:
        handle = Handle(fn, (self,), self._loop, context)
        (self._loop._ready if self._is_done else self._followers).append(handle)

    def remove_done_callback(self, fn: Any) -> int:
        before = self._followers
        self._followers = [job for job in before if getattr(job, "_callback", None) != fn]
        return len(before) - len(self._followers)

    def set_result(self, result: Any) -> None:
        self._expect_pending()
        self._value = result
        self._finish()

    def set_exception(self, exception: Any) -> None:
        self._expect_pending()
        error = exception() if isinstance(exception, type) else exception
        if not isinstance(error, BaseException):
            raise TypeError("invalid exception object")
        if isinstance(error, StopIteration):
            # Raised by __await__, it would look like a result.
            cause, error = error, RuntimeError("StopIteration cannot be raised into a Future")
            error.__cause__ = cause
        self._fail(error)

    def cancel(self, msg: Any = None) -> bool:
        if self._is_done:
            return False
        self._cancel_message = msg
        self._is_cancelled = True
        self._finish()
        return True

    def _expect_pending(self) -> None:
        if self._is_done:
            raise InvalidStateError("invalid state")

    def _cancellation(self) -> Any:
        """The exception that ended a cancelled task, the first time, and otherwise a new one."""
        error, self._error = self._error, None
        if error is not None:
            return error
        message = self._cancel_message
        return CancelledError() if message is None else CancelledError(message)

    def _fail(self, error: BaseException) -> None:
        self._error = error
        self._error_traceback = error.__traceback__
        is_awaited = bool(self._followers)
        self._finish()
        if not (IS_BOARD and is_awaited):
            self._oversight = _Oversight(self)

    def _finish(self) -> None:
        self._is_done = True
        self._loop._ready.extend(self._followers)
        self._followers.clear()
