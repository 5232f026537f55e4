#!/usr/bin/env python3
"""Inline assembler against mpy-cross: the same bytes, and the same input refused.

MPYC names the compiler. MPY_RANDOM_PROGRAMS is how many programs to generate for each target.
MPY_ASSEMBLER_CORPUS names a directory of more sources. The cases where the two are meant to differ
are in tests/unit/test_assembler.c.
"""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import assembler_programs as programs
from assembler_programs import TARGETS, filled, function, patterns, range_of

MPYC = os.environ.get("MPYC", "mpyc")
FULLEST = ["-march=armv7emsp", "-march=xtensa", "-march=rv32imc -march-flags=zba,zcmp"]
OTHER_OPTIONS = ["", "-O3", "-X emit=native", "-msmall-int-bits=63", "-X emit=bytecode -O1"]

# The instructions whose ranges were corrected, so that a step outside is no fair comparison.
CORRECTED_RANGES = re.compile(
    r"(lsr|asr|c_s[lr][la]i|addi_n|lui|auipc|c_[ls]w|c_[ls]wsp|c_addi|li|movi|movwt)\("
)
CORRECTED_STEPS = re.compile(r"(ldrex|strex|l16[su]i|s16i|[ls]32i)\(")


def compiled(compiler, options, path):
    command = [compiler, *options.split(), "-o", "-", "-s", "source.py", path]
    result = subprocess.run(command, capture_output=True, timeout=120, check=False)
    if compiler == MPYC and result.returncode not in (0, 1):
        raise AssertionError(f"mpyc crashed on {path.read_text()}")
    return result.stdout if result.returncode == 0 else None


class Comparison(unittest.TestCase):
    def setUp(self):
        self.path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "source.py"

    def compare(self, options, source):
        """Both refuse the source or both write the same bytes. Returns whether it compiled."""
        self.path.write_text(source)
        ours = compiled(MPYC, "--strict " + options, self.path)
        theirs = compiled("mpy-cross", options, self.path)
        with self.subTest(options=options, source=source[:300]):
            self.assertEqual(ours, theirs)
        return ours is not None

    def test_random_programs_have_the_same_bytes(self):
        for target in TARGETS:
            for seed in range(int(os.environ.get("MPY_RANDOM_PROGRAMS", "10"))):
                options = f"{target} {OTHER_OPTIONS[seed % len(OTHER_OPTIONS)]}"
                source = programs.program(target, seed)
                self.assertTrue(self.compare(options, source), f"{target}, seed {seed}")

    def test_extensions_need_their_options(self):
        rng = random.Random(1)
        for target, table in [
            ("-march=armv6", programs.THUMB2),
            ("-march=armv6m", programs.THUMB2),
            ("-march=armv7em", programs.FPU),
            ("-march=rv32imc -march-flags=zcmp", programs.ZBA),
            ("-march=rv32imc -march-flags=zba", programs.ZCMP),
        ]:
            for pattern in patterns([table]):
                source = function(["label(x)", filled(pattern, rng).replace("@", "x")])
                self.assertFalse(self.compare(target, source), pattern)

    def test_integers_just_outside_their_ranges_are_refused(self):
        rng = random.Random(2)
        for target in FULLEST:
            for pattern in patterns(TARGETS[target]):
                for field in re.finditer(r"(?<!>)<([-\d]+\.\.[^>]+)>", pattern):
                    values = range_of(field[1])
                    outside = [values[0] - values.step, values[-1] + values.step]
                    if values.step > 1 and not CORRECTED_STEPS.match(pattern):
                        outside.append(values[0] + values.step // 2)
                    for value in [] if CORRECTED_RANGES.match(pattern) else outside:
                        text = f"{pattern[: field.start()]}({value}){pattern[field.end() :]}"
                        statement = filled(text, rng).replace("@", "x")
                        self.compare(target, function(["label(x)", statement]))

    def test_operands_of_the_wrong_kind_or_number_are_refused(self):
        rng = random.Random(3)
        for target in FULLEST:
            for pattern in patterns(TARGETS[target]):
                statement = filled(pattern, rng).replace("@", "x")
                wrong = rng.choice(["None", "True", "1.0", "'r0'", "r32", "[]", "-y"])
                for text in (
                    statement[:-1] + ", 1, 2, 3)",
                    re.sub(r"\([^,]*", f"({wrong}", statement),
                ):
                    if not text.startswith("cpsi"):
                        self.assertFalse(self.compare(target, function(["label(x)", text])), text)

    def compare_reach(self, target, statement, gaps, directions=("back", "forward")):
        outcomes = set()
        for gap in gaps:
            body = ["label(x)", f"data({gap}, 0)", statement]
            for direction in directions:
                source = function(body if direction == "back" else body[::-1])
                outcomes.add(self.compare(target, source))
        return outcomes

    def test_branches_reach_equally_far(self):
        thumb, xtensa, rv32 = FULLEST
        for target, statement, reach in [
            (thumb, "beq(x)", 256),
            (thumb, "b(x)", 2048),
            (xtensa, "bbsi(a2, 17, x)", 128),
            (rv32, "c_bnez(a0, x)", 256),
            (rv32, "c_j(x)", 2048),
            (rv32, "bltu(a0, t1, x)", 4096),
        ]:
            gaps = range(reach - 8, reach + 6, 1 if target == xtensa else 2)
            self.assertEqual(self.compare_reach(target, statement, gaps), {True, False})

    def test_long_branches_have_the_same_bytes(self):
        thumb, xtensa, rv32 = FULLEST
        rng = random.Random(4)
        for target, statement, bits in [
            (thumb, "bl(x)", 20),
            (thumb, "bgt_w(x)", 20),
            (xtensa, "j(x)", 17),
            (xtensa, "bnez(a3, x)", 17),
            (rv32, "jal(ra, x)", 20),
            (rv32, "la(a0, x)", 20),
        ]:
            gaps = [rng.randrange(0, (1 << bits) - 16, 2) for _ in range(8)]
            options = target + " -X heapsize=16m"
            self.assertEqual(self.compare_reach(options, statement, gaps), {True})

    def test_xtensa_chooses_the_same_size_of_branch(self):
        for statement, reach in ("bge(a2, a3, x)", 128), ("bltz(a2, x)", 2048):
            gaps = range(reach - 7, reach)
            self.assertEqual(self.compare_reach("-march=xtensa", statement, gaps), {True})
            for before in [], ["label(y)"], ["label(y)", "nop()"], ["label(y)", "data(3000, 0)"]:
                for between in [], ["pass", "label(z)"], ["align(1)"]:
                    source = function([*before, statement, *between, "label(x)"])
                    self.assertTrue(self.compare("-march=xtensa", source))

    def test_xtensa_loads_and_calls_labels_alike(self):
        for body in [
            ["align(4)", "label(x)", "data(4, 1, 2, 3)", "l32r(a2, x)"],
            ["movi(a3, 1)", "align(4)", "label(x)", "data(70000, 0)", "l32r(a9, x)", "movi(a2, 2)"],
            ["align(4)", "data(1, 0)", "call0(x)", "label(x)"],
        ]:
            self.assertTrue(self.compare("-march=xtensawin", function(body)))

    def test_signatures_and_statements_are_judged_alike(self):
        headings = ["f(r1)", "f(r0, r1, r2, r3, r4)", "f(r0=1)", "f(*r0)", "f(r0: int)", "f(x10)"]
        headings += ["f(a2)", "f(a0, x11)", "f() -> float", "f() -> 1", "f(**r0)", "f(r00)"]
        statements = [
            "()",
            "(1, 2)",
            "x = 1",
            "X = const(1)",
            "_X = const(1)",
            "f'a'",
            "nop(); nop()",
        ]
        statements += ["pass;", "if 0: pass", "return", "nop", "a.b()", "nop()()", "(nop)()", "..."]
        statements += ["label()", "label(1)", "label(x)", "align(x)", "align(2, 2)", "data(1)"]
        statements += ["data(x, 1)", "data(1, x)", "data(3, -1, 1)", "data(1, *[1])", "data(0, 0)"]
        statements += ["data(1, x=1)", "data(12, 1 << 63)", "data(1" + ", 7" * 300 + ")"]
        for target in FULLEST:
            for heading in headings:
                self.compare(target, function(["pass"], f"def {heading}:"))
            for statement in statements:
                self.compare(target, function(["label(x)", statement]))
            self.assertFalse(self.compare(target, function(["pass"], "class C:")))
        for target in "", "-march=x86", "-march=x64", "-march=rv64imc":
            self.assertFalse(self.compare(target, function(["pass"])))

    @unittest.skipUnless("MPY_ASSEMBLER_CORPUS" in os.environ, "no corpus was named")
    def test_corpus_has_the_same_bytes(self):
        paths = sorted(Path(os.environ["MPY_ASSEMBLER_CORPUS"]).rglob("*.py"))
        results = [self.compare(each, path.read_text()) for path in paths for each in TARGETS]
        print(f"{len(paths)} files; {sum(results)} of {len(results)} compilations succeed")
        self.assertTrue(any(results))


if __name__ == "__main__":
    if not shutil.which("mpy-cross"):
        print("mpy-cross is not on the PATH")
        sys.exit(1 if os.environ.get("MPY_REQUIRE_REFERENCE") == "1" else 77)
    unittest.main()
