# Programs print these messages.
# dialect: python
from checks import show_error

for source in (
    *("1 / 0", "1.0 % 0", "0 ** -1", "2.0 ** 9999", "-'a'", "1 + 'a'", "'a' + 1", "'a' * 1.5"),
    *("None ** 2", "'a' < 1", "1 in 'a'", "b'a' + 'a'", "'a'[1]", "'a'['b']", "b'a'[1]"),
    *("int('x')", "int(b'z', 16)", "int(None)", "int(1, 10)", "float('x')", "float([])"),
    *("int(float('nan'))", "complex('x')", "round('a')", "hex(1.5)", "ord(1)", "(256).to_bytes()"),
    *("bytes([256])", "bytes('a')", "bytes.fromhex('az')", "','.join([1])", "b'a'.split('a')"),
    *("'a'.startswith(1)", "'%d' % 'a'", "'%s %s' % 1", "'%s' % (1, 2)", "b'%s' % 1"),
    *("'{} {}'.format(1)", "'{'.format()", "'{0}{}'.format(1)", "format('a', 'd')"),
    *("format(1, '.2d')", "format(1, 'abc')", "format(1, ',_')", "format(None, '5')"),
):
    show_error(eval, source)
