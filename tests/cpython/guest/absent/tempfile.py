"""What the fixtures of tests use of tempfile. The harness removes whatever is left."""

import os
import shutil
from contextlib import contextmanager

_HOME = os.getcwd()
_numbers = iter(range(1 << 30))


def gettempdir():
    return _HOME


def mktemp(suffix="", prefix="tmp", dir=None):
    return f"{dir or _HOME}/{prefix}{next(_numbers)}{suffix}"


def mkstemp(*args, **kwargs):
    """Tests only close the descriptor, and there is none."""
    path = mktemp(*args, **kwargs)
    open(path, "w").close()
    return None, path


def mkdtemp(*args, **kwargs):
    os.mkdir(path := mktemp(*args, **kwargs))
    return path


def TemporaryFile(mode="w+b", **options):
    return open(mktemp(), mode, **options)


@contextmanager
def TemporaryDirectory(*args, **kwargs):
    path = mkdtemp(*args, **kwargs)
    try:
        yield path
    finally:
        shutil.rmtree(path)
