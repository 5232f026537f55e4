"""Universal newlines for text that arrives in pieces."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["IncrementalNewlineDecoder"]


class IncrementalNewlineDecoder:
    def __init__(self, decoder: Any, translate: bool, errors: str = "strict") -> None:
        self._decoder, self._translates = decoder, translate
        self._held = ""  # A final "\r", until it is known whether a "\n" follows.
        self._seen: set[str] = set()

    def decode(self, input: Any, final: bool = False) -> str:
        text: str = self._held + (self._decoder.decode(input, final) if self._decoder else input)
        self._held = "\r" if text.endswith("\r") and not final else ""
        text = text.removesuffix(self._held)
        unpaired = text.replace("\r\n", "")
        self._seen.update(ending for ending in "\r\n" if ending in unpaired)
        if unpaired != text:
            self._seen.add("\r\n")
        return text.replace("\r\n", "\n").replace("\r", "\n") if self._translates else text

    @property
    def newlines(self) -> str | tuple[str, ...] | None:
        seen = tuple(ending for ending in ("\r", "\n", "\r\n") if ending in self._seen)
        return seen[0] if len(seen) == 1 else seen or None

    def getstate(self) -> tuple[bytes, int]:
        data, flags = self._decoder.getstate() if self._decoder else (b"", 0)
        return data, 2 * flags + len(self._held)

    def setstate(self, state: tuple[bytes, int], /) -> None:
        self._held = "\r" * (state[1] % 2)
        if self._decoder:
            self._decoder.setstate((state[0], state[1] // 2))

    def reset(self) -> None:
        self._held = ""
        self._seen.clear()
        if self._decoder:
            self._decoder.reset()
