# dialect: python
# Random f-strings, valid and not: nested, with quotes, comments, conversions and format specs.
from seeded import below, pick, seed

seed(701)
QUOTES = ["'", '"', "'''", '"""']
TEXTS = ["a", " ", "{{", "}}", "\\n", "\\x7b", "\\\\", "#", ":", "!", "=", "é", "\\N{BULLET}"]
VALUES = ["n", " n ", "n + 1", "word", "(n, 'x:')", "n != 1", "{1: n}[1]", "n,", "(m := n)", "items"]
FAULTS = ["{", "}", "'", '"', "\n", "!", ":", "(", "#", "\\", " "]
n, word = 7, "é}"


def field(depth):
    value = string(depth - 1) if depth and below(3) == 0 else pick([*VALUES, "items.pop()"])
    value = " " * value.startswith("{") + value + pick(["", "", "", "\n", " # it's }\n"])
    spec = pick(["", "", ":", ":>9", ":{n}", ":{'*'}^{n!s}", ":{n:{'d'}}"])
    conversion = pick(["!r", "!s", "!a"] + [""] * (4 if len(spec) < 2 else 0))
    # For `=`, CPython does not always tell a comment in a nested string from its text.
    equals = "" if value[0] == "f" and "#" in value else pick(["", "", "", "=", " = "])
    return "{" + value + equals + conversion + spec + "}"


def string(depth):
    quote = pick(QUOTES)
    parts = [field(depth) if below(2) else pick(TEXTS) for _ in range(below(4))]
    return "f" + quote + "".join(parts) + quote + pick(["", "", " '{x}'"])


for _ in range(1500):
    source = string(2)
    if below(4) == 0:
        place = 2 + below(len(source) - 2)
        source = source[:place] + pick(FAULTS) + source[place:]
    items = list(range(12))
    try:
        result = ascii(eval(source))
    except Exception as error:
        result = type(error).__name__
    print(ascii(source), result)
