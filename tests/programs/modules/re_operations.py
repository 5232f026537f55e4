# dialect: python
import re

from checks import show

date = re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)(-x)?")
match = date.search("né en 1984-07, €")
print(match, date, date.groups, dict(date.groupindex), date.flags, date.pattern)
print(match.group(), match.group(1, "month", 3), match["year"], match.groups(""))
print(match.groupdict(), match.span(2), match.start(), match.end("year"), match.span(3))
print(match.lastindex, match.lastgroup, match.string, match.re is date)
print(match.expand(r"\2/\g<year>\3\n\-\101"), re.match("a", "a").lastgroup)
for key in (4, -1, "day"):
    show(match.group, key)

word = re.compile(r"\w+")
text = "€ àb çd e"
print([found.span() for found in word.finditer(text)], word.findall(text, 3, 6))
print(word.match(text, 5), word.match(text, pos=2), word.search(text, 5, 2))
print(re.fullmatch("a|ab", "ab"), word.fullmatch("a b"), word.fullmatch("a b", 0, 1))
print(re.findall("(a)|b", "ab"), re.findall("(a)(b)?", "aab"), re.findall("x*", "axé"))
print([found[0] for found in re.finditer(b"[ab]", bytearray(b"cab"))] == [b"a", b"b"])

print(re.split(r"\s*", "a b"), re.split("(,)|;", "a,b;c"), word.split("a b c", maxsplit=1))
print(re.sub("x*", "-", "axé"), re.subn("A", r"[\g<0>]", "aAa", count=2, flags=re.I))
print(word.sub(lambda found: re.sub(".", "*", found[0]), text), re.sub("a", lambda _: None, "ab"))
print(re.sub(b"(.)", rb"\1\377", b"ab"), re.escape("a.b é\n"), re.escape(b"[1]"))
print(re.match("(a)" * 40, "a" * 40).lastindex, re.match("(?:a|b)*", "ab" * 3000).end())
print(sum(bool(re.match("a{%d}" % (count % 50), "a" * 25)) for count in range(200)))

show(re.match, "a", b"a")
show(re.match, b"a", "a")
show(re.match, date, "a", re.I)
show(re.sub, "a", lambda _: 1, "a")
show(re.sub, "a", b"b", "a")
for template in (r"\2", r"\g<1", r"\q", r"\x41", "\\"):
    try:
        re.sub("(a)", template, "a")
        print("accepted", template)
    except re.error:
        pass
