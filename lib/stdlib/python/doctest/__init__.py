"""Runs the interactive examples in docstrings, and checks that they print what they show."""

import sys

from ._checking import (
    DONT_ACCEPT_BLANKLINE,
    DONT_ACCEPT_TRUE_FOR_1,
    ELLIPSIS,
    FAIL_FAST,
    IGNORE_EXCEPTION_DETAIL,
    NORMALIZE_WHITESPACE,
    REPORT_ONLY_FIRST_FAILURE,
    SKIP,
    OutputChecker,
    register_optionflag,
)
from ._examples import DocTest, DocTestFinder, DocTestParser, Example
from ._running import DocTestRunner, TestResults

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "DONT_ACCEPT_BLANKLINE",
    "DONT_ACCEPT_TRUE_FOR_1",
    "ELLIPSIS",
    "FAIL_FAST",
    "IGNORE_EXCEPTION_DETAIL",
    "NORMALIZE_WHITESPACE",
    "REPORT_ONLY_FIRST_FAILURE",
    "SKIP",
    "DocTest",
    "DocTestFinder",
    "DocTestParser",
    "DocTestRunner",
    "DocTestSuite",
    "Example",
    "OutputChecker",
    "TestResults",
    "register_optionflag",
    "run_docstring_examples",
    "testfile",
    "testmod",
]


def _run_all(tests: list[DocTest], verbose: Any, report: bool, flags: int) -> TestResults:
    runner = DocTestRunner(verbose=verbose, optionflags=flags)
    for test in tests:
        runner.run(test)
    return runner.summarize() if report else TestResults(runner.failures, runner.tries)


def testmod(
    m: Any = None,
    name: str | None = None,
    globs: dict[str, Any] | None = None,
    verbose: Any = None,
    report: bool = True,
    optionflags: int = 0,
    extraglobs: dict[str, Any] | None = None,
    *,
    exclude_empty: bool = False,
) -> TestResults:
    module = __import__("__main__") if m is None else m
    if not isinstance(module, type(sys)):
        raise TypeError(f"testmod: module required; {module!r}")
    finder = DocTestFinder(exclude_empty=exclude_empty)
    return _run_all(
        finder.find(module, name, None, globs, extraglobs), verbose, report, optionflags
    )


def testfile(
    filename: str,
    module_relative: bool = True,
    name: str | None = None,
    *,
    globs: dict[str, Any] | None = None,
    verbose: Any = None,
    report: bool = True,
    optionflags: int = 0,
    extraglobs: dict[str, Any] | None = None,
    encoding: str = "utf-8",
) -> TestResults:
    from os import path

    caller = sys._getframe(1).f_globals.get("__file__", "") if module_relative else ""
    location = path.join(path.dirname(caller), filename)
    with open(location, encoding=encoding) as file:
        text = file.read()
    names = {"__name__": "__main__", **(globs or {}), **(extraglobs or {})}
    test = DocTestParser().get_doctest(text, names, name or path.basename(filename), location, 0)
    return _run_all([test], verbose, report, optionflags)


def run_docstring_examples(
    f: Any,
    globs: dict[str, Any],
    verbose: bool = False,
    name: str = "NoName",
    *,
    optionflags: int = 0,
) -> None:
    _run_all(DocTestFinder(recurse=False).find(f, name, globs=globs), verbose, False, optionflags)


def _check(test: DocTest, flags: int) -> None:
    report: list[str] = []
    runner = DocTestRunner(verbose=False, optionflags=flags)
    if runner.run(test, out=report.append, clear_globs=False).failed:
        raise AssertionError(f"Failed doctest test for {test.name}\n{''.join(report)}")


def DocTestSuite(
    module: Any = None,
    globs: dict[str, Any] | None = None,
    extraglobs: dict[str, Any] | None = None,
    *,
    optionflags: int = 0,
) -> Any:
    """A unittest suite with a test for each docstring that has examples."""
    import unittest
    from functools import partial

    module = module or sys._getframe(1).f_globals["__name__"]
    if isinstance(module, str):
        module = __import__(module, None, None, ["__name__"])
    suite = unittest.TestSuite()
    for test in DocTestFinder().find(module, None, None, globs, extraglobs):
        if test.examples:
            check: Any = partial(_check, test, optionflags)
            check.__name__ = test.name
            suite.addTest(unittest.FunctionTestCase(check, description=f"Doctest: {test.name}"))
    return suite
