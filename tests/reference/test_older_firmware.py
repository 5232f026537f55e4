"""What `mpyc --target` writes for MicroPython 1.13, 1.18 and 1.19.1 runs on those releases.

MPYC names the compiler. Each release is on PATH as micropython-VERSION.
"""

import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import unittest

MPYC = os.environ.get("MPYC", "mpyc")
RELEASES = ["1.13", "1.18", "1.19.1"]
ASK_FOR_NUMBER = "from sys import implementation as i; print(getattr(i, '_mpy', 0) or i.mpy)"

CONSTANTS = r"""
from math import pi, floor as down
def f(a, b=(1, "x"), *, c=((), (None, True, False), ...)):
    return a, b, c, 2.5, "some longer text", 2.5, lambda: (a, b"\x00\xff", ord("é"))
print(f(0)[:-1], f(1, c=2)[-1](), down(pi))
print((-1073741825, 1073741823, 1073741824, 10**30, -0.0, 1e22, 1e999, 2j, 1e999j, ""), "")
"""

NEWER_SYNTAX = """
def f(x: int, /, y: "str" = 2) -> None:
    if (z := x + y) > 2:
        print(f"{x!r:>3} {z = }", [w := v for v in (1, 2)], w)
    match x:
        case 1 | 2: print("low")
        case _: print("high")
f(1); f(5, y=1)
"""

GENERATORS = """
class Base:
    def name(self): return "base"
class Manager(Base):
    def name(self): return "on " + super().name()
    async def __aenter__(self): return self.name()
    async def __aexit__(self, *error): print("left", error[0])
async def use():
    for i in range(3):
        async with Manager() as name:
            if i: return name
            continue
try: use().send(None)
except StopIteration as stop: print(stop.value)
def pairs(): print((yield from ((a, b) for a in "xy" for b in range(2) if b or a == "x")))
print(list(pairs()))
"""


def calls():
    """Every order of up to four arguments of each kind, with the order of their evaluation."""
    forms = ["n({0})", "*[n({0}), 9]", "k{0}=n({0})", "**dict(m{0}=n({0}))"]
    yield "def n(x): seen.append(x); return x"
    yield "def f(*a, **k): print(a, sorted(k.items()), seen); seen.clear()"
    yield "class C:\n def m(self, *a, **k): f(*a, **k)\nseen = []"
    yield "f(*iter('ab'), *range(2))"
    shapes = [s for size in range(5) for s in itertools.product(range(4), repeat=size)]
    for number, shape in enumerate(shapes):
        if all(a < 2 for a, b in itertools.pairwise(shape) if b < 2):
            arguments = ", ".join(forms[kind].format(i) for i, kind in enumerate(shape))
            yield f"f({arguments})"
            yield f"def g(x):\n C().m({arguments})\n return (lambda: x)()\nprint(g({number}))"


def exits():
    """Every way out of two nested blocks."""
    blocks = [
        "try:\n{}\nfinally:\n print('finally', i)",
        "with Manager():\n{}",
        "try:\n{}\nexcept KeyError as e:\n print('caught')",
        "try:\n raise KeyError\nexcept KeyError as e:\n{}",
    ]
    ways = ["return 1, 'a'", "break", "continue", "raise KeyError", "pass"]
    yield "class Manager:\n def __enter__(self): pass\n def __exit__(self, *e): print('exit', e[0])"
    for outer, inner, way in itertools.product(blocks, blocks, ways):
        body = indented(indented(outer.format(indented(inner.format(indented(way))))))
        yield f"def f():\n for i in [1, 2]:\n{body}\ntry: print(f())\nexcept KeyError: print('out')"


def many_names():
    """More than the window of recent names holds, used again from every distance."""
    yield from (f"name{i} = {i}" for i in range(40))
    yield "if name1:"
    yield from (f" print(name{i * i % 40}, name{i * 7 % 40})" for i in range(300))


def indented(text):
    return "\n".join(" " + line for line in text.split("\n"))


PROGRAMS = {
    "constants": CONSTANTS,
    "newer_syntax": NEWER_SYNTAX,
    "generators": GENERATORS,
    "calls": "\n".join(calls()),
    "exits": "\n".join(exits()),
    "many_names": "\n".join(many_names()),
}


def output_of(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=60)
    return result.stdout + result.stderr


class OlderFirmware(unittest.TestCase):
    def run_on_each(self, source, *options):
        """Yields what each release prints when it imports the compiled source."""
        for release in RELEASES:
            program = f"micropython-{release}"
            with tempfile.TemporaryDirectory() as folder:
                target = output_of(program, "-c", ASK_FOR_NUMBER).strip()
                command = [MPYC, f"--target={target}", *options, "-s", "app.py", "-o", "app.mpy"]
                subprocess.run([*command, "-"], input=source.encode(), cwd=folder, check=True)
                yield release, output_of(program, "-c", "import app", cwd=folder)

    def test_programs_print_what_cpython_does(self):
        for name, source in PROGRAMS.items():
            expected = output_of(sys.executable, "-X", "utf8", "-c", source)
            self.assertNotIn("Error:", expected)
            for release, output in self.run_on_each(source):
                with self.subTest(program=name, release=release):
                    self.assertEqual(output, expected)

    def test_tracebacks_have_the_file_and_the_lines(self):
        source = "def f():\n x = 1, 'a'\n" + "\n" * 300 + " x.y\n" + "a = 1\n" * 40 + "f(*[], *[])"
        for _, output in self.run_on_each(source):
            self.assertIn(
                '"app.py", line 344, in <module>\n  File "app.py", line 303, in f', output
            )

    def test_options_of_the_compiler_apply(self):
        options = ["-g", "-O3", "-msmall-int-bits=64"]
        for _, output in self.run_on_each("assert 0\nprint(2**62, -(2**62))", *options):
            self.assertEqual(output, f"{2**62} {-(2**62)}\n")


if __name__ == "__main__":
    missing = [name for r in RELEASES if not shutil.which(name := f"micropython-{r}")]
    if missing and os.environ.get("MPY_REQUIRE_REFERENCE") == "1":
        sys.exit(f"{', '.join(missing)} must be on PATH")
    if missing:
        print(f"Skipped: {', '.join(missing)} not on PATH")
        sys.exit(77)
    unittest.main()
