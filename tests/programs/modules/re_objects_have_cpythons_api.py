import re

pattern = re.compile(r"(?P<word>\w)(\d*)", re.I | re.M)
match = pattern.search("é é a", 1, 4)
print(pattern, match.pos, match.endpos, match.regs, match.lastindex, match.lastgroup)
print(re.match("((a)(b))", "ab").lastindex, re.match("(a)|(b)", "b").lastindex)
print(re.match("(?P<a>a)?", "").groupdict(default=0), match.expand(template=r"\g<word>!"))
print(re.match(".*", "x" * 80), re.compile(b"", re.L), re.compile("", 1 << 20), int(re.NOFLAG))

re.purge()
again = re.compile(pattern.pattern, pattern.flags)
print(again is pattern, again == pattern, hash(again) == hash(pattern), again != re.compile("a"))
print(re.compile("a") is re.compile("a"), pattern.__copy__() is pattern)

scanner = re.compile(r"\d").scanner("12x3")
print(scanner.match()[0], scanner.match()[0], scanner.search()[0], scanner.search())
rules = [(r"\d+", lambda _, token: int(token)), (r"[-+]", "sign"), (r"\s+", None)]
print(re.Scanner(rules).scan("12 + 3 ? 4"))

buffer = bytearray(b"abcdef")
match = re.search(b"c(.)e", buffer)
del buffer[3:]
print(match.string is buffer, match[0], match[1], re.sub(b"b", bytearray(b"-"), memoryview(b"abc")))

print(re.Pattern[str].__origin__ is re.Pattern, re.Match[bytes].__args__)
print(re.RegexFlag.IGNORECASE == re.I, repr(re.RegexFlag(re.I | re.S)))
