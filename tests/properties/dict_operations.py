# Random operations on dicts that grow and then drain: contents and order.
from collections import OrderedDict

from seeded import below, seed

seed(2024)


KEYS = (
    lambda n: n,
    lambda n: n << 40,
    lambda n: n if n % 50 else n + 1024,
    lambda n: "key%d" % n,
    lambda n: "k" * (n % 19) + str(n),
    lambda n: (n % 7, "k%d" % (n // 7)),
    lambda n: (n // 3, float(n // 3), str(n))[n % 3],
)


def step(table, key, adding):
    choice = below(10)
    if choice < 6 and adding:
        table[key] = below(100)
    elif choice < 6:
        return table.pop(key, -1)
    elif choice == 6:
        return table.setdefault(key, 5) if adding else table.get(key, -2)
    elif choice == 7 and table:
        return table.popitem()[1]
    elif choice == 8 and key in table and isinstance(table, OrderedDict):
        table.move_to_end(key, below(2))
    elif choice == 9 and below(40) == 0:
        copy = table.copy()
        table.clear()
        table.update(copy)
    return len(table)


for kind in (dict, OrderedDict):
    for make_key in KEYS:
        for span in (6, 30, 400):
            table = kind()
            for adding in (True, False, True):
                total = sum(step(table, make_key(below(span)), adding) for _ in range(3 * span))
                print(total, list(table.items()), all(key in table for key in reversed(table)))
