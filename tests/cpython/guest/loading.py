"""Loading a test module so that a statement that fails costs only the tests that need it."""

import os
import sys
import traceback

HERE = __file__.rpartition("/")[0]


def read(path):
    with open(path, "rb") as file:
        return file.read().decode()


def new_module(name, path, is_package=False):
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = path
    parent, _, last = name.rpartition(".")
    module.__package__ = name if is_package else parent
    if is_package:
        module.__path__ = [path.rpartition("/")[0]]
    if parent:
        __import__(parent)
        setattr(sys.modules[parent], last, module)
    return module


def load_stand_ins():
    """Those in absent/, for the modules that this interpreter lacks."""
    for file in sorted(os.listdir(f"{HERE}/absent")):
        name, path = file.removesuffix(".py"), f"{HERE}/absent/{file}"
        try:
            __import__(name)
        except ImportError:
            exec(compile(read(path), path, "exec"), vars(new_module(name, path)))


class Source:
    def __init__(self, outline, report):
        self.outline = outline
        self.path = outline["path"]
        self.lines = read(self.path).split("\n")
        self.report = report
        self.future = ""

    def execute(self, text, module):
        """Returns what it raised, or None."""
        try:
            exec(compile(text, self.path, "exec"), vars(module))
        except BaseException as error:
            return error
        return None

    def run_whole(self):
        module = new_module(self.outline["name"], self.path, self.outline["is_package"])
        return module if self.execute("\n".join(self.lines), module) is None else None

    def run_in_pieces(self):
        module = new_module(self.outline["name"], self.path, self.outline["is_package"])
        for piece in self.outline["pieces"]:
            for statement in piece.get("imports", ()):
                if statement.startswith("from __future__"):
                    self.future += statement + ";"
                self.run_statement(statement, piece["first"], module)
            while "imports" not in piece:
                text = "\n".join(self.lines[piece["first"] - 1 : piece["last"]])
                error = self.run_statement(text, piece["first"], module)
                if error is None or not self.disable_member(piece, error):
                    break
        return module

    def run_statement(self, text, line, module):
        error = self.execute((line > 1) * self.future + "\n" * (line - 1) + text, module)
        if error is not None:
            place = f"{self.outline['name']}:{(self.lines_of(error) or [line])[-1]}"
            self.report(f"{place}: {type(error).__name__}: {error}")
        return error

    def lines_of(self, error):
        """The lines of this file that `error` came through, the innermost last."""
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == self.path]
        return lines or ([error.lineno] if isinstance(error, SyntaxError) else [])

    def disable_member(self, piece, error):
        """Replaces the member of a class that caused `error`, keeping the numbers of the lines."""
        for member in piece.get("members", ()):
            first, last, name = member
            if any(line and first <= line <= last for line in self.lines_of(error)):
                piece["members"].remove(member)
                margin = self.lines[first - 1].removesuffix(self.lines[first - 1].lstrip())
                why = f"its definition failed: {type(error).__name__}: {error}"
                text = f"def {name}(*a, **k): raise RuntimeError({why!r})" if name else "pass"
                self.lines[first - 1 : last] = [margin + text] + [""] * (last - first)
                return True
        return False


def load_module(outline, setup, report):
    source = Source(outline, report)
    module = source.run_whole() or source.run_in_pieces()
    if setup and outline["has_tests"]:
        source.run_statement(setup, 1, module)
    return module
