# A board overflows to infinity, and asks an object for __int__ or __float__ more readily.
import cmath
import math

from checks import show


class Two:
    def __int__(self):
        return 2


class Half:
    def __float__(self):
        return 0.5


print(10.0**400, float(10**400), 10**400 / 1, math.ldexp(1, 9999), cmath.log(0))
print("abc"[Two()], [0] * Two(), list(range(Two())), hex(Two()), "%x" % Two(), "abcd"[Two() :])
print(2.0 * Half(), 1.0 > Half(), round(Half(), 1), math.trunc(Half()), 1j + Half())
print((258).to_bytes(2, None), int.from_bytes(b"\x01\xff", "BIG", True), 2 - 0j)
print(len(str(10**5000)))
show(lambda: "abc"[1.0])
show(lambda: 2 * Half())
