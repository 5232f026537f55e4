# Reading, assigning and deleting random slices.
from seeded import below, seed

seed(2024)


def bound(size):
    return (None, below(2 * size + 5) - size - 2, below(size + 1), (below(3) - 1) << 70)[below(7) % 4]


for _ in range(1500):
    size = below(4) * below(8)
    part = slice(bound(size), bound(size), (None, 1, -1, 2, -3, 7, -(1 << 40))[below(7)])
    numbers = range(3, 3 + 2 * size, 2)
    items = list(numbers)
    print(part, part.indices(size), items[part], tuple(items)[part], numbers[part], end=" ")
    try:
        if below(3) == 0:
            del items[part]
        else:
            items[part] = range(len(items[part]) if below(2) else below(20))
    except ValueError:
        print("wrong size", end=" ")
    print(items)
