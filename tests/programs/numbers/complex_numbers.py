# complex and the module cmath.
# dialect: python
import cmath

from checks import evaluator

inf, nan = cmath.inf, cmath.nan
z, w = complex(3, 4), complex(-1, 0.5)


def near(number):
    return "{:.10g}".format(number)


show = evaluator(globals())


show('z + w', 'z - w', 'z * w', 'z / w', 'w / z', '2 - z', '1.5 / z', '-z', '+z', 'abs(z)', '~z', 'z // w', 'z % 2', "z + 'a'", "'a' - z", 'z / 0', 'z + (1 << 2000)')
show('z**2', 'z**-2', 'z**0', 'near(z**w)', 'near(z**0.5)', 'near(w**101)', 'near((-8) ** (1 / 3))', '0j**0', '0j**2.5', '0j**-1', '0j**z', 'z**1e3')
show('z == z + 0', 'z != w', '1 == 1 + 0j', 'z == 3', 'z != 3.0', 'complex(2**53) == 2**53 + 1', "z == 'a'", 'z < w', 'bool(0j)', 'bool(1j)')
show('hash(z) == hash(z + 0)', 'abs(complex(1.7e308, 1.7e308))', 'abs(complex(inf, nan))', 'int(z)', 'float(z)', 'complex(None)')
show('complex()', 'complex(-0.0, -0.0)', 'complex(0, -0.0)', 'complex(1e16, 1e-5)', 'complex(nan, -inf)', 'complex(z, w)', 'cmath.infj', 'cmath.nanj')
show('[near(f(w)) for f in (cmath.sin, cmath.cos, cmath.tan)]', '[near(f(w)) for f in (cmath.asin, cmath.acos, cmath.atan)]')
show('[near(f(w)) for f in (cmath.sinh, cmath.cosh, cmath.tanh)]', '[near(f(w)) for f in (cmath.asinh, cmath.acosh, cmath.atanh)]')
show('[near(f(w)) for f in (cmath.exp, cmath.log, cmath.log10)]', 'near(cmath.log(z, w))', 'cmath.sqrt(-4)', 'cmath.sqrt(complex(-4, -0.0))')
show('cmath.log(0)', 'cmath.log(2, 1)', 'cmath.atanh(1)', 'cmath.exp(1000)', 'cmath.sin(inf)', 'cmath.exp(inf)', "cmath.sqrt('a')")
show('cmath.phase(-1)', 'cmath.polar(2j)', 'near(cmath.rect(2, 1))', 'cmath.rect(inf, 0)', 'cmath.rect(0, inf)', 'cmath.rect(1, inf)')
show('cmath.isfinite(z)', 'cmath.isinf(cmath.infj)', 'cmath.isnan(cmath.nanj)', 'cmath.isclose(z, z + 1e-12)', 'cmath.isclose(z, w)', 'cmath.isclose(z, w, abs_tol=9)')
