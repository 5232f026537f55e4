"""Lets a file that mentions pickle load. The driver adds the functions, which skip the test."""

HIGHEST_PROTOCOL = DEFAULT_PROTOCOL = 5


class PickleError(Exception):
    pass


PicklingError = UnpicklingError = PickleError
