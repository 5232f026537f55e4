# for libmpy
try:
    from micropython import const
except ImportError:
    const = int

baud = const(9600)


def connect(**options):
    print(options)


connect(baud=baud)
