"""The call stack and tracebacks as lists of records."""

import linecache
import sys
from collections import namedtuple

from . import CO_VARARGS, CO_VARKEYWORDS, isframe, istraceback

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ArgInfo = namedtuple("ArgInfo", "args varargs keywords locals")
Traceback = namedtuple("Traceback", "filename lineno function code_context index")
FrameInfo = namedtuple("FrameInfo", "frame filename lineno function code_context index")


def getlineno(frame: Any) -> Any:
    return frame.f_lineno


def getframeinfo(frame: Any, context: int = 1) -> Traceback:
    if not (isframe(frame) or istraceback(frame)):
        raise TypeError(f"{frame!r} is not a frame or traceback object")
    line = frame.tb_lineno if istraceback(frame) else frame.f_lineno
    code = getattr(frame, "tb_frame", frame).f_code
    lines = linecache.getlines(code.co_filename) if context > 0 else None
    if not lines:
        return Traceback(code.co_filename, line, code.co_name, None, None)
    first = max(0, min(line - 1 - context // 2, len(lines) - context))
    shown = lines[first : first + context]
    return Traceback(code.co_filename, line, code.co_name, shown, line - 1 - first)


def getouterframes(frame: Any, context: int = 1) -> list[FrameInfo]:
    records = []
    while frame is not None:
        records.append(FrameInfo(frame, *getframeinfo(frame, context)))
        frame = frame.f_back
    return records


def getinnerframes(tb: Any, context: int = 1) -> list[FrameInfo]:
    records = []
    while tb is not None:
        records.append(FrameInfo(tb.tb_frame, *getframeinfo(tb, context)))
        tb = tb.tb_next
    return records


def stack(context: int = 1) -> list[FrameInfo]:
    return getouterframes(sys._getframe(1), context)


def trace(context: int = 1) -> list[FrameInfo]:
    return getinnerframes(sys.exc_info()[2], context)


def getargvalues(frame: Any) -> ArgInfo:
    code = frame.f_code
    count = code.co_argcount + code.co_kwonlyargcount
    later = iter(code.co_varnames[count:])
    varargs = next(later) if code.co_flags & CO_VARARGS else None
    keywords = next(later) if code.co_flags & CO_VARKEYWORDS else None
    return ArgInfo(list(code.co_varnames[:count]), varargs, keywords, frame.f_locals)


def formatargvalues(args: list[str], varargs: Any, varkw: Any, locals: Any) -> str:
    starred = [("", name) for name in args] + [("*", varargs), ("**", varkw)]
    return f"({', '.join([f'{stars}{name}={locals[name]!r}' for stars, name in starred if name])})"
