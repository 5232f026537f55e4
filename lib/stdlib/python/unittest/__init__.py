"""The unit testing framework."""

from .case import (
    FunctionTestCase,
    SkipTest,
    TestCase,
    addModuleCleanup,
    doModuleCleanups,
    enterModuleContext,
    expectedFailure,
    skip,
    skipIf,
    skipUnless,
)
from .loader import TestLoader, defaultTestLoader
from .main import TestProgram, main
from .result import TestResult
from .runner import TextTestResult, TextTestRunner
from .suite import BaseTestSuite, TestSuite

__all__ = [
    "BaseTestSuite",
    "FunctionTestCase",
    "SkipTest",
    "TestCase",
    "TestLoader",
    "TestProgram",
    "TestResult",
    "TestSuite",
    "TextTestResult",
    "TextTestRunner",
    "addModuleCleanup",
    "defaultTestLoader",
    "doModuleCleanups",
    "enterModuleContext",
    "expectedFailure",
    "main",
    "skip",
    "skipIf",
    "skipUnless",
]


def __getattr__(name: str) -> object:
    """Only those who use this class pay for importing asyncio."""
    if name != "IsolatedAsyncioTestCase":
        raise AttributeError(f"module 'unittest' has no attribute {name!r}")
    from .async_case import IsolatedAsyncioTestCase

    return IsolatedAsyncioTestCase
