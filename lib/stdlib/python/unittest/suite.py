"""Suites of tests, and the class and module fixtures that run between their tests."""

import sys

from . import case
from .result import exc_info_of
from .util import strclass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any


class BaseTestSuite:
    """A suite that runs no fixtures."""

    _cleanup = True  # Whether a test is let go of once it has run.

    def __init__(self, tests: Iterable[Any] = ()) -> None:
        self._tests: list[Any] = []
        self._released_count = 0
        self.addTests(tests)

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} tests={list(self)}>"

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, type(self)) else NotImplemented

    def __iter__(self) -> Iterator[Any]:
        return iter(self._tests)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.run(*args, **kwargs)

    def countTestCases(self) -> int:
        counts: list[int] = [test.countTestCases() for test in self if test]
        return self._released_count + sum(counts)

    def addTest(self, test: Any) -> None:
        if not callable(test):
            raise TypeError(f"{test!r} is not callable")
        if isinstance(test, type) and issubclass(test, (case.TestCase, TestSuite)):
            raise TypeError(
                "TestCases and TestSuites must be instantiated before passing them to addTest()"
            )
        self._tests.append(test)

    def addTests(self, tests: Iterable[Any]) -> None:
        if isinstance(tests, str):
            raise TypeError("tests must be an iterable of tests, not a string")
        for test in tests:
            self.addTest(test)

    def run(self, result: Any) -> Any:
        for test in self._remaining(result):
            test(result)
        return result

    def debug(self) -> None:
        for test in self:
            test.debug()

    def _remaining(self, result: Any) -> Iterator[Any]:
        for index, test in enumerate(self):
            if result.shouldStop:
                return
            yield test
            if self._cleanup:
                self._removeTestAtIndex(index)

    def _removeTestAtIndex(self, index: int) -> None:
        if isinstance(self._tests, list) and index < len(self._tests):
            if hasattr(self._tests[index], "countTestCases"):
                self._released_count += self._tests[index].countTestCases()
            self._tests[index] = None


class _FixtureError:
    """Stands in a result for the fixture that failed, as there is no test to blame."""

    failureException = None

    def __init__(self, description: str) -> None:
        self.description = description

    def id(self) -> str:
        return self.description

    __str__ = id

    def shortDescription(self) -> None:
        return None

    def __repr__(self) -> str:
        return f"<ErrorHolder description={self.description!r}>"


class _Fixtures:
    """The class and the module that are set up. Without a result, their errors are raised."""

    def __init__(self, result: Any) -> None:
        self._result = result
        self._class: Any = None
        self._module: str | None = None
        self._class_is_ready = self._module_is_ready = False

    def prepare(self, cls: Any) -> bool:
        """Moves on to the fixtures of `cls`, or of None at the end. Can its tests run?"""
        if cls is not self._class:
            if self._class_is_ready:
                self._buffered(self._class_step, "tearDownClass")
            module = None if cls is None else cls.__module__
            if module != self._module:
                if self._module_is_ready:
                    self._buffered(self._module_step, "tearDownModule")
                self._module = module
                self._module_is_ready = cls is not None and self._buffered(
                    self._module_step, "setUpModule"
                )
            self._class = cls
            self._class_is_ready = self._module_is_ready and self._buffered(
                self._class_step, "setUpClass"
            )
        return self._class_is_ready

    def _buffered(self, step: Any, name: str) -> bool:
        """A fixture and its cleanups share one buffer for their output."""
        getattr(self._result, "_capture_output", lambda: None)()
        try:
            return bool(step(name))
        finally:
            getattr(self._result, "_release_output", lambda: None)()

    def _class_step(self, name: str) -> bool:
        cls = self._class
        if getattr(cls, "__unittest_skip__", False):
            return True
        label = f"{name} ({strclass(cls)})"
        succeeded = self._call(getattr(cls, name, None), label)
        if (name == "tearDownClass" or not succeeded) and hasattr(cls, "doClassCleanups"):
            self._call(lambda: self._clean_up_class(label), label)
        return succeeded

    def _clean_up_class(self, label: str) -> None:
        self._class.doClassCleanups()
        for _, error, _ in self._class.tearDown_exceptions:
            self._report(error, label)

    def _module_step(self, name: str) -> bool:
        label = f"{name} ({self._module})"
        succeeded = self._call(getattr(_module_named(self._module), name, None), label)
        if name == "tearDownModule" or not succeeded:
            self._call(case.doModuleCleanups, label)
        return succeeded

    def _call(self, function: Any, label: str) -> bool:
        if function is None:
            return True
        try:
            function()
        except Exception as error:
            self._report(error, label)
            return False
        return True

    def _report(self, error: Exception, label: str) -> None:
        if self._result is None:
            raise error
        if isinstance(error, case.SkipTest) and hasattr(self._result, "addSkip"):
            self._result.addSkip(_FixtureError(label), str(error))
        else:
            self._result.addError(_FixtureError(label), exc_info_of(error))


def _module_named(name: Any) -> Any:
    return __import__(name) if name == "__main__" else sys.modules.get(name)


def _is_suite(test: Any) -> bool:
    return hasattr(type(test), "__iter__")


class TestSuite(BaseTestSuite):
    def run(self, result: Any) -> Any:
        # Nested suites share the fixtures of the outermost, and have only the result in common.
        outer = getattr(result, "_fixtures", None)
        fixtures = result._fixtures = outer or _Fixtures(result)
        try:
            for test in self._remaining(result):
                if _is_suite(test) or fixtures.prepare(type(test)):
                    test(result)
            if outer is None:
                fixtures.prepare(None)
        finally:
            result._fixtures = outer
        return result

    def debug(self) -> None:
        fixtures = _Fixtures(None)
        self._debug_with(fixtures)
        fixtures.prepare(None)

    def _debug_with(self, fixtures: _Fixtures) -> None:
        for test in self:
            if isinstance(test, TestSuite):
                test._debug_with(fixtures)
            elif _is_suite(test) or fixtures.prepare(type(test)):
                test.debug()
