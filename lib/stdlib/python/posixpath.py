"""Another name for os.path."""

import os.path
import sys

sys.modules[__name__] = os.path
