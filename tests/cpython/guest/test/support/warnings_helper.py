"""Stands in for test.support.warnings_helper."""

import re
import sys
import warnings
from contextlib import contextmanager

from . import gc_collect
from .import_helper import import_module as import_deprecated  # noqa: F401


class Recorder:
    """Has the attributes of the latest warning."""

    def __init__(self, caught):
        self.caught = caught
        self.start = 0

    @property
    def warnings(self):
        return self.caught[self.start :]

    def __getattr__(self, name):
        return getattr(self.warnings[-1], name) if self.warnings else None

    def reset(self):
        self.start = len(self.caught)


@contextmanager
def check_warnings(*filters, quiet=None):
    module = sys.modules["warnings"]  # A test may have put a fresh copy there.
    with module.catch_warnings(record=True, action="always") as caught:
        yield Recorder(caught)
    unexpected = [each.message for each in caught]
    for pattern, category in filters or [("", Warning)]:
        matching = [
            each
            for each in unexpected
            if isinstance(each, category) and re.match(pattern, str(each), re.IGNORECASE)
        ]
        assert matching or quiet or not filters, f"no {category.__name__} matched {pattern!r}"
        unexpected = [each for each in unexpected if each not in matching]
    assert not unexpected, unexpected


@contextmanager
def check_no_warnings(test, message="", category=Warning, force_gc=False):
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", message, category)
        yield
        if force_gc:
            gc_collect()
    test.assertEqual(caught, [])


def check_no_resource_warning(test):
    return check_no_warnings(test, category=ResourceWarning, force_gc=True)


@contextmanager
def ignore_warnings(*, category):
    with warnings.catch_warnings(action="ignore", category=category):
        yield


def check_syntax_warning(test, statement, errtext="", *, lineno=1, offset=None):
    with test.assertWarns(SyntaxWarning) as caught:
        compile(statement, "<testcase>", "exec")
    test.assertEqual(caught.lineno, lineno)
