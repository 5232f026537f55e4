# The hooks, JSONEncoder and JSONDecoder, and where an error is.
# dialect: python
import io
import json
from json.decoder import JSONDecodeError

from checks import raises, show_error

for text in (
    *("", "[1,\n é]", '{"é": 1,\n}', "[1,]", "[1 2]", "{'a': 1}", '{"a" 1}', "1 2", "1.", "-"),
    *('"a', '"a\\', '"\\x"', '"\\u12"', '"a\tb"', "nul", "\ufeff1"),
):
    error = raises(JSONDecodeError, json.loads, text)
    print(error.msg, error.pos, error.lineno, error.colno, error.doc == text, "|", error)

text = '{"a": [1, 2.50, NaN], "a": {}}'
print(json.loads(text, parse_int=str, parse_float=str, parse_constant=len, object_pairs_hook=list))
print(repr(json.loads('"a\tb"', strict=False)), json.JSONDecoder().raw_decode('é ["é"] x', 2))
print([json.loads('["é"]'.encode(name)) for name in ("utf-8-sig", "utf-16", "utf-32-be")])


class SetEncoder(json.JSONEncoder):
    def __init__(self, *, tag, **options):
        super().__init__(**options)
        self.tag = tag

    def default(self, o):
        return {self.tag: sorted(o)} if isinstance(o, set) else super().default(o)


class SetDecoder(json.JSONDecoder):
    def __init__(self, tag):
        super().__init__(object_hook=lambda d: set(d[tag]) if tag in d else d)


file = io.StringIO()
json.dump({"b": {2, 1}, "a": None}, fp=file, cls=SetEncoder, tag="set", indent=1, sort_keys=True)
print(file.getvalue(), json.loads(file.getvalue(), cls=SetDecoder, tag="set"))
print(json.dumps({(1,): 1, 2.5: 2, None: 3}, skipkeys=True))
show_error(json.dumps, 1j, cls=SetEncoder, tag="")
show_error(json.dumps, [float("inf")], allow_nan=False)
show_error(json.dumps, {(1,): 1})
show_error(json.dumps, b"a")
