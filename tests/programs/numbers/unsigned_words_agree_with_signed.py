# dialect: python
# Operands from 0 to 2**128 take a fast path. Each identity here sends one side down the general one.
import math

numbers = [2**bits + step for bits in (0, 1, 31, 61, 62, 63, 64, 65, 127, 128) for step in (-1, 0, 1)]
numbers += [0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9 << 40]
for a in numbers:
    for b in numbers:
        assert a & b == ~(~a | ~b) and a | b == ~(~a & ~b) and a ^ b == ~a ^ ~b
        assert a + b == -(-a + -b) and a - b == -b - -a and a * b == -a * -b
    for shift in (0, 1, 2, 31, 62, 63, 64, 65):
        assert a << shift == -(-a << shift) and a >> shift == ~(~a >> shift)
print(sum(a * b ^ a + b for a in numbers for b in numbers), 2**64 & True, 2**63 - 2**63 + 5)

for n in (*range(26), 2**20, 2**31 - 1, 2**31, 2**61):
    for k in range(min(n, 25) + 1):
        assert math.perm(n, k) == math.prod(range(n - k + 1, n + 1))
print(math.factorial(20), math.comb(30, 7))
