import re

print(re.compile(";").split("x;y;z", -1), re.sub("x", "y", "xxx", -2))
print(re.match("é+", "é".encode()).group(0), re.match(b"a.", "ab").group(0))
print(re.sub("a", b"-", "bab"), re.sub(b"a", "-", b"bab"), re.sub("a", lambda _: b"-", "bab"))
for pattern, subject in (
    (r"\q\x", "qx"),
    (r"\9[\e]", "9e"),
    ("{1}a{2,1}", "{1}a{2,1}"),
    (r"[\w-.]+", "a-.!"),
    ("[^z-a]", "m"),
    ("[^]+", "any"),
):
    print(re.match(pattern, subject).group(0))
print(re.sub("a+", r"<\0\q>", "baab"), re.sub("a", "x\\", "bab"))
try:
    re.compile("(")
except Exception as error:
    print(type(error) is ValueError)
