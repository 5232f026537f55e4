# for libmpy
def apply(formula, width):
    height = 4
    return eval(formula)


print(apply("width * height", 5))
