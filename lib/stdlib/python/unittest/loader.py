"""TestLoader, which makes suites from classes, modules and dotted names."""

import sys
from importlib import import_module

from .case import FunctionTestCase, SkipTest, TestCase
from .suite import TestSuite
from .util import strclass, three_way_cmp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, NoReturn

_MODULE = type(sys)
_FUNCTION = type(strclass)


class _FailedTest(TestCase):
    """Takes the place of what could not be loaded, and raises the error when it is run."""

    def __init__(self, name: str, error: BaseException) -> None:
        def raise_error() -> NoReturn:
            raise error

        setattr(self, name, raise_error)
        super().__init__(name)


def _is_test_class(value: object) -> bool:
    is_case = isinstance(value, type) and issubclass(value, TestCase)
    return is_case and value not in (TestCase, FunctionTestCase)


def _needs_import(package: Any, name: str) -> bool:
    member = getattr(package, name, None)
    return member is None or (isinstance(member, _MODULE) and member.__name__ not in sys.modules)


class TestLoader:
    testMethodPrefix = "test"
    sortTestMethodsUsing: Any = staticmethod(three_way_cmp)
    testNamePatterns: list[str] | None = None
    suiteClass: Any = TestSuite

    def __init__(self) -> None:
        self.errors: list[str] = []
        self._discovery: Any = None  # The one in progress, which load_tests() may continue.

    def getTestCaseNames(self, testCaseClass: type) -> list[str]:
        names = [
            name
            for name in sorted(dir(testCaseClass))
            if name.startswith(self.testMethodPrefix)
            and callable(getattr(testCaseClass, name))
            and self._is_selected(f"{strclass(testCaseClass)}.{name}")
        ]
        if self.sortTestMethodsUsing not in (None, three_way_cmp):
            from functools import cmp_to_key

            names.sort(key=cmp_to_key(self.sortTestMethodsUsing))
        return names

    def _is_selected(self, full_name: str) -> bool:
        if self.testNamePatterns is None:
            return True
        from fnmatch import fnmatchcase

        return any(fnmatchcase(full_name, pattern) for pattern in self.testNamePatterns)

    def loadTestsFromTestCase(self, testCaseClass: Any) -> Any:
        if issubclass(testCaseClass, TestSuite):
            raise TypeError(
                "Test cases should not be derived from TestSuite. "
                "Maybe you meant to derive from TestCase?"
            )
        if testCaseClass in (TestCase, FunctionTestCase):
            return self.suiteClass([])
        names = self.getTestCaseNames(testCaseClass)
        if not names and hasattr(testCaseClass, "runTest"):
            names = ["runTest"]
        return self.suiteClass([testCaseClass(name) for name in names])

    def loadTestsFromModule(self, module: Any, *, pattern: str | None = None) -> Any:
        members = [getattr(module, name) for name in sorted(dir(module))]
        classes = [member for member in members if _is_test_class(member)]
        tests = self.suiteClass([self.loadTestsFromTestCase(cls) for cls in classes])
        load_tests = getattr(module, "load_tests", None)
        if load_tests is None:
            return tests
        try:
            return load_tests(self, tests, pattern)
        except Exception as error:
            return self._failure(module.__name__, "Failed to call load_tests:", error)

    def loadTestsFromNames(self, names: Iterable[str], module: Any = None) -> Any:
        return self.suiteClass([self.loadTestsFromName(name, module) for name in names])

    def loadTestsFromName(self, name: str, module: Any = None) -> Any:
        parts = name.split(".")
        owner, target = None, module
        for count, part in enumerate(parts, 1):
            is_package = module is None and hasattr(target, "__path__")
            if target is None or (is_package and _needs_import(target, part)):
                try:
                    owner, target = target, import_module(".".join(parts[:count]))
                except ImportError as error:
                    return self._import_failure(part, error)
                continue
            try:
                owner, target = target, getattr(target, part)
            except AttributeError as error:
                return self._failure(part, "Failed to access attribute:", error)
        return self._load_object(owner, parts[-1], target)

    def _load_object(self, owner: Any, name: str, target: Any) -> Any:
        if isinstance(target, _MODULE):
            return self.loadTestsFromModule(target)
        if _is_test_class(target):
            return self.loadTestsFromTestCase(target)
        if isinstance(target, TestSuite):
            return target
        if isinstance(target, _FUNCTION) and _is_test_class(owner):
            test = owner(name)
            if not isinstance(getattr(test, name), _FUNCTION):  # A static method makes its tests.
                return self.suiteClass([test])
        if not callable(target):
            raise TypeError(f"don't know how to make test from: {target}")
        made = target()
        if not isinstance(made, (TestSuite, TestCase)):
            raise TypeError(f"calling {target} returned {made}, not a test")
        return made if isinstance(made, TestSuite) else self.suiteClass([made])

    def discover(
        self, start_dir: str, pattern: str = "test*.py", top_level_dir: str | None = None
    ) -> Any:
        from ._discover import discover

        return self.suiteClass(discover(self, start_dir, pattern, top_level_dir))

    def _failure(self, name: str, heading: str, error: BaseException) -> Any:
        from traceback import format_exception

        self.errors.append(f"{heading}\n{''.join(format_exception(error))}")
        return self.suiteClass([_FailedTest(name, error)])

    def _import_failure(self, name: str, error: BaseException) -> Any:
        if isinstance(error, SkipTest):
            return self.suiteClass([_FailedTest(name, error)])
        self._failure(name, f"Failed to import test module: {name}", error)
        return self.suiteClass([_FailedTest(name, ImportError(self.errors[-1]))])


defaultTestLoader = TestLoader()
