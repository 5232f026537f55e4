"""Test cases whose methods may be coroutines. Each test gets an event loop of its own."""

import asyncio
from contextvars import copy_context

from .case import TestCase

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class IsolatedAsyncioTestCase(TestCase):
    loop_factory: Any = None
    _runner: Any = None

    def __init__(self, methodName: str = "runTest") -> None:
        super().__init__(methodName)
        self._variables = copy_context()  # All the parts of a test share them.

    async def asyncSetUp(self) -> None:
        pass

    async def asyncTearDown(self) -> None:
        pass

    def addAsyncCleanup(self, function: Any, /, *args: Any, **kwargs: Any) -> None:
        self.addCleanup(function, *args, **kwargs)

    async def enterAsyncContext(self, cm: Any) -> Any:
        kind = type(cm)
        if not (hasattr(kind, "__aenter__") and hasattr(kind, "__aexit__")):
            name = f"{kind.__module__}.{kind.__qualname__}"
            raise TypeError(
                f"'{name}' object does not support the asynchronous context manager protocol"
            )
        entered = await kind.__aenter__(cm)
        self.addAsyncCleanup(kind.__aexit__, cm, None, None, None)
        return entered

    def _complete(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Calls the function, and runs the coroutine that it may return."""
        if self._runner is None:
            self._runner = asyncio.Runner(debug=True, loop_factory=type(self).loop_factory)
            self._runner.get_loop()
        result = self._variables.run(function, *args, **kwargs)
        if asyncio.iscoroutine(result) and hasattr(result, "__await__"):
            return self._runner.run(result, context=self._variables)
        return result

    def _close_loop(self) -> None:
        runner, self._runner = self._runner, None
        if runner is not None:
            runner.close()

    def _callSetUp(self) -> None:
        self._complete(self.setUp)
        self._complete(self.asyncSetUp)

    def _callTestMethod(self, method: Any) -> None:
        if self._complete(method) is not None:
            import warnings

            text = (
                f"It is deprecated to return a value that is not None from a test case ({method})"
            )
            warnings.warn(text, DeprecationWarning, stacklevel=4)

    def _callTearDown(self) -> None:
        self._complete(self.asyncTearDown)
        self._complete(self.tearDown)

    def _callCleanup(self, function: Any, /, *args: Any, **kwargs: Any) -> None:
        self._complete(function, *args, **kwargs)

    def run(self, result: Any = None) -> Any:
        try:
            return super().run(result)
        finally:
            self._close_loop()

    def debug(self) -> None:
        super().debug()
        self._close_loop()
