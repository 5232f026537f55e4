#!/usr/bin/env python3
"""Calls the built-in functions, methods and operators on MicroPython and on mpyrun, and compares.

The calls are drawn with a fixed seed from arguments of many types. Whatever MicroPython accepts
must work in the default dialect and give the same result, unless builtin_calls.txt lists it with
a reason. Nothing that is called reaches a file, a process or the network.
"""

import argparse
import itertools
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))
from run_programs import find_reference  # noqa: E402

PRELUDE = """
import array, binascii, cmath, collections, hashlib, heapq, io, json, math, struct
class Plain: pass
class Integer:
    def __int__(self): return 2
class Real:
    def __float__(self): return 1.5
def same(value=None): return value
def store(target, key, value): target[key] = value
def delete(target, key): del target[key]
"""

# Prints what each call gives, and what it leaves of its first operand.
RUNNER = """
def describe(value):
    kind = type(value).__name__
    if kind in ("float", "complex"):
        return "%s %.9g %.9g" % (kind, complex(value).real + 0, complex(value).imag + 0)
    if kind in ("list", "tuple"):
        return kind + str([describe(item) for item in value])
    if kind in ("set", "frozenset", "dict", "OrderedDict"):
        items = value.items() if "ict" in kind else value
        return kind + str(sorted(describe(item) for item in items))
    if kind in ("bytes", "bytearray", "array", "memoryview"):
        return kind + " " + ("<object>" if b"<" in bytes(value) else bytes(value).hex())
    if kind == "str":
        return "str " + ("<object>" if "<" in value else value.encode().hex())
    if kind in ("int", "bool", "NoneType", "range"):
        return repr(value)
    return "object"
for subject, call in CALLS:
    try:
        it = eval(subject)
        outcome = describe(eval(call)) + " | " + describe(it)
    except Exception as error:
        outcome = "raises " + type(error).__name__
    print(outcome)
"""

ARGUMENTS = [
    *("None", "True", "0", "1", "2", "-1", "97", "300", "2**70", "1.5", "2.0", "1j"),
    *("''", "'a'", "'ab'", "'12'", "'é'", "'big'", "'utf-8'", "b''", "b'a'", "b'ab'", "b'12'"),
    *("bytearray(b'a')", "bytearray(b'12')", "memoryview(b'ab')", "array.array('h', [1, 2])"),
    *("[]", "[1, 2]", "[300, -1]", "['a', 'b']", "[b'a']", "()", "(1, 2)", "('a',)", "(b'a',)"),
    *("{}", "{'a': 1}", "{2}", "range(2)", "iter([1, 2])", "same", "int"),
    *("Plain()", "Integer()", "Real()"),
]

SUBJECTS = [
    *("'ab 12 ab'", "b'ab 12 ab'", "bytearray(b'ab 12 ab')", "memoryview(bytearray(b'abcd'))"),
    *("array.array('h', [1, 2])", "array.array('B', [1, 2])", "array.array('f', [1, 2])"),
    *("258", "-3", "2**70", "True", "2.5", "(1+2j)", "[1, 2, 97]", "(1, 2, 97)", "range(1, 9, 2)"),
    *("{'a': 1, 2: 3}", "{1, 2}", "frozenset([1, 2])", "collections.deque([1, 2], 4)"),
    *("collections.OrderedDict([('a', 1)])", "io.BytesIO(b'ab\\n12')", "io.StringIO('ab\\n12')"),
    "hashlib.sha256()",
]

# A list of what is wanted, so that nothing that reaches outside the VM is ever called.
FUNCTIONS = [
    *("abs", "all", "any", "bin", "bool", "bytearray", "bytes", "callable", "chr", "complex"),
    *("dict", "divmod", "enumerate", "filter", "float", "frozenset", "getattr", "hasattr", "hex"),
    *("int", "isinstance", "issubclass", "iter", "len", "list", "map", "max", "memoryview", "min"),
    *("next", "oct", "ord", "pow", "range", "repr", "reversed", "round", "set", "sorted", "str"),
    *("sum", "tuple", "zip", "array.array", "collections.deque", "collections.OrderedDict"),
    *("collections.namedtuple", "io.BytesIO", "io.StringIO", "json.dumps", "json.loads"),
]
MODULES = ["binascii", "cmath", "hashlib", "heapq", "math"]
OPERATORS = ["+", "-", "*", "/", "//", "%", "<<", ">>", "&", "|", "^", "==", "!=", "<", ">="]
STRUCT_FORMATS = ["b", "B", "<H", ">i", "<q", "Q", "f", "e", "2s", "2B", "xB"]
PERCENT_FORMATS = ["%s", "%r", "%d", "%x", "%c", "%f", "%5.1s", "%03d"]
FIELD_FORMATS = ["", "!r", ":s", ":d", ":x", ":c", ":f", ":5", ":>5", ":05", ":.1", ":,"]
JSON_TEXTS = ["[1,]", "[1 2]", "{1: 2}", '{"a" 1}', "01", "1.", '"\\n"', '"\\q"', "1e", "-", ",1"]


def run(program, source):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "calls.py").write_text(source, encoding="utf-8")
        command = [program, "-X", "heapsize=32M", "calls.py"]
        result = subprocess.run(command, cwd=folder, capture_output=True, timeout=300)
    return result.stdout.decode(errors="replace").split("\n")[:-1]


def outcomes(program, calls):
    """One line for each call. A call that ends the interpreter is reported as "crashes"."""
    lines = []
    while len(lines) < len(calls):
        batch = calls[len(lines) : len(lines) + 2000]
        printed = run(program, f"{PRELUDE}\nCALLS = {batch!r}\n{RUNNER}")
        lines += printed + ["crashes"] * (len(printed) < len(batch))
    return lines


def public_names(reference, expressions):
    source = PRELUDE + "".join(
        f"print(*[n for n in dir({e}) if n[0] != '_' and callable(getattr({e}, n))])\n"
        for e in expressions
    )
    return zip(expressions, map(str.split, run(reference, source)), strict=True)


def templates(reference):
    """Yields a subject, a call on `it` with a {} for its arguments, and their possible counts."""
    for function in FUNCTIONS:
        yield "None", function + "({})", range(4)
    for module, names in public_names(reference, MODULES):
        yield from (("None", f"{module}.{name}({{}})", range(3)) for name in names)
    for subject, names in public_names(reference, SUBJECTS):
        yield from ((subject, f"it.{name}({{}})", range(4)) for name in names)
        yield from ((subject, f"it {operator} ({{}})", [1]) for operator in OPERATORS)
        for call in ["({}) in it", "({}) + it", "it[{}]", "it[{}:]", "delete(it, {})"]:
            yield subject, call, [1]
        yield subject, "store(it, 0, {})", [1]
        yield subject, "exec('it[0:2] = x', dict(it=it, x={}))", [1]
        yield subject, "exec('it += x', dict(it=it, x={}))", [1]
    for code in STRUCT_FORMATS:
        yield "None", f"struct.pack({code!r}, {{}})", range(3)
        yield "None", f"struct.unpack({code!r}, {{}})", [1, 2]
        yield "bytearray(9)", f"struct.pack_into({code!r}, it, {{}})", [1, 2]
    for prefix in ["", "b"]:
        yield from (("None", f"{prefix}{code!r} % ({{}},)", [1]) for code in PERCENT_FORMATS)
        for field in FIELD_FORMATS:
            yield "None", prefix + repr("{{" + field + "}}") + ".format({})", [1]
    for code in "bBhIqf":
        yield "None", f"array.array({code!r}, {{}})", [1]
    for text in JSON_TEXTS:
        yield repr(text), "json.loads(it)", [0]


def draw_calls(reference, seed, samples):
    chance = random.Random(seed)
    for subject, call, counts in templates(reference):
        for count in counts:
            if count <= 1:
                choices = itertools.product(ARGUMENTS, repeat=count)
            else:
                choices = (chance.choices(ARGUMENTS, k=count) for _ in range(samples))
            yield from ((subject, call.format(", ".join(choice))) for choice in choices)


def known_differences():
    lines = (HERE / "builtin_calls.txt").read_text(encoding="utf-8").splitlines()
    return [re.compile(line) for line in lines if line and not line.startswith("#")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mpyrun", type=lambda path: Path(path).resolve())
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--samples", type=int, default=25, help="for two or more arguments")
    options = parser.parse_args()
    reference = find_reference("micropython")
    calls = list(dict.fromkeys(draw_calls(reference, options.seed, options.samples)))
    accepted = [
        (call, outcome)
        for call, outcome in zip(calls, outcomes(reference, calls), strict=True)
        if not outcome.startswith(("raises", "crashes"))
    ]
    ours = outcomes(options.mpyrun, [call for call, _ in accepted])
    known = known_differences()
    faults = []
    for ((subject, call), expected), actual in zip(accepted, ours, strict=True):
        line = f"{subject} ; {call} => {actual} ; not {expected}"
        if actual != expected and not any(pattern.search(line) for pattern in known):
            faults.append(line)
    print("1..1")
    for line in faults:
        print("#", line)
    verdict = "not ok" if faults or not accepted else "ok"
    print(f"{verdict} 1 - {len(accepted)} calls that MicroPython accepts, of {len(calls)}")


if __name__ == "__main__":
    main()
