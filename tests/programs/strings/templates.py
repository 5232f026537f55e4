# The fields of str.format() and the conversions of %.
# dialect: python
from checks import show_each


class Point:
    x = 3
    tags = {"a:b": ["first"]}

    def __format__(self, spec):
        return "<" + spec + ">"

    def __int__(self):
        return 5

    def __bytes__(self):
        return b"point"


class Defaults(dict):
    def __getitem__(self, key):
        return key * 2


class Wrong:
    def __format__(self, spec):
        return 1


show_each(
    lambda: "{0.x} {0.tags[a:b][0]} {0} {0:any {1}} {p.x:03}".format(Point(), "thing", p=Point()),
    lambda: "{a} {bc!r:>8}".format_map(Defaults()),
    lambda: ("{} {} {}".format(None, [1], True), format(1.5), format("a", "\0<3"), format(1 + 2j, ">8")),
    lambda: "{}".format(Wrong()),
    lambda: "{:>5}".format([1]),
    lambda: "{0:{0:{0}}}".format(1),
    lambda: "{0.}".format(1),
    lambda: "{0[0}".format([1]),
    lambda: "{0[0]x}".format([1]),
    lambda: "{a{b}".format(),
    lambda: "{!x}".format(1),
    lambda: "{:.}".format(1.0),
    lambda: "{:99999999999999999999}".format(1),
    lambda: "{:5ss}".format("a"),
    lambda: "{:d}".format("a"),
    lambda: "%(a)s %(b(c))03d %%" % {"a": None, "b(c)": 7},
    lambda: "%*d|%-*s|%*s|%.*f" % (4, 1, 3, "a", -3, "b", 2, 0.5),
    lambda: "%c%3c%-3c|" % (0x20AC, "é", 65),
    lambda: ("%d %d" % (Point(), 2.9), "nothing" % [], "%s" % [1], "%s" % ((1, 2),)),
    lambda: (b"%b %s %c%c %a" % (Point(), bytearray(b"\xff"), 255, b"x", "é"), b"%(k)d" % {b"k": 1}),
    lambda: bytearray(b"%3s") % b"\xc3\xa9",
    lambda: "%c" % 0x110000,
    lambda: b"%c" % "a",
    lambda: "%x" % 1.5,
    lambda: "%d" % "1",
    lambda: "%b" % 1,
    lambda: "%(a)s" % 1,
    lambda: "%s %s" % (1,),
    lambda: "%s" % (1, 2),
    lambda: "nothing" % "text",
    lambda: "%5" % 1,
)
