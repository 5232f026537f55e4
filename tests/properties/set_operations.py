# Random algebra on sets of different sizes and kinds of key.
from seeded import below, seed

seed(2024)


METHODS = """union intersection difference symmetric_difference isdisjoint issubset issuperset update
    intersection_update difference_update symmetric_difference_update""".split()
OPERATORS = "or and sub xor ior iand isub ixor eq ne lt le gt ge".split()


def summary(value):
    return (len(value), sorted(value)[::7]) if isinstance(value, set) else value


for make_key in (lambda n: n - 9, lambda n: n << 32, str, lambda n: (n % 5, n // 5)):
    for span in (3, 40, 900):
        left = set()
        for _ in range(50):
            for _ in range(below(span)):
                (left.add if below(3) else left.discard)(make_key(below(span)))
            right = [make_key(below(span)) for _ in range(below(1 + below(2 * span)))]
            if below(2):
                name = METHODS[below(len(METHODS))]
                right = (list, set, frozenset)[below(3)](right)
            else:
                name = "__%s__" % OPERATORS[below(len(OPERATORS))]
                right = set(right)
            print(name, summary(getattr(left, name)(right)), summary(left))
