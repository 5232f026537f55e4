"""mpyc against the reference: the same bytes as mpy-cross, and extensions that MicroPython runs.

MPYC names the compiler. MPY_RANDOM_PROGRAMS is how many programs to generate for each set of
options. MPY_CORPUS adds directories of sources, separated as in PATH, to the standard library.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import random_programs

sys.path.append(str(Path(__file__).parent.parent / "support"))
import random_matches

MPYC = os.environ.get("MPYC", "mpyc")
HERE = Path(__file__).parent

OPTION_SETS = [
    [],
    ["-O1", "-msmall-int-bits=63"],
    ["-O2", "-msmall-int-bits=8"],
    ["-O3", "-msmall-int-bits=47"],
    ["-X", "no-source-lines", "-march=rv32imc", "-march-flags=zba"],
]


def run(*command):
    return subprocess.run(command, capture_output=True, timeout=300, check=False)


def is_misread(source):
    """Whether mpy-cross mistakes the encoding, as doc/compiler.md describes."""
    try:
        text = source.decode()
    except UnicodeDecodeError:
        return True
    after_backslashes = (piece[:1] for piece in text.split("\\")[1:])
    return text.startswith("\ufeff") or "\0" in text or not "".join(after_backslashes).isascii()


def reference_bytes(path, options):
    result = run("mpy-cross", "-X", "heapsize=64M", *options, "-o", "-", path)
    return result.stdout if result.returncode == 0 else None


class Comparison(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def compare(self, root, paths, options):
        """Both compilers refuse a file or both write the same bytes. Returns how many compiled."""
        output = Path(tempfile.mkdtemp(dir=self.scratch))
        self.assertIn(run(MPYC, "--strict", *options, "-o", output, root).returncode, (0, 1))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            expected = list(pool.map(lambda path: reference_bytes(path, options), paths))
        ours = [output / path.relative_to(root).with_suffix(".mpy") for path in paths]
        actual = [path.read_bytes() if path.exists() else None for path in ours]
        differing = [str(p) for p, a, e in zip(paths, actual, expected, strict=True) if a != e]
        self.assertEqual(differing[:20], [], f"with options {options}")
        return sum(content is not None for content in expected)

    def compare_sources(self, sources, options):
        root = Path(tempfile.mkdtemp(dir=self.scratch))
        for name, source in sources.items():
            (root / f"{name}.py").write_text(source, encoding="utf-8")
        return self.compare(root, sorted(root.iterdir()), options)

    def output_on_a_board(self, source):
        self.assertEqual(run(MPYC, "-o", self.scratch / "m.mpy", source).returncode, 0)
        program = f"import sys; sys.path.insert(0, {str(self.scratch)!r}); import m"
        result = run("micropython", "-c", program)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def test_random_programs(self):
        count = int(os.environ.get("MPY_RANDOM_PROGRAMS", "150"))
        for index, options in enumerate(OPTION_SETS):
            seeds = range(index * count, (index + 1) * count)
            sources = {f"seed_{seed}": random_programs.program(seed) for seed in seeds}
            with self.subTest(options=options):
                self.assertGreater(self.compare_sources(sources, options), count * 0.7)

    def test_oddities(self):
        cases = (HERE / "oddities.txt").read_text(encoding="utf-8").splitlines()
        sources = {
            f"line_{number}": case.replace("¶", "\n") + "\n"
            for number, case in enumerate(cases, 1)
            if not case.startswith("#")
        }
        for options in OPTION_SETS[:2]:
            self.assertGreater(self.compare_sources(sources, options), len(sources) / 2)

    def test_every_length_of_jump(self):
        heads = ["if a:", "while a:", "for a in a:", "with a:", "while 1:\n  if a: break"]
        sizes = [*range(52, 66), *range(118, 130), *range(16374, 16386), *range(32762, 32770)]
        sources = {
            f"head_{index}_size_{size}": f"def f(a):\n {head}\n"
            + "  a\n" * (size // 2 - 1)
            + ("  -a\n" if size % 2 else "  a\n")
            for index, head in enumerate(heads)
            for size in sizes
        }
        self.assertGreater(self.compare_sources(sources, []), len(sources) * 0.7)

    def test_real_sources(self):
        library = Path(sysconfig.get_path("stdlib"))
        extra = [Path(path) for path in os.environ.get("MPY_CORPUS", "").split(os.pathsep) if path]
        sources = {path.stem: path.read_bytes() for path in library.glob("*.py")}
        usable = {name: text.decode() for name, text in sources.items() if not is_misread(text)}
        self.assertGreater(self.compare_sources(usable, []), 100)
        for root in extra:
            paths = [path for path in root.rglob("*.py") if not is_misread(path.read_bytes())]
            self.assertGreater(self.compare(root, paths, []), 0)

    def test_stock_micropython_runs_our_extensions_and_repairs(self):
        for source in sorted((HERE.parent / "programs/compiler").glob("stock_*.py")):
            with self.subTest(source=source.name):
                self.assertEqual(
                    self.output_on_a_board(source), source.with_suffix(".exp").read_bytes()
                )

    def test_stock_micropython_matches_patterns_as_cpython_does(self):
        source = self.scratch / "matches.py"
        for seed in range(100, 110):
            source.write_text(random_matches.program(seed))
            with self.subTest(seed=seed):
                self.assertEqual(self.output_on_a_board(source), run(sys.executable, source).stdout)


if __name__ == "__main__":
    if not (shutil.which("mpy-cross") and shutil.which("micropython")):
        print("mpy-cross and micropython are not on PATH")
        sys.exit(1 if os.environ.get("MPY_REQUIRE_REFERENCE") == "1" else 77)
    unittest.main()
