"""`-m unittest`: runs the tests that are named, or those that discovery finds."""

import sys

from .main import main

sys.argv[0] = "python -m unittest"
main(module=None)
