# Random patterns on random subjects. No repeated group can be empty, as the engines differ there.
import re

from seeded import below, pick, seed

seed(1956)


ATOMS = (
    *("a", "b", "é", "k", "S", "i", ".", r"\.", "[ab]", "[^a]", "[h-t]", "[^à-ÿK]", "[\u0100-\u2200]"),
    *(r"\w", r"\W", r"\d", r"\D", r"\s", r"\S", r"[\W\d]", r"[^\W_]", r"[^\s\d]"),
)
ASSERTIONS = ("^", "$", r"\b", r"\B", r"\A", r"\Z", "(?=a)", r"(?!\w+ )", "(?<!b)", r"(?<=\w.)")
OPENINGS = ("(", "(", "(?:", "(?i:", "(?a:", "(?-i:", "(?>")
QUANTIFIERS = ("", "", "", "*", "+", "?", "*?", "+?", "{2}", "{,2}", "{2,}")
FLAGS = (0, 0, re.I, re.M, re.S, re.A, re.A | re.I)
ALPHABETS = ("aabB1 .\n_kS\x1c", "abéÉ1 _\u0301\u203f\u0663\u2003", "kKsSiI\u212a\u017f\u0130\u0131")


def sequence(depth):
    return "".join(item(depth) for _ in range(below(3)))


def item(depth):
    kind = below(8)
    if kind == 0:
        return pick(ASSERTIONS)
    if kind < 3 and depth:
        branches = [pick(ATOMS) + sequence(depth - 1) for _ in range(1 + below(2))]
        return pick(OPENINGS) + "|".join(branches) + ")" + pick(QUANTIFIERS)
    return pick(ATOMS) + pick(QUANTIFIERS)


def text(alphabet, length):
    return "".join(pick(alphabet) for _ in range(length))


def show(pattern, subject):
    match = pattern.fullmatch(subject) or pattern.search(subject, below(3))
    print(match and (match.regs, match.lastindex), ascii(pattern.sub(r"<\g<0>>", subject)))


for round in range(600):
    source = item(2) + sequence(2)
    pattern = re.compile(pick(("", "", "", r"(.)(?a:\1)?")) + source, pick(FLAGS))
    print(ascii(pattern))
    for alphabet in ALPHABETS:
        show(pattern, text(alphabet, below(12)))
    # A long subject is searched in another way.
    if round % 4 == 0:
        subject = text(pick(ALPHABETS), 9) + "\n"
        limited = re.compile(source.replace("*", "?").replace("+", "{1,2}").replace(",}", "}"))
        print(sum(found.start() + found.end() for found in limited.finditer(subject * 500)))
