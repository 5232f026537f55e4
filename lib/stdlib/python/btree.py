"""MicroPython's database of sorted keys, with a file format of its own. It is held in memory whole.

The stream has a header, which gives the start and the end of a log of changes. Each change is the
size of its key, that of its value or -1 for a deletion, the key and the value. The header is
written last, and never points at what is being written, so an interrupted flush loses only itself.
"""

from bisect import bisect_left, bisect_right
from errno import EINVAL
from struct import calcsize, pack, unpack_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

INCL, DESC = 1, 2

_MAGIC = b"mpybtre1"
_HEADER, _CHANGE = "<8sQQ", "<Ii"
_HEADER_SIZE, _CHANGE_SIZE = calcsize(_HEADER), calcsize(_CHANGE)


def _bytes_of(data: Any) -> bytes:
    return data.encode() if isinstance(data, str) else bytes(memoryview(data))


def _log_of(changes: Iterable[tuple[bytes, bytes | None]]) -> bytes:
    return b"".join(
        pack(_CHANGE, len(key), -1 if value is None else len(value)) + key + (value or b"")
        for key, value in changes
    )


def _changes_in(log: bytes) -> Iterator[tuple[bytes, bytes | None]]:
    end = 0
    while end + _CHANGE_SIZE <= len(log):
        key_size, value_size = unpack_from(_CHANGE, log, end)
        middle = end + _CHANGE_SIZE + key_size
        end = middle + max(value_size, 0)
        yield log[middle - key_size : middle], None if value_size < 0 else log[middle:end]
    if end != len(log):
        raise OSError(EINVAL)


class btree:
    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._values: dict[bytes, bytes] = {}
        self._keys: list[bytes] | None = None  # Sorted, from the first time that is needed.
        self._unwritten: dict[bytes, bytes | None] = {}
        self._start = self._end = _HEADER_SIZE
        self._live_size = 0  # That of a log with nothing to spare.
        stream.seek(0)
        if header := stream.read(_HEADER_SIZE):
            self._load(header)

    def __repr__(self) -> str:
        return f"<btree {0 if self._stream is None else id(self):x}>"

    def _load(self, header: bytes) -> None:
        if len(header) != _HEADER_SIZE or not header.startswith(_MAGIC):
            raise OSError(EINVAL)
        _, self._start, self._end = unpack_from(_HEADER, header)
        if not _HEADER_SIZE <= self._start <= self._end <= self._stream.seek(0, 2):
            raise OSError(EINVAL)
        self._stream.seek(self._start)
        for key, value in _changes_in(self._stream.read(self._end - self._start)):
            self._change(key, value)
        self._unwritten.clear()

    def _open_values(self) -> dict[bytes, bytes]:
        if self._stream is None:
            raise ValueError("database closed")
        return self._values

    def _change(self, key: bytes, value: bytes | None) -> None:
        old = self._open_values().pop(key, None)
        if old is not None:
            self._live_size -= _CHANGE_SIZE + len(key) + len(old)
        if value is not None:
            self._live_size += _CHANGE_SIZE + len(key) + len(value)
            self._values[key] = value
        self._unwritten[key] = value
        if self._keys is not None and (old is None) != (value is None):
            place = bisect_left(self._keys, key)
            self._keys[place : place + (value is None)] = [] if value is None else [key]

    def _write(self, position: int, data: bytes) -> None:
        self._stream.seek(position)
        self._stream.write(data)
        self._stream.flush()

    def flush(self) -> int:
        values = self._open_values()
        if not self._unwritten:
            return 0
        if self._end == _HEADER_SIZE:
            self._write(0, pack(_HEADER, _MAGIC, _HEADER_SIZE, _HEADER_SIZE))
        if self._end - self._start <= 2 * self._live_size:
            start, position, log = self._start, self._end, _log_of(self._unwritten.items())
        else:
            # Most of the log is out of date. A new one goes in front of it if there is room.
            log = _log_of(values.items())
            start = position = _HEADER_SIZE if _HEADER_SIZE + len(log) <= self._start else self._end
        self._write(position, log)
        self._write(0, pack(_HEADER, _MAGIC, start, position + len(log)))
        self._start, self._end = start, position + len(log)
        self._unwritten.clear()
        return 0

    def close(self) -> int:
        if self._stream is not None:
            self.flush()
        self._stream = None
        return 0

    def __contains__(self, key: Any) -> bool:
        return _bytes_of(key) in self._open_values()

    def __getitem__(self, key: Any) -> bytes:
        return self._open_values()[_bytes_of(key)]

    def get(self, key: Any, default: Any = None, /) -> Any:
        return self._open_values().get(_bytes_of(key), default)

    def put(self, key: Any, value: Any, /) -> int:
        self._change(_bytes_of(key), _bytes_of(value))
        return 0

    def __setitem__(self, key: Any, value: Any) -> None:
        self.put(key, value)

    def __delitem__(self, key: Any) -> None:
        if key not in self:
            raise KeyError(key)
        self._change(_bytes_of(key), None)

    def keys(self, start: Any = None, end: Any = None, flags: int = 0, /) -> Iterator[bytes]:
        """It finds each key from the one before, so the database may change meanwhile."""
        values = self._open_values()
        keys = self._keys = sorted(values) if self._keys is None else self._keys
        end = None if end is None else _bytes_of(end)
        if start is None:
            place = len(keys) - 1 if flags & DESC else 0
        else:
            place = bisect_left(keys, _bytes_of(start))
        while 0 <= place < len(keys):
            key = keys[place]
            is_past = end is not None and (key < end if flags & DESC else key > end)
            if is_past or (key == end and not flags & INCL):
                return
            yield key
            place = bisect_left(keys, key) - 1 if flags & DESC else bisect_right(keys, key)

    def __iter__(self) -> Iterator[bytes]:
        return self.keys()

    def values(self, *bounds: Any) -> Iterator[bytes]:
        return (self[key] for key in self.keys(*bounds))

    def items(self, *bounds: Any) -> Iterator[tuple[bytes, bytes]]:
        return ((key, self[key]) for key in self.keys(*bounds))


def open(
    stream: Any, *, flags: int = 0, pagesize: int = 0, cachesize: int = 0, minkeypage: int = 0
) -> btree:
    if pagesize and not 512 <= pagesize <= 65536:
        raise OSError(EINVAL)
    return btree(stream)
