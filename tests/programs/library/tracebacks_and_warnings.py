# dialect: python
# no gcstress
import traceback
import warnings


def descend(depth):
    if depth == 0:
        raise KeyError("bottom")
    descend(depth - 1)


try:
    try:
        descend(6)
    except KeyError as error:
        error.add_note("a note")
        raise ExceptionGroup("both", [ValueError(1), TypeError(2)]) from error
except ExceptionGroup as group:
    print([(frame.name, frame.lineno) for frame in traceback.extract_tb(group.__cause__.__traceback__, -2)])
    for line in traceback.format_exc().splitlines():
        if not line.lstrip(" |").startswith(("File", "raise", "descend", "~")):
            print(line)


@warnings.deprecated("use new")
def old():
    pass


for action in "default", "always", "ignore":
    with warnings.catch_warnings(record=True, action=action) as caught:
        for _ in range(2):
            old()
    print(action, [(str(each.message), each.category.__name__, each.lineno) for each in caught])

with warnings.catch_warnings():
    warnings.filterwarnings("error", "USE")
    try:
        old()
    except DeprecationWarning as error:
        print("raised", error)

# needs re
