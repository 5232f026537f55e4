"""The files under files/: one for each of CPython's test files that we run.

modules: test.test_json.*   the modules with the tests, if they are not just test.test_NAME
setup: init(P)              a statement to run in each before its tests; there may be several

[wording]                   why the methods below are left out
*.test_error_message*

[unpinned]                  the methods that count, but that a stray word of the C stack can fail
*.test_free_after_iterating

[fails]                     the methods that count, and do not pass yet
DictTest.test_popitem
"""

from fnmatch import fnmatchcase
from itertools import groupby
from pathlib import Path

FAILS = "[fails]"
UNPINNED = "[unpinned]"


def all_listings():
    return sorted((Path(__file__).resolve().parent / "files").glob("*/*.txt"))


def matches(method, patterns):
    return any(fnmatchcase(method, pattern) for pattern in patterns)


class Listing:
    def __init__(self, path):
        self.path = path
        self.name = path.stem
        self.settings = {"modules": f"test.test_{self.name}", "setup": ""}
        self.sections = {}
        patterns = None
        for line in filter(None, map(str.strip, path.read_text().splitlines())):
            if line.startswith("["):
                patterns = self.sections.setdefault(line, [])
            elif patterns is not None:
                patterns.append(line)
            elif (key := line.partition(":")[0]) in self.settings:
                earlier = self.settings[key] if key == "setup" else ""
                self.settings[key] = f"{earlier}\n{line.partition(':')[2].strip()}".lstrip()
            else:
                raise SystemExit(f"{path}: {line!r} is neither a setting nor under a [reason]")
        self.failing = self.sections.pop(FAILS, [])
        self.unpinned = self.sections.pop(UNPINNED, [])

    def reason_to_leave_out(self, method):
        for heading, patterns in self.sections.items():
            if matches(method, patterns):
                return heading.strip("[]")
        return None

    def must_pass(self, method):
        return not matches(method, self.failing + self.unpinned)

    def record_failures(self, counted, failed):
        """A class or a file in which nothing passes takes one line."""
        failed = {name for name in failed if not matches(name, self.unpinned)}
        lines = []
        for owner, group in groupby(sorted(counted), lambda name: name.rpartition(".")[0]):
            methods = list(group)
            failing = [name for name in methods if name in failed]
            lines += [f"{owner}.*"] if len(failing) == len(methods) > 1 else failing
        if len(failed) == len(counted) > 1:
            lines = ["*"]
        kept = self.path.read_text().partition(FAILS)[0].rstrip()
        parts = [kept, "\n".join([FAILS, *lines]) if lines else ""]
        text = "\n\n".join(filter(None, parts))
        self.path.write_text(text and text + "\n")
