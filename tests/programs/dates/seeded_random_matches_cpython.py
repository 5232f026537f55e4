# dialect: python
# no gcstress
# needs hashlib
import copy
import random

from checks import show, show_error

CALLS = [
    ("random",), ("uniform", 2, 5), ("randint", -3, 10**20), ("randrange", 7), ("randrange", 9, -40, -7),
    ("choice", "abcde"), ("getrandbits", 70), ("randbytes", 5), ("gauss",), ("gauss", 3, 0.5),
    ("normalvariate", 1, 2), ("lognormvariate", 0, 0.3), ("expovariate",), ("expovariate", 0.2),
    ("triangular",), ("triangular", 1, 9, 2), ("paretovariate", 3), ("weibullvariate", 2, 1.5),
    ("vonmisesvariate", 1, 0), ("vonmisesvariate", 1, 4), ("gammavariate", 0.4, 2),
    ("gammavariate", 1, 2), ("gammavariate", 7.5, 2), ("betavariate", 2, 0.5), ("binomialvariate",),
    ("binomialvariate", 20, 0.2), ("binomialvariate", 30, 0.9), ("binomialvariate", 5000, 0.37),
    ("choices", "abc", [5, 1, 2]), ("sample", range(1000), 3), ("sample", "abcdefgh", 4),
]
for name, *arguments in CALLS:
    generator = random.Random(name)
    random.seed(name)
    values = [getattr(generator, name)(*arguments) for _ in range(300)]
    assert values == [getattr(random, name)(*arguments) for _ in range(300)], name
    last = f"{values[-1]:.12g}" if isinstance(values[-1], float) else values[-1]
    print(name, arguments, last, generator.getrandbits(32))

# sample() changes its method at certain sizes, which shows in the numbers.
random.seed(5)
for size in (20, 21, 22, 37, 38, 84, 85, 86, 277, 278, 1045, 1046):
    print(size, [sum(random.sample(range(size), k)) for k in (4, 5, 6, 20, 21, 22, 85, 86) if k <= size])
print(random.sample("xyz", counts=[3, 0, 40], k=6), random.choices("xyz", cum_weights=[1, 2, 9], k=6))

for seed in (0, -7, 2**80, 1.5, "", "é", b"ab", bytearray(b"ab"), True):
    random.seed(seed)
    print(repr(seed), random.random(), random.Random(seed).random())

# The functions in C and those in Python share one state.
random.seed(1)
first = random.gauss(), random.random()
random.seed(1)
print(first == (random.gauss(), random.random()))
state = random.getstate()
items = list(range(9))
random.shuffle(x=items)
print(items, random.randint(a=1, b=6), random.randrange(0, 50, step=5), random.choice(seq="abc"))
random.setstate(state)
random.shuffle(items)
print(items, state[0], len(state[1]), state[1][-2:])

original = random.Random(3)
print(copy.deepcopy(original).random() == original.random())


class Fixed(random.Random):
    def random(self):
        return 0.75


print(Fixed().randrange(7), Fixed().choice("abc"), Fixed().uniform(0, 4))
show_error(random.sample, {1, 2}, 1)
show_error(random.sample, [1], 2)
show_error(random.choices, "ab", [0, 0])
show_error(random.choice, [])
show(random.seed, (1, 2))
show(random.randint, 1)
show(original.setstate, (3, (1, 2), None))
show(random.SystemRandom().getstate)
