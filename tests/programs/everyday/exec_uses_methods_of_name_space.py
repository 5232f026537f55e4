# for libmpy
class Names(dict):
    def __missing__(self, key): return 42
    def __setitem__(self, key, value): print('set', key)
exec('a = 1', {}, Names())
print(eval('zz', {}, Names()))
