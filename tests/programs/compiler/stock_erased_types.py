# Type parameters and aliases leave code that a board runs.
type Pair[T] = tuple[T, T]
type Later = Undefined
type = type
type(Later).__name__


def first[T: (int, str), *Ts, **P](items: list[T], fallback: T = 0) -> T:
    return items[0] if items else fallback


class Box[T = int]:
    def __init__(self, item: T):
        self.item = item

    async def convert[U](self, other: U) -> U: ...


class Shelf:
    class Slot[T]:
        pass


class Crate[T](Box[T], Shelf.Slot[T]):
    pass


print(first([3]), first([]), Crate("c").item, issubclass(Crate, Shelf.Slot), "Pair" in globals())
