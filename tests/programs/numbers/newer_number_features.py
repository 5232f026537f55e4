# Digits of other scripts, the limit on digits, hashes, and the options of format() in 3.14.
# dialect: python
import math
import sys

from checks import show, show_error

print(int("\u2003١٢٣"), float("１.５e१"), complex("٢j"), int("𝟗𝟘", 16), int("᧙"))
show(int, "²")

show_error(int, "1" * 4301)
show_error(str, 10**4300)
print(len(str(10**4299)), len(hex(10**5000)), int("1" * 5000, 2).bit_length())
show(sys.set_int_max_str_digits, 639)
sys.set_int_max_str_digits(0)
print(len(str(10**5000)), sys.get_int_max_str_digits())

edge = sys.hash_info.modulus
print([hash(n) for n in (-1, -1.0, -1 + 0j, edge - 1, edge, edge + 1, -edge - 1, 2.0**61, 1 << 90)])
print({-1: "a", -2: "b", 2**61: "c"}[2.0**61], sys.float_info.max, sys.float_info.min)

for spec in ("z.1f", "z", "z.0%", "+z.2e", ",.5_f", "._f", "020_.4,e", ".3,f"):
    print(spec, *(format(x, spec) for x in (-0.0, -0.004, 1234.56789, -math.inf)))

infinite = complex("inf")
print(2 - 0j, infinite * 2, (1 + 1j) / infinite, complex(math.inf, math.inf) * (1 + 0j))
print(float.from_number(3), complex.from_number(1.5), (7).__pow__(2, 5))
print(math.sumprod([0.1] * 10, [1] * 10), math.sumprod([1, 2], [3, 1 << 70]), math.fma(0.1, 10, -1))
print(math.nextafter(1, 2, steps=3), math.nextafter(1e-323, -1, steps=5), math.nextafter(5e-324, -1))
show_error(math.sumprod, [1], [])
show_error(math.sqrt, -1)
show_error(math.log, 0)
