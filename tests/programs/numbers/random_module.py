# Seeded with an int, the module random gives the numbers that CPython's does.
# needs hashlib
import random

from checks import evaluator


def first(seed):
    random.seed(seed)
    return random.getrandbits(32)


def shuffled(items):
    random.shuffle(items)
    return items


show = evaluator(globals())


show('first(None) != first(None)', "first('text') == first('text')", 'first(0)', 'first(-5)', 'first(1 << 32)', 'first(3**20000)', 'first(1.5 * 2)')
show('random.random()', 'random.uniform(-5, 5)', '[random.getrandbits(n) for n in (0, 1, 33, 64, 65, 130)]', 'sum(random.getrandbits(8) for _ in range(700))')
show('random.randrange(10)', 'random.randrange(-9, 9)', 'random.randrange(100, 0, -7)', 'random.randrange(1 << 100)', 'random.randint(5, 5)', 'random.randint(-(1 << 62), 1 << 62)')
show("random.choice('abcdef')", 'random.choice(range(1000))', 'shuffled(list(range(12)))', 'shuffled([])', 'shuffled((1, 2))')
show('random.randrange(0)', 'random.randrange(1, 5, -1)', 'random.randrange(1, 5, 0)', 'random.randrange(1.5)', 'random.randint(2, 1)', 'random.choice([])', 'random.getrandbits(-1)')
