# Random format specifications, valid or not, on every kind of number.
# dialect: python
import random

random.seed(4)
PARTS = (
    ("", "", "", "<", ">", "^", "=", "*<", "0=", "0>", "é^"),
    ("", "", "+", "-", " "),
    ("", "", "#"),
    ("", "", "0"),
    ("", "1", "7", "8", "12", "25"),
    ("", "", ",", "_"),
    ("", "", "", ".0", ".1", ".3", ".17", ".40"),
)
NUMBERS = (0, 65, -1, True, 1234567, -(1 << 70), 0.0, -0.0, 0.5, 2.5, 999.9996, 1e16, 1e-5, 1e100)
NUMBERS += (float("inf"), float("nan"), 1j, complex(-0.0, 2), complex(1234.5, -1e-7))


def pick():
    if random.randrange(2):
        return random.choice(NUMBERS)
    if random.randrange(2):
        return random.randint(-(10**12), 10**12)
    return random.uniform(-1, 1) * 10.0 ** random.randint(-25, 25)


def show(template, number, apply):
    try:
        print(template, number, "[" + apply(template, number) + "]")
    except (OverflowError, TypeError, ValueError) as error:
        print(template, number, type(error).__name__)


for _ in range(8000):
    spec = "".join([random.choice(part) for part in PARTS])
    kind = random.choice(("", "", "") + tuple("bdoxXeEfFgGn%s"))
    show("{:" + spec + kind + "}", pick(), str.format)

for _ in range(3000):
    flags = "".join([flag for flag in "-+ #0" if random.randrange(3) == 0])
    spec = flags + random.choice(PARTS[4]) + random.choice(PARTS[6])
    number = pick()
    kind = random.choice("dioxXeEfFgG" if isinstance(number, int) else "deEfFgG")
    if kind in "fF" and abs(number) >= 1e32:
        continue  # As in MicroPython, it gets an exponent.
    show("%" + spec + kind, number, lambda template, number: template % number)
