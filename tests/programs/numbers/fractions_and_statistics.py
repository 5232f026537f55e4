# dialect: python
# no gcstress
import math
import statistics as st
from decimal import Decimal
from fractions import Fraction as F

from checks import outcome, show, show_error, show_in_full
from seeded import below, seed

for text in ("3/4", " -1_0 / 4 ", "1.5e-2", ".5", "5.", "1/0", "1/-2", "1e", "", "1__0", "1.5/2"):
    show_in_full(F, text)
third = F(1, 3)
print(third + 1, 1 - third, third * 1.5, 2 / third, third**-2, 8**third, 2 ** F(-2), F(7, 2) % third)
print(divmod(F(-7, 2), third), round(F(5, 2)), round(F(1234, 7), -1), round(third, 2), math.trunc(-third))
print(F(0.1), F(Decimal("1.10")), hash(F(5, 2)) == hash(2.5), third < math.inf, third == math.nan, F(21))
print([str(F(math.pi).limit_denominator(limit)) for limit in (1, 6, 7, 60, 113, 10**5)])
print([str(F(n, 12).limit_denominator(limit)) for n in (-7, 5, 6, 11) for limit in (1, 2, 5)])
for spec in ("", "#", ">+12,", ".3f", "012,.2f", ".0e", "#.0E", "g", ".3g", "#.5g", ".1%", "z.1f", "x<09.1f", "^0.1f", "d", ".2"):
    print(repr(spec), [outcome(format, value, spec) for value in (F(0), F(-1, 30), F(9999999, 2), F(1, 10**7))])
show_error(lambda: third / 0)

seed(3)
samples = [
    [below(50) for _ in range(11)],
    [below(10**6) / 997 for _ in range(12)],
    [F(1 + below(30), 1 + below(9)) for _ in range(7)],
    [Decimal(1 + below(999)) / 100 for _ in range(8)],
    [1e300, 1, -1e300, 2.5],
    [4],
    [],
]
for name in "mean fmean harmonic_mean median median_low median_grouped mode multimode quantiles variance pvariance stdev pstdev".split():
    print(name, [outcome(getattr(st, name), data) for data in samples])
x, y = samples[0], samples[1][1:]
print(st.covariance(x, y), st.correlation(x, y), st.correlation(x, y, method="ranked"))
print(st.linear_regression(x, y), st.linear_regression(x, y, proportional=True), st.variance(y, 500))
print(st.quantiles(x, n=5, method="inclusive"), st.fmean(x, y), f"{st.geometric_mean(y):.12g}", st.geometric_mean([0, 2]))
show(st.mean, [1.0, Decimal(1)])

normal = st.NormalDist.from_samples(x)
print(normal, 2 * normal - normal + 1, normal.zscore(3), st.NormalDist().inv_cdf(0.9))
values = [normal.inv_cdf(p) for p in (1e-300, 1e-12, 0.01, 0.3, 0.975)] + normal.samples(2, seed=1)
values += normal.pdf(9), normal.cdf(9), normal.overlap(st.NormalDist(20, 3))
print([f"{value:.14g}" for value in values])
for kernel in "normal logistic sigmoid uniform triangular parabolic quartic triweight cosine".split():
    values = st.kde(x, 6, kernel)(20), st.kde(x, 6, kernel, cumulative=True)(20), st.kde_random(x, 6, kernel, seed=1)()
    print(kernel, [f"{value:.9g}" for value in values])
