"""Extracting, formatting and printing stacks and exceptions."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any, Self

__all__ = [
    "FrameSummary",
    "StackSummary",
    "TracebackException",
    "clear_frames",
    "extract_stack",
    "extract_tb",
    "format_exc",
    "format_exception",
    "format_exception_only",
    "format_list",
    "format_stack",
    "format_tb",
    "print_exc",
    "print_exception",
    "print_last",
    "print_list",
    "print_stack",
    "print_tb",
    "walk_stack",
    "walk_tb",
]

_CAUSE = "\nThe above exception was the direct cause of the following exception:\n\n"
_CONTEXT = "\nDuring handling of the above exception, another exception occurred:\n\n"
_REPEATS_SHOWN = 3


class _Omitted:
    def __repr__(self) -> str:
        return "<implicit>"


_OMITTED: Any = _Omitted()


def _describe(value: object, what: str, convert: Any = str) -> Any:
    try:
        return convert(value)
    except BaseException:
        return f"<{what} {convert.__name__}() failed>"


def _plural(count: int, noun: str) -> str:
    return f"{count} more {noun}{'s' if count > 1 else ''}"


# Stacks


class FrameSummary:
    def __init__(
        self,
        filename: str,
        lineno: int | None,
        name: str,
        *,
        lookup_line: bool = True,
        locals: dict[str, Any] | None = None,
        line: str | None = None,
        end_lineno: int | None = None,
        colno: int | None = None,
        end_colno: int | None = None,
    ) -> None:
        self.filename = filename
        self.lineno = lineno
        self.name = name
        self.end_lineno = lineno if end_lineno is None else end_lineno
        self.colno = colno
        self.end_colno = end_colno
        self.locals = (
            {k: _describe(v, "local", repr) for k, v in locals.items()} if locals else None
        )
        self._source = line
        if lookup_line:
            self._read_source()

    def _read_source(self) -> None:
        if self._source is None and self.lineno is not None:
            from linecache import getline

            self._source = getline(self.filename, self.lineno)

    @property
    def line(self) -> str | None:
        self._read_source()
        return self._source and self._source.strip()

    def __iter__(self) -> Iterator[Any]:
        return iter((self.filename, self.lineno, self.name, self.line))

    def __getitem__(self, index: Any) -> Any:
        return tuple(self)[index]

    def __len__(self) -> int:
        return 4

    def __eq__(self, other: object) -> bool:
        if isinstance(other, FrameSummary):
            return bool(self[:3] == other[:3]) and self.locals == other.locals
        return tuple(self) == other if isinstance(other, tuple) else NotImplemented

    def __repr__(self) -> str:
        return f"<FrameSummary file {self.filename}, line {self.lineno} in {self.name}>"


def walk_stack(f: Any) -> Iterator[tuple[Any, int]]:
    def outwards(frame: Any) -> Iterator[tuple[Any, int]]:
        while frame is not None:
            yield frame, frame.f_lineno
            frame = frame.f_back

    return outwards(f or sys._getframe(1))


def walk_tb(tb: Any) -> Iterator[tuple[Any, int]]:
    while tb is not None:
        yield tb.tb_frame, tb.tb_lineno
        tb = tb.tb_next


def _limited(entries: list[Any], limit: int | None) -> list[Any]:
    if limit is None:
        limit = getattr(sys, "tracebacklimit", None)
        limit = limit and max(limit, 0)
    return entries[limit:] if limit is not None and limit < 0 else entries[:limit]


class StackSummary(list):  # type: ignore[type-arg]
    @classmethod
    def extract(
        cls,
        frame_gen: Iterable[tuple[Any, int]],
        *,
        limit: int | None = None,
        lookup_lines: bool = True,
        capture_locals: bool = False,
    ) -> Self:
        from linecache import checkcache

        entries = _limited(list(frame_gen), limit)
        for filename in {frame.f_code.co_filename for frame, _ in entries}:
            checkcache(filename)
        return cls(
            FrameSummary(
                frame.f_code.co_filename,
                lineno,
                frame.f_code.co_name,
                lookup_line=lookup_lines,
                locals=frame.f_locals if capture_locals else None,
            )
            for frame, lineno in entries
        )

    @classmethod
    def from_list(cls, a_list: Iterable[Any]) -> StackSummary:
        return StackSummary(
            row if isinstance(row, FrameSummary) else FrameSummary(*row[:3], line=row[3])
            for row in a_list
        )

    def format_frame_summary(self, frame_summary: FrameSummary) -> str | None:
        filename, lineno, name, line = frame_summary
        text = f'  File "{filename}", line {lineno}, in {name}\n'
        if line:
            text += f"    {line}\n"
        variables = sorted((frame_summary.locals or {}).items())
        return text + "".join(f"    {variable} = {value}\n" for variable, value in variables)

    def format(self) -> list[str]:
        runs: list[tuple[Any, list[str]]] = []  # Consecutive frames at one place.
        for frame in self:
            text = self.format_frame_summary(frame)
            place = frame.filename, frame.lineno, frame.name
            if text is None:
                continue
            if not runs or runs[-1][0] != place:
                runs.append((place, []))
            runs[-1][1].append(text)
        lines = []
        for _, texts in runs:
            lines += texts[:_REPEATS_SHOWN]
            if len(texts) > _REPEATS_SHOWN:
                count = _plural(len(texts) - _REPEATS_SHOWN, "time")
                lines.append(f"  [Previous line repeated {count}]\n")
        return lines


def _emit(lines: Iterable[str], file: Any) -> None:
    for line in lines:
        print(line, end="", file=sys.stderr if file is None else file)


def extract_tb(tb: Any, limit: int | None = None) -> StackSummary:
    return StackSummary.extract(walk_tb(tb), limit=limit)


def extract_stack(f: Any = None, limit: int | None = None) -> StackSummary:
    stack = StackSummary.extract(walk_stack(f or sys._getframe(1)), limit=limit)
    stack.reverse()
    return stack


def format_list(extracted_list: Iterable[Any]) -> list[str]:
    return StackSummary.from_list(extracted_list).format()


def format_tb(tb: Any, limit: int | None = None) -> list[str]:
    return extract_tb(tb, limit).format()


def format_stack(f: Any = None, limit: int | None = None) -> list[str]:
    return extract_stack(f or sys._getframe(1), limit).format()


def print_list(extracted_list: Iterable[Any], file: Any = None) -> None:
    _emit(format_list(extracted_list), file)


def print_tb(tb: Any, limit: int | None = None, file: Any = None) -> None:
    _emit(format_tb(tb, limit), file)


def print_stack(f: Any = None, limit: int | None = None, file: Any = None) -> None:
    _emit(format_stack(f or sys._getframe(1), limit), file)


def clear_frames(tb: Any) -> None:
    for frame, _ in walk_tb(tb):
        try:
            frame.clear()
        except RuntimeError:
            continue  # It is still running.


# Exceptions


def _type_name(kind: Any) -> str | None:
    if kind is None:
        return None
    module = kind.__module__
    if module in ("__main__", "builtins"):
        return str(kind.__qualname__)
    return f"{module if isinstance(module, str) else '<unknown>'}.{kind.__qualname__}"


def _note_lines(notes: Any) -> list[str]:
    if notes is None:
        return []
    if not isinstance(notes, (list, tuple)):
        return [_describe(notes, "__notes__", repr) + "\n"]
    return [line + "\n" for note in notes for line in _describe(note, "note").split("\n")]


def _with_margin(text: str, depth: int, mark: str = "|") -> str:
    """Text inside an exception group has a rule down its left side."""
    if depth == 0:
        return text
    return "".join(f"{'  ' * depth}{mark} {line}" for line in text.splitlines(True))


class TracebackException:
    max_group_width: int
    max_group_depth: int

    def __init__(
        self,
        exc_type: Any,
        exc_value: Any,
        exc_traceback: Any,
        *,
        limit: int | None = None,
        lookup_lines: bool = True,
        capture_locals: bool = False,
        compact: bool = False,
        max_group_width: int = 15,
        max_group_depth: int = 10,
    ) -> None:
        options = {"limit": limit, "lookup_lines": lookup_lines, "capture_locals": capture_locals}
        seen = {id(exc_value)}
        # A chain can be longer than the stack is deep, so its links wait in a list.
        pending = [(self, exc_type, exc_value, exc_traceback)]

        def link(error: Any, may_repeat: bool = False) -> Any:
            if error is None or (id(error) in seen and not may_repeat):
                return None
            seen.add(id(error))
            report = object.__new__(TracebackException)
            pending.append((report, type(error), error, error.__traceback__))
            return report

        while pending:
            report, kind, error, traceback = pending.pop()
            report.max_group_width, report.max_group_depth = max_group_width, max_group_depth
            report._capture(kind, error, traceback, options)
            report._link(error, link, compact)

    def _capture(self, kind: Any, error: Any, traceback: Any, options: dict[str, Any]) -> None:
        self.stack = StackSummary.extract(walk_tb(traceback), **options)
        self.exc_type = kind
        self.exc_type_str = _type_name(kind)
        self._text = _describe(error, "exception")
        if isinstance(error, (AttributeError, NameError)) and isinstance(error.name, str):
            from _spelling import suggestion_for

            self._text += suggestion_for(error, traceback)
        try:
            self.__notes__ = getattr(error, "__notes__", None)
        except Exception as failure:
            self.__notes__ = [f"Ignored error getting __notes__: {failure!r}"]
        if isinstance(error, SyntaxError):
            self.filename, self.text, self.msg = error.filename, error.text, error.msg
            self.offset, self.end_offset = error.offset, error.end_offset
            self.lineno = None if error.lineno is None else str(error.lineno)
            self.end_lineno = None if error.end_lineno is None else str(error.end_lineno)

    def _link(self, error: Any, link: Any, compact: bool) -> None:
        self.__suppress_context__ = getattr(error, "__suppress_context__", False)
        self.__cause__ = link(getattr(error, "__cause__", None))
        is_hidden = compact and (self.__cause__ is not None or self.__suppress_context__)
        self.__context__ = None if is_hidden else link(getattr(error, "__context__", None))
        self.exceptions = None
        if isinstance(error, BaseExceptionGroup):
            self.exceptions = [link(member, may_repeat=True) for member in error.exceptions]

    @classmethod
    def from_exception(cls, exc: BaseException, *args: Any, **kwargs: Any) -> Self:
        return cls(type(exc), exc, exc.__traceback__, *args, **kwargs)

    def __eq__(self, other: object) -> bool:
        return (
            vars(self) == vars(other) if isinstance(other, TracebackException) else NotImplemented
        )

    def __str__(self) -> str:
        return str(self._text)

    def format_exception_only(self, *, show_group: bool = False) -> Iterator[str]:
        name = self.exc_type_str
        if hasattr(self, "msg"):
            yield from self._syntax_error_lines()
        else:
            yield f"{name}: {self._text}\n" if self._text else f"{name}\n"
        yield from _note_lines(self.__notes__)
        for member in (show_group and self.exceptions) or ():
            for text in member.format_exception_only(show_group=True):
                yield from ("   " + line for line in text.splitlines(True))

    def _syntax_error_lines(self) -> Iterator[str]:
        suffix = ""
        if self.lineno is not None:
            yield f'  File "{self.filename or "<string>"}", line {self.lineno}\n'
        elif self.filename is not None:
            suffix = f" ({self.filename})"
        if isinstance(self.text, str):
            yield from self._quoted_source(self.text.rstrip("\n"))
        yield f"{self.exc_type_str}: {self.msg or '<no detail available>'}{suffix}\n"

    def _quoted_source(self, line: str) -> Iterator[str]:
        shown = line.lstrip(" \n\f")
        yield f"    {shown}\n"
        if not isinstance(self.offset, int):
            return
        start, past_line = self.offset, len(line) + 1
        end = self.end_offset if self.lineno == self.end_lineno else past_line
        start, end = min(start, past_line), min(end or start, past_line)
        column = start - 1 - (len(line) - len(shown))
        if column >= 0:
            padding = "".join(c if c.isspace() else " " for c in shown[:column])
            yield f"    {padding}{'^' * max(end - start, 1)}\n"

    def format(self, *, chain: bool = True) -> Iterator[str]:
        return self._chain_lines(chain, 0)

    def _predecessor(self) -> tuple[Any, str]:
        if self.__cause__ is not None:
            return self.__cause__, _CAUSE
        return None if self.__suppress_context__ else self.__context__, _CONTEXT

    def _chain_lines(self, chain: bool, depth: int) -> Iterator[str]:
        """`depth` counts the exception groups that this exception is inside, from 2."""
        links = [(self, "")]
        while chain and links[-1][0]._predecessor()[0] is not None:
            links.append(links[-1][0]._predecessor())
        for report, transition in reversed(links):
            if report.exceptions is None:
                yield from report._own_lines("Traceback", depth, "|")
            else:
                yield from report._group_lines(chain, depth or 1)
            if transition:
                yield _with_margin(transition, depth)

    def _own_lines(self, title: str, depth: int, mark: str) -> Iterator[str]:
        if self.stack:
            yield _with_margin(f"{title} (most recent call last):\n", depth, mark)
        for text in [*self.stack.format(), *self.format_exception_only()]:
            yield _with_margin(text, depth)

    def _group_lines(self, chain: bool, depth: int) -> Iterator[str]:
        if depth > self.max_group_depth:
            yield _with_margin(f"... (max_group_depth is {self.max_group_depth})\n", depth)
            return
        yield from self._own_lines("Exception Group Traceback", depth, "+" if depth == 1 else "|")
        members, rule, indent = self.exceptions or [], "-" * 16, "  " * depth
        shown = members[: self.max_group_width]
        for number, member in enumerate(shown, 1):
            yield f"{indent}{'+-' if number == 1 else '  '}+{rule} {number} {rule}\n"
            yield from member._chain_lines(chain, depth + 1)
        if len(shown) < len(members):
            yield f"{indent}{'  ' if shown else '+-'}+{rule} ... {rule}\n"
            rest = _plural(len(members) - len(shown), "exception")
            yield _with_margin(f"and {rest}\n", depth + 1)
        elif shown[-1].exceptions is not None and depth < self.max_group_depth:
            return  # The last member is a group, whose closing rule serves for both.
        yield f"{indent}  +{'-' * 36}\n"

    def print(self, *, file: Any = None, chain: bool = True) -> None:
        _emit(self.format(chain=chain), file)


def _report(exc: Any, value: Any, tb: Any, limit: int | None) -> TracebackException:
    """From an exception alone, or from its type, itself and a traceback."""
    if (value is _OMITTED) != (tb is _OMITTED):
        raise ValueError("Both or neither of value and tb must be given")
    if value is _OMITTED:
        if exc is not None and not isinstance(exc, BaseException):
            raise TypeError(f"Exception expected for value, {type(exc).__name__} found")
        value, tb = exc, None if exc is None else exc.__traceback__
    return TracebackException(type(value), value, tb, limit=limit, compact=True)


def format_exception(
    exc: Any,
    /,
    value: Any = _OMITTED,
    tb: Any = _OMITTED,
    limit: int | None = None,
    chain: bool = True,
) -> list[str]:
    return list(_report(exc, value, tb, limit).format(chain=chain))


def print_exception(
    exc: Any,
    /,
    value: Any = _OMITTED,
    tb: Any = _OMITTED,
    limit: int | None = None,
    file: Any = None,
    chain: bool = True,
) -> None:
    _report(exc, value, tb, limit).print(file=file, chain=chain)


def format_exception_only(
    exc: Any, /, value: Any = _OMITTED, *, show_group: bool = False
) -> list[str]:
    report = _report(None, exc if value is _OMITTED else value, None, None)
    return list(report.format_exception_only(show_group=show_group))


def format_exc(limit: int | None = None, chain: bool = True) -> str:
    return "".join(format_exception(sys.exception(), limit=limit, chain=chain))


def print_exc(limit: int | None = None, file: Any = None, chain: bool = True) -> None:
    print_exception(sys.exception(), limit=limit, file=file, chain=chain)


def print_last(limit: int | None = None, file: Any = None, chain: bool = True) -> None:
    error = getattr(sys, "last_exc", None) or getattr(sys, "last_value", None)
    if error is None:
        raise ValueError("no last exception")
    print_exception(error, limit=limit, file=file, chain=chain)
