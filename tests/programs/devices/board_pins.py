# no reference: MicroPython has no virtual board
import virtualboard as board

import machine
import time
from checks import show
from machine import ADC, PWM, Pin, Signal

button = Pin(4, Pin.IN, Pin.PULL_UP)
button.irq(lambda pin: print(pin, "fell at", time.ticks_ms()), Pin.IRQ_FALLING)
for ms, level in (10, 0), (20, None), (30, 0):
    board.after(ms, board.pin(4).drive, level)
time.sleep_ms(50)
print(button(), Pin(4).pull() == Pin.PULL_UP, board.pin(4).history)

led = Signal("LED", Pin.OUT, invert=True)
led.off()
time.sleep_ms(5)
Pin.board.LED.toggle()
print(led.value(), board.pin("LED").history)

shared = Pin(5, Pin.OPEN_DRAIN, value=1)
levels = [shared()]
board.pin(5).drive(0)
print(levels + [shared()])

# A distance sensor answers the end of a trigger pulse with an echo.
echo = board.pin(7)
board.pin(6).watch(lambda high: high or (board.after(0.2, echo.drive, 1), board.after(1, echo.drive, 0)))
trigger = Pin(6, Pin.OUT, value=1)
trigger.off()
print(round(machine.time_pulse_us(Pin(7), 1), -1), machine.time_pulse_us(Pin(7), 1, 100))

board.pin(26).voltage = 0.825
print(ADC(Pin(26)).read_u16(), ADC(26).read_uv(), ADC(26).read())

servo = PWM(Pin(9), freq=50, duty_ns=1_500_000)
print(servo.freq(), servo.duty_u16(), board.pin(9).frequency, board.pin(9).duty)
servo.deinit()
print(board.pin(9).frequency)

show(Pin, 1.5)
show(Pin, 1, 99)
show(servo.freq, 0)
