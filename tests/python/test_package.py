"""The ctypes package in examples/python."""

import gc
import io
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
import weakref
from contextlib import chdir, redirect_stdout
from pathlib import Path

import libmpy
from libmpy import VM, Status, mpy_cross

ROOT = Path(__file__).resolve().parents[2]


class Modules(unittest.TestCase):
    def test_a_module_survives_the_round_trip_and_runs(self):
        data = libmpy.compile("x = 6 * 7", "answer.py").to_bytes()
        self.assertEqual(data[:4], b"M\x06\x00\x1f")
        module = libmpy.Module.from_bytes(data)
        module.verify()
        self.assertEqual(module.to_bytes(), data)
        with VM() as vm:
            vm.run(module)
            self.assertEqual(vm["x"], 42)

    def test_inspection(self):
        module = libmpy.compile("import heron\ndef wade(depth): return 1")
        self.assertIn("wade(depth)", module.summary())
        self.assertIn("IMPORT_NAME", module.disassemble())
        self.assertEqual(module.inspect()["version"], 6)

    def test_a_syntax_error_has_a_place_and_can_be_pickled(self):
        with self.assertRaises(libmpy.CompileError) as caught:
            libmpy.compile("x = 1\ny = = 2", "bad.py")
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.kind, error.file, error.line), ("SyntaxError", "bad.py", 2))

    def test_damaged_and_unsuitable_files_are_refused(self):
        module = libmpy.compile("x = 1")
        with self.assertRaises(libmpy.Error) as caught:
            libmpy.Module.from_bytes(module.to_bytes()[:-2])
        self.assertEqual(caught.exception.status, Status.DAMAGED)
        module.check_target(0x306)
        self.assertRaises(libmpy.Error, module.check_target, 5)

    def test_modules_for_libmpy(self):
        self.assertEqual(libmpy.compile("", for_libmpy=True).inspect()["dialect"], "micropython")
        module = libmpy.compile("import sys; name = sys.implementation.name", dialect="python")
        self.assertEqual(module.inspect()["dialect"], "python")
        with VM(dialect="python") as vm:
            vm.run(module)
            self.assertEqual(vm["name"], "libmpy")
        self.assertRaises(ValueError, VM, dialect="cobol")

    def test_a_module_that_its_target_would_refuse_is_an_error(self):
        libmpy.compile("", emit="native", target=4870)
        self.assertRaises(libmpy.Error, libmpy.compile, "", emit="native", target=4870, arch="x64")
        self.assertRaises(libmpy.Error, libmpy.compile, "", target=4870, for_libmpy=True)

    def test_bad_options_are_refused(self):
        for options in (
            {"dialect": "cobol"},
            {"arch": "z80"},
            {"opt": -1},
            {"source_name": "a\0b"},
        ):
            self.assertRaises(ValueError, libmpy.compile, "", **options)


class Sandbox(unittest.TestCase):
    def setUp(self):
        self.printed = []
        self.vm = self.enterContext(VM(output=self.printed.append))

    def test_values_cross_both_ways(self):
        values = [None, True, -5, -(2**63), 7**9000, -0.5, "é\0", b"\xff", (), {(1, 2): [{}]}]
        self.vm["values"] = values
        self.assertEqual(self.vm.eval("values[:]"), values)
        self.assertIs(self.vm.eval("1 == 1"), True)
        self.assertRaises(TypeError, self.vm.__setitem__, "x", object())

    def test_output_is_captured(self):
        self.vm.add_file("greeting.py", "text = 'héllo'")
        self.vm.run("import greeting\nprint(greeting.text)")
        self.assertEqual("".join(self.printed), "héllo\n")

    def test_objects_stay_in_their_vm(self):
        self.vm.run("class Box:\n def __init__(s, a, b=0): s.total = a + b\n def me(s): return s")
        box = self.vm["Box"](1, b=2)
        self.assertEqual(box.me().total, 3)
        self.assertFalse(hasattr(box, "absent"))
        self.assertIn("Box", repr(box))
        self.assertTrue(self.vm.eval("lambda a, b: a is b")(box, box.me()))
        self.assertRaises(ValueError, VM().__setitem__, "box", box)

    def test_print_as_output_adds_no_newlines(self):
        with redirect_stdout(io.StringIO()) as printed, VM(output=print) as vm:
            vm.run("print(1, 2); print(3)")
        self.assertEqual(printed.getvalue(), "1 2\n3\n")

    def test_attributes_are_set_in_the_vm(self):
        self.vm.run("class Box: pass\nbox = Box()")
        box = self.vm["box"]
        box.size, box._handle = [3], 4
        self.assertEqual(self.vm.eval("box.size, box._handle"), ([3], 4))
        self.assertEqual(box._handle, 4)
        del box.size
        self.assertFalse(self.vm.eval("hasattr(box, 'size')"))
        self.assertRaises(AttributeError, setattr, self.vm.eval("object()"), "size", 1)

    def test_an_object_has_the_protocols_of_its_value(self):
        self.assertEqual([bool(self.vm.eval(x)) for x in ("set()", "{1}", "len")], [0, 1, 1])
        data = self.vm.eval("bytearray(b'abc')")
        data[0] = 65
        del data[1]
        self.assertEqual((list(data), len(data), data[-1], 65 in data), ([65, 99], 2, 99, True))
        self.assertRaises(IndexError, data.__getitem__, 2)
        squares = self.vm.eval("(n * n for n in range(4))")
        self.assertEqual(
            (next(squares), list(squares), next(squares, "end")), (0, [1, 4, 9], "end")
        )
        self.assertEqual(str(self.vm.eval("ValueError('why')")), "why")
        for protocol in (len, iter, next):
            self.assertRaises(TypeError, protocol, self.vm["len"])

    def test_objects_compare_as_their_values_do(self):
        self.assertEqual(data := self.vm.eval("bytearray(b'a')"), b"a")
        self.assertNotEqual(data, object())
        self.assertNotEqual(data, VM().eval("bytearray(b'a')"))
        self.assertEqual(self.vm.eval("{len: 1, range(2): 2}")[self.vm["len"]], 1)

    def test_a_vm_lists_its_globals(self):
        self.vm.run("a = globals = 1")
        self.assertEqual([name in self.vm for name in ("a", "b", "len", 0)], [1, 0, 0, 0])
        del self.vm["a"]
        self.assertEqual([name for name in self.vm if name[0] != "_"], ["globals"])
        self.assertRaises(KeyError, self.vm.__delitem__, "a")

    def test_callbacks_get_arguments_and_call_back(self):
        self.vm["twice"] = lambda function, start=0: function(function(start))
        self.assertEqual(self.vm.eval("twice(lambda n: n + 20, start=2)"), 42)

    def test_a_callback_raises_in_the_script(self):
        self.vm["look_up"] = {}.__getitem__
        self.vm.run("try: look_up('k')\nexcept KeyError as e: caught = e.args")
        self.assertEqual(self.vm["caught"], ("k",))

    def test_the_script_cannot_catch_what_is_for_the_host(self):
        self.vm["leave"] = sys.exit
        with self.assertRaises(SystemExit):
            self.vm.run("while True:\n try: leave()\n except BaseException: pass")
        self.assertEqual(self.vm.eval("sum(range(10 ** 6))"), 499999500000)

    def test_an_exception_has_its_traceback(self):
        with self.assertRaises(libmpy.Error) as caught:
            self.vm.run("def f():\n raise ValueError('no')\nf()", "s.py")
        self.assertEqual((caught.exception.kind, caught.exception.message), ("ValueError", "no"))
        self.assertEqual(caught.exception.frames, [("s.py", "<module>", 3), ("s.py", "f", 2)])

    def test_limits_hold_and_the_vm_goes_on(self):
        self.vm.steps = 10000
        self.assertRaises(libmpy.Stopped, self.vm.run, "while True: pass")
        self.assertGreaterEqual(self.vm.steps_used, 10000)
        self.vm.steps = None
        self.assertRaisesRegex(libmpy.Error, "MemoryError", self.vm.eval, "bytes(1 << 30)")
        self.assertRaises(libmpy.Error, self.vm.eval, "open('/dev/null')")
        self.assertEqual(self.vm.eval("1 + 1"), 2)

    def test_a_small_value_cannot_become_a_huge_copy(self):
        with VM(heap_limit=1 << 17) as vm:
            vm.run("a = []\nfor _ in range(60): a = [a, a]\nb = []\nb.append(b)")
            self.assertRaisesRegex(ValueError, "larger", vm.eval, "a")
            self.assertRaisesRegex(ValueError, "cyclic", vm.eval, "b")
            self.assertEqual(vm.eval("len(a)"), 2)

    def test_another_thread_can_interrupt(self):
        self.vm["started"] = lambda: threading.Thread(target=self.vm.interrupt).start()
        self.assertRaises(libmpy.Stopped, self.vm.run, "started()\nwhile True: pass")

    def test_a_closed_vm_refuses(self):
        function = self.vm.eval("len")
        self.vm["close"] = self.vm.close
        self.assertRaisesRegex(libmpy.Error, "own callback", self.vm.run, "close()")
        self.vm.close()
        self.vm.interrupt()
        self.assertRaises(ValueError, function, [])

    def test_garbage_can_be_collected_in_pieces_whose_pauses_are_counted(self):
        with VM(heap_limit=64 << 20) as vm:
            vm.run("rows = [[n] for n in range(200_000)]")
            vm.collect()
            vm.run("rows = [row + row for row in rows[:100_000]]")
            before = vm.heap_used
            vm.take_pauses()
            pieces = 1
            while vm.collect_for(0):
                pieces += 1
            self.assertLess(vm.heap_used, before)
            self.assertGreater(pieces, 1)
            vm.collect()
            pauses = vm.take_pauses()
            self.assertGreater(pauses.number, 0)
            self.assertTrue(0 < pauses.longest <= pauses.total)
            self.assertEqual(vm.take_pauses(), (0, 0, 0))

    def test_a_vm_and_its_callbacks_are_collected(self):
        vm = VM()
        vm["cycle"] = lambda vm=vm: vm
        reference = weakref.ref(vm)
        del vm
        gc.collect()
        self.assertIsNone(reference())


class Signals(unittest.TestCase):
    def setUp(self):
        self.handle(signal.SIGINT, signal.default_int_handler)
        self.vm = self.enterContext(VM(steps=10**10))

    def handle(self, number, handler):
        self.addCleanup(signal.signal, number, signal.signal(number, handler))

    def run_until(self, number, source):
        """Sends a signal to this process soon after the script has started."""
        timer = threading.Timer(0.01, os.kill, (os.getpid(), number))
        self.vm["start"] = timer.start
        self.vm.run(f"start()\n{source}")

    def test_ctrl_c_stops_a_script_that_calls_nothing(self):
        for source in ("while True: pass", "sum(range(10 ** 15))"):
            self.assertRaises(KeyboardInterrupt, self.run_until, signal.SIGINT, source)
            self.assertLess(self.vm.steps_used, 10**10)
            self.assertEqual(self.vm.eval("sum(range(10 ** 5))"), 4999950000)
        self.assertIs(signal.getsignal(signal.SIGINT), signal.default_int_handler)

    def test_an_interrupted_callback_does_not_return_none(self):
        self.vm["one"] = lambda: 1
        for _ in range(20):
            with self.assertRaises(KeyboardInterrupt):
                self.run_until(signal.SIGINT, "seen = set()\nwhile True: seen.add(one())")
            self.assertNotIn(None, self.vm.eval("globals().get('seen', ())"))

    def test_a_callback_can_handle_ctrl_c_itself(self):
        def shrug():
            with self.assertRaises(KeyboardInterrupt):
                signal.raise_signal(signal.SIGINT)

        self.vm["shrug"] = shrug
        self.assertEqual(self.vm.eval("shrug() or sum(range(10 ** 6))"), 499999500000)

    def test_what_another_handler_raises_reaches_the_host(self):
        self.handle(signal.SIGTERM, lambda number, frame: sys.exit(number))
        self.vm["nothing"] = lambda: None
        self.assertRaises(SystemExit, self.run_until, signal.SIGTERM, "while True: nothing()")

    def test_a_handler_that_does_not_raise_stops_nothing(self):
        arrived = []
        self.handle(signal.SIGINT, lambda number, frame: arrived.append(number))
        self.vm["count"] = arrived.__len__
        self.run_until(signal.SIGINT, "while not count(): sum(range(1000))")
        self.assertEqual(arrived, [signal.SIGINT])

    def test_an_event_loop_is_still_woken(self):
        reader, writer = os.pipe2(os.O_NONBLOCK)
        self.addCleanup(lambda: (signal.set_wakeup_fd(-1), os.close(reader), os.close(writer)))
        signal.set_wakeup_fd(writer)
        self.assertRaises(KeyboardInterrupt, self.run_until, signal.SIGINT, "while True: pass")
        self.assertEqual(os.read(reader, 9), bytes([signal.SIGINT]))


class MpyCross(unittest.TestCase):
    def setUp(self):
        self.enterContext(chdir(self.enterContext(tempfile.TemporaryDirectory())))
        Path("a.py").write_text("assert x\ndef f(n):\n    return n + 70000\n")

    def test_compile_writes_beside_the_source_or_where_it_is_told(self):
        self.assertIsNone(mpy_cross.compile("a.py"))
        mpy_cross.compile(Path("a.py"), "b.mpy", src_path="other.py", opt=3)
        self.assertIn(b"a.py", Path("a.mpy").read_bytes())
        self.assertIn(b"other.py", Path("b.mpy").read_bytes())

    def test_the_bytes_are_those_of_mpy_cross(self):
        if not shutil.which("mpy-cross") and os.environ.get("MPY_REQUIRE_REFERENCE") != "1":
            self.skipTest("mpy-cross is not on PATH")
        for options in (
            "",
            "-OO -v -X heapsize=1m",
            "-O3 -s b\\c.py",
            "-X no-source-lines -msmall-int-bits=0x10",
            "-march=rv32imc -march-flags=zba,zcmp",
            "-march=armv7m -X emit=native",
        ):
            with self.subTest(options):
                subprocess.run(["mpy-cross", *options.split(), "-o", "b.mpy", "a.py"], check=True)
                self.assertEqual(mpy_cross.run([*options.split(), "--", "a.py"]), "")
                self.assertEqual(Path("a.mpy").read_bytes(), Path("b.mpy").read_bytes())

    def test_failures(self):
        Path("bad.py").write_text("def")
        self.assertRaises(ValueError, mpy_cross.compile, "")
        self.assertRaisesRegex(mpy_cross.CrossCompileError, "not found", mpy_cross.compile, "b.py")
        for arguments, problem in (
            (["bad.py"], "SyntaxError"),
            ([], "no input file"),
            (["a.py", "a.py"], "two sources"),
            (["a.py", "bad.py"], "SyntaxError.*\n1 compiled, 1 failed"),
            (["a.py", "-o"], "needs a value"),
            (["a.py", "-z"], "unknown option"),
            (["a.py", "-o", "absent/a.mpy"], "No such file"),
        ):
            self.assertRaisesRegex(mpy_cross.CrossCompileError, problem, mpy_cross.run, arguments)

    def test_separate_arguments_start_a_process(self):
        self.assertEqual(mpy_cross.run("a.py").wait(), 0)
        self.assertIn(b"a.py", Path("a.mpy").read_bytes())
        child = mpy_cross.run("-O3", Path("absent.py"), stderr=subprocess.PIPE)
        self.assertIn(b"No such file", child.communicate()[1])
        self.assertEqual(child.returncode, 1)

    def outcome(self, compiler, arguments):
        """What a command line prints, or None if it fails, and the files that it leaves."""
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            Path("src/pack/.hidden").mkdir(parents=True)
            for name in ("a.py", "src/b.py", "src/pack/c.py", "src/pack/.hidden/d.py"):
                Path(name).write_text("assert x\ndef f(n: int):\n 'Text.'\n return n + 70000\n")
            Path("new.py").write_text("[*a]")
            os.mkfifo("src/pipe.py")
            try:
                printed = compiler(arguments)
            except (subprocess.CalledProcessError, mpy_cross.CrossCompileError):
                printed = None
            return printed, {p: p.read_bytes() for p in Path().rglob("*") if p.is_file()}

    def test_it_does_what_mpyc_does(self):
        def mpyc(arguments):
            command = [os.environ["MPYC"], *arguments]
            return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)

        accepted = [
            "-o b.mpy -s x.py -O2 -v -X heapsize=4k a.py",
            "a.py -Xno-source-lines -X source-lines -msmall-int-bits=010 -march=debug",
            "--for-libmpy --no-docstrings --no-annotations a.py",
            "--dialect python a.py",
            "--debug-info --strict a.py",
            "--target=4870 -X emit=native a.py",
            "-march=x86 --target 2822 -X emit=native a.py",
            "-march=rv32imc -march-flags=zba a.py",
            "-gqj2 src",
            "--quiet --jobs=2 -j 1 -o out -s lib src/ a.py",
            "src new.py",
        ]
        refused = [
            "--strict src new.py",
            "-o a.py a.py",
            "--target=4614 -march=armv6m -X emit=native a.py",
            "--target=4870 --dialect=python a.py",
            "a.py src/pipe.py",
            "a.py -",
            "-strict a.py",
            "-j0 a.py",
            "--no a.py",
        ]
        for line in accepted + refused:
            with self.subTest(line):
                expected = self.outcome(mpyc, line.split())
                self.assertEqual(expected[0] is None, line in refused)
                self.assertEqual(self.outcome(mpy_cross.run, line.split()), expected)
        # So that an option that mpyc gains cannot be forgotten here.
        for_projects = "--romfs --c-array --no-mpy --manifest -D --check-imports --board-modules"
        tried = " ".join(["--help --version", for_projects, *accepted])
        for option in re.findall(r"^  (?:-\w(?: N)?, )?(-(?:X )?[\w-]+)", mpyc(["-h"]), re.M):
            self.assertIn(option.removeprefix("-X "), tried)
        self.assertIn("--target", mpy_cross.run(["-h"]))

    def test_version_and_constants(self):
        self.assertEqual(mpy_cross.mpy_version(), (6, 3))
        self.assertEqual(list(mpy_cross.NATIVE_ARCHS.values()), ["", *libmpy.module.ARCHS[1:]])
        command = [sys.executable, "-m", "libmpy.mpy_cross", "--version"]
        self.assertIn(b"emitting mpy v6.3", subprocess.check_output(command))

    def test_the_snippets_of_the_manual_run(self):
        page = (ROOT / "doc/python-package.md").read_text()
        snippets = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
        self.assertTrue(snippets)
        for snippet in snippets:
            exec(snippet, {})


if __name__ == "__main__":
    unittest.main()
