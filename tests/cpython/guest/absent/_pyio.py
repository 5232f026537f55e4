"""The tests of io derive their classes from those for CPython's second implementation."""

from io import *  # noqa: F403
