# dialect: python
# Strings are scanned eight bytes at a time.
import json

from checks import attempt

for size in range(20):
    for filler in "a!#[]\x7fé":
        run = filler * size
        for ending in ("", '"', "\\", "\n"):
            value = {run + ending: [run + ending + run], "": size}
            assert json.loads(json.dumps(value, ensure_ascii=False)) == value
        assert attempt(json.loads, f'"{run}\x1f{run}"') == attempt(json.loads, '"' + run) == "ValueError"
print(json.loads('{"abcde": 1, "aXcYe": 2, "abcde": 3}'))
