"""Which asyncio to follow where MicroPython's and CPython's conflict. See doc/dialects.md."""

import sys

IS_BOARD = sys.implementation.name == "micropython"
