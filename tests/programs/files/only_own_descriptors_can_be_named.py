# no reference: CPython lets a script use any descriptor of its process
import errno
import os

from checks import raises

with open("f", "w") as file:
    number = file.fileno()
    print(raises(OSError, os.close, number).errno == errno.EBADF)
for action in (open, os.fstat, os.fsync, os.close, lambda fd: os.read(fd, 1)):
    print({raises(OSError, action, fd).errno for fd in (-1, 3, 4, number, 2**70)} == {errno.EBADF})

with open(1, "w") as output:
    output.write("to the host\n")
os.write(1, b"still open\n")
