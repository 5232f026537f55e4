# dialect: python
try:
    from micropython import const
except ImportError:
    const = int

baud = const(9600)
_SIZE = const(4)
LENGTH = const(len("abc"))
print(dict(baud=baud), globals()["_SIZE"], LENGTH)


def connect(baud):
    return baud


_SIZE = 5
print(connect(300), baud, _SIZE)
