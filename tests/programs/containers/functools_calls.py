# The parts of functools that make and cache calls.
from functools import Placeholder, cache, cmp_to_key, lru_cache, partial, reduce

from checks import evaluator

each = evaluator(globals())


def echo(*args, **keywords):
    return args, keywords


class Tagged(partial):
    def __call__(self, *args):
        return "tag", super().__call__(*args)


class Holder:
    bound = partial(echo, 1)

    @cache
    def twice(self, number):
        return 2 * number


gap = partial(echo, Placeholder, 2, k=3)
gap.note = "kept"
each(
    "reduce(lambda a, b: b + a, 'abc'), reduce(max, [], 4), reduce(min, [2], initial=1)",
    "reduce(max, [])",
    "partial(echo, 1, a=2)(3, a=4, b=5), partial(echo, *range(9))(9)",
    "gap(1), gap(1, 4), gap.args, gap.keywords, gap.func is echo, gap.__dict__",
    "gap()",
    "partial(echo, 1, Placeholder)",
    "partial(echo, k=Placeholder)",
    "partial(1)",
    "setattr(gap, 'args', ())",
    "partial(partial(echo, Placeholder, Placeholder, 3), Placeholder, 2).args",
    "partial(Tagged(echo, 1), 2)(3)",
    "len(Holder().bound(2)[0]), Holder.bound(2), Holder().twice(4)",
    "partial(int, '1', base=2)",
    "sorted('bCa', key=cmp_to_key(lambda a, b: ord(b.lower()) - ord(a.lower())))",
    "cmp_to_key(max)(1) < 2",
    "lru_cache('big')",
)

calls = []


@lru_cache(maxsize=2)
def recent(*args, **keywords):
    calls.append(args or keywords)


for letter in "abacbcca":
    recent(letter)
print(calls, recent.cache_info(), recent.cache_parameters(), recent.__name__)
recent.cache_clear()
calls.clear()
recent(1, 2), recent((1, 2)), recent(1.0, 2), recent(x=1), recent("x", 1), recent(x=1)
print(calls, tuple(recent.cache_info()))
each("recent([])")

typed = lru_cache(None, typed=True)(repr)
print(typed(1), typed(1.0), typed(True), typed(1), typed.cache_info())
never = lru_cache(-5)(len)
print(never([1]), never([1]), never.cache_info(), never.__wrapped__ is len)


@lru_cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


print(fibonacci(300) % 1000, fibonacci.cache_info())
