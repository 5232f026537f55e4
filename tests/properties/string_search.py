# Searches in repetitive text, where the simple method gives way to the linear one.
from checks import outcome
from seeded import below, pick, seed

seed(2)


def mutated(text, count):
    for _ in range(count):
        at = below(len(text))
        text = text[:at] + pick("abc") + text[at + 1 :]
    return text


for _ in range(1500):
    unit = "".join([pick("aab") for _ in range(1 + below(5))])
    needle = mutated(unit * (20 + below(60)) + unit[: below(3)], below(3))
    pieces = [mutated(unit * (50 + below(200)), below(8)) for _ in range(3)]
    haystack = pick((needle, needle, mutated(needle, 1))).join(pieces)
    print(haystack.find(needle), haystack.rfind(needle), haystack.count(needle))
