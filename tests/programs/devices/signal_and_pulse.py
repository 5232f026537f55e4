import machine
from checks import show


class Recorded(machine.PinBase):
    def __init__(self, levels):
        self.levels = levels

    def value(self, level=None):
        if level is None:
            return self.levels.pop(0) if len(self.levels) > 1 else self.levels[0]
        self.levels[0] = level


pin = Recorded([0])
lamp = machine.Signal(pin, invert=True)
lamp.off()
print(pin.levels, lamp())
lamp("any true value")
print(pin.levels, lamp.value())

print(machine.time_pulse_us(Recorded([0, 0, 1, 1, 0]), 1) >= 0)
show(machine.time_pulse_us, Recorded([0]), 1, 50)
show(machine.time_pulse_us, Recorded([1]), 1, 50)
