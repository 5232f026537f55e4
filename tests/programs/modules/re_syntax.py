# dialect: python
import re

CASES = [
    (r"a{2}b{,2}c{1,}d{1,2}?", "aabcccdd"),
    (r"a{}b{x}c{1", "a{}b{x}c{1"),
    (r"[]a]+[^]b][a-c\d_-]+[\b\]]", "]a]zb1-_\b"),
    (r"\x41\101\0\u00e9\U0001d11e\t\v\.", "AA\0é𝄞\t\v."),
    (r"(a)(?P<n>b)\1(?P=n)\Z", "abab"),
    (r"b\Z", "b\n"),
    (r"b$", "b\n"),
    (r"(<)?x(?(1)>|!)", "x> <x>"),
    (r"(?<=a)b(?=c)(?!d)(?<!x)", "bc abc"),
    (r"(?i)straße É", "STRAßE é"),
    (r"a(?i:b)c|(?s:.)z", "aBC aBc"),
    (r"(?i)(?s)a(?-i:b).", "AB\n Ab\n"),
    ("(?x) a [ ] # comment [ (\n b \\# (?-x: c) +", "a b# c c"),
    (r"a(?#note)+", "aaa"),
    (r"(?m)^b$", "a\nb\nc"),
    (r"(?>a+)b|c++c|\Bd\b", "ccc ad"),
    (r"\w+\s\d", "-naïve ٣"),
    (r"(?a)\w+", "éabé"),
    (r".(.).", "é€𝄞"),
    (r"[\ud800-\udfff]", "a\ud800"),
    (rb"\xff.[\x80-\x90]", b"\xff\xfe\x85"),
    (r"a||b", "b"),
]
for pattern, subject in CASES:
    match = re.search(pattern, subject)
    print(match and (match.span(), match.groups()))

for pattern in (
    "(", ")", "[a", "a**", "*", "(*ACCEPT)", "(?R)", "(?C)", r"\K", r"\Q", r"\1", r"\8", "\\",
    r"\xZ1", r"\400", r"\U00110000", "[b-a]", "(?P<1>a)", "(?P<a>)(?P<a>)", "(?P=a)", "(?(2)a)",
    "a(?i)", "a{2,1}", "(?<=a+)", "(?#", rb"\u1234",
):
    try:
        re.compile(pattern)
        print("accepted", pattern)
    except re.error:
        pass
