# dialect: python
# needs hashlib
import copy
import uuid

from checks import show_error

value = uuid.UUID("{12345678-9ABC-1def-8123-456789abcdef}")
print(repr(value), value.urn, value.bytes_le, value.fields, value.time, value.clock_seq, value.version)
print([uuid.UUID(**{form: getattr(value, form)}) == value for form in ("hex", "bytes", "bytes_le", "fields", "int")])
print([uuid.UUID(int=top << 61).variant for top in range(8)], value.is_safe, copy.deepcopy(value) == value)
print(uuid.uuid3(uuid.NAMESPACE_DNS, "é"), uuid.uuid5(uuid.NAMESPACE_X500, b"a"), uuid.uuid8(1, -1, 2**70 + 3))
print(uuid.NIL < value < uuid.MAX, uuid.uuid4() != uuid.uuid4(), uuid.uuid4().version)
for make in (uuid.uuid1, uuid.uuid6):
    first, second = make(5, 6), make(5, 6)
    print(first.version, first.node, first.clock_seq, 0 < second.time - first.time < 10**9)
ordered = [uuid.uuid7() for _ in range(20)]
print(ordered == sorted(set(ordered)), ordered[0].version, ordered[0].variant)
show_error(uuid.UUID, "123")
show_error(uuid.UUID, int=-1)
show_error(uuid.UUID, fields=(0, 0, 0, 256, 0, 0))
show_error(uuid.UUID)
show_error(setattr, value, "int", 0)
