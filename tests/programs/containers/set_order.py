# Sets of numbers and of tuples iterate in CPython's order, and those keys hash as there.
# no gcstress
from seeded import below, pick, seed

print([hash(n) for n in (-1, -2, 2**61 - 1, 2**61, -(2**61), 2**62, -(2**80), -1.0, 0.5, 1j - 1)])
print(hash(()), hash((1, 2)), hash((-1, (2.5, ()), True)), hash(tuple(range(20))))
print({10, 2, 300}, {8, 16, 0}, {1, 9, 17, 25}, {50, 40, 30, 20, 10}, {(0, 1), (1, 0), (2, 2)})
print({64, 32, 16, 8, 4, 2, 1, -1}, {3, 2, 1, 7, 6, 5, 4, 14}, {16, 1, 2, 3, 4, 5, 6, 7})

KEYS = [lambda: below(40), lambda: below(2000) - 500, lambda: (below(6) - 2, below(6))]
METHODS = """union intersection difference symmetric_difference
    update intersection_update difference_update symmetric_difference_update""".split()


def some(key):
    return [key() for _ in range(pick([0, 2, 4, 5, 9, 19, 30, 80]))]


def fingerprint(keys):
    return hash(tuple(keys)) % 1000


seed(11)
for method in METHODS:
    results = []
    for trial in range(24):
        key = pick(KEYS)
        keys = set(some(key))
        for victim in some(key)[:6]:
            keys.discard(victim)
        operand = pick([set, set, list, frozenset])(some(key))
        result = getattr(keys, method)(operand)
        results.append(fingerprint(keys if result is None else result))
    print(method, results)

for key in KEYS:
    keys = set(dict.fromkeys(some(key)))
    trail = []
    for step in range(400):
        pick([keys.add, keys.add, keys.discard])(key())
        if step % 50 == 49:
            trail += [keys.pop(), fingerprint(keys), fingerprint(keys.copy())]
    print(trail)
