"""Our stand-in for CPython's test.support: what the files that we run use of it.

It behaves alike on libmpy and CPython, so a test that it skips counts for neither.
"""

import gc
import io
import os
import sys
import unittest
from contextlib import contextmanager, nullcontext

verbose = 0
is_emscripten = is_wasi = is_android = is_jython = False
has_strftime_extensions = True
MISSING_C_DOCSTRINGS = True
HAVE_DOCSTRINGS = False
MAX_Py_ssize_t = sys.maxsize
NHASHBITS = 64
LOOPBACK_TIMEOUT = SHORT_TIMEOUT = LONG_TIMEOUT = 10.0
PIPE_MAX_SIZE = 1 << 22
_1M, _1G, _2G, _4G = 1 << 20, 1 << 30, 1 << 31, 1 << 32
real_max_memuse = max_memuse = 0

INTERNALS = "CPython marks it as a test of its internals"


class Error(Exception):
    pass


class TestFailed(Error):
    pass


def unchanged(target):
    return target


def always(result):
    return lambda *args, **kwargs: result


def skipping(reason):
    def skip(*args, **kwargs):
        raise unittest.SkipTest(reason)

    return skip


cpython_only = refcount_test = requires_legacy_unicode_capi = unittest.skip(INTERNALS)
requires_docstrings = unittest.skip("it reads the docstrings of CPython's C code")
bigaddrspacetest = unittest.skip("it needs gigabytes")
bigmemtest = always(bigaddrspacetest)
requires_debug_ranges = always(unittest.skip(INTERNALS))
requires_fork = requires_subprocess = always(unittest.skip("it needs another process"))
requires_resource = always(unittest.skip("CPython runs it only on request"))
requires_mac_ver = requires_zlib = skip_if_sanitizer = always(unchanged)
no_tracing = requires_IEEE_754 = skip_if_pgo_task = skip_if_buggy_ucrt_strfptime = unchanged
run_with_tz = always(unittest.skip("it changes the time zone of the process"))
check_sanitizer = is_resource_enabled = with_pymalloc = always(False)
has_no_debug_ranges = always(True)
reap_children = darwin_malloc_err_warning = setswitchinterval = always(None)
maybe_get_event_loop_policy = run_unittest = run_doctest = always(None)
SuppressCrashReport = infinite_recursion = always(nullcontext())
calcobjsize = calcvobjsize = check_sizeof = skipping("it measures CPython's objects")
check_free_after_iterating = skipping("it needs reference counts")
requires = open_urlresource = skipping("CPython runs it only on request")
wait_process = skip_if_broken_multiprocessing_synchronize = skipping("it needs another process")


def requires_working_socket(*, module=False):
    return None if module else unittest.skip("it needs sockets")


def run_with_locale(*args):
    return unittest.skip("it changes the locale of the process")


def check_impl_detail(**implementations):
    """No guard names us, and none is told that it runs on CPython."""
    return bool(implementations) and not any(implementations.values())


def impl_detail(msg=None, **implementations):
    return unittest.skipUnless(check_impl_detail(**implementations), INTERNALS)


def gc_collect():
    # A finaliser can let go of more objects.
    for _ in range(3):
        gc.collect()


@contextmanager
def disable_gc():
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def findfile(name, subdir=""):
    return "/".join(filter(None, [sys.modules["test"].__path__[-1], subdir, name]))


def get_attribute(owner, name):
    if not hasattr(owner, name):
        raise unittest.SkipTest(f"{owner!r} has no attribute {name!r}")
    return getattr(owner, name)


class _Extreme:
    """Compares with anything as if their difference had this sign."""

    def __init__(self, sign):
        self.sign = sign

    def __eq__(self, other):
        return self.sign == 0 or other is self

    def __lt__(self, other):
        return self.sign < 0 and other is not self

    def __gt__(self, other):
        return self.sign > 0 and other is not self

    def __le__(self, other):
        return not self > other

    def __ge__(self, other):
        return not self < other


class _AlwaysEqual:
    def __eq__(self, other):
        return True


class _NeverEqual:
    def __eq__(self, other):
        return False

    def __hash__(self):
        return 1


ALWAYS_EQ, NEVER_EQ = _AlwaysEqual(), _NeverEqual()
LARGEST, SMALLEST = _Extreme(1), _Extreme(-1)
_ABSENT = object()


@contextmanager
def swap_attr(owner, name, value):
    old = getattr(owner, name, _ABSENT)
    setattr(owner, name, value)
    try:
        yield None if old is _ABSENT else old
    finally:
        if old is not _ABSENT:
            setattr(owner, name, old)
        elif hasattr(owner, name):
            delattr(owner, name)


@contextmanager
def swap_item(mapping, key, value):
    old = mapping.get(key, _ABSENT)
    mapping[key] = value
    try:
        yield None if old is _ABSENT else old
    finally:
        if old is _ABSENT:
            mapping.pop(key, None)
        else:
            mapping[key] = old


def patch(test, owner, name, value):
    test.enterContext(swap_attr(owner, name, value))


@contextmanager
def captured_output(name):
    with swap_attr(sys, name, io.StringIO()):
        yield getattr(sys, name)


def captured_stdout():
    return captured_output("stdout")


def captured_stderr():
    return captured_output("stderr")


def captured_stdin():
    return captured_output("stdin")


@contextmanager
def adjust_int_max_str_digits(digits):
    old = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(digits)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(old)


class catch_unraisable_exception:
    unraisable = None

    def __enter__(self):
        self.swap = swap_attr(sys, "unraisablehook", lambda info: setattr(self, "unraisable", info))
        self.swap.__enter__()
        return self

    def __exit__(self, *details):
        self.swap.__exit__(*details)
        self.unraisable = None


def check_syntax_error(test, statement, errtext="", *, lineno=None, offset=None):
    """The wording and the column are CPython's own affair, so they are not compared."""
    with test.assertRaises(SyntaxError) as caught:
        compile(statement, "<test string>", "exec")
    test.assertIsNotNone(caught.exception.lineno)
    if lineno is not None:
        test.assertEqual(caught.exception.lineno, lineno)


def check_disallow_instantiation(test, cls, *args, **kwargs):
    test.assertRaises(TypeError, cls, *args, **kwargs)


def check__all__(test, module, name_of_module=None, extra=(), not_exported=()):
    homes = name_of_module or module.__name__
    homes = (homes,) if isinstance(homes, str) else homes
    public = {
        name
        for name, value in vars(module).items()
        if name[0] != "_" and not isinstance(value, type(os))
        if getattr(value, "__module__", homes[0]) in homes
    }
    test.assertCountEqual(module.__all__, public - set(not_exported) | set(extra))


def detect_api_mismatch(reference, other, *, ignore=()):
    missing = set(dir(reference)) - set(dir(other)) - set(ignore)
    return {name for name in missing if not name.startswith("_") or name.endswith("__")}


class Matcher:
    def matches(self, record, **wanted):
        return all(
            value in record[key] if key in ("msg", "message") else value == record.get(key)
            for key, value in wanted.items()
        )
