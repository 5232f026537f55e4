# Closures, unbound variables, and operands whose variable changes before they are used.
from checks import show


def counter(count):
    def step(by=1, *, times=1):
        nonlocal count
        count += by * times
        return count

    def forget():
        nonlocal count
        del count

    return step, forget


step, forget = counter(10)
print(step(), step(2), step(times=5), counter(0)[0]())
forget()
show(step)
show(forget)
print([f() for f in [lambda: n for n in range(3)]], [f() for f in [lambda n=n: n for n in range(3)]])


def nested(a):
    def middle(b):
        class Inner:
            c = a + b

            def get(self):
                return a, b, self.c

        return Inner

    a += 1
    return middle


print(nested(1)(10)().get())


def maybe(flag):
    if flag:
        value = 1
    return value


def deleted(value, again):
    del value
    if again:
        del value
    return "gone"


def deleted_in_loop():
    value = 0
    for _ in range(2):
        print(value)
        del value


def after_handler():
    try:
        raise KeyError
    except KeyError as error:
        pass
    return error


def assigned_in_try(text):
    try:
        value = int(text)
    except ValueError:
        pass
    return value


def after_empty_loop(items):
    for item in items:
        pass
    return item


def early_cell():
    show(lambda: late)
    late = 1
    show(lambda: late)


def delete_global():
    global temporary
    del temporary


for argument in ("1", ""):
    for function in (maybe, assigned_in_try, after_empty_loop):
        show(function, argument)
    show(deleted, 1, argument)
temporary = 1
for function in (deleted_in_loop, after_handler, early_cell, delete_global, delete_global):
    show(function)

print("aliasing")


def walrus(x):
    print(x + (x := 5), (x := 1) + x, (x, x := 2, x), [x, x := 3], {x, (x := 4)} == {3, 4})
    print(x < (x := 9), max(x, x := 0), x if (x := 7) else 0, x + (x and (x := 1)), x)
    x += (x := 10)
    print(x, x - ((x := 2) if x > 100 else 1), x * (0 or (x := 3)), x < (x := 4) < (x := 5))
    if x == (x := 6):
        print("not reached")
    items = [0, 1, 2]
    print(items[(items := [7]) and 1], items, "abcdef"[x - 5 : (x := 3)])
    call = abs
    print(call(call := -1), call)


def swaps(a, b, c):
    a, b = b, a
    print(a, b)
    a, b, c = b, c, a
    print(a, b, c)
    a, a = b, c
    a, b = a, a
    print(a, b, c)
    for _ in range(5):
        a, b, c = b, a + b, a
    print(a, b, c)
    a = b = a + 1
    a, b = c = b + 1, a
    print(a, b, c)
    c, a = c
    print(a, c)
    items, index = [1, 2, 0], 0
    index, items[index] = 2, 9
    items[index], index = 8, 1
    items[0], items[1] = items[1], items[0]
    items[index] += (index := 0) + 1
    print(items, index)


def changed_by_callee():
    x = 1

    def change():
        nonlocal x
        x += 10
        return x

    return x + change(), (x, change(), x)


def kept_through_finally(x):
    try:
        return x
    finally:
        x = "changed"


def kept_when_raising(x):
    try:
        x = x // 0
    except ZeroDivisionError:
        pass
    y = "y"
    try:
        x, y = iter([5, 6, 7])
    except ValueError:
        pass
    return x, y


def kept_over_yield(x):
    yield x + (x := (yield x))


def counting():
    for i in range(3):
        print(i, end=" ")
        i = "text"
    limit = 3
    for i in range(limit):
        limit = 0
    for j in range(10, 0, -4):
        pass
    else:
        print(i, j)
    items = [1, 2]
    for items in items:
        print(items, end=" ")
    i = 0
    while i < 2.5:
        i += 1
    print(i)


walrus(1)
swaps(1, 2, 3)
print(changed_by_callee(), kept_through_finally("kept"), kept_when_raising(3))
generator = kept_over_yield(1)
print(next(generator), generator.send(10))
counting()

print("unpacking")


def two(source):
    a, b = source
    return a, b


def around(source):
    a, *middle, b, c = source
    return a, middle, b, c


for source in ((1, 2), [1, 2], "ab", {1: 0, 2: 0}, (1,), [1, 2, 3], range(5), 5):
    show(two, source)
    show(around, source)
names = ", ".join("v%d" % n for n in range(40))
exec("def wide(source):\n %s = source\n return [%s][::13], (%s)[-1]" % (names, names, names))
for size in (39, 40, 41):
    show(wide, range(size))
