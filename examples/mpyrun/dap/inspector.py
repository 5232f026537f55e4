"""What the adapter asks about the script: its threads, frames, variables and exceptions.

This runs in the script's VM, as values.py does, and only through mpy_vm_probe().
"""

from sys import modules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    from _script import request_step, run_in_frame
    from values import (
        EVALUATION,
        GLANCE,
        LONG_TEXT,
        SHORT_TEXT,
        Previewer,
        Problem,
        as_unicode,
        describe_error,
        message_of,
        shorten,
        within,
    )
    from variables import Node, Scope, describe_value, references

MAIN_THREAD = 1
STEP_INTO = 1
RECENT_EXCEPTIONS = 16
LONGEST_CHAIN = 8
# These end a loop or a program, and are no errors.
ROUTINE_EXCEPTIONS = (StopIteration, StopAsyncIteration, GeneratorExit, SystemExit)


class Place:
    """A frame, and the line that it was at."""

    def __init__(self, frame: "FrameType") -> None:
        self.frame = frame
        self.line = frame.f_lineno

    def describe(self) -> tuple[str, str, int]:
        return self.frame.f_code.co_qualname, self.frame.f_code.co_filename, self.line


class Trail:
    """The frames that an exception has reached, innermost first. They keep their variables."""

    def __init__(self, exception: BaseException, frame: "FrameType") -> None:
        self.exception = exception
        self.places = [Place(frame)]

    def starts_again_at(self, frame: "FrameType") -> bool:
        """The same object can be raised many times. In a recursion, it is only passing through."""
        first = self.places[0]
        is_same_line = frame.f_code is first.frame.f_code and frame.f_lineno == first.line
        return is_same_line and self.places[-1].frame.f_back is not frame


class State:
    def __init__(self) -> None:
        self.threads: dict[int, FrameType] = {}  # Their innermost frames. The running one is first.
        self.stacks: dict[int, list[Place]] = {}
        self.trails: list[Trail] = []  # The latest is last.
        self.watches_raises = False
        self.exception: BaseException | None = None  # The one that it has stopped for.


state = State()


# For inspector.c


def answer(question: "tuple[Any, ...]") -> tuple[bool, object]:
    """Calls the function that is named first. Returns whether that worked, and its result."""
    try:
        return True, as_unicode(globals()[question[0]](*question[1:]))
    except BaseException as error:
        return False, as_unicode(describe_error(error))


def note_threads(threads: "dict[int, FrameType]") -> None:
    state.threads = threads


def note_exception(frame: "FrameType", exception: BaseException) -> bool:
    """True if it has just been raised, and the client wants to know."""
    trail = take_trail(exception)
    is_new = not trail or trail.starts_again_at(frame)
    if not trail or is_new:
        trail = Trail(exception, frame)
    elif trail.places[-1].frame is not frame:
        trail.places.append(Place(frame))
    state.trails.append(trail)
    if len(state.trails) > RECENT_EXCEPTIONS:
        # The one that is being handled may yet be raised again, however many come meanwhile.
        del state.trails[int(state.trails[0].exception is exception.__context__)]
    return is_new and state.watches_raises and not isinstance(exception, ROUTINE_EXCEPTIONS)


def note_uncaught(exception: BaseException) -> bool:
    """True if it has passed through any of the script's frames."""
    trail = take_trail(exception)
    state.trails = [trail] if trail else []
    return bool(trail)


def take_trail(exception: BaseException) -> Trail | None:
    for index in range(len(state.trails) - 1, -1, -1):
        if state.trails[index].exception is exception:
            return state.trails.pop(index)
    return None


# Stopping and going on


def watch_raises(is_wanted: bool) -> None:
    state.watches_raises = is_wanted


def running_thread() -> int:
    return MAIN_THREAD if MAIN_THREAD not in state.threads else next(iter(state.threads))


def running_frame() -> "FrameType":
    return state.threads[running_thread()]


def place() -> tuple[str, int]:
    return Place(running_frame()).describe()[1:]


def adopt_exception(is_uncaught: bool) -> str:
    """Makes the latest exception the subject of the stop that follows."""
    trail = state.trails[-1]
    state.exception = trail.exception
    if is_uncaught:
        state.stacks[MAIN_THREAD] = trail.places
    return describe_error(trail.exception)


def resume(step: int, thread: int) -> None:
    stack = stack_of(thread)
    # A thread that is all in the library's modules has no frame to step over or out of.
    request_step(step if stack else min(step, STEP_INTO), stack[0].frame if stack else None)
    references.objects.clear()
    state.stacks.clear()
    state.exception = None


# Threads and frames


def list_threads() -> list[tuple[int, str]]:
    names = {MAIN_THREAD: "MainThread"}
    threading = modules.get("threading")
    if threading and hasattr(threading, "enumerate"):
        names.update(within(GLANCE, lambda: {t.ident: str(t.name) for t in threading.enumerate()}))
    return [(n, names.get(n, f"Thread {n}")) for n in sorted({MAIN_THREAD, *state.threads})]


def stack_of(thread: int) -> list[Place]:
    """Innermost first. The library's own modules are left out, as they have no source to show."""
    thread = thread or running_thread()
    if thread != MAIN_THREAD and thread not in state.threads:
        raise Problem(f"there is no thread {thread}")
    if thread not in state.stacks:
        stack = []
        frame = state.threads.get(thread)
        while frame:
            if not frame.f_code.co_filename.startswith("<frozen "):
                stack.append(Place(frame))
            frame = frame.f_back
        state.stacks[thread] = stack
    return state.stacks[thread]


def list_frames(thread: int, first: int, count: int) -> tuple[object, int]:
    stack = stack_of(thread)
    page = stack[first : first + count] if count else stack[first:]
    return [(references.add(each), *each.describe()) for each in page], len(stack)


# Variables


def list_scopes(frame_id: int) -> list[dict[str, object]]:
    frame = references.find(frame_id, Place).frame
    scopes: list[dict[str, object]] = [
        {"name": name, "variablesReference": references.add(Scope(frame, name == "Locals"))}
        for name in ("Locals", "Globals")
    ]
    scopes[0]["presentationHint"] = "locals"
    return [dict(scope, expensive=False) for scope in scopes]


def list_variables(reference: int, kind: str, first: int, count: int) -> object:
    return references.find(reference, Node).children(kind, first, count)


def set_variable(reference: int, name: str, source: str) -> dict[str, object]:
    node = references.find(reference, Node)
    value = run(node.frame, source)
    within(EVALUATION, node.assign, name, value)
    return describe_value(value, node.frame, "", Previewer(SHORT_TEXT, GLANCE))


# Evaluating


def run(frame: "FrameType | None", source: str, is_expression: bool = True) -> object:
    """Without a frame, it runs in __main__."""
    if frame:
        return within(EVALUATION, run_in_frame, frame, source.strip(), is_expression)
    names = modules["__main__"].__dict__
    return within(EVALUATION, eval if is_expression else exec, source.strip(), names)


def is_statement(source: str) -> bool:
    try:
        compile(source.strip(), "<string>", "eval")
    except SyntaxError:
        return True
    return False


def evaluate(source: str, frame_id: int, context: str) -> dict[str, object]:
    """Only the console takes statements: to hover over `x = 1` must not assign."""
    frame = references.find(frame_id, Place).frame if frame_id else None
    if context == "repl" and is_statement(source):
        run(frame, source, is_expression=False)
        return {"result": "", "variablesReference": 0}
    is_whole = context in ("repl", "clipboard")
    previewer = Previewer(LONG_TEXT, EVALUATION) if is_whole else Previewer(SHORT_TEXT, GLANCE)
    fields = describe_value(run(frame, source), frame, f"({source})", previewer)
    fields["result"] = fields.pop("value")
    return fields


def is_true(condition: str) -> bool:
    return within(GLANCE, bool, run(running_frame(), condition))


def interpolate(message: str) -> str:
    """Replaces each expression in braces, which may hold more of them, by its str()."""
    pieces = []
    depth = done = 0
    for index, character in enumerate(message):
        if character == "{" and (depth := depth + 1) == 1:
            pieces.append(message[done:index])
            done = index
        elif character == "}" and depth and (depth := depth - 1) == 0:
            pieces.append(text_of_expression(message[done + 1 : index]))
            done = index + 1
    return "".join(pieces) + message[done:]


def text_of_expression(source: str) -> str:
    try:
        return shorten(within(EVALUATION, str, run(running_frame(), source)), LONG_TEXT)
    except BaseException as error:
        return f"<{describe_error(error)}>"


# Exceptions


def exception_details() -> dict[str, object]:
    if state.exception is None:
        raise Problem("there is no exception")
    places = [each.describe() for each in reversed(stack_of(0))]
    lines = [f'  File "{file}", line {line}, in {function}\n' for function, file, line in places]
    return dict(details_of(state.exception, LONGEST_CHAIN), stackTrace="".join(lines))


def details_of(exception: BaseException, depth: int) -> dict[str, object]:
    details: dict[str, object] = {"typeName": type(exception).__name__}
    details["message"] = message_of(exception)
    inner = exception.__cause__ if exception.__suppress_context__ else exception.__context__
    if inner is not None and depth > 1:
        details["innerException"] = [details_of(inner, depth - 1)]
    return details
