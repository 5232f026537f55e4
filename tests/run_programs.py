#!/usr/bin/env python3
"""Runs a set of Python programs on mpyrun, each in an empty directory, and prints TAP.

A program passes if it exits with 0 and prints NAME.exp. In the set "properties" it must print
what CPython 3.14 prints. The way "reference" checks NAME.exp itself, against CPython and
MicroPython. Programs can import the helpers in tests/support. Comments on lines of their own
say how a program is run:

    # dialect: python   in the python dialect
    # for libmpy        compiled for libmpy, as it uses what a board's module cannot hold
    # heap: SIZE        in a heap of that size
    # needs FEATURE     not where --without names that: a module, x64, posix, statvfs or exact_sines
    # no WAY            never in that way, as in "# no gcstress"
    # no reference: WHY neither CPython nor MicroPython prints NAME.exp
"""

import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

TESTS = Path(__file__).resolve().parent
TIMEOUT = int(os.environ.get("MPY_PROGRAM_TIMEOUT", "120"))  # An emulator needs longer.
ENVIRONMENT = os.environ | {
    "MICROPYPATH": f"{TESTS / 'support'}:.frozen",  # MicroPython keeps its asyncio there.
    "PYTHONPATH": str(TESTS / "support"),
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONUTF8": "1",
}
SETS = {
    "programs": [],
    "properties": [],
    "bench": ["-X", "heapsize=256M"],
    "ordinary": ["-X", "heapsize=256M"],
    "excessive": ["-X", "heapsize=64M"],
}
# The compiler, if any, the interpreter, and its options.
WAYS = {
    "source": (None, "mpyrun", []),
    "gcstress": (None, "mpyrun", ["-X", "gcstress"]),
    "gccheck": (None, "mpyrun", ["-X", "gccheck"]),
    "native": (None, "mpyrun", ["-X", "emit=native"]),
    "mpy": ("mpyc", "mpyrun", []),
    "to-micropython": ("mpyc", "micropython", []),
    "from-mpy-cross": ("mpy-cross", "mpyrun", []),
}


class Failure(Exception):
    pass


def find_reference(name):
    path = shutil.which(name)
    if not path and os.environ.get("MPY_REQUIRE_REFERENCE") == "1":
        sys.exit(f"{name} is not on PATH")
    if not path:
        print(f"1..0 # SKIP {name} is not on PATH")
        sys.exit(0)
    return path


def find_programs(name, scratch):
    if name in ("ordinary", "excessive"):
        subprocess.run([sys.executable, TESTS / "stress/generate.py", scratch], check=True)
        return sorted((scratch / name).glob("*.py"))
    if name == "bench":
        return sorted(output.with_suffix(".py") for output in (TESTS / name).rglob("*.exp"))
    return sorted((TESTS / name).rglob("*.py"))


def execute(command, folder, status=0):
    try:
        result = subprocess.run(
            command, cwd=folder, env=ENVIRONMENT, input=b"", capture_output=True, timeout=TIMEOUT
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"{command[0]} ran for more than {TIMEOUT} s") from None
    errors = result.stderr.decode(errors="replace")
    if result.returncode != status or "Sanitizer" in errors:
        raise Failure(f"{command[0]} exited with {result.returncode}\n{errors[-3000:]}")
    return result


def is_marked(program, comment):
    return comment.encode() in program.read_bytes().splitlines()


def compiler_flags(program):
    if is_marked(program, "# dialect: python"):
        return ["--dialect=python"]
    return ["--for-libmpy"] if is_marked(program, "# for libmpy") else []


def interpreter_flags(program):
    flags = ["-X", "dialect=python"] if is_marked(program, "# dialect: python") else []
    if heap := re.search(rb"^# heap: (\w+)$", program.read_bytes(), re.MULTILINE):
        flags += ["-X", f"heapsize={heap[1].decode()}"]
    return flags


def run(program, compiler, command, status=0):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(program, folder)
        if not compiler:
            return execute([*command, program.name], folder, status)
        flags = ["-march=host", *compiler_flags(program)]
        execute([compiler, *flags, "-o", "compiled.mpy", program.name], folder)
        return execute([*command, "-m", "compiled"], folder, status)


def compare(expected, actual):
    if expected != actual:
        lines = [text.decode(errors="replace").splitlines() for text in (expected, actual)]
        wrong = (i for i, (a, b) in enumerate(zip(*lines, strict=False)) if a != b)
        first = next(wrong, min(map(len, lines)))
        near = [part[max(first - 2, 0) : first + 20] for part in lines]
        difference = difflib.unified_diff(*near, "expected", "actual", lineterm="")
        raise Failure("\n".join([f"output differs from line {first + 1}", *difference]))


class Runner:
    def __init__(self, options):
        compiler, interpreter, flags = WAYS[options.way]
        ours = {None: None, "mpyrun": options.mpyrun, "mpyc": options.mpyc}
        self.compiler, path = (
            ours[name] if name in ours else find_reference(name) for name in (compiler, interpreter)
        )
        self.command = [path, *flags, *SETS[options.set]]
        self.cpython = find_reference("python3.14") if options.set == "properties" else None
        self.expects_exception = options.set == "excessive"

    def check(self, program):
        command = self.command + interpreter_flags(program)
        if self.expects_exception:
            errors = run(program, None, command, status=1).stderr.decode(errors="replace")
            if not re.search(r"^\w+Error\b", errors, re.MULTILINE):
                raise Failure(f"no exception was reported\n{errors[-3000:]}")
        elif self.cpython:
            expected = run(program, None, [self.cpython, "-P"]).stdout
            compare(expected, run(program, self.compiler, command).stdout)
        else:
            expected = program.with_suffix(".exp").read_bytes()
            compare(expected, run(program, self.compiler, command).stdout)


class Reference:
    """Checks that what a program is expected to print is what CPython or MicroPython prints."""

    def __init__(self):
        self.cpython = [find_reference("python3.14")]
        self.micropython = [find_reference("micropython"), "-X", "heapsize=64M"]

    def check(self, program):
        commands = [self.cpython]
        if not is_marked(program, "# dialect: python"):
            commands.append(self.micropython)
        expected = program.with_suffix(".exp").read_bytes()
        problems = []
        for command in commands:
            try:
                return compare(expected, run(program, None, command).stdout)
            except Failure as failure:
                problems.append(f"{Path(command[0]).name}: {failure}")
        raise Failure("\n".join([*problems, 'If that is intended, add "# no reference: WHY".']))


def problem_with(runner, program):
    try:
        runner.check(program)
    except (Failure, OSError) as failure:
        return str(failure)
    return None


def is_left_out(program, options):
    # A program that has no reference must say why.
    way = r"reference: \S" if options.way == "reference" else options.way
    marks = [f"^# no {way}", *(rf"(import|from|^# needs) {name}\b" for name in options.without)]
    return re.search("|".join(marks).encode(), program.read_bytes(), re.MULTILINE)


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mpyrun", type=os.path.abspath)
    parser.add_argument("mpyc", type=os.path.abspath)
    parser.add_argument("set", choices=SETS)
    parser.add_argument("way", choices=[*WAYS, "reference"], nargs="?", default="source")
    parser.add_argument("-k", metavar="TEXT", default="", help="only paths that contain this")
    parser.add_argument("--without", nargs="*", default=[], help="missing modules and features")
    return parser.parse_args()


def main():
    options = parse_options()
    runner = Reference() if options.way == "reference" else Runner(options)
    failures = 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        programs = [p for p in find_programs(options.set, Path(scratch)) if options.k in str(p)]
        programs = [p for p in programs if not is_left_out(p, options)]
        print(f"1..{len(programs)}")
        results = zip(programs, pool.map(partial(problem_with, runner), programs), strict=True)
        for number, (program, problem) in enumerate(results, 1):
            print("not ok" if problem else "ok", number, f"{program.parent.name}/{program.stem}")
            if problem:
                failures += 1
                print(f"{program.name}: {problem}", file=sys.stderr, flush=True)
    return 1 if failures or not programs else 0


if __name__ == "__main__":
    sys.exit(main())
