# Indexing, slicing, appending and slice assignment.
from array import array

from checks import outcome
from seeded import below, pick, seed

seed(3)


def random_slice(length):
    ends = [pick((None, below(2 * length + 7) - length - 3)) for _ in range(2)]
    return Slicer()[ends[0] : ends[1] : pick((None, None, 1, -1, 2, -2, 7, -40, 2**62))]


class Slicer:
    def __getitem__(self, key):
        return key


def assign(sequence, key, value):
    sequence[key] = value


def delete(sequence, key):
    del sequence[key]


# Strings that grow from one another share their buffers.
for alphabet in ("abc", "abcdefghijklmnopqrstuvwxyz" * 8 + "é", "aé€😀"):
    family = [""]
    for _ in range(250):
        parent = family[-1] if below(4) else pick(family)
        family.append(parent + "".join([pick(alphabet) for _ in range(below(25))]))
        text = pick(family[-30:])
        index = below(2 * len(text) + 3) - len(text) - 1
        print(len(text), outcome(lambda: text[index]), ascii(text[random_slice(len(text))][-50:]))
        print(text.encode()[random_slice(len(text))][:20], hash(text) == hash("".join(list(text))))

for make in (bytearray, lambda items: array("h", items), lambda items: array("Q", items)):
    for _ in range(300):
        sequence = make([below(256) for _ in range(below(12))])
        key = random_slice(len(sequence))
        size = pick((len(sequence[key]), below(5)))
        value = pick((make([below(256) for _ in range(size)]), sequence))
        print(sequence[key], outcome(assign, sequence, key, value), sequence)
        key = pick((random_slice(len(sequence)), below(20) - 10))
        print(outcome(delete, sequence, key), sequence)
