"""Times the Python package beside that of release 1.0, as it moves values in and out of a VM.

usage: package_transfer.py LIBRARY OLD_TREE OLD_LIBRARY

OLD_TREE is a checkout of 1.0. Use release builds of both libraries. The two packages take turns,
each in processes of its own, and the figure is the least processor time of any turn.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COUNT = 20_000
CALLS = 5_000
TURNS = 5
RECORDS = {
    "records": lambda n: {"id": n, "name": f"item {n}", "price": n / 4, "tags": ["a"], "ok": n > 9},
    "nested records": lambda n: {"id": n, "at": (n, -n), "user": {"name": f"é{n}", "boss": None}},
    "rows": lambda n: (n, f"item {n}", n / 4),
}


def timed(function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    return time.process_time() - start, result


def measure():
    """The seconds of each case, with whichever package is on the path."""
    import libmpy

    for name, record in RECORDS.items():
        records = [record(n) for n in range(COUNT)]
        with libmpy.VM(heap_limit=64 << 20) as vm:
            yield f"{COUNT:,} {name}, in", timed(vm.__setitem__, "records", records)[0]
            seconds, copy = timed(vm.__getitem__, "records")
            assert copy == records
            yield f"{COUNT:,} {name}, out", seconds
            del copy
    with libmpy.VM() as vm:
        vm["negate"] = lambda n: -n
        function = vm.eval("lambda n: -n")
        yield f"{CALLS:,} calls", timed(list, map(function, range(CALLS)))[0]
        yield f"{CALLS:,} callbacks", timed(vm.run, f"for n in range({CALLS}): negate(n)")[0]


def turn(tree, library):
    settings = {"PYTHONPATH": str(tree / "examples/python"), "LIBMPY_LIBRARY": library}
    command = [sys.executable, "-B", __file__, "--measure"]
    return json.loads(subprocess.check_output(command, env=os.environ | settings))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library")
    parser.add_argument("old_tree", type=Path)
    parser.add_argument("old_library")
    given = parser.parse_args()
    turns = [
        (turn(given.old_tree, given.old_library), turn(ROOT, given.library)) for _ in range(TURNS)
    ]
    print("| Case | 1.0, ms | Now, ms | Times as fast |\n|---|--:|--:|--:|")
    for case in turns[0][0]:
        old, new = (min(pair[side][case] for pair in turns) for side in (0, 1))
        print(f"| {case} | {old * 1000:.0f} | {new * 1000:.1f} | {old / new:.1f} |")


if __name__ == "__main__":
    if sys.argv[1:] == ["--measure"]:
        print(json.dumps(dict(measure())))
    else:
        main()
