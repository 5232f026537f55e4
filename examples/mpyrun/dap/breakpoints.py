"""Breakpoints, and the files that they are in.

A file has up to three spellings: the client's, the `name` that frames have from an import, and the
canonical `path` by which the two are matched.
"""

from bisect import bisect_left

import _host
from wire import Fields, Refusal, Wire, ask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

HIT_TESTS: "dict[str, Callable[[int, int], bool]]" = {
    "": lambda hits, n: hits == n,
    "==": lambda hits, n: hits == n,
    ">": lambda hits, n: hits > n,
    ">=": lambda hits, n: hits >= n,
    "<": lambda hits, n: hits < n,
    "<=": lambda hits, n: hits <= n,
    "%": lambda hits, n: n > 0 and hits % n == 0,
}


def parse_hit_condition(text: str) -> "Callable[[int], bool] | None":
    if not text:
        return lambda hits: True
    operator = text.rstrip("0123456789")
    digits = text[len(operator) :]
    test = HIT_TESTS.get(operator.strip())
    if not test or not 0 < len(digits) < 20:
        return None
    return lambda hits: test(hits, int(digits))


class Breakpoint:
    def __init__(self, fields: Fields, first_line: int) -> None:
        self.wanted_line = fields.get("line", int) - first_line + 1
        self.condition = fields.get("condition", str, "").strip()
        self.hit_condition = fields.get("hitCondition", str, "").strip()
        self.message = fields.get("logMessage", str, "")
        self.is_due = parse_hit_condition(self.hit_condition)
        self.id = 0
        self.line = 0  # Unless it is verified.
        self.problem = ""
        self.hits = 0

    def definition(self) -> tuple[int, str, str, str]:
        return self.wanted_line, self.condition, self.hit_condition, self.message

    def place(self, lines: list[int], problem: str = "") -> None:
        """Moves it down to the first line that has code."""
        index = bisect_left(lines, self.wanted_line)
        if not self.is_due:
            problem = "a hit count is a number, alone or after ==, >, >=, <, <= or %"
        elif not problem and (index == len(lines) or self.wanted_line < 1):
            problem = "there is no code at or after this line"
        self.line, self.problem = (0, problem) if problem else (lines[index], "")

    def is_hit(self) -> bool:
        """Only the times when the condition holds are counted."""
        if self.condition and not ask("is_true", self.condition):
            return False
        self.hits += 1
        return self.is_due is not None and self.is_due(self.hits)

    def describe(self, first_line: int) -> dict[str, object]:
        line = (self.line or self.wanted_line) + first_line - 1
        fields: dict[str, object] = {"id": self.id, "verified": not self.problem, "line": line}
        return fields | {"message": self.problem} if self.problem else fields


class File:
    def __init__(self, path: str) -> None:
        self.path = path
        self.client_path = path
        self.names: set[str] = set()
        self.lines: list[int] = []  # Of the code that has been loaded from it.
        self.breakpoints: list[Breakpoint] = []

    def source(self) -> dict[str, str]:
        name = self.client_path.replace("\\", "/").rpartition("/")[2]
        return {"name": name, "path": self.client_path}

    def find_lines(self, dialect: str) -> tuple[list[int], str]:
        """Those that have code, or else why they are not known."""
        if self.names:
            return self.lines, ""
        try:
            with open(self.path, "rb") as file:
                return _host.code_lines(file.read(), dialect), ""
        except OSError as error:
            return [], f"the file cannot be read: {error.strerror}"
        except ValueError as error:
            return [], f"the file does not compile: {error}"

    def install(self) -> None:
        for name in self.names:
            ask("set_breakpoints", name, [each.line for each in self.breakpoints if each.line])


class Breakpoints:
    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self.first_line = 1  # As the client counts.
        self.last_id = 0
        self.files: dict[str, File] = {}
        self.files_by_name: dict[str, File] = {}

    def file_at(self, path: str) -> File:
        return self.files.setdefault(path, File(path))

    def replace(self, arguments: Fields, dialect: str) -> list[dict[str, object]]:
        """For setBreakpoints. One that the file already has keeps its id and its count."""
        client_path = Fields(arguments.get("source", dict), "'source'").get("path", str)
        plain = [{"line": line} for line in arguments.get("lines", list, [])]
        wanted = [
            Breakpoint(Fields(each, "a breakpoint"), self.first_line)
            for each in arguments.get("breakpoints", list, plain)
        ]
        file = self.file_at(_host.canonical_path(client_path) or client_path)
        file.client_path = client_path
        old = {each.definition(): each for each in file.breakpoints}
        file.breakpoints = [old.pop(each.definition(), each) for each in wanted]
        lines, problem = file.find_lines(dialect) if wanted else ([], "")
        for each in file.breakpoints:
            if not each.id:
                each.id = self.last_id = self.last_id + 1
            each.place(lines, problem)
        file.install()
        return [each.describe(self.first_line) for each in file.breakpoints]

    def add_module(self, name: str, path: str, lines: list[int]) -> None:
        """The code that runs has the last word on where breakpoints can be."""
        file = self.files_by_name[name] = self.file_at(path)
        file.names.add(name)
        file.lines = sorted({*file.lines, *lines})
        for each in file.breakpoints:
            before = each.describe(self.first_line)
            each.place(file.lines)
            if (after := each.describe(self.first_line)) != before:
                self.wire.event("breakpoint", reason="changed", breakpoint=after)
        file.install()

    def forget_modules(self) -> None:
        for file in self.files.values():
            file.names.clear()

    def reach(self, name: str, line: int) -> list[int]:
        """The ids of those at a line that want to stop. Log points print instead."""
        file = self.files_by_name[name]
        return [
            each.id for each in file.breakpoints if each.line == line and self.stops(each, file)
        ]

    def stops(self, point: Breakpoint, file: File) -> bool:
        try:
            if not point.is_hit():
                return False
            if not point.message:
                return True
            self.log(ask("interpolate", point.message), point, file)
            return False
        except Refusal as refusal:  # Running on would hide the mistake.
            self.log(f"The condition {point.condition!r} failed: {refusal}", point, file)
            return True

    def log(self, text: str, point: Breakpoint, file: File) -> None:
        place = {"source": file.source(), "line": point.line + self.first_line - 1}
        self.wire.event("output", category="console", output=text + "\n", **place)
