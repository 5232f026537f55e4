# The short ways of binding arguments and finding methods agree with the general ones.
from checks import attempt


def target(a, b=2, *, c=3, d):
    return a, b, c, d


calls = (
    lambda: target(1, d=4),
    lambda: target(d=4, b=5, a=6),
    lambda: target(1, 2, c=7, d=8),
    lambda: target(1),
    lambda: target(d=4),
    lambda: target(1, a=1, d=4),
    lambda: target(1, 2, 3, d=4),
    lambda: target(1, d=4, e=5),
)
for _ in range(2):
    print([attempt(call) for call in calls])


class Base:
    @staticmethod
    def plain(x):
        return "plain", x

    @classmethod
    def owner(cls, x):
        return cls.__name__, x

    def __getitem__(self, key):
        return 10 // key


class Derived(Base):
    pass


for turn, item in enumerate([Base(), Base(), Derived(), Derived(), Base(), Base(), Base()]):
    if turn == 4:
        Base.plain = classmethod(lambda cls, x: ("replaced", x))
        Base.__getitem__ = lambda self, key, scale=2: scale // key
    if turn == 6:
        item.owner = lambda x: ("own", x)
    try:
        print(item.plain(turn), item.owner(turn), item[turn % 3])
    except ZeroDivisionError:
        print("ZeroDivisionError")


class Row(tuple):
    pass


rows = [Row(range(size)) for size in (1, 1, 9, 2, 40)]
for number, row in enumerate(rows):
    row.number = number
print([(row.number, sum(row)) for row in rows])
