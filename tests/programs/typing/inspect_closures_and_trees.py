# inspect.getclosurevars() and getclasstree().
# dialect: python
import inspect

LIMIT = 3


def make(step):
    return lambda value: min(value + step, LIMIT, absent)  # noqa: F821


class Animal:
    pass


class Pet:
    pass


class Dog(Animal, Pet):
    pass


print(inspect.getclosurevars(make(2)))
for unique in False, True:
    print(inspect.getclasstree([Dog, Pet, Animal], unique))
