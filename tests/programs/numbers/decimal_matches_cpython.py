# dialect: python
# no gcstress
import decimal
from decimal import Context, Decimal, localcontext
from fractions import Fraction

from checks import outcome, show_error
from seeded import below, pick, seed

ROUNDINGS = sorted(name for name in dir(decimal) if name.startswith("ROUND_"))
UNARY = "sqrt exp ln log10 plus minus normalize next_plus next_minus logb to_integral_exact to_eng_string"
BINARY = """add subtract multiply divide divide_int remainder remainder_near quantize compare compare_total
    max min_mag next_toward scaleb rotate shift"""


def number():
    if not below(12):
        return Decimal(pick(["0", "-0E+3", "Inf", "-Inf", "NaN7", "sNaN", "1", "0E-30"]))
    return Decimal(f"{pick('++-')}{below(10 ** (1 + below(9)))}E{pick([0, 0, below(9) - 6, below(50) - 25])}")


def digest(texts):
    value = 0
    for byte in " ".join(texts).encode():
        value = (value * 257 + byte) % 1000000007
    return value


seed(2)
for names, count in ((UNARY, 1), (BINARY, 2), ("fma", 3)):
    for name in names.split():
        results = []
        for _ in range(60):
            context = Context(1 + below(12), pick(ROUNDINGS), -20, 20, clamp=below(2), traps=[])
            result = getattr(context, name)(*[number() for _ in range(count)])
            results.append(f"{result} {sorted(s.__name__ for s in context.flags if context.flags[s])}")
        print(name, results[0], digest(results))

for spec in ("", "f", ".2f", "+012,.1f", "*^14.3e", "E", ".3g", "z.0f", ".1%", "=+9", "<6n", "_f", "q"):
    texts = [outcome(format, number(), spec) for _ in range(40)]
    print(repr(spec), texts[:3], digest(texts))

price = Decimal("19.99")
print(price * 3, price / 7, round(price, 1), round(price), -price % 3, price**12, price ** Decimal("0.5"))
print(Decimal(2) ** -2, Decimal("1.0") ** 3, Decimal(16) ** Decimal("0.25"), pow(Decimal(7), 100, 13))
print(Decimal(0.1), Decimal(" 1_000.50 ").as_tuple(), Decimal((1, (0, 5), -3)), price.as_integer_ratio())
print(price == Fraction(1999, 100), price < 19.99, hash(price) == hash(Fraction(1999, 100)))
print(len(str(Decimal(7**9000))), int(Decimal("9" * 5000)) == 10**5000 - 1)
print(Decimal("1e999999") + 1, Decimal("1e-999999") < Decimal("1e999999"), decimal.BasicContext)
with localcontext(prec=50) as context:
    print(Decimal(1).exp(), Decimal(2).ln(), context)
with localcontext(prec=decimal.MAX_PREC):
    print(Decimal(1) / 8, Decimal(3) ** 90)
print(outcome(lambda: price + 1.0))
for action in (
    lambda: price / 0, lambda: Decimal(0) / 0, lambda: Decimal("x"), lambda: price % 0,
    lambda: Decimal(10) ** 10**7, lambda: Decimal("1e40").quantize(price), lambda: int(Decimal("NaN")),
    lambda: Decimal("NaN") < 1, lambda: Context(traps=[decimal.Inexact]).divide(1, 3), lambda: Context(0),
):
    show_error(action)
