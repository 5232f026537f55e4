# Random patterns on random subjects. No repeated group can be empty, as the engines differ there.
import re

from seeded import below, pick, seed

seed(1956)


ATOMS = ("a", "b", "é", ".", "[ab]", "[^a]", r"\w", r"\d", r"\s", r"\.")
ASSERTIONS = ("^", "$", r"\b", "(?=a)", "(?<!b)")
QUANTIFIERS = ("", "", "", "*", "+", "?", "*?", "+?", "{2}", "{,2}")


def sequence(depth):
    return "".join(item(depth) for _ in range(below(3)))


def item(depth):
    kind = below(8)
    if kind == 0:
        return pick(ASSERTIONS)
    if kind < 3 and depth:
        branches = [pick(ATOMS) + sequence(depth - 1) for _ in range(1 + below(2))]
        return pick(("(", "(?:")) + "|".join(branches) + ")" + pick(QUANTIFIERS)
    return pick(ATOMS) + pick(QUANTIFIERS)


for _ in range(400):
    pattern = re.compile(item(2) + sequence(2), pick((0, 0, re.I, re.M, re.S)))
    for alphabet in ("aabB1 .\n", "abéÉ1 "):
        subject = "".join(pick(alphabet) for _ in range(below(12)))
        match = pattern.fullmatch(subject) or pattern.search(subject, below(3))
        print(pattern.pattern, match and match.span(), pattern.sub(r"<\g<0>>", subject))
        print([found.span() for found in pattern.finditer(subject)])
