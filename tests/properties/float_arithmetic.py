# Operators, rounding and text conversion on doubles of every magnitude.
# dialect: python
import math
import random
import struct

random.seed(3)
SPECIAL = (0.0, 0.5, 1.0, 2.0, 2.5, 1e16, 1e22, 1e23, 5e-324, 1.7976931348623157e308, math.inf)
OPERATORS = (
    lambda a, b: (a + b, a - b, a * b, -a, +a, abs(a), bool(a), a + 1, 3 * a, True - a),
    lambda a, b: (a < b, a <= b, a == b, a != b, a > b, a >= b, a < 1 << 62, a > -(1 << 1030)),
    lambda a, b: (a / b, a // b, a % b, divmod(a, b), 7 // b, -7 % b),
    lambda a, b: abs(a) ** b,
    lambda a, b: a ** random.randint(-3, 3),
    lambda a, b: (int(a), round(a), math.floor(a), math.ceil(a), math.trunc(a)),
    lambda a, b: (round(a, random.randint(-5, 20)), round(b, random.randint(-330, 330))),
    lambda a, b: (a.is_integer(), a.hex(), float.fromhex(a.hex()), a.as_integer_ratio()),
    lambda a, b: (float(repr(a)), float("%.25e" % a), float("%.12g" % a)),
    lambda a, b: (math.frexp(a), math.modf(a), math.ulp(a), math.nextafter(a, b)),
    lambda a, b: (math.fmod(a, b), math.remainder(a, b), math.copysign(a, 1)),
    lambda a, b: (math.ldexp(a, random.randint(-1100, 300)), math.sqrt(b)),
    lambda a, b: math.fsum([a, b / 4, 0.1, -a, 1e-30]),
)


def pick():
    kind = random.randrange(5)
    if kind == 0:
        number = random.choice(SPECIAL + (math.nan,))
    elif kind == 1:
        number = struct.unpack("<d", struct.pack("<Q", random.getrandbits(63)))[0]
    elif kind == 2:
        number = math.ldexp(1, random.randint(-1074, 1023))
    elif kind == 3:
        number = random.randrange(100000) / 10 ** random.randrange(8)
    else:
        number = random.uniform(0, 100)
    return random.choice((number, -number))


for _ in range(1500):
    a, b = pick(), pick()
    print(a, b)
    for index, operator in enumerate(OPERATORS):
        try:
            print(index, operator(a, b))
        except (ArithmeticError, ValueError) as error:
            print(index, type(error).__name__)

# Decimal text at, just under and just over the middle between two doubles.
for _ in range(200):
    places = random.randint(1, 1100)
    middle = (random.getrandbits(53) * 2 + 1) * 5**places
    for digits in (middle * 10**900, middle * 10**900 - 1, middle * 10**900 + 1):
        print(float("%de-%d" % (digits, places + 900)))
