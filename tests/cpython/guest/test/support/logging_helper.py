"""Stands in for test.support.logging_helper."""

import logging


class TestHandler(logging.Handler):
    def __init__(self, matcher):
        super().__init__()
        self.matcher = matcher
        self.buffer = []

    def emit(self, record):
        self.format(record)
        self.buffer.append(vars(record))

    def matches(self, **wanted):
        return any(self.matcher.matches(record, **wanted) for record in self.buffer)
