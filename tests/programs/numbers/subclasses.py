# Subclasses of the number types, and objects that only claim to be numbers.
# dialect: python
from checks import evaluator


class Int(int):
    pass


class Float(float):
    pass


class Complex(complex):
    pass


class Odd(int):
    def __int__(self):
        return 1

    def __float__(self):
        return 1.5

    def __round__(self, places=None):
        return "round", places


class Index:
    def __index__(self):
        return Int(6)


class Real:
    def __float__(self):
        return Float(2.5)

    def __floor__(self):
        return "floor"

    def __pow__(self, exponent, modulus):
        return exponent, modulus


class Wrong:
    def __index__(self):
        return 1.0

    __complex__ = __int__ = __index__

    def __float__(self):
        return 1


show = evaluator(globals())


show('Int()', "Int('ff', 16)", 'Int(1 << 80) + 1', 'type(+Int(3))', 'type(Int(3) * Int(1))', '10 - Int(3)', '[1, 2][Int(1)]', 'not Int(0)')
show("{5: 'found'}[Int(5)]", "{1 << 80: 'found'}[Int(1 << 80)]", "{2.0**80: 'found'}[1 << 80]", "{1: 'found'}[Complex(1)]", "{0.5: 'found'}[Float(0.5)]")
show("type(Int.from_bytes(b'a')).__name__", 'int.from_bytes([1, 2])', 'int.from_bytes(3)', "(1).to_bytes(2, 'middle')", '(1).to_bytes(-1)', '(0).to_bytes(0, signed=True)')
show('Int(7).real', 'Int(7).imag', 'True.numerator', 'True.denominator', 'True.conjugate()', '(7).as_integer_ratio()', '(7).is_integer()', '(7).missing')
show('True & True', 'True | 2', 'False ^ True', 'True.__rand__(False)', 'True.__ror__(2)', 'True + True', '-True', 'abs(True)', 'True / 2', 'round(True)', 'bool()', 'bool(1, 2)')
show('Float()', "Float('1.5') * 2", 'type(+Float(1))', "type(Float.fromhex('1')).__name__", 'Float(1.5).real', 'Float(1.5).imag', 'Float(1).conjugate()', '(1.5).missing')
show('round(Float(2.5))', 'round(Float(2.675), ndigits=2)', 'int(Float(-2.7))', '(2.5).__ceil__()', '(2.5).__floor__()', 'float(Float(1e300))', '~Float(1)')
show('Complex(1, 2) * 2', 'type(+Complex(1))', 'complex(Complex(1, 2))', 'Complex(imag=2).conjugate()', 'Complex(1, 2).imag', '(1j).missing')
show('int(Odd(5))', 'float(Odd(5))', 'Odd(5) + 0.0', 'round(Odd(5))', 'round(Odd(5), 2)', 'hex(Odd(5))')
show('int(Index())', 'float(Index())', 'complex(Index())', 'bin(Index())', 'round(1234, Index())', "'abcdefgh'[Index() :]", 'Index() + 1')
show('float(Real())', 'complex(Real(), Real())', "__import__('math').floor(Real())", "__import__('math').ceil(Real())", 'pow(Real(), 2, 3)', '2.0 * Real()', 'int(Real())')
show('int(Wrong())', 'float(Wrong())', 'complex(Wrong())', 'hex(Wrong())', 'round(Wrong())', 'round()', 'pow(2.0, 3, 5)', 'pow(base=2, exp=5, mod=7)')
show("int.bit_length('a')", 'int.to_bytes(1.5)', 'float.hex(1)', 'complex.conjugate(1)', '(1).__add__(1.0)', "(1.0).__radd__('a')", '(1).__lt__(1.5)')
