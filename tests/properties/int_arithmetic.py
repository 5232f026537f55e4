# Every operator on ints around the sizes where their representation changes.
# dialect: python
import math
import random

random.seed(1)
WIDTHS = (0, 1, 7, 31, 32, 52, 53, 54, 61, 62, 63, 64, 65, 125, 126, 127, 128, 192, 500, 1023, 1100)
OPERATORS = (
    lambda a, b: (a + b, a - b, a * b, a & b, a | b, a ^ b, -a, +a, ~a, abs(a)),
    lambda a, b: (a < b, a <= b, a == b, a != b, a > b, a >= b, bool(a)),
    lambda a, b: (a // b, a % b, divmod(a, b)),
    lambda a, b: a / b,
    lambda a, b: (a << b % 200, a >> b % 200, a >> abs(b), (a >> 900) ** (b % 9)),
    lambda a, b: (a % 50 - 25) ** (b % 50 - 5),
    lambda a, b: pow(a, abs(b) >> 300, b),
    lambda a, b: pow(a, b % 1000 - 500, b),
    lambda a, b: (float(a), int(float(a)), float(a) == a, float(a) < a, b <= float(a)),
    lambda a, b: hash(float(a)) == hash(int(float(a))) == hash(complex(a)),
    lambda a, b: (round(a, -(b % 30)), round(a * 10 + 5, -1), a.bit_length(), a.bit_count()),
    lambda a, b: (math.gcd(a, b), math.lcm(a, b), math.isqrt(abs(a)), math.isqrt(b * b)),
    lambda a, b: (hex(a), oct(a), bin(b), int(hex(a), 0), int(oct(b), 8), int(str(a), 36)),
    lambda a, b: a.to_bytes(b % 20 + 1, "big", signed=True),
    lambda a, b: int.from_bytes(a.to_bytes(b % 20 + 1, "little"), "big", signed=b > 0),
)


def pick():
    width = random.choice(WIDTHS)
    if random.randrange(2):
        number = random.getrandbits(width)
    else:
        number = (1 << width) + random.randint(-2, 2)
    if random.randrange(40) == 0:
        return bool(number & 1)
    return random.choice((number, -number))


for _ in range(1200):
    a, b = pick(), pick()
    print(a, b)
    for index, operator in enumerate(OPERATORS):
        try:
            print(index, operator(a, b))
        except (ArithmeticError, ValueError) as error:
            print(index, type(error).__name__)
