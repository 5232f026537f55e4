"""Compressing and decompressing with zlib, at once or in pieces."""

from binascii import crc32 as crc32
from operator import index

import _zlib  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

adler32 = _zlib.adler32
ZLIB_VERSION = ZLIB_RUNTIME_VERSION = _zlib.version()

DEFLATED, MAX_WBITS, DEF_MEM_LEVEL, DEF_BUF_SIZE = 8, 15, 8, 16384
Z_DEFAULT_COMPRESSION, Z_NO_COMPRESSION, Z_BEST_SPEED, Z_BEST_COMPRESSION = -1, 0, 1, 9
Z_DEFAULT_STRATEGY, Z_FILTERED, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED = range(5)
Z_NO_FLUSH, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH, Z_FULL_FLUSH, Z_FINISH, Z_BLOCK, Z_TREES = range(7)

# The statuses of zlib that are no errors.
_OK, _ENDED, _NEEDS_DICTIONARY = range(3)


class error(Exception):
    pass


def _check(coder: Any, status: int, doing: str) -> None:
    if status not in (_OK, _ENDED):
        text = f"Error {status} while {doing}"
        raise error(f"{text}: {coder.message()}" if coder.message() else text)


class _Compressor:
    _has_ended = False

    def __init__(self, options: tuple[int, ...], dictionary: Any) -> None:
        self._coder = _zlib.deflater(*options)
        if dictionary is not None and self._coder.set_dictionary(dictionary) != _OK:
            raise ValueError("Invalid dictionary")

    def _run(self, data: Any, mode: int, doing: str) -> Any:
        if self._has_ended:
            raise error(f"Error -2 while {doing}: inconsistent stream state")
        status, output, _ = self._coder.run(data, mode, 0)
        _check(self._coder, status, doing)
        self._has_ended = status == _ENDED
        return output

    def compress(self, data: Any, /) -> Any:
        return self._run(data, Z_NO_FLUSH, "compressing data")

    def flush(self, mode: int = Z_FINISH, /) -> Any:
        return self._run(b"", mode, "flushing")


class _Decompressor:
    def __init__(self, wbits: int, dictionary: Any) -> None:
        self._coder, self._dictionary = _zlib.inflater(wbits), dictionary
        self.unused_data = self.unconsumed_tail = b""
        self.eof = False
        if dictionary and wbits < 0:  # Raw data has no header that would ask for it.
            self._set_dictionary()

    def _set_dictionary(self) -> None:
        _check(self._coder, self._coder.set_dictionary(self._dictionary), "setting zdict")

    def decompress(self, data: Any, /, max_length: int = 0) -> Any:
        if (max_length := index(max_length)) < 0:
            raise ValueError("max_length must be non-negative")
        status, output, used = self._coder.run(data, Z_NO_FLUSH, max_length)
        rest = bytes(data)[used:]
        if status == _NEEDS_DICTIONARY and self._dictionary:
            self._set_dictionary()
            return self.decompress(rest, max_length)
        _check(self._coder, status, "decompressing data")
        self.eof = status == _ENDED
        self.unused_data += rest if self.eof else b""
        self.unconsumed_tail = b"" if self.eof else rest
        return output

    def flush(self, length: int = DEF_BUF_SIZE, /) -> Any:
        if index(length) <= 0:
            raise ValueError("length must be greater than zero")
        return self.decompress(self.unconsumed_tail)


def compressobj(
    level: int = Z_DEFAULT_COMPRESSION,
    method: int = DEFLATED,
    wbits: int = MAX_WBITS,
    memLevel: int = DEF_MEM_LEVEL,
    strategy: int = Z_DEFAULT_STRATEGY,
    zdict: Any = None,
) -> _Compressor:
    return _Compressor((level, method, wbits, memLevel, strategy), zdict)


def decompressobj(wbits: int = MAX_WBITS, zdict: Any = b"") -> _Decompressor:
    return _Decompressor(wbits, zdict)


def compress(data: Any, /, level: int = Z_DEFAULT_COMPRESSION, wbits: int = MAX_WBITS) -> Any:
    try:
        compressor = compressobj(level, wbits=wbits)
    except ValueError:
        raise error("Bad compression level") from None
    return compressor._run(data, Z_FINISH, "compressing data")


def decompress(data: Any, /, wbits: int = MAX_WBITS, bufsize: int = DEF_BUF_SIZE) -> Any:
    if index(bufsize) < 0:
        raise ValueError("bufsize must be non-negative")
    try:
        decompressor = decompressobj(wbits)
    except ValueError:
        raise error("Error -2 while preparing to decompress data") from None
    output = decompressor.decompress(data)
    if not decompressor.eof:
        raise error("Error -5 while decompressing data: incomplete or truncated stream")
    return output
