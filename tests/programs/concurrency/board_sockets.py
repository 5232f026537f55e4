# A board's socket is also a file, and poll() gives back the objects.
# no reference: MicroPython's sockets have no socketpair() and no getsockname()
import micropython
import select
import socket

from checks import show

left, right = socket.socketpair()
print(left.makefile("rwb") is left, left.write("one\ntwo\n"), left.write(b"..three..", 2, 5))
buffer = bytearray(4)
print(right.readline(), right.read(2), right.readinto(buffer, 3), buffer)
right.setblocking(False)
print(right.readline(), right.read(1), right.readline(), right.readinto(buffer))
right.settimeout(0.001)
try:
    right.read(1)
except OSError as error:
    print(type(error).__name__, len(error.args))

ring = micropython.RingIO(2)
poller = select.poll()
poller.register(ring)
poller.register(right, select.POLLIN)
for _ in range(3):
    print([(each is ring, events) for each, events in poller.poll(0)])
    ring.write(b"x")
poller.unregister(ring)
micropython.schedule(left.write, b"!")
print(poller.poll() == [(right, select.POLLIN)])

# An option that is not listed could hold an address in the host's memory.
show(left.setsockopt, socket.SOL_SOCKET, 26, bytes(16))
show(socket.socket, socket.AF_UNIX)
show(poller.register, object())
