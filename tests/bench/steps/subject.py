"""The side of the step audit that runs in the VM under test. It makes arguments and calls."""

# The values to pass, for a size `n` in bytes and `m` in items. Those with a * also go in threes.
VALUES = r"""
* 'a' * n
  'é' * (n // 2)
  'ab c\n' * (n // 5)
  ' ' * n
  '1' * n
  'a' * (n // 2) + 'b' + 'a' * 99
  '%%{{\\"&' * (n // 7)
  'x' * n + 'B'
  'x=[1]\n' * (m // 4)
  '[' + '1.5,"a",{},' * (m // 4) + '0]'
  '%d.%df' % (n, n)
  '%%%dd{:%d,}' % (n, n)
  '%ds' % n
* 'a'
  ''
* b'a' * n
  b'\xc3\xa9 \n' * (n // 4)
* b'a'
* bytearray(n)
  load('array').array('d', bytes(n))
  memoryview(bytearray(n))
  load('io').BytesIO(bytes(n))
  load('io').StringIO('é' * (n // 2))
* (1 << 8 * n) - 1
  -1 << 8 * n
* n
* 1
  -n
  1e300
  None
  slice(1, None, 2)
* list(range(m, 0, -1))
  [str(i) for i in range(m)]
  [0.5] * m
  [(i, i) for i in range(m)]
  ('',) * m
  dict.fromkeys(map(str, range(m)))
  set(range(m))
  range(n)
* (lambda *a, **k: 0)
""".strip("\n").split("\n")

values = {}
sizes = {}
receiver_source = None


def load(name):
    module = __import__(name)
    for part in name.split(".")[1:]:
        module = getattr(module, part)
    return module


def public_names(thing):
    return " ".join(name for name in dir(thing) if name[0] != "_")


def kind_of(thing):
    """What the auditor needs to know of a result: "@" for an iterator, and a name for its type."""
    if isinstance(thing, BaseException):
        return "an exception with %d attributes" % len(dir(thing))
    return "@" * hasattr(thing, "__next__") + type(thing).__name__


def language_of(thing):
    """Returns "Python" or "C" for a callable, and "" for anything else."""
    parts = [getattr(thing, name, None) for name in ("__func__", "__init__", "__new__")]
    is_python = any(hasattr(part, "__code__") for part in [thing, *parts])
    return "" if not callable(thing) else "Python" if is_python else "C"


def extent(thing):
    try:
        return thing.tell() if hasattr(thing, "tell") else len(thing)
    except Exception:
        return None


def value(source):
    """It is made again if a call has visibly used it up or changed its size."""
    if source not in values or extent(values[source]) != sizes[source]:
        values[source] = eval(source)
        sizes[source] = extent(values[source])
    return values[source]


def choose(size, source, receiver):
    global n, m, target, receiver_source
    n, m, receiver_source = size, size // 16, receiver
    target = eval(source)
    if receiver:
        value(receiver)
    return ""


def prepare(repeats, drains, *picks):
    arguments = [value(VALUES[pick][2:]) for pick in picks]
    if receiver_source:
        arguments.insert(0, value(receiver_source))

    def attempt():
        """Returns "ok", "arity" if there were too many or too few arguments, or "raised"."""
        global result
        for _ in range(repeats):
            try:
                result = target(*arguments)
                for _ in result if drains else ():
                    pass
                outcome = "ok"
            except TypeError as error:
                text = error.args[0][:100] if error.args and type(error.args[0]) is str else ""
                is_arity = "argument" in text and ("takes" in text or "missing" in text)
                outcome = "arity" if is_arity else "raised"
            except BaseException:
                outcome = "raised"
        return outcome

    return attempt


def take_kind():
    global result
    kind, result = kind_of(result), None
    return kind
