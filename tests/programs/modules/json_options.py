# dialect: python
import io
import json

from checks import show


class Count(int):
    def __repr__(self):
        return "not JSON"


value = {"b": [1, 2.5, None, [], {}], "a": ("é𝄞\x7f\n", True), "c": 2**70}
print(json.dumps(value))
print(json.dumps(value, indent=2, sort_keys=True))
print(json.dumps(value, indent="\t", ensure_ascii=False, separators=(";", "=")))
print(json.dumps({1.5: Count(3), None: float("nan"), False: [float("inf"), -float("inf")]}))
print(json.dumps([{1}, range(2)], default=list))
show(json.dumps, object())
show(json.dumps, {(1,): 2})
show(json.dumps, object(), default=lambda same: same)
show(json.dumps, 1, separators=(",",))

shared = [1]
print(json.dumps([shared, [shared, [shared]]]))
ring = inner = []
for _ in range(5):
    inner.append({"next": []})
    inner = inner[0]["next"]
inner.append(ring[0])
show(json.dumps, ring)

for text in (
    '[-0, -0.0, 1E2, 1e-2, 123456789012345678, -1234567890123456789012, NaN, -Infinity]',
    r'"\ud834\udd1e \/ \b\f\u00E9"',
    b' {"k": 1, "k": 2, "\\u006b2": 3} ',
    "01", "1.", "-", ".5", "1e", "+1", "[1,]", "[1 2]", '{"a" 1}', '{"a":1,}', "{1:2}", "nul",
    '"\n"', r'"\x"', r'"\u12"', '"open', "Inf", "", "1\0", 5,
):
    show(json.loads, text)
print([hex(ord(c)) for c in json.loads(r'"\ud800\u0041\udc00\ud800\n"')])
print(json.loads('[{"a": {"b": 1}}]', object_hook=sorted))

file = io.StringIO()
json.dump(value, file)
file.seek(0)
print(json.load(file)["c"])
