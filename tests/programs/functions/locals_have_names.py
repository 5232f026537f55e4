# dialect: python
# no native
def stale():
    a, b, c, d = "left", "in", "the", "frame"
    for _ in range(2):
        pass


def function(x, *rest, key=None):
    print(locals())
    if x:
        sometimes = 1
    gone = 2
    del gone
    print(vars(), dir(), eval("  x + len(rest)"))
    exec("x = 'copy'")
    return x, [eval("x + i") for i in range(2) if x is not None]


for x in 0, 1:
    stale()
    print(function(x, 5))


def closure():
    shared = 1

    def inner(own):
        return shared, locals()

    return inner(2), sorted(locals())


def generator(n):
    for i in range(n):
        yield locals()


print(closure(), list(generator(2)))
names = locals


def by_another_name(flag):
    first = 1
    if flag:
        second = 2
    seen = names()
    last = second if flag else 3
    return seen


stale()
print(by_another_name(False), by_another_name(True))


class Body:
    member = 1
    print("member" in locals(), eval("member"))


print([eval("x + i") for i in range(2)], eval("a", globals={"a": 1}), eval("b", locals={"b": 2}))
try:
    vars(1)
except TypeError as error:
    print(error)
