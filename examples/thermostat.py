"""Firmware for a thermostat, and a day of testing it: mpyrun -X board examples/thermostat.py"""

import time

import virtualboard
from machine import I2C, WDT, Pin

HOUR_MS = 3_600_000


def firmware() -> None:
    sensors, heater, watchdog = I2C(0), Pin(15, Pin.OUT), WDT(timeout=90_000)
    while True:
        try:
            heater.value(sensors.readfrom_mem(0x48, 0, 1)[0] < 20)
        except OSError:
            heater.off()
        watchdog.feed()
        time.sleep(60)


def set_temperature(celsius: int) -> None:
    sensor.memory[0] = celsius


sensor = virtualboard.i2c(0).attach(0x48, virtualboard.Registers())
set_temperature(22)
virtualboard.after(6 * HOUR_MS, set_temperature, 17)
virtualboard.after(9 * HOUR_MS, virtualboard.i2c(0).detach, 0x48)
virtualboard.run(firmware, 24 * HOUR_MS)

for ms, level in virtualboard.pin(15).history:
    print(f"heater {'on' if level else 'off'} after {ms // HOUR_MS} hours")
