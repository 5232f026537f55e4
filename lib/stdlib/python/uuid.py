"""Universally unique identifiers, as RFC 9562 defines them."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RESERVED_NCS = "reserved for NCS compatibility"
RFC_4122 = "specified in RFC 4122"
RESERVED_MICROSOFT = "reserved for Microsoft compatibility"
RESERVED_FUTURE = "reserved for future definition"

_FIELD_BITS = (32, 16, 16, 8, 8, 48)
_TICKS_BEFORE_1970 = 141427 * 86400 * 10**7  # Of 100 ns, since 15 October 1582.
_Int = int  # UUID has an attribute of that name.

_node: int | None = None
_last_tick = 0
_last_ordered = 0  # The milliseconds and the counter of the last uuid7().


def __getattr__(name: str) -> Any:
    """Makes SafeUUID on first use, as most programs have no other need of enum."""
    if name != "SafeUUID":
        raise AttributeError(f"module 'uuid' has no attribute {name!r}")
    if name not in globals():
        from enum import Enum

        class SafeUUID(Enum):
            __qualname__ = name
            safe = 0
            unsafe = -1
            unknown = None

        globals()[name] = SafeUUID
    return globals()[name]


def _swap_order(data: bytes) -> bytes:
    """Between the network's byte order and Microsoft's."""
    return bytes([data[place] for place in (3, 2, 1, 0, 5, 4, 7, 6)]) + data[8:]


def _from_hex(text: str) -> int:
    digits = text.replace("urn:", "").replace("uuid:", "").replace("-", "").strip("{}")
    if len(digits) != 32:
        raise ValueError("badly formed hexadecimal UUID string")
    return int(digits, 16)


def _from_bytes(data: bytes, name: str) -> int:
    if len(data) != 16:
        raise ValueError(f"{name} is not a 16-char string")
    return int.from_bytes(data if name == "bytes" else _swap_order(data), "big")


def _from_fields(fields: tuple[int, ...]) -> int:
    if len(fields) != len(_FIELD_BITS):
        raise ValueError("fields is not a 6-tuple")
    value = 0
    for place, bits in enumerate(_FIELD_BITS):
        if fields[place] >> bits:
            wanted = "an 8" if bits == 8 else f"a {bits}"
            raise ValueError(f"field {place + 1} out of range (need {wanted}-bit value)")
        value = value << bits | fields[place]
    return value


def _bits(lowest: int, count: int) -> Any:
    return property(lambda self: self.int >> lowest & (1 << count) - 1)


def _comparison(*outcomes: int) -> Any:
    def method(self: UUID, other: object) -> Any:
        if not isinstance(other, UUID):
            return NotImplemented
        return (self.int > other.int) - (self.int < other.int) in outcomes

    return method


class UUID:
    __slots__ = ("__weakref__", "_safety", "int")
    int: Any
    _safety: Any

    def __init__(
        self,
        hex: str | None = None,
        bytes: Any = None,
        bytes_le: Any = None,
        fields: Any = None,
        int: Any = None,
        version: Any = None,
        *,
        is_safe: Any = None,
    ) -> None:
        if sum(form is not None for form in (hex, bytes, bytes_le, fields, int)) != 1:
            raise TypeError(
                "one of the hex, bytes, bytes_le, fields, or int arguments must be given"
            )
        if hex is not None:
            int = _from_hex(hex)
        elif fields is not None:
            int = _from_fields(fields)
        elif int is None:
            int = (
                _from_bytes(bytes_le, "bytes_le") if bytes is None else _from_bytes(bytes, "bytes")
            )
        if int >> 128:
            raise ValueError("int is out of range (need a 128-bit value)")
        if version is not None:
            if not 1 <= version <= 8:
                raise ValueError("illegal version number")
            int = int & ~(15 << 76 | 3 << 62) | version << 76 | 2 << 62
        object.__setattr__(self, "int", int)
        object.__setattr__(self, "_safety", is_safe)

    def __setattr__(self, name: str, value: object) -> None:
        raise TypeError("UUID objects are immutable")

    def __reduce__(self) -> Any:
        return _rebuild, (type(self), self.int, self._safety)

    __eq__, __lt__, __gt__ = _comparison(0), _comparison(-1), _comparison(1)
    __le__, __ge__ = _comparison(-1, 0), _comparison(0, 1)

    def __hash__(self) -> _Int:
        return hash(self.int)

    def __int__(self) -> Any:
        return self.int

    def __str__(self) -> str:
        digits = self.hex
        return "-".join((digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]))

    def __repr__(self) -> str:
        return f"{type(self).__name__}('{self}')"

    is_safe = property(lambda self: self._safety or __getattr__("SafeUUID").unknown)
    hex = property(lambda self: f"{self.int:032x}")
    urn = property(lambda self: f"urn:uuid:{self}")
    bytes = property(lambda self: self.int.to_bytes(16, "big"))
    bytes_le = property(lambda self: _swap_order(self.bytes))
    time_low, time_mid, time_hi_version = _bits(96, 32), _bits(80, 16), _bits(64, 16)
    clock_seq_hi_variant, clock_seq_low, clock_seq = _bits(56, 8), _bits(48, 8), _bits(48, 14)
    node = _bits(0, 48)

    @property
    def fields(self) -> tuple[Any, ...]:
        time = self.time_low, self.time_mid, self.time_hi_version
        return *time, self.clock_seq_hi_variant, self.clock_seq_low, self.node

    @property
    def time(self) -> Any:
        if self.version == 7:
            return self.int >> 80
        if self.version == 6:
            return self.int >> 80 << 12 | self.time_hi_version & 0xFFF
        return (self.time_hi_version & 0xFFF) << 48 | self.time_mid << 32 | self.time_low

    @property
    def variant(self) -> str:
        # It is told by the number of leading ones in three bits.
        variants = RESERVED_FUTURE, RESERVED_MICROSOFT, RFC_4122, RESERVED_NCS
        return variants[_Int.bit_length(~self.int >> 61 & 7)]

    @property
    def version(self) -> Any:
        return self.int >> 76 & 15 if self.variant == RFC_4122 else None


def _rebuild(cls: Any, value: int, is_safe: Any) -> Any:
    self = object.__new__(cls)
    UUID.__init__(self, int=value, is_safe=is_safe)
    return self


def _random_bits(count: int) -> int:
    from os import urandom

    return int.from_bytes(urandom(16), "big") >> 128 - count


def getnode() -> int:
    """A random node, marked as such by its multicast bit. A script sees no hardware address."""
    global _node
    _node = _node or _random_bits(48) | 1 << 40
    return _node


def _next_tick() -> int:
    global _last_tick
    from time import time_ns

    _last_tick = max(_last_tick + 1, _TICKS_BEFORE_1970 + time_ns() // 100)
    return _last_tick


def _timed(version: int, time: int, node: int | None, clock_seq: int | None) -> UUID:
    sequence = _random_bits(14) if clock_seq is None else clock_seq & 0x3FFF
    node = getnode() if node is None else node
    if version == 1 and node >> 48:
        raise ValueError("field 6 out of range (need a 48-bit value)")
    return UUID(int=time << 64 | sequence << 48 | node % 2**48, version=version)


def uuid1(node: int | None = None, clock_seq: int | None = None) -> UUID:
    tick = _next_tick()
    return _timed(1, tick % 2**32 << 32 | (tick >> 32) % 2**16 << 16 | tick >> 48, node, clock_seq)


def uuid6(node: int | None = None, clock_seq: int | None = None) -> UUID:
    tick = _next_tick()
    return _timed(6, tick >> 12 << 16 | tick & 0xFFF, node, clock_seq)


def _named(version: int, algorithm: str, namespace: UUID, name: str | bytes) -> UUID:
    import hashlib

    data = namespace.bytes + (name.encode() if isinstance(name, str) else name)
    return UUID(bytes=getattr(hashlib, algorithm)(data).digest()[:16], version=version)


def uuid3(namespace: UUID, name: str | bytes) -> UUID:
    return _named(3, "md5", namespace, name)


def uuid4() -> UUID:
    return UUID(int=_random_bits(128), version=4)


def uuid5(namespace: UUID, name: str | bytes) -> UUID:
    return _named(5, "sha1", namespace, name)


def uuid7() -> UUID:
    """Within a millisecond, a counter of 42 bits keeps them in order."""
    global _last_ordered
    from time import time_ns

    if (now := time_ns() // 10**6) > _last_ordered >> 42:
        _last_ordered = now << 42 | _random_bits(41)
    else:
        _last_ordered += 1
    high, low = divmod(_last_ordered, 2**30)
    return _custom(7, high >> 12, high, low << 32 | _random_bits(32))


def _custom(version: int, a: int, b: int, c: int) -> UUID:
    return UUID(int=a % 2**48 << 80 | b % 2**12 << 64 | c % 2**62, version=version)


def uuid8(a: int | None = None, b: int | None = None, c: int | None = None) -> UUID:
    return _custom(8, *[_random_bits(62) if block is None else block for block in (a, b, c)])


NAMESPACE_DNS, NAMESPACE_URL, NAMESPACE_OID, NAMESPACE_X500 = (
    UUID(f"6ba7b81{digit}-9dad-11d1-80b4-00c04fd430c8") for digit in "0124"
)
NIL = UUID(int=0)
MAX = UUID(int=2**128 - 1)
