# dialect: python
_Meter__limit = 3


class Meter:
    __count = 0
    __typed: int

    def __init__(self, __scale=10, *, __offset=1):
        self.__scale = __scale + __offset
        self.__plain__ = __limit

    def __hidden(self):
        global __seen
        __seen = [self.__scale for __i in range(2)]
        return dict(__key=(lambda: self.__scale)())

    def show(self):
        self.__scale += 1
        return self.__hidden()

    class __Inner:
        __deep = 1


class _Fine(Meter):
    def __init__(self):
        super().__init__()
        self.__scale = 1000


class __:
    __kept = 1


meter = _Fine()
print(meter.show(), meter.__dict__, _Meter__seen)
print([name for name in Meter.__dict__ if name.startswith("_M")], Meter.__annotations__)
print(Meter._Meter__hidden.__name__, Meter._Meter__Inner._Inner__deep, __.__kept)
print(Meter.__init__.__kwdefaults__, Meter.__init__.__code__.co_varnames)
