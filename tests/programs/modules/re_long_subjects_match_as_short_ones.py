# no gcstress
import re

# Beyond a few million units of work, repeats pause on their way.
for run, size in (("a", 2_200_000), ("é", 800_000)):
    subject = "<" + run * size + "b>" + run * 5
    for pattern in (r"\w+", r"<\w*b", r"<\w{70,}(\w\w)>", r"<\w*+b", r"<(\w*)\w{40000}b", r"[^>]*$"):
        match = re.match(pattern, subject) or re.compile(pattern).search(subject, size)
        print(pattern, match and match.regs)

text = "x" * 9000 + "\nNeedle é needle\n" + "y" * 9000 + "\nend"
for pattern in ("needle", "(?i)NEEDLE", "(?m)^.e", ".*é", "[éN]", r"\bend", "x*z", r"\Ax", "$"):
    print(pattern, [match.span() for match in re.finditer(pattern, text)])

words = "|".join("word%d" % number for number in range(2500, 0, -1))
print(re.findall(words, "word7 word2499"), re.fullmatch("(%s)+" % words, "word12word3")[1])
