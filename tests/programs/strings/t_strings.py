# dialect: python
# Template strings and the types of string.templatelib.
from string.templatelib import Interpolation, Template, convert

from checks import show

name, width = "é", 6
greeting = t"Hi { name !a:>{width}.{2}}, {width = }{{}}" rt"\n{[1, 2][0]  }"
print(greeting, greeting.values, list(greeting), sep="\n")
print(t"" + t"a{1}" + t"b" + t"c{2:}", t"{t'{name}'}".values, sep="\n")
print(len(eval("t'" + "{width}" * 100 + "'").interpolations))
print(Template("a", "b", Interpolation(1), Interpolation(2, format_spec="x", conversion="s")))
print([convert(name, conversion) for conversion in (None, "s", "r", "a")])

show(lambda: greeting + "text")
show(lambda: greeting == greeting + t"")
show(Template, 1)
show(Interpolation, 1, "x", "z")
show(Interpolation, 1, 2)
show(convert, 1, "z")
show(setattr, greeting, "strings", ())

for part in t"a{width!r:>3}{name}":
    match part:
        case Interpolation(int(number), source, conversion, spec):
            print(number, source, conversion, spec)
        case str() | Interpolation():
            print(type(part).__name__)
