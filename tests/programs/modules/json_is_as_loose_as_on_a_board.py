# What a board reads and writes, though it is not JSON.
import json

from checks import show

for text in ("[1, 2,]", '{"a": 1,}', "{1: 2}", "01", "1.", '"a\nb"', b"[1]\0\0", "[1", "{a: 1}"):
    show(json.loads, text)
print(json.dumps({(1, 2): b"x"}), json.dumps([{3}, bytearray(b"a")]))
try:
    json.loads("?")
except ValueError as error:
    print(type(error).__name__)
