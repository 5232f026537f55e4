# no reference: MicroPython's unix port takes these for physical addresses
import machine
import uctypes as u

words = bytearray(8)
machine.mem32[u.addressof(words)] = 0x01020304
machine.mem8[u.addressof(words) + 5] = 0x1FF
print(words, machine.mem16[u.addressof(words) + 2])
