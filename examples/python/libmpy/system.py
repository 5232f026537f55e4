"""What a script may reach outside its VM."""

from enum import IntFlag


class Grant(IntFlag):
    """The parts of the real system that a VM may use: the MPY_GRANT_ bits of vm.h."""

    NONE = 0
    FILES = 1
    CLOCK = 2
    ENTROPY = 4
    ENVIRONMENT = 8
    NATIVE = 16
    NETWORK = 32
