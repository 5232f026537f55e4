# no reference: MicroPython's modules, with checks that it lacks
import gc
import io
import os
import sys
import time

import micropython

from checks import raises


def output_of(function, *args):
    sys.stdout = captured = io.StringIO()
    try:
        function(*args)
    finally:
        sys.stdout = sys.__stdout__
    return captured.getvalue()


def test_gc_figures():
    gc.collect()
    used = gc.mem_alloc()
    blocks = [None] * 100  # An array that a list has outgrown or dropped might still be seen.
    for i in range(100):
        blocks[i] = bytearray(1000)
    assert 100_000 <= gc.mem_alloc() - used < 120_000
    assert gc.mem_free() > 0
    gc.disable()
    for i in range(100):
        blocks[i] = None
    assert gc.collect() >= 90
    gc.enable()
    assert gc.mem_alloc() - used < 20_000


def test_gc_switches():
    gc.disable()
    assert not gc.isenabled()
    gc.enable()
    assert gc.isenabled() and gc.threshold() == -1
    gc.threshold(4100)
    assert gc.threshold() == 4096
    gc.threshold(-1)


def test_heap_lock():
    micropython.heap_lock()
    micropython.heap_lock()
    try:
        bytearray(100)
        was_refused = False
    except MemoryError:
        was_refused = True
    depth = micropython.heap_unlock()
    micropython.heap_unlock()
    assert was_refused and depth == 1
    assert micropython.heap_unlock() == micropython.heap_locked() == 0


def test_reports():
    assert "GC: total: " in output_of(micropython.mem_info)
    assert "h=" in output_of(micropython.mem_info, 1)
    assert output_of(micropython.qstr_info).startswith("qstr pool: ")
    assert "Q('test_reports')" in output_of(micropython.qstr_info, 1)
    assert micropython.stack_use() > 0


def test_opt_level():
    micropython.opt_level(1)
    assert micropython.opt_level() == 1
    exec("assert False")
    micropython.opt_level(0)
    raises(ValueError, micropython.opt_level, -1)
    raises(TypeError, micropython.kbd_intr, "x")
    assert getattr(micropython, "const")(5) == 5


def test_schedule():
    calls = []

    def flood(_):
        calls.append(raises(RuntimeError, lambda: [micropython.schedule(id, 0) for _ in range(9)]))

    micropython.schedule(flood, None)
    time.sleep_ms(0)
    assert len(calls) == 1


def test_ring():
    ring = micropython.RingIO(bytearray(6))
    assert (ring.write(b"abcd"), ring.read(3), ring.write(b"e\nfghi")) == (4, b"abc", 4)
    assert (ring.any(), ring.readline(), ring.read(), ring.read()) == (5, b"de\n", b"fg", b"")
    assert repr(micropython.RingIO(1)) == "<RingIO>"
    raises(ValueError, micropython.RingIO, -1)


def test_ticks():
    last = time.ticks_add(0, -1)
    assert time.ticks_add(last, 2) == 1
    assert (time.ticks_diff(1, last), time.ticks_diff(last, 1)) == (2, -2)
    raises(OverflowError, time.ticks_add, 0, last)
    for clock in (time.ticks_ms, time.ticks_us, time.ticks_cpu):
        before = clock()
        time.sleep_us(1100)
        assert time.ticks_diff(clock(), before) > 0


def test_sys():
    assert sys.implementation.name == sys.implementation[0] == "micropython"
    assert sys.implementation._mpy & 0x3FF == 774
    assert sys.version_info.major == 3 and sys.maxsize == 2**63 - 1
    assert sys.intern("".join(["not", " a name"])) is sys.intern("".join(["not a", " name"]))
    raises(TypeError, sys.intern, b"")
    assert raises(SystemExit, sys.exit, 3).args == (3,)
    assert sys.atexit(id) is None and sys.atexit(None) is id
    assert repr(sys.stderr.buffer) == "<io.FileIO 2>"


def test_exceptions():
    assert sys.exc_info() == (None, None, None)
    try:
        raise KeyError("key")
    except KeyError as error:
        assert sys.exc_info()[:2] == (KeyError, error) and sys.exception() is error
        assert "in test_exceptions\nKeyError: " in output_of(sys.print_exception, error)
    assert output_of(sys.print_exception, "text") == "'text'\n"


def test_os():
    os.putenv("LIBMPY_TEST", "1")
    assert os.getenv("LIBMPY_TEST") == os.environ["LIBMPY_TEST"] == "1"
    os.unsetenv("LIBMPY_TEST")
    assert os.getenv("LIBMPY_TEST") is None
    os.mkdir("outer")
    os.mkdir("outer/inner")
    assert [entry[:2] for entry in os.ilistdir("outer")] == [("inner", 0x4000)]


for name in sorted(globals()):
    if name.startswith("test_"):
        globals()[name]()
print("ok")
