"""The tests of the functions that CPython's posixpath and ntpath share."""

from os.path import *  # noqa: F403
