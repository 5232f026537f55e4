# for libmpy
# no gcstress
from checks import show


def innermost():
    try:
        yield "waiting"
    except KeyError:
        yield "handled"
    except GeneratorExit:
        print("inner closed")
    return "done"


def chain(depth):
    try:
        return (yield from chain(depth - 1) if depth else innermost())
    finally:
        if depth % 200 == 0:
            print("left", depth)


for action in (lambda g: g.throw(KeyError), lambda g: g.throw(ValueError), lambda g: g.close()):
    generator = chain(400)
    print(next(generator))
    show(action, generator)
    print(next(generator, "empty"))
