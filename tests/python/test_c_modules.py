"""Builds the modules of tests/c_modules with mpyld, and runs the programs beside them."""

import os
import shutil
import subprocess
import tempfile
import unittest
from contextlib import chdir
from pathlib import Path

MPYC, MPYDUMP, MPYLD, MPYRUN = (os.environ[name] for name in ("MPYC", "MPYDUMP", "MPYLD", "MPYRUN"))
TESTS = Path(__file__).resolve().parents[1]
SOURCES = TESTS / "c_modules"
ENVIRONMENT = os.environ | {"MICROPYPATH": f".:{TESTS / 'support'}"}
C_FLAGS = "-std=gnu99 -Os -fpic -fno-common -fno-stack-protector -U_FORTIFY_SOURCE -Wall -Werror"

# Fills the heap, and gives it back a little at a time until each action has succeeded. A module
# whose mpy_init() fails stays loaded, so the heap has room for many of those.
STARVED = """
import io
ballast = [None] * 16000
def starve(action, step=2):
    count = failures = 0
    for _ in (1, 2, 3):  # A first failure frees the VM's reserve.
        try:
            while True:
                ballast[count] = (count, count, count)
                count += 1
        except MemoryError:
            pass
    while True:
        try:
            result = action()
            break
        except MemoryError:
            failures += 1
        end = count - step * failures
        while count > end:
            count -= 1
            ballast[count] = None
    for i in range(count):
        ballast[i] = None
    assert failures > 0
    return result
c = starve(lambda: __import__("c_values"), 20)
k = starve(lambda: __import__("c_classes"), 20)
assert starve(lambda: c.halves(40, False)) == [i / 2 for i in range(40)]
assert starve(lambda: c.invert({i: (i, 0.5) for i in range(20)}))[0][19, 0.5] == 19
assert starve(lambda: c.append_squares([1.5], 30)) == (31, 1.5)
assert starve(lambda: list(k.Vector(50)(1) * 2))[-1] == 100
assert starve(lambda: k.open_pipe(io.BytesIO(b"a" * 500)).read()) == b"A" * 500
print("survived")
"""


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT, timeout=200)


def build(source):
    for command in (
        [MPYLD, "--preprocess", "-o", "config.h", source],
        ["cc", *C_FLAGS.split(), "-I.", f"-I{SOURCES}", "-c", "-o", f"{source.stem}.o", source],
        [MPYLD, "--qstrs", "config.h", f"{source.stem}.o"],
    ):
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def linked_file(relocations):
    """A module called m.mpy, with one word of code."""
    return b"M\x06\x0b\x1f\x01\x00\x0am.mpy\0\x42" + bytes(8) + b"\x10" + relocations + b"\xff"


class CModules(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.enterClassContext(chdir(cls.enterClassContext(tempfile.TemporaryDirectory())))
        for source in SOURCES.glob("*.c"):
            build(source)

    def check_programs(self, *interpreter):
        for program in sorted(SOURCES.glob("*.py")):
            with self.subTest(program.name):
                result = run(*interpreter, shutil.copy(program, "."))
                self.assertEqual(result.stderr, "")
                self.assertEqual(result.stdout, program.with_suffix(".exp").read_text())

    def check(self, source, *options, output="", problem=""):
        result = run(MPYRUN, *options, "-c", source)
        self.assertIn(problem, result.stderr)
        self.assertEqual(bool(result.returncode), bool(problem), result.stderr)
        self.assertEqual(result.stdout, output)

    def test_programs(self):
        self.check_programs(MPYRUN)

    def test_programs_with_a_collection_at_every_allocation(self):
        self.check_programs(MPYRUN, "-X", "gcstress")

    @unittest.skipUnless(shutil.which("micropython"), "it needs micropython")
    def test_programs_on_the_reference(self):
        self.check_programs("micropython")

    def test_the_python_dialect(self):
        source = (
            "import c_classes as c, c_values as v; print(list(c.Vector(2)(4)), v.up_to_nul('a'))"
        )
        self.check(source, "-X", "dialect=python", output="[4, 5] ('a', True)\n")

    def test_a_half_in_python_is_merged_in(self):
        Path("half.py").write_text("def twice(x):\n    return scale(x, 0, 0)[0]\n")
        self.assertEqual(run(MPYC, "half.py").returncode, 0)
        self.assertEqual(
            run(MPYDUMP, "--merge", "-o", "whole.mpy", "c_values.mpy", "half.mpy").stderr, ""
        )
        self.check("import whole; print(whole.twice(21))", output="42\n")

    def test_each_import_has_its_own_variables(self):
        self.check(
            "import sys, gc, c_values as a; a.keep(1); del sys.modules['c_values']\n"
            "keep = a.keep; del a; import c_values as b; gc.collect(); print(b.keep(2), keep(3))",
            output="None 1\n",
        )

    def test_what_c_no_longer_holds_is_collected(self):
        self.check(
            "import c_values as c, c_classes as k\n"
            "for i in range(20000): c.same([i, str(i), k.Vector(100, label=(i / 3,))])",
            "-X",
            "heapsize=512k",
        )

    def test_a_loop_over_a_container_takes_linear_steps(self):
        self.check(
            "import c_values as c\n"
            "print(c.append_squares([], 20000), c.invert({i: -i for i in range(20000)})[1])",
            "-X",
            "steps=2000000",
            output="(20000, 0) 20000\n",
        )

    def test_running_out_of_memory_anywhere(self):
        self.check(STARVED, "-X", "heapsize=1M", output="survived\n")

    def test_depth_is_limited(self):
        source = "import c_values as c\nx = []\nfor _ in range(10**5): x = [x]\nc.same(x)"
        self.check(source, problem="maximum recursion depth")
        source = "import c_values as c\ndef f(_): c.take_first([1], f)\nf(0)"
        self.check(source, problem="maximum recursion depth")

    def test_c_cannot_catch_a_stop(self):
        source = "import c_values as c\ndef spin():\n    while True: pass\nprint(c.guard(spin))"
        self.check(source, "-X", "steps=100000", problem="step")

    def test_a_subclass_must_make_its_base(self):
        source = "from c_classes import *\nclass S(Vector):\n    def __init__(s): s.total()\nS()"
        self.check(source, problem="TypeError: the 'S' object has not called super().__init__()")

    def test_a_sandbox_refuses_machine_code(self):
        result = run(MPYRUN, "-X", "sandbox", "c_values.mpy")
        self.assertIn("incompatible .mpy arch", result.stderr)

    def test_what_is_missing_is_refused_by_name(self):
        self.check(
            "import c_values; c_values.use_entry_of_compiled_python()",
            problem="NotImplementedError: the C module 'c_values.mpy' needs entry 48",
        )
        for relocations, problem in {
            bytes([(9 + 87) << 1 | 1, 0]): "needs an entry of the function table that is newer",
            bytes([7 << 1 | 1, 0]): "needs mp_native_obj_table",
            bytes([1, 2]): "has a relocation outside itself",
            bytes([3, 0, 2]): "has a relocation outside itself",
        }.items():
            Path("m.mpy").write_bytes(linked_file(relocations))
            self.check("import m", problem=f"the C module 'm.mpy' {problem}")


if __name__ == "__main__":
    unittest.main()
