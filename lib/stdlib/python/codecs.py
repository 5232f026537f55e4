"""Encoding and decoding by name, whole or a piece at a time."""

import _codecs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Buffer, Callable, Iterable, Iterator
    from typing import Any

    Transform = Callable[..., tuple[Any, int]]

BOM_UTF8 = b"\xef\xbb\xbf"
BOM = BOM_LE = BOM_UTF16 = BOM_UTF16_LE = b"\xff\xfe"
BOM_BE = BOM_UTF16_BE = b"\xfe\xff"
BOM_UTF32 = BOM_UTF32_LE = b"\xff\xfe\0\0"
BOM_UTF32_BE = b"\0\0\xfe\xff"

_native: Any = _codecs
_search_functions: list[Callable[[str], Any]] = []


class CodecInfo(tuple):  # type: ignore[type-arg]
    def __new__(cls, *args: Any, **keywords: Any) -> CodecInfo:
        fields = ("encode", "decode", "streamreader", "streamwriter")
        given = dict(zip(fields, args), **keywords)  # noqa: B905
        return super().__new__(cls, [given.get(field) for field in fields])

    def __init__(
        self,
        encode: Transform,
        decode: Transform,
        streamreader: Any = None,
        streamwriter: Any = None,
        incrementalencoder: Any = None,
        incrementaldecoder: Any = None,
        name: str | None = None,
    ) -> None:
        self.name = name
        self.encode, self.decode = encode, decode
        self.streamreader, self.streamwriter = streamreader, streamwriter
        self.incrementalencoder, self.incrementaldecoder = incrementalencoder, incrementaldecoder


class IncrementalEncoder:
    def __init__(self, errors: str = "strict") -> None:
        self.errors = errors
        self.reset()

    def encode(self, input: str, final: bool = False) -> bytes:
        raise NotImplementedError

    def reset(self) -> None:
        pass


class IncrementalDecoder:
    def __init__(self, errors: str = "strict") -> None:
        self.errors = errors
        self.reset()

    def decode(self, input: Buffer, final: bool = False) -> str:
        raise NotImplementedError

    def reset(self) -> None:
        pass


def _describe_built_in(name: str) -> CodecInfo:
    class Encoder(IncrementalEncoder):
        def reset(self) -> None:
            self._encoding = name

        def encode(self, input: str, final: bool = False) -> bytes:
            data: bytes
            data, self._encoding = _native.encode(input, self._encoding, self.errors)
            return data

    class Decoder(IncrementalDecoder):
        def reset(self) -> None:
            self._encoding = name
            self._waiting = b""

        def decode(self, input: Buffer, final: bool = False) -> str:
            text: str
            data = self._waiting + input
            text, used, self._encoding = _native.decode(data, self._encoding, self.errors, final)
            self._waiting = data[used:]
            return text

    def encode(input: str, errors: str = "strict") -> tuple[bytes, int]:
        return _native.encode(input, name, errors)[0], len(input)

    def decode(input: Buffer | str, errors: str = "strict") -> tuple[str, int]:
        if isinstance(input, str) and name.endswith("escape"):
            input = input.encode()
        text, used, _ = _native.decode(input, name, errors, True)
        return text, used

    return CodecInfo(encode, decode, None, None, Encoder, Decoder, name)


def _describe_transform(name: str) -> CodecInfo | None:
    """The codecs from bytes to bytes, and from text to text."""
    import binascii

    forward: Callable[[Any], Any]
    backward: Callable[[Any], Any]
    if name in ("hex", "hex_codec"):
        forward, backward = binascii.hexlify, binascii.unhexlify
    elif name in ("base64", "base_64", "base64_codec"):
        import base64

        forward, backward = base64.encodebytes, base64.decodebytes
    elif name in ("rot13", "rot_13"):
        table = {first + i: first + (i + 13) % 26 for first in b"Aa" for i in range(26)}
        forward = backward = lambda text: str.translate(text, table)
    else:
        return None
    return CodecInfo(
        lambda input, errors="strict": (forward(input), len(input)),
        lambda input, errors="strict": (backward(input), len(input)),
        name=name,
    )


_built_in: dict[str, CodecInfo] = {}


def register(search_function: Callable[[str], Any]) -> None:
    if not callable(search_function):
        raise TypeError("argument must be callable")
    _search_functions.append(search_function)


def unregister(search_function: Callable[[str], Any]) -> None:
    if search_function in _search_functions:
        _search_functions.remove(search_function)


def _normalized(encoding: str) -> str:
    return encoding.lower().replace("-", "_").replace(" ", "_")


def _find_registered(encoding: str) -> CodecInfo | None:
    """str.encode and bytes.decode call this too, for an encoding that they do not know."""
    for search in _search_functions:
        if found := search(_normalized(encoding)):
            return found if isinstance(found, CodecInfo) else CodecInfo(*found)
    return None


def lookup(encoding: str) -> CodecInfo:
    try:
        name = _native.name(encoding)
    except LookupError:
        found = _describe_transform(_normalized(encoding)) or _find_registered(encoding)
        if found is None:
            raise
        return found
    if name not in _built_in:
        _built_in[name] = _describe_built_in(name)
    return _built_in[name]


def encode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    return lookup(encoding).encode(obj, errors)[0]


def decode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    return lookup(encoding).decode(obj, errors)[0]


def getencoder(encoding: str) -> Transform:
    return lookup(encoding).encode


def getdecoder(encoding: str) -> Transform:
    return lookup(encoding).decode


def _require(factory: Any, encoding: str) -> Any:
    if factory is None:
        raise LookupError(encoding)
    return factory


def getincrementalencoder(encoding: str) -> Any:
    return _require(lookup(encoding).incrementalencoder, encoding)


def getincrementaldecoder(encoding: str) -> Any:
    return _require(lookup(encoding).incrementaldecoder, encoding)


def _feed(step: Callable[..., Any], pieces: Iterable[Any], empty: Any) -> Iterator[Any]:
    for piece in pieces:
        if result := step(piece):
            yield result
    if result := step(empty, True):
        yield result


def iterencode(iterator: Iterable[str], encoding: str, errors: str = "strict") -> Iterator[bytes]:
    return _feed(getincrementalencoder(encoding)(errors).encode, iterator, "")


def iterdecode(iterator: Iterable[bytes], encoding: str, errors: str = "strict") -> Iterator[str]:
    return _feed(getincrementaldecoder(encoding)(errors).decode, iterator, b"")
