"""What was written against release 1.0 works with today's library.

The release's own tests, examples and Python package are taken from git, built with its headers,
and run with the library of this build. doc/compatibility.md names the cases that are left out.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

RELEASE = "9b60d42"
ROOT = Path(__file__).resolve().parents[2]
LIBRARY = Path(os.environ["LIBMPY_LIBRARY"]).absolute()
MESON_SKIP = 77


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, errors="replace", **options)
    if result.returncode != 0:
        lines = (result.stdout + result.stderr).splitlines()
        lines = [line for line in lines if not re.match(r"\[ +(RUN|OK) ", line)]
        raise AssertionError("\n".join([f"{command[0]} exited with {result.returncode}", *lines]))
    return result.stdout


def skipped_cases():
    manual = (ROOT / "doc/compatibility.md").read_text()
    return re.findall(r"^\| `(test_\w+\.c)` \| `(\w+)` \|", manual, re.MULTILINE)


class Release(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.tree = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        run("git", "archive", "-o", cls.tree / "release.tar", RELEASE, cwd=ROOT)
        run("tar", "-xf", "release.tar", cwd=cls.tree)
        (cls.tree / "bin").mkdir()

    def build(self, name, sources, *flags):
        program = self.tree / "bin" / name
        compiler = ["c++", "-std=c++17"] if sources[0].suffix == ".cpp" else ["cc", "-std=gnu11"]
        linking = [LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}", "-pthread", *flags]
        run(*compiler, "-O1", "-w", f"-I{self.tree}/include", "-o", program, *sources, *linking)
        return program

    def check_each(self, check, paths):
        self.assertTrue(paths := sorted(paths))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for path, outcome in [(path, pool.submit(check, path)) for path in paths]:
                with self.subTest(path.name):
                    outcome.result()

    def test_its_unit_tests_pass(self):
        for name, case in skipped_cases():
            source = self.tree / "tests/unit" / name
            text, count = re.subn(rf"\w+\({case}\),", "", source.read_text())
            self.assertEqual(count, 1, f"the release has no case {case} in {name}")
            source.write_text(text)
        flags = run("pkg-config", "--cflags", "--libs", "cmocka", "gmp").split()
        self.check_each(
            lambda source: run(self.build(source.stem, [source], *flags), cwd=self.tree),
            self.tree.glob("tests/unit/test_*.c"),
        )

    def test_its_examples_print_the_same(self):
        def check(expected):
            sources = list(self.tree.glob(f"examples/{expected.stem}.c*"))
            self.assertEqual(run(self.build(expected.stem, sources)), expected.read_text())

        self.check_each(check, self.tree.glob("tests/examples/*.exp"))

    def test_its_programs_and_its_python_package_pass_their_tests(self):
        examples = self.tree / "examples"
        environment = os.environ | {"PYTHONPATH": str(examples / "python")}
        for name in ("mpyc", "mpydump", "mpyrun"):
            sources = [*examples.glob(f"{name}/*.c"), *examples.glob(f"{name}.c")]
            environment[name.upper()] = str(self.build(name, [*sources, examples / "support.c"]))
        self.check_each(
            lambda script: run(sys.executable, script, env=environment),
            self.tree.glob("tests/python/test_*.py"),
        )


def has_history():
    try:
        run("git", "cat-file", "-e", f"{RELEASE}^{{commit}}", cwd=ROOT)
    except (AssertionError, FileNotFoundError):
        return False
    return True


if __name__ == "__main__":
    if not has_history():
        print(f"Skipped: this tree has no git history that includes release {RELEASE}.")
        sys.exit(MESON_SKIP)
    unittest.main()
