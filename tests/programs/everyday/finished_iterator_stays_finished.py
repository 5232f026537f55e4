# for libmpy
for wrap in (enumerate, lambda l: zip(l, l), lambda l: map(str, l), lambda l: filter(None, l)):
    l = [1]; it = wrap(l); list(it)
    l.append(2)
    print(list(it))
