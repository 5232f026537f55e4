# dialect: python
def none():
    pass


def three(a, b, c):
    pass


def mixed(a, b=1, *, c, d):
    pass


def only(a, b, /, c=0):
    pass


def open_ended(a, /, **keywords):
    print(a, keywords)


class Thing:
    def method(self, x):
        pass


for call in [
    lambda: none(1),
    lambda: none(x=1),
    lambda: three(),
    lambda: three(1),
    lambda: three(a=1, c=1),
    lambda: three(1, 2, 3, 4),
    lambda: three(1, 2, 3, 4, a=1),
    lambda: mixed(1),
    lambda: mixed(1, d=1),
    lambda: mixed(1, 2, 3),
    lambda: mixed(1, 2, 3, c=1),
    lambda: only(1),
    lambda: only(a=1, b=2),
    lambda: only(1, 2, **{"*": 3}),
    lambda: open_ended(1, a=2, **{"*": 3}),
    lambda: Thing().method(),
    lambda: Thing().method(1, 2),
]:
    try:
        call()
    except TypeError as error:
        print(error)
