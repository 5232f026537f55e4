"""Finding the test modules under a directory."""

import os
import sys
from fnmatch import fnmatch
from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .loader import TestLoader


def _is_package(directory: str) -> bool:
    return os.path.isfile(os.path.join(directory, "__init__.py"))


class _Discovery:
    def __init__(self, loader: TestLoader, pattern: str, top: str) -> None:
        self.loader = loader
        self.pattern = pattern
        self.top = top
        self.open_packages: set[str] = set()  # Those whose load_tests() is running.

    def tests_in(self, directory: str) -> Iterator[Any]:
        if directory != self.top and directory not in self.open_packages:
            self.open_packages.add(directory)
            try:
                tests, is_complete = self._load(directory)
            finally:
                self.open_packages.remove(directory)
            yield tests
            if is_complete:
                return
        for name in sorted(os.listdir(directory)):
            path = os.path.join(directory, name)
            if os.path.isdir(path):
                yield from self.tests_in(path) if _is_package(path) else ()
            elif name.endswith(".py") and name[:-3].isidentifier() and fnmatch(name, self.pattern):
                yield self._load(path[:-3])[0]

    def _load(self, path: str) -> tuple[Any, bool]:
        """The tests of a module, and whether a package's own modules are to be left alone."""
        name = os.path.relpath(path, self.top).replace(os.sep, ".")
        try:
            module = import_module(name)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return self.loader._import_failure(name, error), True
        found_in = os.path.dirname(os.path.realpath(getattr(module, "__file__", None) or path))
        if found_in not in (os.path.realpath(path), os.path.realpath(os.path.dirname(path))):
            raise ImportError(
                f"{os.path.basename(path)!r} module incorrectly imported from {found_in!r}. "
                f"Expected {os.path.dirname(path)!r}. Is this module globally installed?"
            )
        tests = self.loader.loadTestsFromModule(module, pattern=self.pattern)
        return tests, hasattr(module, "load_tests")


def _directories_of_package(name: str) -> tuple[str, str]:
    """The directory of the package with this dotted name, and the one that it is imported from."""
    try:
        start = top = os.path.dirname(os.path.abspath(import_module(name).__file__ or ""))
    except ImportError:
        raise ImportError(f"Start directory is not importable: {name!r}") from None
    except AttributeError:
        raise TypeError("Can not use builtin modules as dotted module names") from None
    while _is_package(top):
        top = os.path.dirname(top)
    return start, top


def _put_on_path(directory: str) -> str:
    directory = os.path.abspath(directory)
    if directory not in sys.path:
        sys.path.insert(0, directory)
    return directory


def discover(loader: TestLoader, start: str, pattern: str, top: str | None) -> list[Any]:
    outer = loader._discovery
    top = _put_on_path(top) if top is not None else outer and outer.top
    if os.path.isdir(start):
        start = default_top = os.path.abspath(start)
    else:
        start, default_top = _directories_of_package(start)
    top = top or _put_on_path(default_top)
    if start != top and not _is_package(start):
        raise ImportError(f"Start directory is not importable: {start!r}")
    loader._discovery = discovery = _Discovery(loader, pattern, top)
    if outer:
        discovery.open_packages = outer.open_packages
    try:
        return list(discovery.tests_in(start))
    finally:
        loader._discovery = outer
