# dialect: python
# no gcstress
# A long buffer shrinks near its start by moving its head, and a short one by moving its tail.
import gc
from array import array

from seeded import below, seed

seed(3)
for make in (bytearray, lambda items: array("H", items)):
    model = [below(256) for _ in range(12000)]
    buffer = make(model)
    while len(model) > 100:
        start, count = below(40), below(200)
        added = [below(256) for _ in range(below(3) * below(60))]
        buffer[start : start + count] = make(added)
        model[start : start + count] = added
        if below(4) == 0:
            gc.collect()
            buffer.extend(make(added))
            model.extend(added)
        assert buffer.pop(0) == model.pop(0) and list(buffer) == model
    print(len(buffer), sum(buffer))

buffer = bytearray(b"0123456789" * 1000)
del buffer[:3]
view = memoryview(buffer)[:5]
del buffer
gc.collect()
filler = [bytearray(10000) for _ in range(10)]
print(bytes(view))
