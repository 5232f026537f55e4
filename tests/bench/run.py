#!/usr/bin/env python3
"""Compares mpyrun with CPython 3.14, MicroPython and Lua 5.4, which must be on PATH.

The contestants run in alternation, every output is checked, and the best CPU time of each counts.
A ratio above 1 means that libmpy is faster or smaller. The tables are Markdown.

  programs   tests/bench/*.py
  apps       tests/bench/apps/*.py, which are more like applications
  viper      tests/bench/viper/*.py, as machine code and as bytecode, beside MicroPython
  pypy       the programs and apps beside PyPy, as a whole process and once it is warm
  folder     every program in the folder that --folder names, in the python dialect, beside CPython
  pauses     the collector's pauses with 100 MB alive
  lua        three kernels, and the cost of embedding
  imports    importing the modules that most typed programs start with, beside CPython
  scaling    the time at scale 10 over that at scale 1, in three states of the heap
  upstream   the bm_ and misc_ programs in the folder that --perf-bench names
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from math import log2
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
# Each with the programs that it needs on PATH.
PYTHONS = ("python3.14", "micropython")
TABLES = {
    "programs": PYTHONS,
    "apps": PYTHONS,
    "viper": PYTHONS,
    "pypy": ("python3.14", "pypy3"),
    "folder": ("python3.14",),
    "pauses": (),
    "lua": ("lua5.4",),
    "imports": ("python3.14",),
    "scaling": ("python3.14",),
    "upstream": PYTHONS,
}
# A JIT has seen the program three times before the run that counts.
WARM = """import contextlib, io, sys, time
path = sys.argv.pop()
code, names = compile(open(path).read(), path, "exec"), {"__name__": "__main__"}
with contextlib.redirect_stdout(io.StringIO()):
    for _ in range(3):
        exec(code, names)
start = time.process_time()
exec(code, names)
print(round((time.process_time() - start) * 1e6))
"""
HEAP_STATES = {
    "plain": "",
    "fragmented": "_kept = [(i,) * (1 + i % 13) for i in range(600000)][::2]\n",
    "large, live": "_kept = [[i, str(i)] for i in range(1000000)]\n",
}
STOPWATCH = """import time as _time
_start = _time.ticks_us()
{}
print(_time.ticks_diff(_time.ticks_us(), _start))
"""
# CPython is started without `site`, which would have imported some of these already.
IMPORTS = """import time
start = time.process_time()
import dataclasses, typing, enum, collections, functools
{}
print(round((time.process_time() - start) * 1e6))
"""
# Our modules load some of their parts on first use, so the second row includes that.
FIRST_USES = {
    "the five imports": "",
    "and a first use of each": """
@dataclasses.dataclass
class Point:
    x: typing.Optional[int]
class Colour(enum.Enum):
    RED = 1
functools.cache(collections.Counter)("text")
""",
}


class Sample(NamedTuple):
    seconds: float
    kibibytes: int
    output: str


def print_heading(*cells):
    print()
    print_row(*cells)
    print(f"|{'-' * 26}|" + f"{'-' * 13}:|" * (len(cells) - 1))


def print_row(name, *cells):
    print(f"| {name:24} |" + "".join(f" {cell:>12} |" for cell in cells), flush=True)


def require_same(name, outputs):
    if len(set(outputs)) != 1:
        sys.exit(f"{name}: the outputs differ: {sorted(set(outputs))}")


def expected_output(program):
    return program.with_suffix(".exp").read_text()


def write_chart(path, ratios):
    """For each program, bars of the speed of libmpy, PyPy and warm PyPy relative to CPython."""
    contestants = {"libmpy": "#2f6fa8", "PyPy, whole process": "#e0a04a", "PyPy, warm": "#9a6a1c"}
    left, bar, row, top = 130, 11, 40, 44

    def place(ratio):
        """The scale is logarithmic, from a quarter of CPython's speed."""
        return round(left + 60 * (max(log2(ratio), -2) + 2))

    height = top + row * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="680" height="{height}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{place(1)}" y="36" text-anchor="middle">CPython 3.14 = 1</text>',
    ]
    for index, (name, colour) in enumerate(contestants.items()):
        parts.append(f'<text x="{left + 160 * index}" y="16" fill="{colour}">&#9632; {name}</text>')
    for index, (name, speeds) in enumerate(ratios.items()):
        y = top + row * index
        parts.append(f'<text x="{left - 8}" y="{y + 21}" text-anchor="end">{name}</text>')
        for ratio, colour in zip(speeds, contestants.values(), strict=True):
            width = place(ratio) - left
            parts += [
                f'<rect x="{left}" y="{y}" width="{width}" height="{bar - 1}" fill="{colour}"/>',
                f'<text x="{left + width + 4}" y="{y + 9}" font-size="10">{ratio:.1f}x</text>',
            ]
            y += bar
    parts.append(f'<path d="M{place(1)} 40V{height}" stroke="black"/></svg>\n')
    path.write_text("\n".join(parts))


class Benchmark:
    def __init__(self, options, scratch):
        self.options = options
        self.scratch = scratch
        self.mpyrun = [options.build / "examples/mpyrun"]
        self.pythons = [self.mpyrun, ["python3.14", "-P"], ["micropython", "-X", "heapsize=256M"]]

    def select(self, programs):
        wanted = self.options.k
        return [p for p in sorted(programs) if not wanted or any(k in p.stem for k in wanted)]

    def programs_in(self, folder):
        return self.select(path.with_suffix(".py") for path in folder.glob("*.exp"))

    def measure(self, command):
        launcher = self.options.build / "tests/bench/measure"
        result = subprocess.run([launcher, *command], capture_output=True, text=True)
        if result.returncode != 0:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stdout}{result.stderr}")
        seconds, kibibytes = result.stderr.split()[-2:]
        return Sample(float(seconds), int(kibibytes), result.stdout)

    def race(self, commands, measure=None):
        """The best sample of each command."""
        measure = measure or self.measure
        rounds = [[measure(command) for command in commands] for _ in range(self.options.rounds)]
        for command, samples in zip(commands, zip(*rounds, strict=True), strict=True):
            require_same(command, [sample.output for sample in samples])
        return [min(samples) for samples in zip(*rounds, strict=True)]

    def compare_pythons(self, title, races):
        """Prints a table of (name, samples)."""
        print_heading(title, "mpyrun ms", "vs CPython", "vs MicroPy", "mpyrun MB", "CPython MB")
        ratios = {}
        for name, (ours, cpython, micropython) in races:
            ratios[name] = [other.seconds / ours.seconds for other in (cpython, micropython)]
            speeds = (f"{ratio:.2f}x" for ratio in ratios[name])
            peaks = (f"{sample.kibibytes / 1024:.1f}" for sample in (ours, cpython))
            print_row(name, f"{ours.seconds * 1000:.1f}", *speeds, *peaks)
        if ratios:
            means = [geometric_mean(column) for column in zip(*ratios.values(), strict=True)]
            print_row("geometric mean", "", *(f"{mean:.2f}x" for mean in means), "", "")

    def race_program(self, program):
        samples = self.race([[*python, program] for python in self.pythons])
        require_same(program, [expected_output(program), *(sample.output for sample in samples)])
        return program.stem, samples

    def programs(self):
        self.compare_pythons("program", map(self.race_program, self.programs_in(HERE)))

    def apps(self):
        self.compare_pythons("application", map(self.race_program, self.programs_in(HERE / "apps")))

    def pypy(self):
        print_heading("speed, CPython = 1", "libmpy", "PyPy", "PyPy, warm", "libmpy MB", "PyPy MB")
        ratios = {}
        for program in self.programs_in(HERE) + self.programs_in(HERE / "apps"):
            pythons = (self.pythons[1], self.mpyrun, ["pypy3"])
            cpython, *others = samples = self.race([[*python, program] for python in pythons])
            warm = self.race([["pypy3", "-c", WARM, program]], self.measure_with_stopwatch)
            require_same(program, [expected_output(program), *(s.output for s in samples + warm)])
            speeds = ratios[program.stem] = [cpython.seconds / s.seconds for s in others + warm]
            peaks = (f"{sample.kibibytes / 1024:.1f}" for sample in others)
            print_row(program.stem, *(f"{speed:.2f}x" for speed in speeds), *peaks)
        means = [geometric_mean(column) for column in zip(*ratios.values(), strict=True)]
        print_row("geometric mean", *(f"{mean:.2f}x" for mean in means), "", "")
        if self.options.chart:
            write_chart(self.options.chart, ratios | {"geometric mean": means})

    def folder(self):
        folder = self.options.folder or sys.exit("folder needs --folder")
        print_heading("program", "mpyrun ms", "vs CPython", "mpyrun MB", "CPython MB")
        ratios = []
        for program in self.select(folder.glob("*.py")):
            runs = [[*self.mpyrun, "-X", "dialect=python", program], [*self.pythons[1], program]]
            ours, cpython = samples = self.race(runs)
            require_same(program, [sample.output for sample in samples])
            ratios.append(cpython.seconds / ours.seconds)
            peaks = (f"{sample.kibibytes / 1024:.1f}" for sample in samples)
            print_row(program.stem, f"{ours.seconds * 1000:.1f}", f"{ratios[-1]:.2f}x", *peaks)
        print_row("geometric mean", "", f"{geometric_mean(ratios):.2f}x", "", "")

    def pauses(self):
        print_heading("collector", "unit", "in steps", "whole")
        program = self.options.build / "tests/bench/pauses"
        commands = [program], [program, "whole"]
        rounds = [[self.measure(each) for each in commands] for _ in range(self.options.rounds)]
        tables = (min(samples).output.splitlines() for samples in zip(*rounds, strict=True))
        for steps, whole in zip(*tables, strict=True):
            print_row(*steps.split("\t"), whole.split("\t")[-1])

    def viper(self):
        print_heading("viper program", "mpyrun ms", "vs MicroPy", "vs bytecode")
        for program in self.programs_in(HERE / "viper"):
            plain = self.scratch / program.name
            plain.write_text(program.read_text().replace("@micropython.viper\n", ""))
            runs = [[*self.mpyrun, program], [*self.pythons[2], program], [*self.mpyrun, plain]]
            ours, *others = samples = self.race(runs)
            require_same(program, [expected_output(program), *(each.output for each in samples)])
            speeds = (f"{other.seconds / ours.seconds:.2f}x" for other in others)
            print_row(program.stem, f"{ours.seconds * 1000:.1f}", *speeds)

    def measure_self_timed(self, command):
        sample = self.measure(command)
        microseconds, result = sample.output.splitlines()[-1].split(maxsplit=1)
        return sample._replace(seconds=int(microseconds) / 1e6, output=result)

    def race_upstream(self, program):
        script = self.scratch / program.name
        harness = program.with_name("benchrun.py").read_text()
        script.write_text(f"{program.read_text()}\n{harness}\nbm_run(5000, 10000)\n")
        samples = self.race([[*python, script] for python in self.pythons], self.measure_self_timed)
        require_same(program, [sample.output for sample in samples[:2]])
        return program.stem, samples

    def upstream(self):
        folder = self.options.perf_bench or sys.exit("upstream needs --perf-bench")
        programs = self.select([*folder.glob("bm_*.py"), *folder.glob("misc_*.py")])
        self.compare_pythons("perf_bench (own timer)", map(self.race_upstream, programs))

    def lua(self):
        print_heading("measure", "unit", "libmpy", "Lua 5.4", "vs Lua")
        for kernel in self.programs_in(HERE / "kernels"):
            ours, lua = self.race([[*self.mpyrun, kernel], ["lua5.4", kernel.with_suffix(".lua")]])
            require_same(kernel, [expected_output(kernel), ours.output, lua.output])
            print_lua_row(f"{kernel.stem} kernel", "ms", ours.seconds * 1000, lua.seconds * 1000)
        embedding = self.measure([self.options.build / "tests/bench/embedding"]).output
        for name, unit, ours, lua in (line.split("\t") for line in embedding.splitlines()):
            print_lua_row(name, unit, float(ours), float(lua))
        stripped = self.scratch / "libmpy.so"
        subprocess.run(["strip", "-o", stripped, self.options.build / "lib/libmpy.so"], check=True)
        print_row("stripped libmpy.so", "bytes", stripped.stat().st_size, "", "")

    def measure_with_stopwatch(self, command):
        sample = self.measure(command)
        *lines, microseconds = sample.output.splitlines(keepends=True)
        return sample._replace(seconds=int(microseconds) / 1e6, output="".join(lines))

    def imports(self):
        print_heading("imports", "mpyrun ms", "CPython ms", "vs CPython")
        script = self.scratch / "imports.py"
        for name, use in FIRST_USES.items():
            script.write_text(IMPORTS.format(use))
            runs = [
                [*self.mpyrun, "-X", "dialect=python", script],
                [*self.pythons[1], "-S", script],
            ]
            ours, cpython = (s.seconds for s in self.race(runs, self.measure_with_stopwatch))
            print_row(name, f"{ours * 1000:.2f}", f"{cpython * 1000:.2f}", f"{cpython / ours:.1f}x")

    def growth(self, program, prelude, outputs):
        """The script times itself, because the prelude can take longer than the program."""
        script = self.scratch / "scaled.py"
        script.write_text(prelude + STOPWATCH.format(program.read_text()))
        runs = [[*self.mpyrun, script, scale] for scale in ("1", "10")]
        small, large = self.race(runs, self.measure_with_stopwatch)
        require_same(program, [outputs, (small.output, large.output)])
        return large.seconds / small.seconds

    def scaling(self):
        print_heading("scale 10 / scale 1", *HEAP_STATES)
        for program in self.programs_in(HERE):
            large_output = self.measure([*self.pythons[1], program, "10"]).output
            outputs = (expected_output(program), large_output)
            growths = (self.growth(program, prelude, outputs) for prelude in HEAP_STATES.values())
            print_row(program.stem, *(f"{growth:.1f}" for growth in growths))


def print_lua_row(name, unit, ours, lua):
    print_row(name, unit, f"{ours:.0f}", f"{lua:.0f}", f"{lua / ours:.2f}x")


def parse_options():
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("tables", nargs="*", default=["programs"], help="default: programs")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("-k", action="append", metavar="TEXT", help="only names that contain this")
    parser.add_argument("--perf-bench", type=Path, help="MicroPython's tests/perf_bench")
    parser.add_argument("--folder", type=Path, help="programs that need no arguments")
    parser.add_argument("--chart", type=Path, help="draw the table of pypy as an SVG file")
    options = parser.parse_args()
    for table in set(options.tables) - set(TABLES):
        parser.error(f"there is no table called {table}")
    for name in {name for table in options.tables for name in TABLES[table]}:
        if not shutil.which(name):
            parser.error(f"{name} is not on PATH")
    return options


def main():
    options = parse_options()
    targets = ["examples/mpyrun", "tests/bench/measure"]
    targets += ["tests/bench/embedding"] if "lua" in options.tables else []
    targets += ["tests/bench/pauses"] if "pauses" in options.tables else []
    if subprocess.run(["ninja", "--quiet", "-C", options.build, *targets], stdout=2).returncode:
        sys.exit("--build must name a Meson build with tests, and for lua with liblua5.4-dev")
    with tempfile.TemporaryDirectory() as scratch:
        for table in options.tables:
            getattr(Benchmark(options, Path(scratch)), table)()


if __name__ == "__main__":
    main()
