# format(), str.format() and % with random specifications.
# dialect: python
from checks import outcome
from seeded import below, pick, seed

seed(4)


VALUES = ("", "text", "Łódź😀", 0, 7, -42, 1234567, 10**25, True, 0.0, -1.5, 1234.5678, 1e22, 1e-7)


def maybe(*choices):
    return pick(choices) if below(3) == 0 else ""


def size():
    return pick(("", str(1 + below(14)))) + maybe(".0", ".2", ".9")


for _ in range(4000):
    value = pick(VALUES)
    spec = maybe("<", ">", "^", "=", "*<", "é^", "0>", "\0>", "x=") + maybe("+", "-", " ")
    spec += maybe("#", "") + maybe("0") + pick(("", str(1 + below(14)))) + maybe(",", "_", "")
    spec += maybe(".0", ".2", ".9") + pick(("", "", pick("sdxXobeEfFgG%")))
    print(ascii((value, spec)), outcome(format, value, spec))

for _ in range(3000):
    value = pick(VALUES)
    flags = "".join([pick("-+ #0") for _ in range(below(3))])
    template = "<%" + flags + size() + maybe("l") + pick("sradiuxXoeEfFgG") + ">"
    if below(4) == 0:
        template = template.encode()
        value = value.encode() if isinstance(value, str) else value
    print(ascii((template, value)), outcome(lambda: template % (value,)))

PIECES = "{} {0} {1} {k} {{ }} é {!r} {0!a:>9} {:{}} {k[0]} {0:{1}} {k[x]} {:^6} {5} {missing}"
for _ in range(1000):
    template = "".join([pick(PIECES.split()) for _ in range(below(4))]) + maybe("{", "}", "", "")
    print(ascii(template), outcome(lambda: template.format("ü", 4, 3, k={0: "zero", "x": None})))
