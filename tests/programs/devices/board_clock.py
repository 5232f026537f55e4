# no reference: MicroPython has no virtual board
# no gcstress
import virtualboard as board

import asyncio
import datetime
import machine
import select
import time
from machine import RTC, WDT, Timer

time.sleep(3600)
print(time.ticks_ms(), time.localtime()[:6], datetime.datetime.now().hour)
RTC().datetime((2030, 2, 28, 0, 23, 59, 59, 0))
time.sleep_ms(1000)
print(RTC().datetime()[:7], time.strftime("%F"), time.mktime(time.localtime()) == int(time.time()))

print("timers fire during sleeps, polling and empty loops")
board.reset()
ticks = []
timer = Timer(0, period=250, callback=lambda _: ticks.append(time.ticks_ms()))
time.sleep_ms(600)
while time.ticks_ms() < 1100:
    pass
while len(ticks) < 6:
    pass
Timer(0, mode=Timer.ONE_SHOT, freq=2, callback=lambda _: ticks.append("once"))
select.poll().poll(5000)
print(ticks, time.ticks_ms())

print("interrupts wait while they are disabled")
board.reset()
Timer(period=10, callback=lambda t: print("handled at", time.ticks_ms(), t.deinit()))
state = machine.disable_irq()
time.sleep_ms(35)
machine.enable_irq(state)

print("asyncio")
board.reset()


async def wake(name, seconds):
    await asyncio.sleep(seconds)
    print(name, time.ticks_ms())


async def main():
    flag = asyncio.ThreadSafeFlag()
    Timer(mode=Timer.ONE_SHOT, period=1234, callback=lambda _: flag.set())
    await flag.wait()
    print("flag", time.ticks_ms())
    await asyncio.gather(wake("day", 86400), wake("hour", 3600))
    await asyncio.Event().wait()


board.run(lambda: asyncio.run(main()), 100_000_000)
print(time.ticks_ms())

print("resets")
board.reset()


def hangs():
    watchdog = WDT(timeout=2000)
    time.sleep(1.5)
    watchdog.feed()
    while True:
        pass


def sleeps():
    WDT(timeout=100)
    RTC().memory(b"kept")
    machine.deepsleep(60_000)


for firmware in hangs, sleeps, machine.reset:
    try:
        firmware()
    except board.Reset as reset:
        print(reset, time.ticks_ms(), reset.cause == machine.reset_cause(), RTC().memory())

rtc = RTC()
rtc.irq(trigger=RTC.ALARM0, handler=lambda _: print("alarm", time.ticks_ms()))
rtc.alarm(RTC.ALARM0, 500)
print(rtc.alarm_left())
machine.lightsleep()
