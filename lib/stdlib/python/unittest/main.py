"""unittest.main(), and the command line of `-m unittest`."""

import sys
from importlib import import_module

from .loader import defaultTestLoader
from .runner import TextTestRunner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NO_TESTS_STATUS = 5


def _as_module_name(name: str) -> str:
    """A test may be named by the path of its file."""
    import os

    if not (name.endswith(".py") and os.path.isfile(name)):
        return name
    relative = os.path.relpath(name)
    return name if relative.startswith("..") else relative[:-3].replace(os.sep, ".")


def _as_pattern(text: str) -> str:
    return text if "*" in text else f"*{text}*"


def _parser(program: str, discovers: bool) -> Any:
    from argparse import SUPPRESS, ArgumentParser

    parser = ArgumentParser(program.rpartition("/")[2], argument_default=SUPPRESS)
    add = parser.add_argument
    add("-v", "--verbose", dest="verbosity", action="store_const", const=2, help="name each test")
    add("-q", "--quiet", dest="verbosity", action="store_const", const=0, help="show no progress")
    add("-f", "--failfast", action="store_true", help="stop at the first failure or error")
    add("-b", "--buffer", action="store_true", help="show the output of failed tests only")
    add("-k", dest="testNamePatterns", action="append", type=_as_pattern, metavar="TEXT",
        help="run only the tests whose names contain this")  # fmt: skip
    add("--locals", dest="tb_locals", action="store_true", help="show variables in tracebacks")
    add("--durations", type=int, metavar="N", help="list the N slowest tests, or all for 0")
    if not discovers:
        add("tests", nargs="*", help="modules, classes, methods or files")
        return parser
    add("-s", "--start-directory", dest="start", help="where to look (default: .)")
    add("-p", "--pattern", help="the names of test files (default: test*.py)")
    add("-t", "--top-level-directory", dest="top", help="where imports start (default: START)")
    for name in ("start", "pattern", "top"):
        add(name, nargs="?", help=SUPPRESS)
    return parser


class TestProgram:
    testNamePatterns: list[str] | None = None

    def __init__(
        self,
        module: Any = "__main__",
        defaultTest: Any = None,
        argv: list[str] | None = None,
        testRunner: Any = None,
        testLoader: Any = defaultTestLoader,
        exit: bool = True,
        verbosity: int = 1,
        failfast: bool | None = None,
        catchbreak: bool | None = None,
        buffer: bool | None = None,
        warnings: Any = None,
        *,
        tb_locals: bool = False,
        durations: int | None = None,
    ) -> None:
        self.module = import_module(module) if isinstance(module, str) else module
        self.defaultTest = defaultTest
        self.testRunner = testRunner
        self.testLoader = testLoader
        self.exit = exit
        self.verbosity = verbosity
        self.failfast = bool(failfast)
        self.catchbreak = catchbreak
        self.buffer = bool(buffer)
        self.warnings = "default" if warnings is None else warnings
        self.tb_locals = tb_locals
        self.durations = durations
        self.parseArgs(sys.argv if argv is None else argv)
        self.runTests()

    def parseArgs(self, argv: list[str]) -> None:
        self.tests: list[str] = []
        self.start, self.pattern, self.top = ".", "test*.py", None
        discovers = self.module is None and list(argv[1:2]) == ["discover"]
        arguments = argv[2 if discovers else 1 :]
        if arguments:
            _parser(argv[0], discovers).parse_args(arguments, self)
        self.testNames: Any = [_as_module_name(name) for name in self.tests] or None
        if self.testNames is None and self.defaultTest is not None:
            default = self.defaultTest
            self.testNames = (default,) if isinstance(default, str) else list(default)
        self.createTests()

    def createTests(self) -> None:
        loader = self.testLoader
        if self.testNamePatterns:
            loader.testNamePatterns = self.testNamePatterns
        if self.testNames is not None:
            self.test = loader.loadTestsFromNames(self.testNames, self.module)
        elif self.module is not None:
            self.test = loader.loadTestsFromModule(self.module)
        else:
            self.test = loader.discover(self.start, self.pattern, self.top)

    def _make_runner(self) -> Any:
        runner = self.testRunner or TextTestRunner
        if not isinstance(runner, type):
            return runner
        # A class of one's own may predate the later options, or take none.
        names = ["verbosity", "failfast", "buffer", "warnings", "tb_locals", "durations"]
        for count in (6, 4):
            try:
                return runner(**{name: getattr(self, name) for name in names[:count]})
            except TypeError:
                continue
        return runner()

    def runTests(self) -> None:
        self.result = result = self._make_runner().run(self.test)
        if not self.exit:
            return
        if not result.wasSuccessful():
            sys.exit(1)
        sys.exit(0 if result.testsRun or result.skipped else _NO_TESTS_STATUS)


main = TestProgram
