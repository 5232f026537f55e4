"""One session. Methods `on_...` are for what the script does, and `do_...` for requests."""

from breakpoints import Breakpoints
from launch import Launch
from output import Output
from wire import Fields, Refusal, Request, Wire, ask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

Body = dict[str, object]

# The numbers of mpy_step and of mpy_interrupt.
STEP_NONE, STEP_INTO, STEP_OVER, STEP_OUT, STEP_RESUME = range(5)
INTERRUPT_NONE, INTERRUPT_STOP, INTERRUPT_KEYBOARD = range(3)

FILTERS = [
    {"filter": "raised", "label": "Raised Exceptions", "default": False},
    {"filter": "uncaught", "label": "Uncaught Exceptions", "default": True},
]
CAPABILITIES: Body = {
    "exceptionBreakpointFilters": FILTERS,
    "supportsClipboardContext": True,
    "supportsConditionalBreakpoints": True,
    "supportsConfigurationDoneRequest": True,
    "supportsDelayedStackTraceLoading": True,
    "supportsEvaluateForHovers": True,
    "supportsExceptionInfoRequest": True,
    "supportsHitConditionalBreakpoints": True,
    "supportsLogPoints": True,
    "supportsSetVariable": True,
    "supportsTerminateRequest": True,
}


class Session:
    def __init__(self) -> None:
        self.wire = Wire()
        self.output = Output(self.wire)
        self.breakpoints = Breakpoints(self.wire)
        self.first_column = 1
        self.filters = ["uncaught"]
        self.launch: Launch | None = None
        self.is_configured = False
        self.is_running = False  # Or stopped: the script's VM exists.
        self.is_stopped = False
        self.is_at_entry = False
        self.is_terminating = False
        self.wants_pause = False
        self.break_mode = ""  # Of the exception that it has stopped for.
        self.interrupt = INTERRUPT_NONE

    # Serving

    def serve_while(self, condition: "Callable[[], bool]", waits: bool = True) -> None:
        while condition() and (request := self.wire.receive(waits)):
            self.serve(request)

    def serve(self, request: Request) -> None:
        body: Body = {}
        problem = request.problem
        try:
            if not problem:
                body = self.handler_for(request.command)(request.arguments) or {}
        except Refusal as refusal:
            problem = str(refusal)
        except (MemoryError, OSError, ValueError) as error:
            problem = repr(error)
        self.output.flush()
        self.wire.reply(request, body, problem)
        if not problem and request.command == "initialize":
            self.wire.event("initialized")

    def handler_for(self, command: str) -> "Callable[[Fields], Body | None]":
        handler: Callable[[Fields], Body | None] | None = getattr(self, f"do_{command}", None)
        if not handler:
            raise Refusal(f"the command {command!r} is not supported")
        return handler

    def is_launch_pending(self) -> bool:
        is_ready = self.launch and (self.is_configured or not self.launch.is_debugging)
        return not is_ready and not self.is_terminating

    def wait_for_launch(self) -> list[str] | None:
        self.serve_while(self.is_launch_pending)
        if self.launch and self.wire.is_open and not self.is_terminating:
            return self.launch.words()
        self.launch = None
        return None

    def stop(self, reason: str, **details: object) -> None:
        """The script stays where it is until this returns."""
        thread = ask("running_thread")
        self.output.flush()
        self.is_stopped, self.is_at_entry, self.wants_pause = True, False, False
        self.wire.event(
            "stopped", reason=reason, threadId=thread, allThreadsStopped=True, **details
        )
        self.serve_while(lambda: self.is_stopped)
        self.is_stopped, self.break_mode = False, ""

    def resume(self, step: int, thread: int = 0) -> None:
        self.require_stop()
        ask("resume", step, thread)
        self.is_stopped = False

    def require_stop(self) -> None:
        if not self.is_stopped:
            raise Refusal("the program is not stopped")

    def take_control(self, event: str) -> int:
        """Calls the method for an event of the hook. Returns the interrupt that the script gets."""
        self.tolerate(getattr(self, f"on_{event}"))
        interrupt, self.interrupt = self.interrupt, INTERRUPT_NONE
        return interrupt if self.wire.is_open else INTERRUPT_STOP

    def tolerate(self, action: "Callable[[], None]") -> None:
        """The inspector cannot work while the script's heap is full, but the script may recover."""
        try:
            action()
        except Refusal as refusal:
            self.wants_pause = False
            self.wire.event("output", category="console", output=f"Cannot stop here: {refusal}\n")

    # What the script does

    def on_start(self) -> None:
        self.is_running = True
        self.is_at_entry = bool(self.launch and self.launch.stops_on_entry)
        ask("watch_raises", "raised" in self.filters)
        ask("request_step", STEP_INTO if self.is_at_entry else STEP_NONE, None)

    def on_stdout(self, data: bytes) -> None:
        self.output.write("stdout", data)

    def on_stderr(self, data: bytes) -> None:
        self.output.write("stderr", data)

    def on_module(self, name: bytes, path: bytes, lines: list[int]) -> None:
        if self.launch and self.launch.is_debugging:
            name_text, path_text = name.decode("utf-8", "replace"), path.decode("utf-8", "replace")
            self.tolerate(lambda: self.breakpoints.add_module(name_text, path_text, lines))

    def on_tick(self) -> None:
        self.output.flush()
        self.serve_while(lambda: not self.wants_pause and not self.interrupt, waits=False)
        if self.wants_pause:
            self.stop("pause")

    def on_step(self) -> None:
        self.stop("entry" if self.is_at_entry else "step")

    def on_breakpoint(self) -> None:
        self.output.flush()
        if ids := self.breakpoints.reach(*ask("place")):
            self.stop("entry" if self.is_at_entry else "breakpoint", hitBreakpointIds=ids)
        else:
            ask("request_step", STEP_RESUME, None)

    def on_raise(self) -> None:
        self.stop_for_exception("raised", "always")

    def on_uncaught(self) -> None:
        self.stop_for_exception("uncaught", "unhandled")

    def stop_for_exception(self, kind: str, break_mode: str) -> None:
        if kind in self.filters and not self.is_terminating:
            text = ask("adopt_exception", kind == "uncaught")
            self.break_mode = break_mode
            self.stop("exception", text=text)

    def on_exit(self, status: int) -> None:
        self.is_running = False
        self.breakpoints.forget_modules()
        self.output.close()
        if self.launch:
            self.wire.event("exited", exitCode=status)
        self.is_terminating = True
        self.wire.event("terminated")
        self.serve_while(lambda: True)

    # Setting up and ending

    def do_initialize(self, arguments: Fields) -> Body:
        if arguments.get("pathFormat", str, "path") != "path":
            raise Refusal("'pathFormat' must be 'path'")
        self.breakpoints.first_line = int(arguments.get("linesStartAt1", bool, True))
        self.first_column = int(arguments.get("columnsStartAt1", bool, True))
        return CAPABILITIES

    def do_launch(self, arguments: Fields) -> None:
        if self.launch or self.is_terminating:
            raise Refusal("a session launches one program")
        self.launch = Launch(arguments)

    def do_setBreakpoints(self, arguments: Fields) -> Body:
        dialect = self.launch.dialect if self.launch else ""
        return {"breakpoints": self.breakpoints.replace(arguments, dialect)}

    def do_setExceptionBreakpoints(self, arguments: Fields) -> Body:
        self.filters = arguments.strings("filters")
        if self.is_running:
            ask("watch_raises", "raised" in self.filters)
        known = [each["filter"] for each in FILTERS]
        return {"breakpoints": [{"verified": name in known} for name in self.filters]}

    def do_configurationDone(self, arguments: Fields) -> None:
        self.is_configured = True

    def do_terminate(self, arguments: Fields) -> None:
        """The first is as Ctrl-C, so that the script can clean up. It cannot catch a second."""
        self.interrupt = INTERRUPT_STOP if self.is_terminating else INTERRUPT_KEYBOARD
        self.is_terminating = True
        if self.is_stopped:
            self.resume(STEP_NONE)

    def do_disconnect(self, arguments: Fields) -> None:
        self.wire.is_open = False

    # Running

    def do_continue(self, arguments: Fields) -> Body:
        self.resume(STEP_NONE)
        return {"allThreadsContinued": True}

    def do_next(self, arguments: Fields) -> None:
        self.resume(STEP_OVER, arguments.count("threadId"))

    def do_stepIn(self, arguments: Fields) -> None:
        self.resume(STEP_INTO, arguments.count("threadId"))

    def do_stepOut(self, arguments: Fields) -> None:
        self.resume(STEP_OUT, arguments.count("threadId"))

    def do_pause(self, arguments: Fields) -> None:
        if not self.is_running:
            raise Refusal("the program is not running")
        self.wants_pause = not self.is_stopped

    # Looking

    def do_threads(self, arguments: Fields) -> Body:
        threads = ask("list_threads") if self.is_running else [(1, "MainThread")]
        return {"threads": [{"id": number, "name": name} for number, name in threads]}

    def do_stackTrace(self, arguments: Fields) -> Body:
        self.require_stop()
        page = arguments.count("startFrame"), arguments.count("levels")
        frames, total = ask("list_frames", arguments.count("threadId"), *page)
        return {"stackFrames": [self.frame(*each) for each in frames], "totalFrames": total}

    def frame(self, number: int, function: str, name: str, line: int) -> Body:
        file = self.breakpoints.files_by_name.get(name)
        if not file:
            return {"id": number, "name": f"{function} in {name}", "line": 0, "column": 0}
        place = {"line": line + self.breakpoints.first_line - 1, "column": self.first_column}
        return {"id": number, "name": function, "source": file.source(), **place}

    def do_scopes(self, arguments: Fields) -> Body:
        return {"scopes": ask("list_scopes", arguments.get("frameId", int))}

    def do_variables(self, arguments: Fields) -> Body:
        reference = arguments.get("variablesReference", int)
        page = arguments.get("filter", str, ""), arguments.count("start"), arguments.count("count")
        return {"variables": ask("list_variables", reference, *page)}

    def do_setVariable(self, arguments: Fields) -> Body:
        reference = arguments.get("variablesReference", int)
        name, source = arguments.get("name", str), arguments.get("value", str)
        return dict(ask("set_variable", reference, name, source))

    def do_evaluate(self, arguments: Fields) -> Body:
        source, context = arguments.get("expression", str), arguments.get("context", str, "repl")
        return dict(ask("evaluate", source, arguments.count("frameId"), context))

    def do_exceptionInfo(self, arguments: Fields) -> Body:
        if not self.break_mode:
            raise Refusal("the program has not stopped for an exception")
        details = ask("exception_details")
        summary = {"exceptionId": details["typeName"], "description": details["message"]}
        return summary | {"breakMode": self.break_mode, "details": details}
