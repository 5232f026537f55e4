# dialect: python
class Meter:
    def __init__(self):
        self.__scale = 10

    def base_scale(self):
        return self.__scale


class FineMeter(Meter):
    def __init__(self):
        super().__init__()
        self.__scale = 1000

    def fine_scale(self):
        return self.__scale


meter = FineMeter()
print(meter.base_scale(), meter.fine_scale())
