"""Stands in for test.support.import_helper."""

import sys
import unittest
from contextlib import contextmanager


def _import(name):
    module = __import__(name)
    return sys.modules.get(name, module)


def import_module(name, deprecated=False, *, required_on=()):
    try:
        return _import(name)
    except ImportError as error:
        raise unittest.SkipTest(str(error)) from None


def unload(name):
    sys.modules.pop(name, None)


def import_fresh_module(name, fresh=(), blocked=(), **options):
    """None if one of `fresh` is absent, as CPython's accelerators are from libmpy."""
    saved = dict(sys.modules)
    for loaded in saved:
        if loaded.partition(".")[0] in (name, *fresh, *blocked):
            unload(loaded)
    sys.modules.update(dict.fromkeys(blocked))
    try:
        try:
            for needed in fresh:
                _import(needed)
        except ImportError:
            return None
        return _import(name)
    finally:
        for each in (name, *fresh, *blocked):
            unload(each)
        sys.modules.update(saved)


@contextmanager
def DirsOnSysPath(*folders):
    saved = sys.path[:]
    sys.path.extend(folders)
    try:
        yield
    finally:
        sys.path[:] = saved
