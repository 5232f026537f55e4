"""The command line of mpyc."""

import os
import resource
import signal
import subprocess
import tempfile
import time
import unittest
from contextlib import chdir
from pathlib import Path

MPYC = os.environ["MPYC"]
SOURCE = "assert x\ny = 300\n"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def compiled_files():
    return sorted(str(path) for path in Path().rglob("*mpy"))


class CommandLine(unittest.TestCase):
    def setUp(self):
        self.enterContext(chdir(self.enterContext(tempfile.TemporaryDirectory())))
        write({"a.py": SOURCE})

    def mpyc(self, *arguments, problem="", stdin=""):
        result = subprocess.run(
            [MPYC, *arguments], input=stdin.encode(), capture_output=True, timeout=60
        )
        self.assertEqual(result.returncode, 1 if problem else 0, result.stderr)
        self.assertRegex(result.stderr.decode(), problem or "^$")
        return result.stdout

    def code(self, *options):
        return self.mpyc(*options, "-o", "-", "a.py")

    def test_help_and_version(self):
        self.assertIn(b"usage: mpyc", self.mpyc("--help"))
        self.assertTrue(self.mpyc("--version").endswith(b"; mpy-cross emitting mpy v6.3\n"))

    def test_where_one_file_goes(self):
        write({"d/b.txt": SOURCE, "-c.py": SOURCE})
        for arguments in ["a.py"], ["d\\b.txt"], ["--", "-c.py"], ["a.py", "-o", "other.mpy"]:
            self.assertEqual(self.mpyc(*arguments), b"")
        self.assertEqual(compiled_files(), ["-c.mpy", "a.mpy", "d/b.tmpy", "other.mpy"])
        self.assertEqual(Path("a.mpy").read_bytes(), self.code())

    def test_standard_input_and_the_source_name(self):
        self.assertIn(b"<stdin>", self.mpyc("-", stdin=SOURCE))
        self.assertEqual(self.mpyc("-s", "a.py", "-", stdin=SOURCE), self.code())
        self.assertIn(b"lib/b.py", self.code("-s", "lib\\b.py"))

    def test_spellings_of_options(self):
        groups = [
            [[], ["-v"], ["-O3", "-O0"], ["-X", "heapsize=64wM"], ["-march=x64"], ["-j", "3"]],
            [["-O"], ["-O", "-march=debug"], ["-O1"], ["-O2"], ["-OO"], ["-O10"]],
            [["-O3"], ["-OOO"], ["-O1", "-X", "no-source-lines"], ["-O3", "-X", "source-lines"]],
            [["-msmall-int-bits=8"], ["-msmall-int-bits=0x8"]],
            [["-march=rv32imc", f"-march-flags={flags}"] for flags in ("3", "0b11", "zcmp,zba")],
            [["--for-libmpy"], ["--for-libmpy", "--dialect=python", "--dialect", "micropython"]],
            [["--dialect=python"], ["--dialect", "python", "--for-libmpy"]],
            [["-g"], ["--debug-info"], ["-qgv"]],
            [["-march=x64", "-X", "emit=native"], ["--target=2822", "-X", "emit=native"]],
        ]
        results = [{self.code(*options) for options in group} for group in groups]
        self.assertEqual([len(result) for result in results], [1] * len(groups))
        self.assertEqual(len(set().union(*results)), len(groups))

    def test_bad_command_lines(self):
        for arguments, problem in {
            "": "no input file",
            "--fast a.py": "--fast: unknown option",
            "a.py -o": "needs a value",
            "-X fast a.py": "expected emit=KIND",
            "-j0 a.py": "from 1 to 1024",
            "-march=z80 a.py": "not an architecture",
            "-march-flags=zbb a.py": "unrecognised arch flags",
            "-march=x64 -march-flags=1 a.py": "unrecognised arch flags",
            "-msmall-int-bits=65 a.py": "from 1 to 64",
            "-X emit=viper a.py": "arch not specified",
            "--target=board a.py": "sys.implementation._mpy",
            "--target=7 a.py": "cannot compile for this board",
            "-strict a.py": "-strict: unknown option",
            "--strict=yes a.py": "takes no value",
            "--dialect=cobol a.py": "expected micropython or python",
            "--dialect=python --target=4870 a.py": "no board loads",
            "--target=4870 -msmall-int-bits=63 a.py": "63-bit small ints",
            "a.py -": "only a single file",
            "a.py a.py": "two sources",
            "missing.py": "missing.py: No such file",
            "a.py -o missing/a.mpy": "missing/a.mpy: No such file",
        }.items():
            with self.subTest(arguments):
                self.mpyc(*arguments.split(), problem=problem)
        self.assertEqual(compiled_files(), [])

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs a device that is always full")
    def test_a_failed_write_is_an_error(self):
        with open("/dev/full", "wb") as full:
            result = subprocess.run([MPYC, "-o", "-", "a.py"], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"No space left", result.stderr)

    def test_an_error_shows_its_line_and_keeps_the_old_output(self):
        write({"a.py": "x = [*a]\n", "a.mpy": "old"})
        self.mpyc("--strict", "a.py", problem=r'"a.py", line 1\n    x = \[\*a\]\n {9}\^\^\n')
        self.assertEqual(Path("a.mpy").read_text(), "old")

    def test_a_tree_reports_every_failure_in_order(self):
        write({f"src/p/m{i}.py": SOURCE for i in range(20)})
        write({"src/bad.py": "(", "src/p/worse.py": ")", "src/.git/x.py": "", "src/notes.txt": ""})
        os.symlink("..", "src/p/cycle")
        os.symlink("nowhere", "src/z.py")
        summary = self.mpyc("-j4", "src", problem="(?s)bad.py.*worse.py.*z.py: No such file")
        self.assertEqual(summary, b"20 compiled, 3 failed\n")
        self.assertEqual(len(compiled_files()), 20)

    def test_a_tree_is_mirrored_under_the_output_directory(self):
        write({"src/p/b.py": SOURCE})
        self.assertEqual(self.mpyc("-q", "-o", "out", "-s", "lib", "src/", "a.py"), b"")
        self.assertEqual(compiled_files(), ["out/a.mpy", "out/p/b.mpy"])
        self.assertEqual(Path("out/p/b.mpy").read_bytes(), self.code("-s", "lib/p/b.py"))
        os.mkdir("empty")
        self.mpyc("empty", problem="found no .py files")

    def test_compiling_again_renews_every_output(self):
        write({"b.py": "x = 1"})
        self.mpyc(".")
        before = Path("b.mpy").read_bytes()
        write({"b.py": "x = 2"})
        os.utime("a.mpy", (0, 0))
        self.mpyc(".")
        self.assertGreater(Path("a.mpy").stat().st_mtime, 0)
        self.assertNotEqual(Path("b.mpy").read_bytes(), before)

    def test_a_single_output_is_filled_in_place(self):
        write({"a.mpy": "much longer than the result" * 20})
        with open("a.mpy", "rb") as opened_before:
            self.mpyc("a.py")
            self.assertEqual(opened_before.read(), self.code())

    def test_a_batch_replaces_its_outputs(self):
        write({"a.mpy": "old"})
        with open("a.mpy") as opened_before:
            self.mpyc(".")
            self.assertEqual(opened_before.read(), "old")
        self.assertEqual(Path("a.mpy").read_bytes(), self.code("-s", "./a.py"))

    def test_an_output_that_does_not_fit_keeps_the_old_one(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8))

        write({"a.mpy": "old"})
        for source in ("a.py", "."):
            result = subprocess.run([MPYC, source], capture_output=True, preexec_fn=limit_file_size)
            self.assertEqual(result.returncode, 1)
            self.assertIn(b"File too large", result.stderr)
            self.assertEqual(Path("a.mpy").read_text(), "old")
            self.assertEqual(sorted(os.listdir()), ["a.mpy", "a.py"])

    def test_no_source_is_overwritten(self):
        write({"b.py": SOURCE})
        os.symlink("a.py", "b.mpy")
        os.link("a.py", "hard")
        for arguments in ("-o a.py a.py", "-o ./a.py a.py", "-o b.mpy a.py", "-o hard a.py", "."):
            self.mpyc(*arguments.split(), problem="would overwrite a source")
        with open("a.py") as source:
            result = subprocess.run([MPYC, "-o", "a.py", "-"], stdin=source, capture_output=True)
        self.assertEqual(result.returncode, 1)
        self.assertEqual(Path("a.py").read_text(), SOURCE)

    def test_a_batch_does_not_wait_on_a_pipe(self):
        os.mkfifo("pipe.py")
        self.assertEqual(self.mpyc("."), b"1 compiled, 0 failed\n")
        self.mpyc("a.py", "pipe.py", problem="pipe.py: a batch reads only regular files")
        write({"b.py": SOURCE})
        os.mkfifo("b.mpy")
        self.mpyc(".", problem="b.mpy: a batch writes only regular files")

    def test_a_signal_leaves_only_whole_files(self):
        write({f"src/m{i}.py": SOURCE for i in range(1000)})
        expected = self.code("-s", "m.py")[-8:]
        for round in range(10):
            out = Path(f"out{round}")
            out.mkdir()
            with subprocess.Popen([MPYC, "-q", "-j4", "-o", out, "src"]) as process:
                while process.poll() is None and not os.listdir(out):
                    time.sleep(0.001)
                process.terminate()
            self.assertIn(process.returncode, (0, -signal.SIGTERM))
            for path in out.iterdir():
                self.assertEqual((path.suffix, path.read_bytes()[-8:]), (".mpy", expected))

    def test_a_file_that_the_target_would_refuse_is_an_error(self):
        write({"fast.py": "@micropython.native\ndef f(): pass\n"})
        self.mpyc("--target=4614", "-march=armv6m", "fast.py", problem="fast.py: .*6.2")
        self.mpyc("--target=517", "fast.py", problem="the target is MicroPython 1.12 to 1.18")
        self.mpyc("--target=4870", "-march=armv7m", "fast.py", problem="runtime is armv6m")
        self.assertEqual(compiled_files(), [])
        self.mpyc("--target=4614", "-march=armv6m", "a.py")

    def test_a_compiled_file_is_converted_as_its_source_would_be(self):
        self.mpyc("a.py")
        self.mpyc("--target=517", "-o", "from_file.mpy", "a.mpy")
        self.mpyc("--target=517", "-o", "from_source.mpy", "a.py")
        self.assertEqual(Path("from_file.mpy").read_bytes()[:3], b"M\x05\x02")
        self.assertEqual(Path("from_file.mpy").read_bytes(), Path("from_source.mpy").read_bytes())

    def test_options_follow_inputs_whatever_the_environment(self):
        command = [MPYC, "a.py", "-o", "-"]
        output = subprocess.check_output(command, env=os.environ | {"POSIXLY_CORRECT": "1"})
        self.assertEqual(output, self.code())


if __name__ == "__main__":
    unittest.main()
