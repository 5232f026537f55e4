"""The script's output, as events."""

from wire import Wire


def unfinished_size(data: bytearray) -> int:
    """The size of a last UTF-8 sequence that more bytes could complete, or 0."""
    for back in range(1, min(len(data), 3) + 1):
        byte = data[-back]
        if byte & 0xC0 != 0x80:
            width = 1 + (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0)
            return back if width > back else 0
    return 0


class Output:
    """It keeps both streams in order, and gathers the pieces of a line into one event."""

    LONGEST_EVENT = 64 * 1024

    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self.category = "stdout"
        self.pending = {"stdout": bytearray(), "stderr": bytearray()}

    def write(self, category: str, data: bytes) -> None:
        """No data asks for a flush."""
        if category != self.category:
            self.flush()
            self.category = category
        for start in range(0, len(data), self.LONGEST_EVENT):
            self.pending[category] += data[start : start + self.LONGEST_EVENT]
            if len(self.pending[category]) >= self.LONGEST_EVENT:
                self.flush()
        if not data or b"\n" in data:
            self.flush()

    def flush(self) -> None:
        self.emit(self.category, unfinished_size(self.pending[self.category]))

    def close(self) -> None:
        for category in self.pending:
            self.emit(category, 0)

    def emit(self, category: str, kept: int) -> None:
        pending = self.pending[category]
        size = len(pending) - kept
        if size:
            text = pending[:size].decode("utf-8", "replace")
            del pending[:size]
            self.wire.event("output", category=category, output=text)
