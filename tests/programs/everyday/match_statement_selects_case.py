# for libmpy
def describe(packet):
    match packet:
        case 0:
            return "idle"
        case [kind, *rest]:
            return "%s with %d" % (kind, len(rest))
        case {"error": code} if code > 0:
            return "error %d" % code
        case _:
            return "unknown"


for packet in 0, ["data", 1, 2], {"error": 7}, None:
    print(describe(packet))
