# The top level of a long script is compiled in pieces, and may be started again.
# dialect: python
# no gcstress
import warnings

FILLER = "x = [1, 'filler']\n" * 500
ESCAPE = "a = '\\d'\n"
IDENTITY = "b = a is 1\n"

for parts in [
    (ESCAPE, FILLER, ESCAPE),
    (ESCAPE, FILLER, "y: int\n", ESCAPE),
    (ESCAPE, IDENTITY, FILLER, ESCAPE, IDENTITY),
]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        compile("".join(parts), "long.py", "exec")
    print([warning.lineno for warning in caught])
