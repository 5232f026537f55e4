"""The context managers behind assertRaises() and assertWarns()."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn, Self

    from ._asserts import Assertions


def compiled(pattern: Any) -> Any:
    if pattern is None or hasattr(pattern, "search"):
        return pattern
    import re

    return re.compile(pattern)


def _all_derive_from(classes: Any, base: type) -> bool:
    if isinstance(classes, tuple):
        return all(_all_derive_from(each, base) for each in classes)
    return isinstance(classes, type) and issubclass(classes, base)


class _Expectation:
    base: type
    base_in_words: str

    def __init__(self, test: Assertions, expected: Any, pattern: Any = None) -> None:
        self.test_case = test
        self.expected = expected
        self.expected_regex = compiled(pattern)
        self.msg = None
        self._source = ""

    def apply(self, method: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Checks a call of `args[0]`, or without `args` returns itself for a `with` statement."""
        if not _all_derive_from(self.expected, self.base):
            raise TypeError(f"{method}() arg 1 must be {self.base_in_words}")
        if not args:
            self.msg = kwargs.pop("msg", None)
            for name in kwargs:
                raise TypeError(f"{name!r} is an invalid keyword argument for this function")
            return self
        function = args[0]
        self._source = f" by {getattr(function, '__name__', None) or function}"
        with self:
            function(*args[1:], **kwargs)
        return None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        raise NotImplementedError

    def _matches(self, value: object) -> bool:
        return self.expected_regex is None or bool(self.expected_regex.search(str(value)))

    def _fail_to_match(self, value: object) -> NoReturn:
        self.test_case._reject(
            self.msg, f'"{self.expected_regex.pattern}" does not match "{value}"'
        )

    def _fail_to_occur(self, verb: str) -> NoReturn:
        name = getattr(self.expected, "__name__", self.expected)
        self.test_case._reject(self.msg, f"{name} not {verb}{self._source}")


class Raises(_Expectation):
    base = BaseException
    base_in_words = "an exception type or tuple of exception types"

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind is None:
            self._fail_to_occur("raised")
        if not isinstance(error, self.expected):
            return False
        # Its frames would keep alive objects that the test may expect to be collected.
        self.exception = error.with_traceback(None)
        if not self._matches(error):
            self._fail_to_match(error)
        return True


class Warns(_Expectation):
    base = Warning
    base_in_words = "a warning type or tuple of warning types"

    def __enter__(self) -> Self:
        import warnings

        self._recorder = warnings.catch_warnings(record=True)
        self.warnings = self._recorder.__enter__()
        for category in self.expected if isinstance(self.expected, tuple) else [self.expected]:
            warnings.simplefilter("always", category)
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> Any:
        self._recorder.__exit__(kind, error, traceback)
        if kind is not None:
            return False
        candidates = [each for each in self.warnings if isinstance(each.message, self.expected)]
        for each in candidates:
            if self._matches(each.message):
                self.warning, self.filename, self.lineno = each.message, each.filename, each.lineno
                return False
        if candidates:
            self._fail_to_match(candidates[0].message)
        self._fail_to_occur("triggered")
