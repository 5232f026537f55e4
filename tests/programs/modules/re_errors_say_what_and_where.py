# dialect: python
import re


def show(function, *arguments):
    try:
        function(*arguments)
    except re.PatternError as error:
        print(arguments[0], error, error.pos, error.lineno, error.colno, sep=" | ")
    except (TypeError, ValueError, IndexError) as error:
        print(arguments[0], type(error).__name__, error, sep=" | ")


PATTERNS = r"""
é(x  x)  é[x  [z-x]  [\d-x]  *x  x+*  x{3,2}  ^*  \q  x\  \x4  \U00200000  \477  \2  (\1)  (?#  (?
(?P<n>.)(?P<n>.)  (?P<9>)  (?P<n  (?P=n)  (?Q)  (?<x)  (?(3)x)  ()(?(1)x|y|z)  (?<=x+)  (?<=x(y|zz))
(?<=(x)\1)  x(?m)  (?m-m:)  (?-a:)  (?ua)  (?L)  (?m  (?-:)  (?mq)  \N  \N{NO}
"""
for pattern in PATTERNS.split():
    show(re.compile, pattern)
show(re.compile, "(?x)\n  a\n  b**")
show(re.compile, b"(?u)")
show(re.compile, b"(?P<\xe9>)")
show(re.compile, "", re.LOCALE)
show(re.compile, "", re.ASCII | re.UNICODE)
show(re.compile, re.compile(""), re.I)
show(re.compile, 1)
show(re.match, "x", b"x")
show(re.match, b"x", "x")
show(re.match, "x", None)
for template in r"\3 \g<3> \g<m> \g<n \g \g<+1> \q x\ \x41".split():
    show(lambda text: re.sub("(?P<n>x)", text, "x"), template)

error = re.error("odd", "ab\ncd", 4)
print(error, error.msg, repr(error.pattern), re.error is re.PatternError, re.error("plain").pos)
