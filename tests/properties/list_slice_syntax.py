# Slices that are written out take short cuts, which must agree with those of slice objects.
from seeded import below, seed

seed(77)


def bound(size):
    return (None, below(2 * size + 5) - size - 2, (below(3) - 1) * ((1 << 62) - 1))[below(5) % 3]


for _ in range(1500):
    size = below(4) * below(8)
    start, stop = bound(size), bound(size)
    items = list(range(size))
    print(items[start:stop:-1], range(-3, size - 3)[start:stop], end=" ")
    assert items[start:stop:-1] == items[slice(start, stop, -1)]
    twin = items[:]
    added = items if below(9) == 0 else [-n for n in range(len(items[start:stop]) + below(5) // 4)]
    twin[slice(start, stop)] = added[:]
    items[start:stop] = added
    assert items == twin
    print(items)
