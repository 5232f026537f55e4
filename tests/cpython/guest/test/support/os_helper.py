"""Stands in for test.support.os_helper. Each run has an empty directory to itself."""

import os
import shutil
import tempfile
from contextlib import contextmanager, suppress

from . import always, skipping, unchanged

TESTFN = TESTFN_ASCII = "@test_file"
FS_NONASCII = "\xe6"
TESTFN_NONASCII = TESTFN_UNICODE = TESTFN + FS_NONASCII
TESTFN_UNDECODABLE = TESTFN_UNENCODABLE = None

can_symlink = always(True)
fs_is_case_insensitive = always(False)
skip_unless_symlink = skip_unless_working_chmod = skip_if_dac_override = unchanged
make_bad_fd = skipping("it needs file descriptors")


def _if_present(remove):
    def attempt(path):
        with suppress(FileNotFoundError, NotADirectoryError):
            remove(path)

    return attempt


unlink, rmdir, rmtree = map(_if_present, (os.unlink, os.rmdir, shutil.rmtree))


def create_empty_file(path):
    with open(path, "wb"):
        pass


@contextmanager
def change_cwd(path, quiet=False):
    origin = os.getcwd()
    os.chdir(path)
    try:
        yield os.getcwd()
    finally:
        os.chdir(origin)


@contextmanager
def temp_dir(path=None, quiet=False):
    with tempfile.TemporaryDirectory() as folder:
        yield folder


@contextmanager
def temp_cwd(name=None, quiet=False):
    with temp_dir() as folder, change_cwd(folder) as current:
        yield current


class FakePath:
    def __init__(self, path):
        self.path = path

    def __fspath__(self):
        is_class = isinstance(self.path, type) and issubclass(self.path, BaseException)
        if is_class or isinstance(self.path, BaseException):
            raise self.path
        return self.path


class EnvironmentVarGuard:
    """os.environ, put back as it was on leaving."""

    def __init__(self):
        self.saved = dict(os.environ)

    def __getattr__(self, name):
        return getattr(os.environ, name)

    def __getitem__(self, name):
        return os.environ[name]

    def __contains__(self, name):
        return name in os.environ

    def set(self, name, value):
        os.environ[name] = value

    def unset(self, name):
        os.environ.pop(name, None)

    __setitem__, __delitem__ = set, unset

    def __enter__(self):
        return self

    def __exit__(self, *details):
        os.environ.clear()
        os.environ.update(self.saved)
