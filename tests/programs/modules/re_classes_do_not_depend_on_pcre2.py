# no gcstress
import re

# Marks and connector punctuation are in PCRE2's own \w from 10.43 on, and not in Python's.
SAMPLES = "a_1 é\u0301\u203f\uff3f\u0663\xb2\u2167\u4e00\x1c\x85\u180e\u2003\u20ac\U0001d7d8"
for pattern in r"\w \W \d \D \s \S [\W\d] [^\W\d] [^\w\s] .\b .\B \w+\B".split():
    print(pattern, ascii(re.findall(pattern, SAMPLES)), ascii(re.findall(pattern, SAMPLES, re.A)))
print(re.findall(r"\s", "\x1c \x1f"), re.findall(rb"\s", b"\x1c \x85"))

# PCRE2 takes lookbehinds of variable length from 10.43 on.
for pattern in r"(?<=ab?)c (?<=a{1,2})c (?<=a(b|cd))e (a+)(?<=\1) (?<=a{2})b (a)(?<=\1)b".split():
    try:
        print(re.search(pattern, "aab"))
    except re.error as error:
        print(error.msg)
