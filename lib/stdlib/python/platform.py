"""What is running the script. Of the host, it tells only the kind of system.

As in CPython, an empty string stands for what cannot be determined.
"""

import sys
from collections import namedtuple

uname_result = namedtuple("uname_result", "system node release version machine processor")


def python_implementation() -> str:
    return "MicroPython" if sys.implementation.name == "micropython" else sys.implementation.name


def python_version_tuple() -> tuple[str, ...]:
    return tuple([str(part) for part in sys.version_info[:3]])


def python_version() -> str:
    return ".".join(python_version_tuple())


def system() -> str:
    return "Windows" if sys.platform == "win32" else sys.platform.capitalize()


def _undetermined() -> str:
    return ""


machine = node = processor = python_compiler = release = version = _undetermined


def libc_ver() -> tuple[str, str]:
    return "", ""


def architecture() -> tuple[str, str]:
    return f"{sys.maxsize.bit_length() + 1}bit", ""


def uname() -> uname_result:
    return uname_result(system(), node(), release(), version(), machine(), processor())


def platform(aliased: bool = False, terse: bool = False) -> str:
    number = ".".join([str(part) for part in sys.implementation.version[:3]])
    return f"{python_implementation()}-{number}-{system()}"
