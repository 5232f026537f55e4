# no reference: MicroPython has no virtual board
# no gcstress
import virtualboard as board

import asyncio
import errno
import time
from checks import raises, show
from machine import I2C, SPI, UART, Pin, SoftI2C

print("I2C")
memory = board.i2c(1).attach(0x50, board.Registers(1024, addrsize=16))
i2c = I2C(1, scl=Pin(1), sda=Pin(0), freq=100_000)
i2c.writeto_mem(0x50, 0x123, b"abc", addrsize=16)
print(time.ticks_us(), i2c.scan(), memory.memory[0x123:0x126])
print(i2c.readfrom_mem(0x50, 0x124, 1, addrsize=16), i2c.readfrom(0x50, 1), board.i2c(1).sent)
print(raises(OSError, i2c.writeto, 0x51, b"").errno == errno.EIO)

soft = SoftI2C(Pin(3), Pin(2))
print(raises(OSError, soft.readfrom, 0x50, 1).errno == errno.ENODEV)
board.i2c(scl=3).attach(0x20, board.Registers())
soft.start()
print(soft.write(b"\x40\x07z"))
soft.start()
print(soft.write(b"\x42"))
soft.stop()
print(soft.readfrom_mem(0x20, 7, 1))

print("SPI")


class Shouts:
    def exchange(self, data):
        return data.upper()


select = Pin(10, Pin.OUT, value=1)
board.spi(0).attach(Shouts(), cs=10)
spi = SPI(0, 8_000_000, polarity=1)
reply = bytearray(2)
for level in 1, 0:
    select(level)
    spi.write_readinto(b"hi", reply)
    print(reply)
print(spi.read(2, ord("a")), board.spi(0).sent, board.spi(0).settings["polarity"])
show(spi.write_readinto, b"abc", reply)
show(spi.write, 3)

print("UART")
board.reset()
uart = UART(2, 9600, timeout=100, timeout_char=10)
print(uart.read(), time.ticks_ms())
board.after(50, board.uart(2).feed, b"one\ntw")
board.after(55, board.uart(2).feed, b"o")
print(uart.readline(), uart.any(), uart.readline(), time.ticks_ms())
uart.irq(lambda port: print("idle", port.read(2)), UART.IRQ_RXIDLE)
board.uart(2).feed("ok")


class Modem:
    def write(self, data):
        board.after(2000, board.uart(0).feed, b"OK " + data)


async def ask():
    port = UART(0, 115200)
    writer = asyncio.StreamWriter(port, {})
    writer.write(b"AT\n")
    await writer.drain()
    print(await asyncio.StreamReader(port).readline(), time.ticks_ms(), board.uart(0).sent)


board.reset()
board.uart(0).attach(Modem())
asyncio.run(ask())
