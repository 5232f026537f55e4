# for libmpy
# no native
def fail(*arguments, **keywords):
    raise ValueError


class Failing:
    def __enter__(self):
        return self

    def chain(self):
        return self

    __exit__ = __bool__ = fail


def call():
    fail(
        str(1),
        key=str(2),
    )


def name():
    return [
        str(1),
        missing,
        str(2),
    ]


def operator():
    return (
        str(1)
        + len("two")
    )


def chain():
    (Failing()
        .chain()
        .absent()
        .chain())


def condition():
    items = [1]
    while items[0]:
        str(1)
        items.pop()


def later_arm():
    if not str(1):
        pass
    elif Failing():
        pass


def leaving():
    with Failing():
        str(1)
        str(2)


def unpacking():
    a, b = (
        str(1),
        str(2),
        str(3),
    )


def raising():
    raise ValueError(
        str(1),
    )


names = {}
exec("def far():\n while 1 / len(items):\n" + "\n" * 5000 + "  items.pop()\nitems = [1]", names)
for function in call, name, operator, chain, condition, later_arm, leaving, unpacking, raising, names["far"]:
    try:
        function()
    except Exception as error:
        line = error.__traceback__.tb_next.tb_lineno
        print(function.__name__, line - function.__code__.co_firstlineno)
