class Point:
    __match_args__ = ("x", "y")
    x = y = 0


for value in 1, "a", [1, 2, 3], {"k": (1, 2), 2: None}, Point():
    match value:
        case 0 | -1.5 | 1 + 2j | None as found if found:
            continue
        case [first, *_, last] | (last, first):
            print(f"{first!a:>{last}} {last = } \N{BULLET}")
        case {"k": [a, *b], Point.x: _, **rest}:
            break
        case Point(x, y=int(y)) | [x, y, *_]:
            print(t"{x!r:{y}}" t"{f'{"x"}'}".interpolations)
        case _:
            pass

type Pair[T: int, *Ts = *(), **P = ...] = (T, Ts, P)


class Box[T](Point):
    def get[U](self, default: U = 1) -> T:
        return T, U
