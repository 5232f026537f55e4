# no gcstress
import difflib

from seeded import below, pick, seed

old = ["alpha\n", "beta = 1\n", "gamma\n", "\tdelta one\n", "same\n"]
new = ["alpha\n", "beta = 2\n", "\tdelta ones\n", "same\n", "omega\n"]
print("".join(difflib.ndiff(old, new)))
print("".join(difflib.unified_diff(old, new, "a", "b", "then", n=1)))
print("".join(difflib.context_diff(old, new, "a", "b", n=0)))
print(list(difflib.restore(difflib.ndiff(old, new), 2)) == new, list(difflib.unified_diff(old, old)))
print(difflib.get_close_matches("comit", ["commit", "omit", "clone", "comet"], n=2))

seed(5)
for size in [0, 1, 3, 8, 8, 15, 15, 30, 260]:
    a = "".join(pick("ab c") for _ in range(size))
    b = "".join(pick("abz ") if below(4) == 0 else letter for letter in a[below(3) :]) + "c"
    for junk in (None, str.isspace):
        matcher = difflib.SequenceMatcher(junk, a, b)
        print(matcher.ratio(), matcher.quick_ratio(), list(matcher.get_grouped_opcodes(1))[:3])
