# Random documents written with each option and read back, then read again with one byte changed.
# dialect: python
import json

from seeded import below, pick, seed

seed(1971)


def text():
    return "".join(pick('ab /"\\\n\t\x00\x1f\x7fé€𝄞') for _ in range(below(6)))


SCALARS = (
    text,
    lambda: pick((None, True, False)),
    lambda: (below(2000) - 1000) * 10 ** below(22),
    lambda: (below(2000) - 1000) / 7 * float("1e%d" % (below(60) - 30)),
)


def value(depth):
    kind = below(4) if depth else 0
    if kind < 2:
        return pick(SCALARS)()
    items = [value(depth - 1) for _ in range(below(5))]
    return items if kind == 2 else {text(): item for item in items}


for _ in range(300):
    document = value(4)
    encoded = json.dumps(
        document,
        indent=pick((None, None, 0, 1)),
        separators=pick((None, (",", ":"))),
        sort_keys=below(2),
        ensure_ascii=below(2),
    )
    print(encoded, json.loads(encoded) == document)
    for _ in range(4):
        place = below(len(encoded))
        try:
            changed = encoded[:place] + pick('[]{},:"\\u-+.0e1 ') + encoded[place + below(2) :]
            print(json.dumps(json.loads(changed)))
        except ValueError:
            print("invalid")
