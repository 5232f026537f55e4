# Sorting every kind of key in several arrangements: order and stability.
from seeded import below, seed

seed(2024)


class Boxed:
    def __init__(self, value):
        self.value = value

    def __lt__(self, other):
        return self.value < other.value


EDGES = (0.0, -0.0, 1e-300, -1e300, float("inf"), 1.0, 1.0000000000000002, -1.0)
KEYS = (
    lambda n: n - 50,
    lambda n: 1 << n % 62,
    lambda n: (n % 3 - 1) * ((1 << 62) - 1 - n),
    lambda n: n << 62,
    lambda n: n / 7 - 3,
    lambda n: EDGES[n % 8],
    lambda n: n if n % 2 else n / 3,
    lambda n: "prefix/%d" % n,
    lambda n: "aé€\0"[n % 4] * (n % 13) + str(n % 3),
    lambda n: (n % 3, str(n % 5), n / 2),
    lambda n: (n % 2,) * (n % 12),
    lambda n: [n % 4, n % 3],
    Boxed,
)
ARRANGEMENTS = (
    lambda i, size: below(4 * size),
    lambda i, size: below(4),
    lambda i, size: i + below(3),
    lambda i, size: size - i,
    lambda i, size: i % 37,
)


def digest(numbers):
    result = 0
    for number in numbers:
        result = (result * 31 + number) % 1000003
    return result


for size in (0, 1, 2, 5, 30, 70, 600):
    for make_key in KEYS:
        for arrange in ARRANGEMENTS:
            keys = [make_key(arrange(i, size)) for i in range(size)]
            reverse = below(2) == 1
            order = sorted(range(size), key=keys.__getitem__, reverse=reverse)
            expected = [keys[i] for i in order]
            keys.sort(reverse=reverse)
            print(digest(order), keys == expected, end=" ")
        print()
