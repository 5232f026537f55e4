# Keys with regular patterns, and long churn, keep tables quick and correct.
# no gcstress
from collections import OrderedDict

from checks import show

COUNT = 3000
for key in (
    lambda i: i << 10,
    lambda i: i << 45,
    lambda i: -i * 65537,
    lambda i: (i % 64, i // 64),
    lambda i: frozenset([i % 64, 64 + i // 64]),
):
    table = {key(i): i for i in range(COUNT)}
    members = set(table)
    print(len(table), sum(table[key(i)] for i in range(COUNT) if key(i) in members))

recent = OrderedDict()
for i in range(10 * COUNT):
    recent[i] = i
    recent.move_to_end(next(iter(recent)), last=i % 3)
    if len(recent) > 500:
        recent.popitem(last=False)
print(sum(recent), next(iter(recent)))


class Colliding(int):
    def __hash__(self):
        return 7


show(lambda: len({Colliding(i) for i in range(200)} & {Colliding(i) for i in range(100, 300)}))

# no gcstress
