"""The older name of `machine`."""

import sys

import machine

sys.modules[__name__] = machine
