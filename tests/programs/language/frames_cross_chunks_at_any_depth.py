# The stack is in chunks, and calls, generators and exceptions may come at the end of one.
def leaf(n):
    return n + 1


names = ["v%d" % i for i in range(250)]
exec("def wide(n):\n    " + " = ".join(names) + " = n\n    return leaf(v0 + v249)")


def counter(n):
    for i in range(n):
        yield wide(i) + leaf(i)


def fail(depth):
    return fail(depth - 1) if depth else [][0]


def work():
    total = sum(counter(3))
    for i in range(300):
        total += leaf(i)
    try:
        fail(20)
    except IndexError:
        total += wide(1)
    return total


def descend(depth, kept):
    return (descend(depth - 1, kept + 1) if depth else work()) + leaf(kept)


print([descend(depth, 0) for depth in range(60)])
