# dialect: python
# needs re
from ast import literal_eval

from checks import show

for source in [
    " {'a': [1, -2.5e-3, (None, True,)], b'b': {0x1e, 1_0}, (): {}} # note",
    "1, (2), (3,), set(), ..., -1+2j, +.5, 0b11",
    "[\n'a' \"b\" # between\n '''c'\n''', r'\\'#', '\\\\', \"\",]",
    *["x", "1 + 2", "--1", "-True", "[1][0]", "'a' * 2", "f'{1}'", "1.5.real", "'a'.upper()"],
    *["print('ran')", "[x for x in ()]", "{**{}}", "1 if 1 else 2", "set([1])", "{[]: 1}"],
    *["", "[1,", "1 2", "'open", "a = 1", 5],
]:
    show(literal_eval, source)

