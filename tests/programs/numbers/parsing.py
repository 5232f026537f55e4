# What int(), float(), float.fromhex() and complex() accept as text, and what they refuse.
from checks import evaluator

show = evaluator(globals())


show("int(' +1_000\\n')", "int('-0')", "int(b'12')", "int(bytearray(b'-7'))", "int('zZ', 36)", "int('11', base=2)")
show("int('0x_f', 0)", "int('0B11', 0)", "int('-0o17', 8)", "int('0b1', 16)", "int('0_0', 0)", "int('010')")
show("int('18446744073709551615')", "int('-18446744073709551616')", "int('1_' * 30 + '1', 4)", "int('1_' * 50 + '1', 7)")
show("int('')", "int('-')", "int('0x', 0)", "int('010', 0)", "int('1__0')", "int('_1')", "int('1_')", "int('- 1')")
show("int('8', 8)", "int('1.0')", "int('1\\0')", "int(b'\\xff')", "int('1', 1)", "int('1', 37)", "int('1', 1 << 32)", 'int(1, 10)', 'int([])')
show("float(' -1_0.2_5e+0_1 ')", "float('.5')", "float('5.')", "float('0.000123')", "float(b'1E3')", "float('-iNfInItY')", "float('+nan')")
show("float('1e400')", "float('1e-400')", "float('0e999999999999999999999')", "float('1e-999999999999999999999')", "float('0.' + '0' * 20000 + '1e20001')")
show("float('2.4703282292062327e-324')", "float('2.4703282292062328e-324')", "float('1.7976931348623158e308')", "float('1.7976931348623159e308')")
show("float('')", "float('.')", "float('1e')", "float('1e+')", "float('1_.0')", "float('1._0')", "float('0x10')", "float('infinite')", 'float(None)')
show("float.fromhex(' -0X1.8P+1 ')", "float.fromhex('.8')", "float.fromhex('-inf')", "float.fromhex('1.00000000000008')", "float.fromhex('1.000000000000080000001')")
show("float.fromhex('1p-1075')", "float.fromhex('3p-1075')", "float.fromhex('1p1024')", "float.fromhex('0p99999999999999999999')")
show("float.fromhex('0x')", "float.fromhex('1p')", "float.fromhex('1q1')", "float.fromhex('1p1_0')", "float.fromhex('infx')")
show("complex('1')", "complex('j')", "complex('-J')", "complex('1-j')", "complex(' ( 1e3+2.5j ) ')", "complex('inf-nanj')", "complex('-0j')")
show("complex('')", "complex('1 1j')", "complex('1+')", "complex('1+2')", "complex('1j+1')", "complex('(1')", "complex('+-1j')", "complex('1', 1)")
