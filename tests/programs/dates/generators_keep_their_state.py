# dialect: python
# Small enough to run with a collection at every allocation.
import random
import time

from checks import show

random.seed(9)
before = random.random()
generators = [random.Random(9) for _ in range(3)]
print([generator.random() == before for generator in generators])
print(random.getstate() == generators[0].getstate(), generators[1].getrandbits(200))
version, words, spare = generators[2].getstate()
for broken in (words[:-1] + (625,), words[:-1] + (-1,), ("a",) * 625, list(words), words[1:]):
    show(generators[2].setstate, (version, broken, spare))
print(generators[2].random() == random.random())
show(random.Random.random, object())
show(time.struct_time.__new__, int, range(9))
