# Groups with large counts, which are compiled as subroutines. No branch starts as another does, so
# that backtracking stays short.
import re

from seeded import below, pick, seed

seed(1961)

BODIES = ("ab", "a|bc", "[^c]", r"[^\\c]|\\.", "é|a(?=.)", "(a)b", r"b\b|a", "(?:ab){17}|c", "a+c")
OPENINGS = ("(", "(?:", "(?>", "(?i:")
COUNTS = ("{17}", "{0,20}", "{17,}", "{2,18}", "{1,40}")
AROUND = ("", "", "a", "(c)", "(b)?", "$", "(?<!(?:ab){17})")
PIECES = ("ab", "a", "bc", "é", r"\c", "aac", "c", "AB")

for round in range(300):
    repeat = pick(OPENINGS) + pick(BODIES) + ")" + pick(COUNTS) + pick(("", "", "?"))
    pattern = re.compile(pick(AROUND) + repeat + pick(AROUND))
    print(ascii(pattern))
    # One that is used often becomes machine code.
    for use in range(300 if round % 10 == 0 else 4):
        subject = "".join(pick(PIECES) * below(25) for _ in range(3))
        match = pattern.fullmatch(subject) or pattern.search(subject)
        print(match and (match.regs, match.lastindex))

# CommonMark's label of a link.
label = re.compile(r"\[((?:[^\\\[\]]|\\[!-/:-@\[-`{-~]){0,999})\]")
print([bool(label.match("[" + "x\\]" * (size // 2) + "]")) for size in (0, 998, 1000)])
print(re.fullmatch("(é|ab){1,2000}", "abé" * 1000).regs)
print(re.fullmatch("(?:a|bc){1,20}x" * 12, "abcx" * 12).span())
print(re.fullmatch(r"(.)(?:\1-|(?(1)x|y)){20}", "a" + "a-x" * 10).span())
