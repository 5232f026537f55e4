# The methods of str, bytes and bytearray on random text.
from checks import outcome
from seeded import below, pick, seed

seed(1)


ALPHABETS = (
    "ab",
    "ab ,",
    "aB1 \t\n\r\x0b\x1c_+-'\"\\",
    "aé€😀 ",
    "aAßΣσǅŉ.İ٣²\xa0\u2028\x85\xad\u0301",
)
PLAIN = """lower upper swapcase capitalize title isalnum isalpha isascii isdigit islower isspace
    istitle isupper strip lstrip rstrip split rsplit splitlines expandtabs""".split()
STR_ONLY = "casefold isdecimal isnumeric isidentifier isprintable".split()
SEARCHES = "find rfind index rindex count startswith endswith".split()
WITH_TEXT = "partition rpartition removeprefix removesuffix strip lstrip rstrip".split()


def text(alphabet, longest):
    return "".join([pick(alphabet) for _ in range(below(longest + 1))])


def bound(subject):
    return pick((None, below(2 * len(subject) + 5) - len(subject) - 2))


def calls(subject, part):
    limit = below(5) - 1
    width = below(len(subject) + 6)
    yield (pick(PLAIN),)
    yield (pick(PLAIN + STR_ONLY * 4 if isinstance(subject, str) else PLAIN),)
    yield pick(SEARCHES), part()
    yield pick(SEARCHES), part(), bound(subject), bound(subject)
    yield pick(("startswith", "endswith")), (part(), part()), bound(subject)
    yield pick(WITH_TEXT), part()
    yield pick(("split", "rsplit")), pick((None, part(), part())), limit
    yield "replace", part(), part(), limit
    yield "join", [part() for _ in range(below(4))]
    yield pick(("center", "ljust", "rjust")), width, part()[:1]
    yield pick((("zfill", width), ("expandtabs", limit), ("splitlines", True)))


for _ in range(700):
    alphabet = pick(ALPHABETS)
    kind = pick((str, str, str.encode, lambda s: bytearray(s, "utf-8")))
    subject = kind(text(alphabet, pick((2, 6, 20, 90))))
    other = kind(text(alphabet, 3))
    print(ascii(subject), ascii(other), other in subject, subject < other, subject == other)
    for call in calls(subject, lambda: kind(text(alphabet, 3))):
        print(ascii(call), outcome(getattr(subject, call[0]), *call[1:]))
