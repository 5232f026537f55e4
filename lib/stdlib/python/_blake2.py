"""hashlib's blake2b and blake2s. This makes the parameter block, and C does the hashing."""

import hashlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Buffer
    from typing import Any, Self


def _number(name: str, value: int, lowest: int, highest: int) -> bytes:
    if not lowest <= value <= highest:
        raise ValueError(f"{name} must be between {lowest} and {highest}")
    return bytes([value])


def _unsigned(name: str, value: int, size: int) -> bytes:
    if value < 0:
        raise ValueError(f"{name} must not be negative")
    return value.to_bytes(size, "little")


def _field(name: str, value: Buffer, size: int) -> bytes:
    data = bytes(memoryview(value))
    if len(data) > size:
        raise ValueError(f"maximum {name} length is {size} bytes")
    return data.ljust(size, b"\0")


class _Blake2:
    name: str
    block_size: int
    MAX_DIGEST_SIZE: int
    SALT_SIZE: int

    def __init__(
        self,
        data: Buffer = b"",
        *,
        digest_size: int | None = None,
        key: Buffer = b"",
        salt: Buffer = b"",
        person: Buffer = b"",
        fanout: int = 1,
        depth: int = 1,
        leaf_size: int = 0,
        node_offset: int = 0,
        node_depth: int = 0,
        inner_size: int = 0,
        last_node: bool = False,
        usedforsecurity: bool = True,
    ) -> None:
        longest = self.MAX_DIGEST_SIZE
        self.digest_size = longest if digest_size is None else digest_size
        key_block = _field("key", key, longest).ljust(self.block_size, b"\0")
        key_size = memoryview(key).nbytes
        head = (
            _number("digest_size", self.digest_size, 1, longest)
            + bytes([key_size])
            + _number("fanout", fanout, 0, 255)
            + _number("depth", depth, 1, 255)
            + _unsigned("leaf_size", leaf_size, 4)
            + _unsigned("node_offset", node_offset, 8 if longest == 64 else 6)
            + _number("node_depth", node_depth, 0, 255)
            + _number("inner_size", inner_size, 0, longest)
        )
        tail = _field("salt", salt, self.SALT_SIZE) + _field("person", person, self.SALT_SIZE)
        start = hashlib._start_blake2  # type: ignore[attr-defined]
        self._state: Any = start(head.ljust(longest // 2, b"\0") + tail, last_node)
        if key_size:
            self.update(key_block)
        self.update(data)

    def update(self, data: Buffer, /) -> None:
        self._state.update(data)

    def digest(self) -> bytes:
        return bytes(self._state.digest()[: self.digest_size])

    def hexdigest(self) -> str:
        return self.digest().hex()

    def copy(self) -> Self:
        twin = type(self)(digest_size=self.digest_size)
        twin._state = self._state.copy()
        return twin


class blake2b(_Blake2):
    name = "blake2b"
    block_size = 128
    MAX_DIGEST_SIZE = MAX_KEY_SIZE = 64
    SALT_SIZE = PERSON_SIZE = 16


class blake2s(_Blake2):
    name = "blake2s"
    block_size = 64
    MAX_DIGEST_SIZE = MAX_KEY_SIZE = 32
    SALT_SIZE = PERSON_SIZE = 8
