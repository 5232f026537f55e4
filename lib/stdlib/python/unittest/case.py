"""TestCase: running one test with its fixtures, cleanups and subtests; and the skip decorators."""

from ._asserts import Assertions
from .result import TestResult, exc_info_of
from .util import now, strclass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

    Cleanup = tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]

_NO_MESSAGE = object()
_module_cleanups: list[Cleanup] = []


class SkipTest(Exception):
    """Raised to skip a test."""


class _EndTest(Exception):
    """Leaves a test from one of its subtests, whose outcome is already recorded."""


# Decorators


def skip(reason: Any) -> Any:
    if not isinstance(reason, str) and callable(reason):
        return skip("")(reason)

    def decorate(target: Any) -> Any:
        if not isinstance(target, type):
            target = _skipping_twin(target, reason)
        target.__unittest_skip__ = True
        target.__unittest_skip_why__ = reason
        return target

    return decorate


def _skipping_twin(function: Any, reason: str) -> Any:
    def twin(*args: Any, **kwargs: Any) -> NoReturn:
        raise SkipTest(reason)

    from functools import update_wrapper

    return update_wrapper(twin, function)


def skipIf(condition: object, reason: str) -> Any:
    return skip(reason) if condition else lambda target: target


def skipUnless(condition: object, reason: str) -> Any:
    return skipIf(not condition, reason)


def expectedFailure(test_item: Any) -> Any:
    test_item.__unittest_expecting_failure__ = True
    return test_item


# Cleanups


def _enter(manager: Any, add_cleanup: Callable[..., None]) -> Any:
    kind = type(manager)
    if not (hasattr(kind, "__enter__") and hasattr(kind, "__exit__")):
        raise TypeError(f"'{strclass(kind)}' object does not support the context manager protocol")
    value = kind.__enter__(manager)
    add_cleanup(kind.__exit__, manager, None, None, None)
    return value


def _drain(cleanups: list[Cleanup]) -> list[Exception]:
    """Calls them all, the last first, and returns what they raised."""
    errors = []
    while cleanups:
        function, args, kwargs = cleanups.pop()
        try:
            function(*args, **kwargs)
        except Exception as error:
            errors.append(error)
    return errors


def addModuleCleanup(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
    _module_cleanups.append((function, args, kwargs))


def enterModuleContext(cm: Any) -> Any:
    return _enter(cm, addModuleCleanup)


def doModuleCleanups() -> None:
    for error in _drain(_module_cleanups):
        raise error


# Running


def _warn(message: str, category: type[Warning]) -> None:
    import warnings

    warnings.warn(message, category, skip_file_prefixes=("<frozen unittest",))


class _Run:
    """One run of a test. It passes on to `result` what happens in each part of the test."""

    def __init__(self, test: TestCase, result: Any) -> None:
        self.test = test
        self.result = result
        self.success = True
        self.subtest: _SubTest | None = None
        self.excuses_failure = False
        self.excused: Any = None

    def attempt(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
        try:
            function(*args, **kwargs)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.record(self.test, error)

    def record(self, test: TestCase, error: BaseException) -> None:
        if isinstance(error, _EndTest):
            return
        if self.excuses_failure and not isinstance(error, SkipTest):
            self.excused = exc_info_of(error)
            return
        self.success = False
        if self.result is None:
            return
        if isinstance(error, SkipTest):
            self.report("addSkip", test, str(error))
        elif test is not self.test:
            self.result.addSubTest(self.test, test, exc_info_of(error))
        elif isinstance(error, test.failureException):
            self.result.addFailure(test, exc_info_of(error))
        else:
            self.result.addError(test, exc_info_of(error))

    def report(self, method: str, test: TestCase, *details: Any) -> None:
        """For the outcomes that a result class of one's own may know nothing of."""
        if hasattr(self.result, method):
            getattr(self.result, method)(test, *details)
            return
        _warn(f"TestResult has no {method} method, so this is not reported as such", RuntimeWarning)
        if method == "addUnexpectedSuccess":
            self.result.addFailure(test, exc_info_of(AssertionError("unexpected success")))
        else:
            self.result.addSuccess(test)

    def perform(self, method: Callable[[], Any], expects_failure: bool) -> None:
        test, start = self.test, now()
        self.attempt(test._callSetUp)
        if self.success:
            self.excuses_failure = expects_failure
            self.attempt(test._callTestMethod, method)
            self.excuses_failure = False
            self.attempt(test._callTearDown)
        test.doCleanups()
        if hasattr(self.result, "addDuration"):
            self.result.addDuration(test, now() - start)
        if not self.success:
            return
        if not expects_failure:
            self.result.addSuccess(test)
        elif self.excused:
            self.report("addExpectedFailure", test, self.excused)
        else:
            self.report("addUnexpectedSuccess", test)


class _SubTestBlock:
    """The `with` statement of a subtest. Without a run to report to, it catches nothing."""

    def __init__(self, run: _Run | None, message: object, params: dict[str, Any]) -> None:
        self._run = run if run and hasattr(run.result, "addSubTest") else None
        self._message = message
        self._params = params

    def __enter__(self) -> None:
        run = self._run
        if run is None:
            return
        self._outer, self._was_successful = run.subtest, run.success
        params = dict(self._params)
        for name, value in run.subtest.params.items() if run.subtest else ():
            params.setdefault(name, value)
        self._subtest = run.subtest = _SubTest(run.test, self._message, params)
        run.success = True

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        run = self._run
        if run is None:
            return False
        run.subtest = self._outer
        is_caught = kind is not None and not isinstance(error, KeyboardInterrupt)
        if is_caught:
            run.record(self._subtest, error)
        elif kind is None and run.success:
            run.result.addSubTest(run.test, self._subtest, None)
        run.success = run.success and self._was_successful
        if run.excused if run.success else getattr(run.result, "failfast", False):
            raise _EndTest
        return is_caught


class TestCase(Assertions):
    _class_cleanups: list[Cleanup] = []  # noqa: RUF012
    _current_run: _Run | None = None
    tearDown_exceptions: list[Any]

    def __init_subclass__(cls, **kwargs: Any) -> None:
        cls._class_cleanups = []
        super().__init_subclass__(**kwargs)

    def __init__(self, methodName: str = "runTest") -> None:
        self._testMethodName = methodName
        self._cleanups: list[Cleanup] = []
        self._testMethodDoc: str | None = "No test"
        if hasattr(self, methodName):
            self._testMethodDoc = getattr(getattr(self, methodName), "__doc__", None)
        elif methodName != "runTest":
            raise ValueError(f"no such test method in {type(self)}: {methodName}")

    def setUp(self) -> None:
        pass

    def tearDown(self) -> None:
        pass

    @classmethod
    def setUpClass(cls) -> None:
        pass

    @classmethod
    def tearDownClass(cls) -> None:
        pass

    def id(self) -> str:
        return f"{strclass(type(self))}.{self._testMethodName}"

    def shortDescription(self) -> str | None:
        return _first_line(self._testMethodDoc)

    def countTestCases(self) -> int:
        return 1

    def defaultTestResult(self) -> TestResult:
        return TestResult()

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash((type(self), self._identity()))

    def _identity(self) -> object:
        return self._testMethodName

    def __str__(self) -> str:
        return f"{self._testMethodName} ({strclass(type(self))}.{self._testMethodName})"

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} testMethod={self._testMethodName}>"

    def skipTest(self, reason: str) -> NoReturn:
        raise SkipTest(reason)

    def subTest(self, msg: object = _NO_MESSAGE, **params: Any) -> _SubTestBlock:
        return _SubTestBlock(self._current_run, msg, params)

    def addCleanup(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
        self._cleanups.append((function, args, kwargs))

    def enterContext(self, cm: Any) -> Any:
        return _enter(cm, self.addCleanup)

    def doCleanups(self) -> bool:
        run = self._current_run or _Run(self, None)
        while self._cleanups:
            function, args, kwargs = self._cleanups.pop()
            run.attempt(self._callCleanup, function, *args, **kwargs)
        return run.success

    @classmethod
    def addClassCleanup(cls, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
        cls._class_cleanups.append((function, args, kwargs))

    @classmethod
    def enterClassContext(cls, cm: Any) -> Any:
        return _enter(cm, cls.addClassCleanup)

    @classmethod
    def doClassCleanups(cls) -> None:
        cls.tearDown_exceptions = [exc_info_of(error) for error in _drain(cls._class_cleanups)]

    # A subclass that runs its parts in an event loop overrides these four.

    def _callSetUp(self) -> None:
        self.setUp()

    def _callTestMethod(self, method: Callable[[], Any]) -> None:
        if method() is not None:
            message = "It is deprecated to return a value that is not None from a test case"
            _warn(f"{message} ({method})", DeprecationWarning)

    def _callTearDown(self) -> None:
        self.tearDown()

    def _callCleanup(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
        function(*args, **kwargs)

    def _skip_reason(self, method: object) -> str | None:
        for holder in (type(self), method):
            if getattr(holder, "__unittest_skip__", False):
                return getattr(holder, "__unittest_skip_why__", "")
        return None

    def run(self, result: Any = None) -> Any:
        if result is not None:
            return self._run_into(result)
        result = self.defaultTestResult()
        getattr(result, "startTestRun", lambda: None)()
        try:
            return self._run_into(result)
        finally:
            getattr(result, "stopTestRun", lambda: None)()

    def _run_into(self, result: Any) -> Any:
        result.startTest(self)
        run = self._current_run = _Run(self, result)
        try:
            method = getattr(self, self._testMethodName)
            reason = self._skip_reason(method)
            if reason is None:
                mark = "__unittest_expecting_failure__"
                run.perform(method, getattr(self, mark, False) or getattr(method, mark, False))
            else:
                run.report("addSkip", self, reason)
        finally:
            self._current_run = None
            result.stopTest(self)
        return result

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.run(*args, **kwargs)

    def debug(self) -> None:
        method = getattr(self, self._testMethodName)
        reason = self._skip_reason(method)
        if reason is not None:
            raise SkipTest(reason)
        self._callSetUp()
        self._callTestMethod(method)
        self._callTearDown()
        while self._cleanups:
            function, args, kwargs = self._cleanups.pop()
            self._callCleanup(function, *args, **kwargs)


def _first_line(doc: str | None) -> str | None:
    return doc.strip().partition("\n")[0].strip() if doc else None


class FunctionTestCase(TestCase):
    def __init__(
        self,
        testFunc: Callable[[], Any],
        setUp: Callable[[], Any] | None = None,
        tearDown: Callable[[], Any] | None = None,
        description: str | None = None,
    ) -> None:
        super().__init__()
        self._function = testFunc
        self._before = setUp
        self._after = tearDown
        self._description = description

    def setUp(self) -> None:
        if self._before is not None:
            self._before()

    def tearDown(self) -> None:
        if self._after is not None:
            self._after()

    def runTest(self) -> None:
        self._function()

    def id(self) -> str:
        return self._function.__name__

    def shortDescription(self) -> str | None:
        if self._description is not None:
            return self._description
        return _first_line(self._function.__doc__)

    def _identity(self) -> object:
        return self._function, self._before, self._after, self._description

    def __str__(self) -> str:
        return f"{strclass(type(self))} ({self.id()})"

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} tec={self._function}>"


class _SubTest(TestCase):
    """What a result is told about a subtest."""

    def __init__(self, test_case: TestCase, message: object, params: dict[str, Any]) -> None:
        super().__init__()
        self.test_case = test_case
        self.params = params
        self.failureException = test_case.failureException
        self._message = message

    def _label(self) -> str:
        parts = [] if self._message is _NO_MESSAGE else [f"[{self._message}]"]
        if self.params:
            parts.append(f"({', '.join(f'{k}={v!r}' for k, v in self.params.items())})")
        return " ".join(parts) or "(<subtest>)"

    def id(self) -> str:
        return f"{self.test_case.id()} {self._label()}"

    def shortDescription(self) -> str | None:
        return self.test_case.shortDescription()

    def __str__(self) -> str:
        return f"{self.test_case} {self._label()}"
