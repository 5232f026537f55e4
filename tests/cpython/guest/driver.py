"""Runs inside libmpy or CPython: `driver.py JOB JOURNAL` loads test modules and runs their methods.

Each event is a line of JSON in JOURNAL, written at once, so that a crash loses none.
"""

import json
import os
import sys
import unittest

import test
from loading import load_module, load_stand_ins

# No test may reach the network or start a process. One that tries on CPython does not count.
FORBIDDEN = ("socket.bind", "socket.connect", "socket.get", "socket.send", "subprocess.", "os.fork")
FORBIDDEN += ("os.exec", "os.posix_spawn", "os.system")


def forbid(event, arguments):
    if event.startswith(FORBIDDEN):
        raise unittest.SkipTest("it needs the network or another process")


def skip_callers(module, names, reason):
    def skip(*args, **kwargs):
        raise unittest.SkipTest(reason)

    for name in names.split():
        setattr(__import__(module), name, skip)


class Journal(unittest.TestResult):
    def __init__(self, path):
        super().__init__()
        self.file = open(path, "w")  # noqa: SIM115
        self.encode = json.dumps
        self.names = {}
        self.home = os.getcwd()
        self.outcome = None

    def write(self, *event):
        self.file.write(self.encode(event) + "\n")
        self.file.flush()

    def note(self, status, detail):
        if self.outcome is None:
            self.write("problem", detail)
        elif self.outcome[0] != "fail":
            self.outcome = status, detail

    def note_error(self, test, error):
        try:
            text = self._exc_info_to_string(error, test)
        except Exception as failure:
            text = f"{error[0].__name__}, which could not be shown: {failure!r}"
        self.note("fail", f"{test}\n{text[-4000:]}")

    def startTest(self, test):
        self.outcome = "ok", ""
        self.path = sys.path[:]
        self.write("start", self.names[id(test)])

    def stopTest(self, test):
        self.write("result", self.names[id(test)], *self.outcome)
        self.outcome = None
        os.chdir(self.home)
        sys.path[:] = self.path  # With CPython's library on it, we would import from there.

    addError = addFailure = note_error

    def addSubTest(self, test, subtest, error):
        if error is not None and self.outcome[0] != "fail":
            self.note_error(subtest, error)

    def addSkip(self, test, reason):
        self.note("skip", reason)

    def addExpectedFailure(self, test, error):
        self.note("skip", "it is expected to fail")

    def addUnexpectedSuccess(self, test):
        self.note("skip", "it is expected to fail")


def is_own_test_class(value, module):
    """A class that was imported from another test file runs with that file."""
    if not (isinstance(value, type) and issubclass(value, unittest.TestCase)):
        return False
    return value.__module__ == module.__name__ or ".test_" not in value.__module__


def methods_of(module, prefix):
    for name, value in sorted(vars(module).items()):
        if is_own_test_class(value, module):
            for method in unittest.TestLoader().getTestCaseNames(value):
                yield f"{prefix}{name}.{method}", (value, method)


def find_methods(job, journal):
    methods = {}
    has_many = sum(outline["has_tests"] for outline in job["outlines"]) > 1
    for outline in job["outlines"]:
        module = load_module(outline, job["setup"], lambda text: journal.write("problem", text))
        if outline["has_tests"]:
            prefix = outline["name"].rpartition(".")[2] + "." if has_many else ""
            methods.update(methods_of(module, prefix))
    return methods


def main(job_path, journal_path):
    if hasattr(sys, "addaudithook"):
        sys.addaudithook(forbid)
    with open(job_path) as file:
        job = json.load(file)
    journal = Journal(journal_path)
    test.__path__.append(job["test_folder"])
    load_stand_ins()
    skip_callers("pickle", "dump dumps _dumps load loads _loads", "it pickles")
    # These raise no audit event, and would succeed for root.
    skip_callers("time", "clock_settime clock_settime_ns", "it sets the machine's clock")
    methods = find_methods(job, journal)
    journal.write("found", list(methods))
    names = [name for name in job["wanted"] or methods if name in methods]
    tests = [methods[name][0](methods[name][1]) for name in names]
    journal.names = {id(case): names[index] for index, case in enumerate(tests)}
    unittest.TestSuite(tests).run(journal)
    journal.write("done")


main(*sys.argv[1:])
