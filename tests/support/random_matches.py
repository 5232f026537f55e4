"""Seeded programs of match statements, which print the same on CPython, libmpy and a board."""

from seeded import below, pick, seed

PRELUDE = """
class Node:
    __match_args__ = ("left", "right")
    def __init__(self, left, right):
        self.left, self.right = left, right
    def __repr__(self):
        return "Node(%r, %r)" % (self.left, self.right)
class Leaf(Node):
    __match_args__ = ("right",)
class Keys:
    A, ONE = "a", 1
def shown(value):
    if isinstance(value, dict):
        return sorted((str(key), shown(value[key])) for key in value)
    if isinstance(value, Node):
        return "Node", shown(value.left), shown(value.right)
    return [shown(item) for item in value] if isinstance(value, (list, tuple)) else value
"""
NAMES = ["a", "b", "c", "d"]
LITERALS = ["None", "0", "1", "-1", "2.5", "'a'", "''"]
KEYS = ["'a'", "'b'", "1"]


def some_keys():
    return [key for key in KEYS if below(2)]


def subject(depth):
    kind = below(6) if depth else 0
    if kind < 2:
        return pick(LITERALS)
    if kind < 4:
        items = "".join(subject(depth - 1) + ", " for _ in range(below(4)))
        return pick(["[%s]", "(%s)"]) % items
    if kind == 4:
        return "{" + ", ".join(f"{key}: {subject(depth - 1)}" for key in some_keys()) + "}"
    return f"{pick(['Node', 'Leaf'])}({subject(depth - 1)}, {subject(depth - 1)})"


def share(names, count):
    """Deal the names out among `count` patterns."""
    shares = [[] for _ in range(count)]
    for name in names:
        shares[below(count)].append(name)
    return shares


def bind(text, names):
    for name in names:
        text = f"({text} as {name})"
    return text


def sequence(depth, names):
    items = [pattern(depth, part) for part in share(names[1:], 1 + below(3))]
    has_star = below(2)
    if has_star:
        items.insert(below(len(items) + 1), "*" + (names[0] if names else "_"))
    return bind("[" + ", ".join(items) + "]", [] if has_star else names[:1])


def mapping(depth, names):
    keys = [
        {"'a'": "Keys.A", "1": "Keys.ONE"}.get(k, k) if below(3) == 0 else k for k in some_keys()
    ]
    if not keys:
        return bind("{}", names)
    shares = share(names[1:], len(keys))
    entries = [f"{key}: {pattern(depth, shares[i])}" for i, key in enumerate(keys)]
    return "{" + ", ".join(entries + ["**" + name for name in names[:1]]) + "}"


def instance(depth, names):
    form = pick(["Node(%s, %s)", "Node(%s, right=%s)", "Leaf(%s, left=%s)", "int(%s)", "list(%s)"])
    return form % tuple(pattern(depth, part) for part in share(names, form.count("%")))


def refutable(depth, names):
    if depth == 0 or below(5) == 0:
        return bind(pick([*LITERALS, "Keys.A", "str()", "Node()", "[]", "[*_]"]), names)
    return pick([sequence, mapping, instance])(depth - 1, names)


def pattern(depth, names):
    """A pattern that binds exactly `names`."""
    if len(names) < 2 and below(2):
        return names[0] if names else "_"
    if depth and below(4) == 0:
        return f"({refutable(depth, names)} | {pattern(depth - 1, names[::-1])})"
    return refutable(depth, names)


def function(number):
    lines = [f"def choose_{number}(subject):", "    a = b = c = d = '-'", "    match subject:"]
    for case in range(6):
        names = [name for name in NAMES if below(3) == 0]
        choices = " | ".join(refutable(2, names) for _ in range(1 + below(2)))
        guard = f" if {pick(NAMES)}" if below(4) == 0 else ""
        lines += [f"        case {choices}{guard}:", f"            return {case}, a, b, c, d"]
    return "\n".join([*lines, "    return None, a, b, c, d\n"])


def program(number):
    seed(number)
    subjects = ", ".join(subject(2) for _ in range(40))
    loop = "for subject in subjects: print(shown(choose_%d(subject)))\n"
    functions = "".join(function(i) + loop % i for i in range(10))
    return f"{PRELUDE}subjects = [{subjects}]\n{functions}"
