"""Finding docstrings, and the examples in them."""

import sys
import types

from ._checking import OPTIONFLAGS_BY_NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TRACEBACK_TITLES = ("Traceback (most recent call last):", "Traceback (innermost last):")


def _as_lines(text: str) -> str:
    return text if text.endswith("\n") else text + "\n"


class Example:
    def __init__(
        self,
        source: str,
        want: str,
        exc_msg: str | None = None,
        lineno: int = 0,
        indent: int = 0,
        options: dict[int, bool] | None = None,
    ) -> None:
        self.source, self.want = _as_lines(source), want and _as_lines(want)
        self.exc_msg = exc_msg and _as_lines(exc_msg)
        self.lineno, self.indent, self.options = lineno, indent, options or {}


class DocTest:
    def __init__(
        self,
        examples: list[Example],
        globs: dict[str, Any],
        name: str,
        filename: str | None,
        lineno: int | None,
        docstring: str | None,
    ) -> None:
        self.examples, self.globs, self.name = examples, dict(globs), name
        self.filename, self.lineno, self.docstring = filename, lineno, docstring


def _expected_exception(output: list[str]) -> str | None:
    """After the title of a traceback, everything from the first line that starts with a word."""
    if output and output[0].rstrip() in _TRACEBACK_TITLES:
        for number in range(1, len(output)):
            if output[number][0].isalnum() or output[number][0] == "_":
                return "\n".join(output[number:])
    return None


def _directives(source: list[str], place: str) -> dict[int, bool]:
    options = {}
    for line in source:
        before, found, words = line.rpartition("doctest:")
        if not (found and before.rstrip().endswith("#")) or "'" in words or '"' in words:
            continue
        for word in words.replace(",", " ").split():
            if word[0] not in "+-" or word[1:] not in OPTIONFLAGS_BY_NAME:
                raise ValueError(f"{place} has an invalid option: {word!r}")
            options[OPTIONFLAGS_BY_NAME[word[1:]]] = word[0] == "+"
    return options


def _starts_example(line: str) -> bool:
    return line.lstrip(" ").startswith(">>>")


def _example_from(block: list[str], number: int, name: str) -> Example | None:
    """`block` is a prompt, its continuation lines and its output."""
    place = f"line {number + 1} of the docstring for {name}"
    indent = block[0].index(">")
    if any(line[:indent].strip() for line in block):
        raise ValueError(f"{place} has inconsistent leading whitespace")
    lines = [line[indent:] for line in block]
    count = 1
    while count < len(lines) and lines[count].startswith("..."):
        count += 1
    if any(line[3:4].strip() for line in lines[:count]):
        raise ValueError(f"{place} lacks blank after its prompt")
    source, output = [line[4:] for line in lines[:count]], lines[count:]
    if count == 1 and source[0].lstrip()[:1] in ("", "#"):
        return None
    raised, options = _expected_exception(output), _directives(source, place)
    return Example("\n".join(source), "\n".join(output), raised, number, indent, options)


class DocTestParser:
    def get_examples(self, string: str, name: str = "<string>") -> list[Example]:
        lines = string.expandtabs().split("\n")
        examples = []
        for start, line in enumerate(lines):
            if not _starts_example(line):
                continue
            end = start + 1
            while end < len(lines) and lines[end].strip() and not _starts_example(lines[end]):
                end += 1
            examples.append(_example_from(lines[start:end], start, name))
        return [example for example in examples if example]

    def get_doctest(
        self, string: str, globs: Any, name: str, filename: str | None, lineno: int | None
    ) -> DocTest:
        return DocTest(self.get_examples(string, name), globs, name, filename, lineno, string)


def _function_in(member: Any) -> Any:
    if isinstance(member, property):
        return member.fget
    return member.__func__ if isinstance(member, (staticmethod, classmethod)) else member


def _parts_of(target: Any, module_name: str | None) -> list[tuple[str, Any]]:
    """The functions and classes that it defines itself, and the entries of a module's __test__."""
    if not isinstance(target, (type, types.ModuleType)):
        return []
    parts = []
    for name, member in list(vars(target).items()):
        member = _function_in(member)
        is_definition = isinstance(member, (type, types.FunctionType)) or (
            callable(member) and "__wrapped__" in getattr(member, "__dict__", ())
        )
        if is_definition and module_name in (None, getattr(member, "__module__", None)):
            parts.append((name, member))
    extra = {} if isinstance(target, type) else vars(target).get("__test__", {})
    return parts + [(f"__test__.{name}", member) for name, member in extra.items()]


def _line_of_docstring(target: Any) -> int | None:
    """Counted from 0. It is None unless the source can be read."""
    import inspect

    try:
        lines, start = inspect.findsource(inspect.unwrap(target))
    except (OSError, TypeError, ValueError):
        return None
    for number in range(start, len(lines)):
        if lines[number].lstrip().lstrip("rRuU").startswith(('"', "'")):
            return number
    return None


class DocTestFinder:
    def __init__(
        self,
        verbose: bool = False,
        parser: DocTestParser | None = None,
        recurse: bool = True,
        exclude_empty: bool = True,
    ) -> None:
        self._parser = parser or DocTestParser()
        self._recurses, self._excludes_empty = recurse, exclude_empty

    def find(
        self,
        obj: Any,
        name: str | None = None,
        module: Any = None,
        globs: dict[str, Any] | None = None,
        extraglobs: dict[str, Any] | None = None,
    ) -> list[DocTest]:
        if module is None:
            is_module = isinstance(obj, types.ModuleType)
            module = obj if is_module else _module_named(getattr(obj, "__module__", ""))
        own = (vars(module) if module else {}) if globs is None else globs
        names = {"__name__": "__main__", **own, **(extraglobs or {})}
        filename = getattr(module, "__file__", None)
        tests, seen, pending = [], set(), [(name or obj.__name__, obj)]
        for title, target in pending:
            if id(target) in seen:
                continue
            seen.add(id(target))
            text = target if isinstance(target, str) else target.__doc__
            text = text if isinstance(text, str) else ""
            if text or not self._excludes_empty:
                line = _line_of_docstring(target) if ">>>" in text else None
                tests.append(self._parser.get_doctest(text, names, title, filename, line))
            for part, member in _parts_of(target, getattr(module, "__name__", None)):
                if self._recurses:
                    pending.append((f"{title}.{part}", member))
        return sorted(tests, key=lambda test: test.name)


def _module_named(name: str) -> Any:
    return __import__(name) if name == "__main__" else sys.modules.get(name)
