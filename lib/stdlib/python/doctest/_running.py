"""Running examples, and reporting how they fared."""

import io
import sys
from collections import namedtuple

from ._checking import (
    FAIL_FAST,
    IGNORE_EXCEPTION_DETAIL,
    REPORT_ONLY_FIRST_FAILURE,
    SKIP,
    OutputChecker,
    indented,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._examples import DocTest, Example

TestResults = namedtuple("TestResults", "failed attempted")
_RULE = "*" * 70 + "\n"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _execute(source: str, title: str, names: dict[str, Any], flags: int) -> tuple[str, Any]:
    """What the source prints, and what it raises or None."""
    system = vars(sys)
    outer = sys.stdout, sys.displayhook
    output, raised = io.StringIO(), None
    system["stdout"], system["displayhook"] = output, sys.__displayhook__
    try:
        exec(compile(source, title, "single", flags, True), names)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raised = error
    finally:
        system["stdout"], system["displayhook"] = outer
    text = output.getvalue()
    return text + "\n" if text and text[-1] != "\n" else text, raised


def _message_of(error: BaseException) -> str:
    import traceback

    lines = traceback.format_exception_only(type(error), error)
    # A syntax error starts with its place, which is indented.
    while lines[0].startswith(" "):
        del lines[0]
    return "".join(lines)


def _class_in(message: str) -> str:
    return message.split("\n")[0].split(":")[0].split(".")[-1]


def _traceback_of(error: BaseException) -> str:
    import traceback

    inner = error.__traceback__ and error.__traceback__.tb_next
    return "".join(traceback.format_exception(type(error), error, inner))


def _heading(test: DocTest, example: Example) -> str:
    if not test.filename:
        place = f"Line {example.lineno + 1}"
    else:
        line = "?" if test.lineno is None else test.lineno + example.lineno + 1
        place = f'File "{test.filename}", line {line}'
    return f"{_RULE}{place}, in {test.name}\nFailed example:\n{indented(example.source)}"


class DocTestRunner:
    def __init__(
        self, checker: OutputChecker | None = None, verbose: Any = None, optionflags: int = 0
    ) -> None:
        self._checker = checker or OutputChecker()
        self._verbose = "-v" in sys.argv if verbose is None else verbose
        self.optionflags = optionflags
        self.tries = self.failures = self.skips = 0
        self._results: dict[str, TestResults] = {}

    def report_start(self, out: Any, test: DocTest, example: Example) -> None:
        if self._verbose:
            want = f":\n{indented(example.want)}" if example.want else " nothing\n"
            out(f"Trying:\n{indented(example.source)}Expecting{want}")

    def report_success(self, out: Any, test: DocTest, example: Example, got: str) -> None:
        if self._verbose:
            out("ok\n")

    def report_failure(self, out: Any, test: DocTest, example: Example, got: str) -> None:
        difference = self._checker.output_difference(example, got, self.optionflags)
        out(_heading(test, example) + difference)

    def report_unexpected_exception(
        self, out: Any, test: DocTest, example: Example, exc_info: Any
    ) -> None:
        out(f"{_heading(test, example)}Exception raised:\n{indented(_traceback_of(exc_info[1]))}")

    def _is_expected(self, want: str, error: BaseException, flags: int) -> bool:
        got = _message_of(error)
        if flags & IGNORE_EXCEPTION_DETAIL:
            want, got = _class_in(want), _class_in(got)
        # A traceback's guess at a misspelt name is no part of the exception.
        plain = got.partition(". Did you mean: ")[0] + "\n"
        return any(self._checker.check_output(want, each, flags) for each in (got, plain))

    def _passes(self, out: Any, test: DocTest, number: int, flags: int, futures: int) -> bool:
        example = test.examples[number]
        self.report_start(out, test, example)
        got, error = _execute(
            example.source, f"<doctest {test.name}[{number}]>", test.globs, futures
        )
        if error is None:
            passes = self._checker.check_output(example.want, got, flags)
        elif example.exc_msg is None:
            exc_info = type(error), error, error.__traceback__
            self.report_unexpected_exception(out, test, example, exc_info)
            return False
        else:
            passes = self._is_expected(example.exc_msg, error, flags)
            got += "" if passes else _traceback_of(error)
        (self.report_success if passes else self.report_failure)(out, test, example, got)
        return passes

    def run(
        self, test: DocTest, compileflags: Any = None, out: Any = None, clear_globs: bool = True
    ) -> TestResults:
        out = out or sys.stdout.write
        if compileflags is None:
            compileflags = getattr(test.globs.get("annotations"), "compiler_flag", 0)
        failed = attempted = 0
        for number, example in enumerate(test.examples):
            flags = self.optionflags
            for flag, is_on in example.options.items():
                flags = flags | flag if is_on else flags & ~flag
            attempted += 1
            if flags & SKIP:
                self.skips += 1
                continue
            report = len if failed and flags & REPORT_ONLY_FIRST_FAILURE else out
            failed += not self._passes(report, test, number, flags, compileflags)
            if failed and flags & FAIL_FAST:
                break
        if clear_globs:
            test.globs.clear()
        return self._record(test.name, failed, attempted)

    def _record(self, name: str, failed: int, attempted: int) -> TestResults:
        before = self._results.get(name, TestResults(0, 0))
        self._results[name] = TestResults(before.failed + failed, before.attempted + attempted)
        self.failures += failed
        self.tries += attempted
        return TestResults(failed, attempted)

    def summarize(self, verbose: Any = None) -> TestResults:
        verbose = self._verbose if verbose is None else verbose
        rows = sorted(self._results.items())
        empty = [f"    {name}" for name, (_, count) in rows if not count]
        good = [
            f" {count:3} test{'s' * (count != 1)} in {name}"
            for name, (failed, count) in rows
            if count and not failed
        ]
        bad = [f" {failed:3} of {count:3} in {name}" for name, (failed, count) in rows if failed]
        if verbose and empty:
            print(f"{_counted(len(empty), 'item')} had no tests:", *empty, sep="\n")
        if verbose and good:
            print(f"{_counted(len(good), 'item')} passed all tests:", *good, sep="\n")
        if bad:
            print(f"{_RULE}{_counted(len(bad), 'item')} had failures:", *bad, sep="\n")
        self._print_totals(verbose)
        return TestResults(self.failures, self.tries)

    def _print_totals(self, verbose: bool) -> None:
        if verbose:
            print(f"{_counted(self.tries, 'test')} in {_counted(len(self._results), 'item')}.")
            failed = f" and {self.failures} failed" if self.failures else ""
            print(f"{self.tries - self.failures} passed{failed}.")
        if self.failures:
            skipped = f" and {_counted(self.skips, 'skipped test')}" if self.skips else ""
            print(f"***Test Failed*** {_counted(self.failures, 'failure')}{skipped}.")
        elif verbose:
            print("Test passed.")
