"""The command line of mpyrun."""

import errno
import os
import subprocess
import tempfile
import unittest
from contextlib import chdir
from pathlib import Path

MPYRUN = os.environ["MPYRUN"]
MPYC = os.environ["MPYC"]
TIMEOUT = 60


class CommandLine(unittest.TestCase):
    def setUp(self):
        self.enterContext(chdir(self.enterContext(tempfile.TemporaryDirectory())))

    def expect(self, arguments, output="", status=0, problem="", stdin="", **variables):
        result = subprocess.run(
            [MPYRUN, *arguments],
            input=stdin,
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
            env=os.environ | variables,
        )
        self.assertEqual((result.stdout, result.returncode), (output, status), result.stderr)
        self.assertIn(problem, result.stderr)
        self.assertEqual(bool(result.stderr), bool(problem), result.stderr)

    def test_a_sandbox_sees_only_its_mounts(self):
        Path("app").mkdir()
        Path("out").mkdir()
        Path("app/job.py").write_text(
            "import glob, os, pathlib, shutil, tempfile, tool\n"
            "with tempfile.TemporaryDirectory() as folder:\n"
            "    shutil.copytree('/rom', folder + '/copy')\n"
            "    with tempfile.TemporaryFile('w+') as file: file.write('x')\n"
            "    shutil.move(folder + '/copy', '/out/copy')\n"
            "print(os.listdir(), glob.glob('/*/*/*'), os.listdir('/tmp'), tool.x)\n"
            "pathlib.Path('job.py').unlink()\n"
        )
        Path("tool.romfs").write_bytes(b"\xd2\xcd1\x0f\x05\x0d\x07tool.py\x02\x03x=7")
        mounts = ["/=app", "/out=rw:out", "/tmp=memory:4K", "/rom=image:tool.romfs"]
        self.expect(
            ["-X", "sandbox", *(f"--mount={mount}" for mount in mounts), "-m", "job"],
            "['out', 'tmp', 'rom', 'job.py'] ['/out/copy/tool.py'] [] 7\n",
            1,
            "EROFS",
        )
        self.assertEqual(Path("out/copy/tool.py").read_text(), "x=7")

    def test_a_bad_mount_is_named(self):
        Path("text").write_text("no image")
        for mount, problem in [
            ("data=.", "expected /AT=DIRECTORY"),
            ("/data=rw:", "expected a path"),
            ("/data=memory:lots", "expected a number"),
            ("/data=absent", "absent: No such file or directory"),
            ("/data=image:text", "text: not a ROMFS image"),
        ]:
            self.expect(["--mount", mount, "-c", "print(1)"], status=2, problem=problem)

    def test_each_kind_of_program_gets_its_arguments(self):
        source = "import sys; print(__name__, sys.argv)"
        Path("show.py").write_text(source)
        subprocess.run([MPYC, "-o", "built.mpy", "show.py"], check=True)
        self.expect(["show.py", "-i", "é"], "__main__ ['show.py', '-i', 'é']\n")
        self.expect(["--", "built.mpy"], "__main__ ['built.mpy']\n")
        self.expect(["-m", "built", "-c"], "__main__ ['built', '-c']\n")
        self.expect(["-c", source, "a"], "__main__ ['-c', 'a']\n")
        self.expect([], "__main__ ['-']\n", stdin=source)

    def test_imports_look_beside_the_file_and_along_micropypath(self):
        for folder in ("app", "lib"):
            Path(folder).mkdir()
            Path(folder, f"in_{folder}.py").write_text("")
        Path("app/main.py").write_text("import sys, in_app, in_lib; print(__file__, sys.path[1:])")
        here = os.getcwd()
        output = f"app/main.py ['a', '', '{here}/lib']\n"
        self.expect(["app/main.py"], output, MICROPYPATH="a::~/lib", HOME=here)

    def test_exit_statuses(self):
        self.expect(["-c", "print(1); 1 / 0"], "1\n", 1, "ZeroDivisionError")
        self.expect(["-c", "def"], "", 1, "SyntaxError")
        self.expect(["-c", "raise SystemExit"])
        self.expect(["-c", "raise SystemExit(1)"], "", 1)
        self.expect(["-c", "raise SystemExit(42)"], "", 42)
        self.expect(["-c", "raise SystemExit('1 reason')"], "", 1, "1 reason\n")
        self.expect(["-c", "raise KeyboardInterrupt"], "", 130, "KeyboardInterrupt")
        self.expect(["-m", "absent"], "", 1, "ImportError")

    def test_bad_files(self):
        Path("cut.mpy").write_bytes(b"M\x06\x00\x1f\x05")
        self.expect(["absent.py"], "", 2, "absent.py: No such file")
        self.expect(["."], "", 2, "Is a directory")
        self.expect(["cut.mpy"], "", 1, ".mpy")

    def test_bad_options(self):
        for option in ("-q", "--quiet", "-c", "-X", "-O1x", "-Xfast", "-Xemit=jit", "-Xsteps=0"):
            self.expect([option], "", 2, "mpyrun --help")
        for size in ("", "0", "-1", "1T", "1KK", "9" * 30, "99999999999999G"):
            self.expect(["-X", f"heapsize={size}"], "", 2, "heapsize")
        self.expect(["-X", "heapsize=1K", "-c", ""], "", 1, "at least")

    def test_help_and_version(self):
        self.assertIn(b"-X steps=N", subprocess.check_output([MPYRUN, "--help"]))
        self.assertRegex(subprocess.check_output([MPYRUN, "--version"]), rb"\d+\.\d+\.\d+")

    def test_optimisation_levels(self):
        source = "import micropython; print(micropython.opt_level(), __debug__)"
        for option, output in (("-O0", "0 True"), ("-O", "1 False"), ("-OO", "2 False")):
            self.expect([option, "-c", source], output + "\n")

    def test_compile_only(self):
        self.expect(["-X", "compile-only", "-c", "print(1)"])
        self.expect(["-X", "compile-only", "-c", "print(1"], "", 1, "SyntaxError")

    def test_compile_only_finds_a_module_and_runs_nothing(self):
        Path("pack").mkdir()
        for name in ("__init__", "__main__", "good"):
            Path(f"pack/{name}.py").write_text("print('ran')")
        Path("pack/bad.py").write_text("def")
        self.expect(["-X", "compile-only", "-m", "pack"])
        self.expect(["-X", "compile-only", "-m", "pack.good"])
        self.expect(["-X", "compile-only", "-m", "pack.bad"], "", 1, "SyntaxError")
        for name in ("absent", "pack.absent", "pack.good.pack", "", "pack."):
            self.expect(["-X", "compile-only", "-m", name], "", 1, f"o module named '{name}'")

    def test_the_dialect(self):
        source = "import sys; print(sys.implementation.name)"
        self.expect(["-X", "dialect=python", "-c", source], "libmpy\n")
        self.expect(["-Xdialect=python", "-Xdialect=micropython", "-c", source], "micropython\n")
        self.expect(["-X", "dialect=cobol"], "", 2, "expected micropython or python")

    def test_a_directory_named_frozen_is_not_searched(self):
        Path(".frozen").mkdir()
        Path(".frozen/stowaway.py").write_text("")
        self.expect(["-c", "import stowaway"], "", 1, "stowaway", MICROPYPATH=".frozen")
        self.expect(["-c", "import stowaway"], MICROPYPATH="./.frozen")

    def test_micropyinspect_starts_the_prompt(self):
        for value, expected in (("1", True), ("", False)):
            output = subprocess.check_output(
                [MPYRUN, "-c", "x = 6"],
                input=b"x * 7\n",
                env=os.environ | {"MICROPYINSPECT": value},
            )
            self.assertEqual(b"42" in output, expected)

    def test_a_closed_pipe_raises_and_finally_runs(self):
        source = (
            "import sys\ntry:\n while True: print('line')\n"
            "except OSError as e: print(e.errno, file=sys.stderr)\n"
            "finally: print('cleaned up', file=sys.stderr)"
        )
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer) as pipe:
            result = subprocess.run(
                [MPYRUN, "-c", source], stdout=pipe, stderr=subprocess.PIPE, timeout=TIMEOUT
            )
        self.assertEqual(result.stderr.decode(), f"{errno.EPIPE}\ncleaned up\n")

    def test_a_closed_stream_is_not_mistaken_for_a_file(self):
        source = (
            "import sys\nwith open('data', 'w+') as f:\n"
            " f.write('kept'); f.flush(); f.seek(0)\n"
            " for use in (input, lambda: print(1, flush=True), lambda: sys.stderr.write('2')):\n"
            "  try: assert use() != 'kept'\n"
            "  except (OSError, EOFError): pass\n"
            " f.seek(0, 2); f.write('!')"
        )
        for redirection in ("<&-", ">&-", "2>&-", "<&- >&- 2>&-"):
            command = ["sh", "-c", f'exec "$@" {redirection}', "sh", MPYRUN, "-c", source]
            subprocess.run(command, input=b"", capture_output=True, timeout=TIMEOUT)
            self.assertEqual(Path("data").read_text(), "kept!", redirection)

    def test_limits(self):
        self.expect(["-X", "heapsize=1M", "-c", "bytes(2000000)"], "", 1, "MemoryError")
        self.expect(["-X", "heapsize=1wM", "-c", "bytes(2000000)"])
        self.expect(["-X", "steps=1000", "-c", "print(1)\nwhile 1: pass"], "1\n", 1, "step")

    def test_the_sandbox_grants_output_only(self):
        Path("near.py").write_text("")
        self.expect(["-X", "sandbox", "-c", "print(1)"], "1\n")
        for source in ("open('near.py')", "import near", "import time; time.time()", "input()"):
            self.expect(["-c", source], stdin="line\n")
            self.expect(["-X", "sandbox", "-c", source], "", 1, "Error", stdin="line\n")

    def test_excepthook_shows_an_uncaught_exception(self):
        source = "import sys; sys.excepthook = lambda kind, *rest: print(kind.__name__); 1 / 0"
        self.expect(["-c", source], "ZeroDivisionError\n", 1)

    def test_only_pure_paths_work_in_the_sandbox(self):
        start = "import os, pathlib, tempfile; path = pathlib.Path('a/b.c'); "
        self.expect(["-X", "sandbox", "-c", start + "print(path.with_suffix('.d'))"], "a/b.d\n")
        actions = ("path.touch()", "path.resolve()", "os.umask(0)", "os.symlink('a', 'b')")
        for action in (*actions, "os.lstat('.')", "os.scandir()", "tempfile.mkdtemp(dir='.')"):
            self.expect(["-X", "sandbox", "-c", start + action], "", 1, "EPERM")

    def test_atexit_runs_after_an_exception(self):
        source = "import sys; sys.atexit(lambda: print('bye')); 1 / 0"
        self.expect(["-c", source], "bye\n", 1, "ZeroDivisionError")

    def test_output_and_errors_keep_their_order(self):
        source = "import sys; print(1); print(2, file=sys.stderr); print(3); x"
        result = subprocess.run(
            [MPYRUN, "-c", source], stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        self.assertRegex(result.stdout, b"^1\n2\n3\nTraceback")

    def test_a_failed_write_is_reported(self):
        with open("/dev/full", "w") as full:
            result = subprocess.run([MPYRUN, "-c", "print(1)"], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"No space", result.stderr)

    def test_a_traceback_cannot_steer_the_terminal(self):
        self.expect(["-c", r"raise ValueError('\x1b[2J')"], "", 1, r"\x1b[2J")

    def test_inspection_follows_the_program(self):
        command = [MPYRUN, "-i", "-c", "x = input()"]
        output = subprocess.check_output(command, input=b"ab\nfor c in x:\n c", timeout=TIMEOUT)
        self.assertIn(b"'a'\n'b'\n", output)


if __name__ == "__main__":
    unittest.main()
