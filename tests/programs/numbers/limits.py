# Results that could never be held are refused before any work is done on them.
# no reference: the limits are libmpy's own
# heap: 64M
import math
import random
import struct

huge = 1 << 70
for attempt in (
    lambda: 1 << huge,
    lambda: huge << (1 << 40),
    lambda: 3**huge,
    lambda: huge ** (1 << 40),
    lambda: math.factorial(1 << 50),
    lambda: random.getrandbits(1 << 50),
    lambda: (1).to_bytes(1 << 50),
    lambda: struct.pack("1000000000x"),
    lambda: struct.calcsize("9" * 30 + "q"),
    lambda: "{:.3000000000f}".format(1.0),
    lambda: "{:c}".format(huge),
    lambda: "{:+c}".format(65),
    lambda: round(1.7e308, -308),
):
    try:
        attempt()
    except (MemoryError, OverflowError, ValueError) as error:
        print(type(error).__name__)

# These only look as large.
print(0 << huge, -5 >> huge, 0**huge, 1**huge, (-1) ** huge, (-1) ** (huge + 1))
print(round(5, -huge), round(5, huge), round(1.5, huge), round(-1.5, -huge), 1 / huge**20)
print("{:3c}|{:.1000000000g}".format(0x20AC, 0.5))
print("%.1f %.1f" % (1e31, -1e32), "{:.1f}".format(1e32))

# Long multiplication needs much C stack, so near its end that is refused too.
factor = 3**10000


class Deep:
    def __repr__(self):
        try:
            return repr(self)
        except RuntimeError:
            pass
        try:
            return str(factor * factor % 1000)
        except RuntimeError:
            refusals.append(self)
            raise


refusals = []
print(repr(Deep()), len(refusals) > 1)
