"""Running tests with a report in text."""

import sys

from .case import _SubTest
from .result import TestResult
from .util import now

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _WritelnDecorator:
    """Adds writeln() to a stream. Runners of one's own import it by this name."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def __getattr__(self, name: str) -> Any:
        if name == "stream":
            raise AttributeError(name)
        return getattr(self.stream, name)

    def writeln(self, arg: str | None = None) -> None:
        self.stream.write(f"{arg or ''}\n")


class TextTestResult(TestResult):
    separator1 = "=" * 70
    separator2 = "-" * 70

    def __init__(
        self, stream: Any, descriptions: bool, verbosity: int, *, durations: int | None = None
    ) -> None:
        super().__init__(stream, descriptions, verbosity)
        self.stream = stream
        self.descriptions = descriptions
        self.durations = durations
        self.showAll = verbosity > 1
        self.dots = verbosity == 1
        self._line_is_open = False  # It names a test, and awaits the outcome.

    def getDescription(self, test: Any) -> str:
        summary = test.shortDescription()
        return f"{test}\n{summary}" if self.descriptions and summary else str(test)

    def _write(self, text: str) -> None:
        self.stream.write(text)
        self.stream.flush()

    def _show(self, test: Any, letter: str, word: str) -> None:
        if self.dots:
            self._write(letter)
        if not self.showAll:
            return
        if isinstance(test, _SubTest):
            self._write(f"{'\n' if self._line_is_open else ''}  {self.getDescription(test)} ... ")
        elif not self._line_is_open:
            self._write(f"{self.getDescription(test)} ... ")
        self._write(word + "\n")
        self._line_is_open = False

    def startTest(self, test: Any) -> None:
        super().startTest(test)
        if self.showAll:
            self._write(f"{self.getDescription(test)} ... ")
            self._line_is_open = True

    def addSuccess(self, test: Any) -> None:
        super().addSuccess(test)
        self._show(test, ".", "ok")

    def addError(self, test: Any, err: Any) -> None:
        super().addError(test, err)
        self._show(test, "E", "ERROR")

    def addFailure(self, test: Any, err: Any) -> None:
        super().addFailure(test, err)
        self._show(test, "F", "FAIL")

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        super().addSubTest(test, subtest, err)
        if err is not None:
            word = "FAIL" if issubclass(err[0], subtest.failureException) else "ERROR"
            self._show(subtest, word[0], word)

    def addSkip(self, test: Any, reason: str) -> None:
        super().addSkip(test, reason)
        self._show(test, "s", f"skipped {reason!r}")

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        super().addExpectedFailure(test, err)
        self._show(test, "x", "expected failure")

    def addUnexpectedSuccess(self, test: Any) -> None:
        super().addUnexpectedSuccess(test)
        self._show(test, "u", "unexpected success")

    def printErrors(self) -> None:
        if self.dots or self.showAll:
            self._write("\n")
        self.printErrorList("ERROR", self.errors)
        self.printErrorList("FAIL", self.failures)
        if self.unexpectedSuccesses:
            self._write(self.separator1 + "\n")
        for test in self.unexpectedSuccesses:
            self._write(f"UNEXPECTED SUCCESS: {self.getDescription(test)}\n")

    def printErrorList(self, flavour: str, errors: list[tuple[Any, str]]) -> None:
        for test, report in errors:
            heading = f"{flavour}: {self.getDescription(test)}"
            self._write(f"{self.separator1}\n{heading}\n{self.separator2}\n{report}\n")


def _verdict(result: Any) -> str:
    counts = [
        f"{label}={len(getattr(result, attribute))}"
        for label, attribute in (
            ("failures", "failures"),
            ("errors", "errors"),
            ("skipped", "skipped"),
            ("expected failures", "expectedFailures"),
            ("unexpected successes", "unexpectedSuccesses"),
        )
        if getattr(result, attribute, None)
    ]
    word = "FAILED" if not result.wasSuccessful() else "OK"
    if counts:
        return f"{word} ({', '.join(counts)})"
    return "NO TESTS RAN" if word == "OK" and result.testsRun == 0 else word


class TextTestRunner:
    resultclass: Any = TextTestResult

    def __init__(
        self,
        stream: Any = None,
        descriptions: bool = True,
        verbosity: int = 1,
        failfast: bool = False,
        buffer: bool = False,
        resultclass: Any = None,
        warnings: Any = None,
        *,
        tb_locals: bool = False,
        durations: int | None = None,
    ) -> None:
        self.stream = _WritelnDecorator(sys.stderr if stream is None else stream)
        self.descriptions = descriptions
        self.verbosity = verbosity
        self.failfast = failfast
        self.buffer = buffer
        self.warnings = warnings
        self.tb_locals = tb_locals
        self.durations = durations
        if resultclass is not None:
            self.resultclass = resultclass

    def _makeResult(self) -> Any:
        return self.resultclass(self.stream, self.descriptions, self.verbosity)

    def run(self, test: Any) -> Any:
        import warnings

        result = self._makeResult()
        result.failfast, result.buffer = self.failfast, self.buffer
        result.tb_locals = self.tb_locals
        start = now()
        with warnings.catch_warnings(action=self.warnings or None):
            getattr(result, "startTestRun", lambda: None)()
            try:
                test(result)
            finally:
                getattr(result, "stopTestRun", lambda: None)()
        self._summarise(result, now() - start)
        return result

    def _summarise(self, result: Any, seconds: float) -> None:
        result.printErrors()
        if self.durations is not None and result.collectedDurations:
            self._list_slowest(result.collectedDurations)
        if hasattr(result, "separator2"):
            self.stream.writeln(result.separator2)
        count = result.testsRun
        self.stream.writeln(f"Ran {count} test{'' if count == 1 else 's'} in {seconds:.3f}s\n")
        self.stream.writeln(_verdict(result))
        self.stream.flush()

    def _list_slowest(self, durations: list[tuple[str, float]]) -> None:
        slowest = sorted(durations, key=lambda row: -row[1])[: self.durations or None]
        shown = [row for row in slowest if self.verbosity > 1 or row[1] >= 0.001]
        self.stream.writeln("Slowest test durations\n" + "-" * 70)
        for name, seconds in shown:
            self.stream.writeln(f"{f'{seconds:.3f}s':<10} {name}")
        if len(shown) < len(slowest):
            self.stream.write("\n(durations < 0.001s were hidden; use -v to show these durations)")
        self.stream.writeln()
