#!/usr/bin/env python3
"""Runs CPython's own tests on mpyrun, in the python dialect, and prints the pass rates.

A NAME is that of a file under files/, or of a folder there. `NAME:PATTERN` selects methods, as in
`dict:DictTest.test_pop*`. A method counts if CPython 3.14 passes it and the file does not leave it
out. doc/testing.md says more.
"""

import argparse
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path

from listing import Listing, all_listings
from session import Session, reference_for

SKIPPED_STATUS = 77  # As Meson expects.


class Score:
    """How one file fared."""

    def __init__(self, listing, pattern, options):
        self.listing = listing
        reference = reference_for(listing, options.library, options.cpython)
        self.left_out = {}
        counted = []
        for name, (status, detail) in reference["results"].items():
            if pattern and not (fnmatchcase(name, pattern) or pattern in name.split(".")):
                continue
            if reason := listing.reason_to_leave_out(name):
                self.left_out[name] = reason
            elif status == "ok":
                counted.append(name)
            else:
                self.left_out[name] = f"skipped: {detail}" if status == "skip" else "CPython fails"
        self.counted = counted
        wanted = [name for name in counted if not options.ci or listing.must_pass(name)]
        command = [options.mpyrun, "-X", "dialect=python", "-X", "heapsize=512M"]
        self.session = Session(
            command, listing, options.library, reference["outlines"], options.timeout
        )
        results = self.session.run([] if options.left_out else wanted)
        self.failures = {name: text for name, (status, text) in results.items() if status != "ok"}
        self.passed = len(results) - len(self.failures)

    def regressions(self):
        return [name for name in self.failures if self.listing.must_pass(name)]

    def explain(self, names, in_full):
        for problem in self.session.problems if names else ():
            print(f"  while loading: {problem if in_full else last_line(problem)}")
        for name in names:
            text = self.failures[name]
            print(f"--- {name}\n{text.rstrip()}\n" if in_full else f"  {name}: {last_line(text)}")


def last_line(text):
    """The line of a traceback that names the exception."""
    lines = text.rpartition("\n  File ")[2].splitlines() or [""]
    return next((line for line in lines[1:] if line[:1].strip()), lines[0])[:160]


def rate(name, passed, counted):
    share = f"{100 * passed / counted:5.1f}%" if counted else ""
    return f"{name:22} {passed:5} of {counted:5}  {share}"


def report(score, options):
    name = score.listing.name
    if options.left_out:
        for method, reason in score.left_out.items():
            print(f"{name}:{method}  {reason}")
        return
    print(rate(name, score.passed, len(score.counted)), flush=True)
    if options.verbose:
        score.explain(list(score.failures), in_full=options.verbose > 1)
    elif options.ci:
        score.explain(score.regressions(), in_full=True)
    if options.update:
        score.listing.record_failures(score.counted, set(score.failures))


def select(names):
    listings = all_listings()
    chosen = [] if names else [(Listing(path), "") for path in listings]
    for name, _, pattern in (name.removeprefix("test_").partition(":") for name in names):
        paths = [path for path in listings if name in (path.stem, path.parent.name)]
        if not paths:
            sys.exit(f"there is no file or folder named {name} under tests/cpython/files")
        chosen += [(Listing(path), pattern) for path in paths]
    return chosen


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("mpyrun", type=os.path.abspath)
    add("names", nargs="*", metavar="NAME")
    add("-v", dest="verbose", action="count", default=0, help="list failures; twice, in full")
    add("-j", dest="jobs", type=int, default=1, help="how many files to run at once")
    add("--ci", action="store_true", help="run only what should pass, and fail if any does not")
    add("--update", action="store_true", help="rewrite the lists of methods that fail")
    add("--left-out", action="store_true", help="list what does not count, with the reasons")
    add("--timeout", type=float, default=10, help="seconds of processor time for one method")
    add("--library", type=Path, default=Path("/usr/lib/python3.11"), help="the parent of test/")
    options = parser.parse_intermixed_args()
    if options.update and (options.ci or options.left_out or any(":" in n for n in options.names)):
        parser.error("--update needs a run of whole files")
    options.cpython = shutil.which("python3.14")
    return options


def main():
    options = parse_options()
    if not (options.cpython and (options.library / "test/test_grammar.py").exists()):
        print("CPython's tests need python3.14 on PATH, and Debian's libpython3.11-testsuite")
        return 1 if os.environ.get("MPY_REQUIRE_REFERENCE") == "1" else SKIPPED_STATUS
    scores = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for score in pool.map(lambda each: Score(*each, options), select(options.names)):
            report(score, options)
            scores.append(score)
    if options.left_out:
        return 0
    print(rate("total", sum(s.passed for s in scores), sum(len(s.counted) for s in scores)))
    regressions = [f"{s.listing.name}:{name}" for s in scores for name in s.regressions()]
    if regressions and not options.update:
        print(f"{len(regressions)} should have passed:", *regressions[:20])
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
