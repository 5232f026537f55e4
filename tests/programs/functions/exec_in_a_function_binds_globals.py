# for libmpy
# no native
# no reference: MicroPython has the first result and CPython the second
def define(source):
    exec(source)


define("source = 1\ndef twice(): return 2 * source")
print(twice())


def show(only_here):
    exec("print(only_here)")


show("local")
