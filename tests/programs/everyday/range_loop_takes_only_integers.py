# dialect: python
def f(a, b):
    try:
        for i in range(a, b): print(i)
    except TypeError: print('TypeError')
f(0, 1.5)
f(True, 2)
