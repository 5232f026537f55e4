# The module math: values, and which arguments are outside a function's domain or range.
# dialect: python
# needs exact_sines
import math

from checks import evaluator

inf, nan = math.inf, math.nan


def table(name):
    results = []
    for x in (-inf, -2, -1, 0, 0.5, 1, 1000, 1e308, inf, nan):
        try:
            results.append("%.10g" % getattr(math, name)(x))
        except (OverflowError, ValueError) as error:
            results.append(type(error).__name__)
    print(name, *results)


for name in "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh degrees radians".split():
    table(name)
for name in "exp exp2 expm1 log log2 log10 log1p sqrt cbrt fabs erf erfc gamma lgamma".split():
    table(name)
for name in "isfinite isinf isnan ceil floor trunc".split():
    table(name)


show = evaluator(globals())


show('math.e', 'math.pi', 'math.tau', "math.sqrt('4')", 'math.sqrt(1 << 2000)', 'math.atan2(0, -1)', 'math.ldexp(1, 1 << 70)', 'math.ldexp(1, -(1 << 70))')
show('math.pow(2, 10)', 'math.pow(0, -1)', 'math.pow(-1, 0.5)', 'math.pow(10, 400)', 'math.pow(nan, 0)', 'math.pow(0, -inf)')
show('math.log(8, 2)', 'math.log(2, 1)', 'math.log2(1 << 5000)', 'round(math.log10(10**400), 9)', 'math.log(-(1 << 5000))', 'math.log2(1 << 70)')
show('math.isclose(1, 1 + 1e-10)', 'math.isclose(1, 2, rel_tol=0.5)', 'math.isclose(inf, inf)', 'math.isclose(inf, 1e308, abs_tol=inf)', 'math.isclose(1, 1, abs_tol=-1)')
show('math.factorial(0)', 'math.factorial(25)', 'math.factorial(-1)', 'math.factorial(2.0)', 'math.factorial(1 << 70)')
show('math.comb(10, 7)', 'math.comb(3, 4)', 'math.comb(1 << 70, (1 << 70) - 1)', 'math.comb(-1, 1)', 'math.perm(5)', 'math.perm(5, 2)', 'math.perm(2, 5)')
show('math.gcd()', 'math.gcd(-12, 18, 0)', 'math.lcm()', 'math.lcm(4, -6)', 'math.lcm(0, 0)', 'math.isqrt(2**62 - 1)', 'math.isqrt((2**31 - 1) ** 2 - 1)', 'math.isqrt(-1)')
show('math.fsum([])', 'math.fsum([0.1] * 10)', 'math.fsum([1e100, 1, -1e100])', 'math.fsum([1e308, 1e308])', 'math.fsum([inf, -inf])', 'math.fsum([inf, nan])')
show('math.hypot()', 'math.hypot(3, 4)', 'math.hypot(1e300, 1e300)', 'math.hypot(nan, inf)', 'math.dist((1, 2, 3), [3, 5, 9])', 'math.dist((1,), ())')
show('math.prod([])', 'math.prod(range(1, 25))', 'math.prod([1.5, 2], start=3)', 'math.floor(1 << 70)', 'math.ceil(True)')
