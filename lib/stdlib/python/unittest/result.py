"""TestResult, which collects the outcomes of tests."""

import io
import sys

from .util import strclass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def exc_info_of(error: BaseException) -> tuple[type[BaseException], BaseException, Any]:
    return type(error), error, error.__traceback__


def _hide_own_frames(report: Any) -> None:
    """Drops the frames that led to the test, and those of the assert method that it ended in."""
    pending = [report]
    while pending:
        report = pending.pop()
        stack = report.stack
        for end in (0, -1):
            while stack and stack[end].filename.startswith("<frozen unittest"):
                del stack[end]
        pending += [each for each in (report.__cause__, report.__context__) if each is not None]


class TestResult:
    # While output is buffered: the buffers, and whether it is to be shown after all.
    _buffers: Any = None
    _shows_output = False
    failfast = False

    def __init__(self, stream: Any = None, descriptions: Any = None, verbosity: Any = None) -> None:
        self.errors: list[tuple[Any, str]] = []
        self.failures: list[tuple[Any, str]] = []
        self.skipped: list[tuple[Any, str]] = []
        self.expectedFailures: list[tuple[Any, str]] = []
        self.unexpectedSuccesses: list[Any] = []
        self.collectedDurations: list[tuple[str, float]] = []
        self.testsRun = 0
        self.shouldStop = self.failfast = self.buffer = self.tb_locals = False
        self._real_streams = sys.stdout, sys.stderr

    def wasSuccessful(self) -> bool:
        return not (self.failures or self.errors or getattr(self, "unexpectedSuccesses", None))

    def stop(self) -> None:
        self.shouldStop = True

    def startTestRun(self) -> None:
        pass

    def stopTestRun(self) -> None:
        pass

    def printErrors(self) -> None:
        pass

    def startTest(self, test: Any) -> None:
        self.testsRun += 1
        self._capture_output()

    def stopTest(self, test: Any) -> None:
        self._release_output()

    def addSuccess(self, test: Any) -> None:
        pass

    def addError(self, test: Any, err: Any) -> None:
        self._add_problem(self.errors, test, err)

    def addFailure(self, test: Any, err: Any) -> None:
        self._add_problem(self.failures, test, err)

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            is_failure = issubclass(err[0], test.failureException)
            self._add_problem(self.failures if is_failure else self.errors, subtest, err)

    def addSkip(self, test: Any, reason: str) -> None:
        self.skipped.append((test, reason))

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self.expectedFailures.append((test, self._exc_info_to_string(err, test)))

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.unexpectedSuccesses.append(test)
        if self.failfast:
            self.stop()

    def addDuration(self, test: Any, elapsed: float) -> None:
        if hasattr(self, "collectedDurations"):  # A subclass may not have called __init__().
            self.collectedDurations.append((str(test), elapsed))

    def __repr__(self) -> str:
        counts = f"run={self.testsRun} errors={len(self.errors)} failures={len(self.failures)}"
        return f"<{strclass(type(self))} {counts}>"

    def _add_problem(self, problems: list[tuple[Any, str]], test: Any, err: Any) -> None:
        problems.append((test, self._exc_info_to_string(err, test)))
        self._shows_output = True
        if self.failfast:
            self.stop()

    def _exc_info_to_string(self, err: Any, test: Any) -> str:
        from traceback import TracebackException

        report = TracebackException(*err, capture_locals=self.tb_locals, compact=True)
        _hide_own_frames(report)
        return "".join([*report.format(), *self._captured_output()])

    def _capture_output(self) -> None:
        self._shows_output = False
        if self.buffer and self._buffers is None:
            self._buffers = io.StringIO(), io.StringIO()
            sys.stdout, sys.stderr = self._buffers

    def _captured_output(self) -> list[str]:
        if self._buffers is None:
            return []
        texts = [buffer.getvalue() for buffer in self._buffers]
        return [
            f"\n{title}:\n{text.removesuffix('\n')}\n" if text else ""
            for title, text in (("Stdout", texts[0]), ("Stderr", texts[1]))
        ]

    def _release_output(self) -> None:
        if self._buffers is None:
            return
        sys.stdout, sys.stderr = self._real_streams
        if self._shows_output:
            output, errors = self._captured_output()
            sys.stdout.write(output)
            sys.stderr.write(errors)
        self._buffers = None
