"""The files of mpyrun -X coverage and -X profile."""

import os
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from contextlib import chdir
from pathlib import Path

MPYRUN = os.environ["MPYRUN"]

BRANCHES = """\
import os, sys
def sign(n):
    # A comment.
    if n < 0:
        return -1
    return 1

def unused():
    return [n for n in "ab"]

sign(1); sign(2)
exec("sign(3)")
os.chdir("..")
{ending}
print("the end")
"""


class Reports(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.enterContext(chdir(self.folder))

    def run_main(self, source, *options, status=0):
        Path("main.py").write_text(textwrap.dedent(source))
        command = [MPYRUN, *options, "main.py"]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def coverage(self):
        """For each file, how often each line ran."""
        files = {}
        for record in Path("lcov.info").read_text().split("end_of_record\n")[:-1]:
            fields = [line.split(":", 1) for line in record.splitlines()]
            runs = dict(map(int, value.split(",")) for name, value in fields if name == "DA")
            summary = dict(fields)
            self.assertEqual(int(summary["LF"]), len(runs))
            self.assertEqual(int(summary["LH"]), sum(map(bool, runs.values())))
            self.assertNotIn(name := str(Path(summary["SF"]).relative_to(self.folder)), files)
            files[name] = runs
        return files

    def profile(self):
        lines = (line.rpartition(" ") for line in Path("folded").read_text().splitlines())
        return {tuple(stack.split(";")): int(weight) for stack, _, weight in lines}

    def test_coverage_has_the_lines_that_never_ran_however_the_program_ends(self):
        for ending, status in ("id(0)", 0), ("1 / 0", 1), ("sys.exit(3)", 3):
            with self.subTest(ending):
                source = BRANCHES.format(ending=ending)
                self.run_main(source, "-X", "coverage=lcov.info", status=status)
                expected = dict.fromkeys([1, 2, 8, 11, 12, 13, 14], 1)
                expected |= {4: 3, 5: 0, 6: 3, 9: 0, 15: int(status == 0)}
                self.assertEqual(self.coverage(), {"main.py": expected})

    def test_coverage_counts_lines_that_need_no_instruction(self):
        source = """\
            for n in 0, 1:
                if n:
                    continue
                try:
                    1 / n
                except:
                    pass
            while True:
                break
            try:
                pass
            except KeyError:
                pass
            """
        self.run_main(source, "-X", "coverage=lcov.info")
        runs = self.coverage()["main.py"]
        self.assertEqual([runs[line] for line in (3, 7, 8, 9, 11, 12, 13)], [1, 1, 1, 1, 1, 0, 0])
        self.assertGreater(runs[6], 0)

    def test_coverage_is_written_when_the_steps_run_out(self):
        source = "while True:\n    id(0)\nprint()\n"
        self.run_main(source, "-X", "coverage=lcov.info", "-X", "steps=5000", status=1)
        self.assertGreater(self.coverage()["main.py"][2], 100)

    def test_coverage_has_one_record_for_a_file_and_none_for_the_library(self):
        Path("a b").mkdir()
        Path("a b/part.py").write_bytes(b"\xef\xbb\xbfx = 1\r\nif not x:\r\n\tx = 2")
        source = """\
            import atexit, sys, threading
            for folder in "a b", "./a b/../a b":
                sys.path.insert(0, folder)
                import part
                del sys.modules["part"]
            def later():
                return 1
            threading.Thread(target=later).start()
            atexit.register(later)
            """
        self.run_main(source, "-X", "coverage=lcov.info")
        files = self.coverage()
        self.assertEqual(sorted(files), ["a b/part.py", "main.py"])
        self.assertEqual((files["a b/part.py"], files["main.py"][7]), ({1: 2, 2: 2, 3: 0}, 2))

    def test_coverage_names_the_files_behind_mounts(self):
        Path("outer/inner").mkdir(parents=True)
        Path("other").mkdir()
        for name in "outer/a.py", "outer/inner/b.py", "other/b.py", "other/c.py", "c.py":
            Path(name).write_text("x = 1")
        source = """\
            import os, sys
            sys.path += "/m", "/m/inner"
            import a, b
            os.chdir("/m/inner")
            import c
            exec(compile("x = 1", "/c.py", "exec"))
            """
        mounts = "--mount", "/m=outer", "--mount", "/m/inner=other"
        self.run_main(source, "-X", "sandbox", *mounts, "-X", "coverage=lcov.info")
        expected = ["main.py", "other/b.py", "other/c.py", "outer/a.py"]
        self.assertEqual(sorted(self.coverage()), expected)

    def test_genhtml_reads_the_coverage(self):
        if not shutil.which("genhtml") and not os.environ.get("MPY_REQUIRE_REFERENCE"):
            print("Skipped: genhtml, of the package lcov, is not installed")
            self.skipTest("no genhtml")
        self.run_main(BRANCHES.format(ending="id(0)"), "-X", "coverage=lcov.info")
        result = subprocess.run(["genhtml", "-o", "html", "lcov.info"], capture_output=True)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        self.assertIn(b"(10 of 12 lines)", result.stdout)

    def test_a_file_that_cannot_be_written_is_refused_before_the_run(self):
        for option, problem in [
            ("coverage=absent/lcov.info", "No such file"),
            ("profile=.", "Is a directory"),
            ("coverage=./main.py", "already used"),
            ("profile=", "expected a path"),
        ]:
            result = self.run_main("print(1)", "-X", option, status=2)
            self.assertEqual((result.stdout, Path("main.py").read_text()), ("", "print(1)"))
            self.assertIn(problem, result.stderr)

    def test_a_profile_counts_microseconds(self):
        source = """\
            import time
            class Bed:
                def rest(self):
                    time.sleep(0.3)
            Bed().rest()
            1 / 0
            """
        self.run_main(source, "-X", "profile=folded", status=1)
        self.assertGreater(self.profile()["<module> (main.py)", "Bed.rest (main.py)"], 150_000)

    def test_an_odd_name_stays_one_frame(self):
        source = r"""
            code = compile("import time; time.sleep(0.05)", "a; b\n" + "é" * 999, "exec")
            exec(code)
            """
        self.run_main(source, "-X", "profile=folded")
        self.assertIn(("<module> (main.py)", f"<module> (a_ b_{'é' * 237})"), self.profile())

    def test_a_deep_stack_keeps_its_inner_frames(self):
        source = """\
            import time
            def down(n):
                down(n - 1) if n else time.sleep(0.05)
            down(1000)
            """
        self.run_main(source, "-X", "profile=folded", "-X", "coverage=lcov.info")
        self.assertIn(("(deeper)", *["down (main.py)"] * 256), self.profile())
        self.assertEqual(self.coverage()["main.py"][3], 1001)


if __name__ == "__main__":
    unittest.main()
