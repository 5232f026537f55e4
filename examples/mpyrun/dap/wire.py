"""The protocol's messages: JSON objects, each after a header that gives its length."""

import json

import _host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    T = TypeVar("T")

LONGEST_HEADER = 4096
LONGEST_REQUEST = 1024 * 1024
LENGTH_FIELD = b"content-length:"
KEPT_BYTES = 256  # Of each end of a request that is too long.
KIND_NAMES = {
    bool: "true or false",
    int: "an integer",
    str: "a string",
    list: "an array",
    dict: "an object",
}


class Refusal(Exception):
    """Its text is the error reply to the request at hand."""


class Fields:
    """A JSON object from the client, whose fields are checked as they are read."""

    def __init__(self, value: object, name: str) -> None:
        if not isinstance(value, dict):
            raise Refusal(f"{name} must be an object")
        self.values: dict[str, Any] = value

    def get(self, name: str, kind: "type[T]", default: "T | None" = None) -> "T":
        """A field that has no default is required."""
        value = self.values.get(name)
        if value is None:
            value = default
        if type(value) is not kind or not isinstance(value, kind):
            raise Refusal(f"'{name}' must be {KIND_NAMES[kind]}")
        if isinstance(value, str):
            check_text(name, value)
        return value

    def count(self, name: str) -> int:
        number = self.get(name, int, 0)
        if number < 0:
            raise Refusal(f"'{name}' must not be negative")
        return number

    def strings(self, name: str) -> list[str]:
        return [Fields({name: item}, name).get(name, str) for item in self.get(name, list, [])]


def check_text(name: str, text: str) -> None:
    """JSON can spell what neither a path nor Python source can hold."""
    try:
        is_text = b"\0" not in text.encode()
    except UnicodeError:
        is_text = False
    if not is_text:
        raise Refusal(f"'{name}' has a NUL or a lone surrogate")


class Request:
    """One that is malformed has a `problem`, and as much of the rest as could be made out."""

    def __init__(self, body: bytes, problem: str = "") -> None:
        self.seq = 0
        self.command = ""
        self.arguments = Fields({}, "")
        self.problem = problem
        try:
            self.parse(body)
        except Refusal as refusal:
            self.problem = problem or str(refusal)

    def parse(self, body: bytes) -> None:
        try:
            message = Fields(json.loads(body.decode()), "a request")
        except (ValueError, RecursionError) as error:
            self.seq = guess_seq(body)
            raise Refusal(f"the request is not JSON: {error}") from None
        self.seq = message.get("seq", int)
        self.command = message.get("command", str)
        if message.get("type", str) != "request":
            raise Refusal("'type' must be 'request'")
        self.arguments = Fields(message.get("arguments", dict, {}), "'arguments'")


def guess_seq(body: bytes) -> int:
    """A client goes on waiting unless the reply has the number of its request."""
    rest = body.partition(b'"seq"')[2][:32].lstrip(b": \t\r\n")
    digits = rest[: len(rest) - len(rest.lstrip(b"0123456789"))]
    return int(digits) if 0 < len(digits) < 10 else 0


def content_length(header: bytes) -> int | None:
    """Whatever precedes the field is ignored, so that the stream recovers from stray bytes."""
    _, field, rest = header.lower().rpartition(LENGTH_FIELD)
    digits = rest.partition(b"\r\n")[0].strip()
    return int(digits) if field and digits.isdigit() and len(digits) < 20 else None


class Wire:
    def __init__(self) -> None:
        self.is_open = True
        self.last_seq = 0
        self.input = b""
        self.length: int | None = None  # Of the body that is arriving.
        self.dropped = 0  # From the middle of that body, if it is too long.
        self.is_lost = False  # It has complained of a long header, and waits for the end of one.

    def receive(self, waits: bool) -> Request | None:
        """Never waits for the rest of a request unless asked to."""
        while self.is_open:
            if request := self.take_request():
                return request
            more = _host.receive(waits)
            if more is None:
                break
            self.is_open = bool(more)
            self.input += more
        return None

    def take_request(self) -> Request | None:
        if self.length is None and (problem := self.take_header()):
            return Request(b"", problem)
        if self.length is None:
            return None
        missing = self.length - self.dropped
        is_too_long = self.length > LONGEST_REQUEST
        if len(self.input) < missing:
            if is_too_long and len(self.input) > 2 * KEPT_BYTES:
                self.dropped += len(self.input) - 2 * KEPT_BYTES
                self.input = self.input[:KEPT_BYTES] + self.input[-KEPT_BYTES:]
            return None
        body, self.input = self.input[:missing], self.input[missing:]
        self.length, self.dropped = None, 0
        return Request(body, f"the request is over {LONGEST_REQUEST} bytes" if is_too_long else "")

    def take_header(self) -> str:
        """Sets `length` if a header has arrived. Returns what is wrong, if anything."""
        header, end, rest = self.input.partition(b"\r\n\r\n")
        if end:
            self.input, self.length, self.is_lost = rest, content_length(header), False
            return "the header has no valid Content-Length" if self.length is None else ""
        if len(header) <= LONGEST_HEADER:
            return ""
        was_lost, self.is_lost = self.is_lost, True
        self.input = header[-KEPT_BYTES:]
        return "" if was_lost else f"the header is over {LONGEST_HEADER} bytes"

    def send(self, message: dict[str, object]) -> None:
        self.last_seq += 1
        text = json.dumps({"seq": self.last_seq} | message, ensure_ascii=False)
        body = text.encode("utf-8", "replace")
        if not _host.send(b"Content-Length: %d\r\n\r\n%b" % (len(body), body)):
            self.is_open = False

    def event(self, name: str, **body: object) -> None:
        self.send({"type": "event", "event": name, "body": body})

    def reply(self, request: Request, body: object, problem: str = "") -> None:
        message = {"type": "response", "request_seq": request.seq, "command": request.command}
        message |= {"success": not problem, "body": body}
        self.send(message | {"message": problem} if problem else message)


def ask(name: str, *arguments: object) -> "Any":
    """Calls a function of inspector.py, in the script's VM."""
    try:
        succeeded, result = _host.ask((name, *arguments))
    except RuntimeError as error:
        raise Refusal(str(error)) from None
    if not succeeded:
        raise Refusal(result)
    return result
