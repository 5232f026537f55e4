# no gcstress
# A search skips what cannot start a match, simple patterns never reach PCRE2, and those in much
# use become machine code. A last branch that never matches turns the first two off.
import re

from seeded import below, pick, seed

seed(16)
ATOMS = ("a", "b", "ab", "é", "k", " ", ".", "[ab]", "[^a]", "[^é]", "[aé]", r"\w", r"\W", r"\s", r"\n")
QUANTIFIERS = ("", "", "", "", "+", "+", "*", "?", "+?", "*+", "{2}", "{3,}", "{0}")
ASSERTIONS = ("^", "$", r"\A", r"\b", "(?=a)", "(?<!b)")
ALPHABETS = ("aab \n", "abkK é€\U0001f600\u212a\n")


def item(depth):
    kind = below(10)
    if kind == 0:
        return pick(ASSERTIONS)
    if kind < 3 and depth:
        branches = [pick(ATOMS) + sequence(depth - 1) for _ in range(1 + below(2))]
        return pick(("(", "(?:", "(?>")) + "|".join(branches) + ")" + pick(("", "", "?", "+", "{2}"))
    return pick(ATOMS) + pick(QUANTIFIERS)


def sequence(depth):
    return "".join(item(depth) for _ in range(below(3)))


def results(pattern, subject):
    found = [pattern.match(subject, 1), pattern.fullmatch(subject), pattern.search(subject, 2, 9)]
    return [match and (match.regs, match.lastindex) for match in (*found, *pattern.finditer(subject))]


def check(source, flags, subjects):
    pattern, plain = re.compile(source, flags), re.compile(source + never(source), flags)
    expected = [results(plain, subject) for subject in subjects]
    for _ in range(2 if below(8) else 40):
        assert [results(pattern, subject) for subject in subjects] == expected, (source, subjects)
    return sum(map(len, expected))


def never(source):
    return "|(?!)" if isinstance(source, str) else b"|(?!)"


total = 0
for _ in range(400):
    source, flags = item(1) + sequence(1), pick((0, 0, re.I, re.M, re.S))
    subjects = ["".join(pick(letters) for _ in range(below(16))) for letters in ALPHABETS * 2]
    total += check(source, flags, subjects)
    total += check(source.encode(), flags, [subject.encode() for subject in subjects])
print(total)

# A later start in the same run can match if a group is referred to.
print(re.search(r"(a+)b\1$", "aaaba").span(), re.search(r"(?=(é))\1b", "ééb").span())
print(re.findall("abcdefghi", "abcdefghX abcdefghi"), re.findall("ééééé", "éééé ééééé"))
print(re.search("(?:" * 12 + "a?" + ")*" * 12 + "b", "cccb").span())

# A long subject is scanned in pieces, and a match may lie across two.
print({re.search("ne+dle|noodle", "n" * size + "needle").start() - size for size in range(32760, 32770)})

# Machine code has little room for backtracking, and hands a deep match back.
pairs = re.compile("(a|b)*c")
print({pairs.match("abc").end() for _ in range(1000)}, pairs.match("ab" * 20000 + "c").regs)
either = re.compile("a|ab")
print({(either.match("ab").end(), either.fullmatch("ab").end()) for _ in range(1000)})
