# no gcstress
import fnmatch
import pprint
import reprlib
import string
import textwrap

from checks import show

text = "A well-known sentence -- with an extraordinarilylongword in it."
for width in 9, 20:
    print(textwrap.wrap(text, width), textwrap.shorten(text, width))
print(textwrap.indent(textwrap.dedent("    a\n\n      b\n"), "> "))

data = {"words": "many " * 12, "rows": [list(range(14)), (1,)], "set": {3, 1}, 1: b"\0" * 20}
data["self"] = [data["set"]]
pprint.pprint(data, width=40, compact=True)
pprint.pp(data, depth=1, indent=3)
print(reprlib.repr(data["rows"]), reprlib.repr("x" * 99))

template = string.Template("$who owes $$${sum}0")
print(template.safe_substitute(sum=5), template.get_identifiers())
show(template.substitute, {})
print(string.Formatter().format("{0[k]!r:>{w}} {{}}", {"k": "v"}, w=5), string.capwords("a  b"))
print(fnmatch.filter(["a.py", "b.pyc", "[.py", "c.py"], "[!c]*.py"))

# needs re
