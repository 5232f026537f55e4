"""Each folder of lib/ uses only those before it, in its includes and in its objects' symbols."""

import os
import re
import subprocess
import unittest
from pathlib import Path

LIB = Path(__file__).resolve().parents[2] / "lib"
STATIC = os.environ["LIBMPY_STATIC_LIBRARY"]

# runtime/ and object/ are one layer: the protocols and the core types are defined by each other.
LAYERS = [
    "base",
    "platform",
    "qstr gc",
    "format",
    "compile",
    "runtime object",
    "vm",
    "stdlib",
    "api",
]
RANKS = {folder: rank for rank, layer in enumerate(LAYERS) for folder in layer.split()}

# Those of ISO C and of the compiler that need no system. stdio.h is there for vsnprintf(), and
# test_library.py checks that nothing prints.
PORTABLE_HEADERS = """complex.h errno.h float.h inttypes.h limits.h math.h setjmp.h stdalign.h
    stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h emmintrin.h"""
DEPENDENCY_HEADERS = r"libmpy/\w+\.h|sanitizer/\w+\.h|(gmp|md5|pcre2|sha[12]|xxhash|zlib)\.h"

# Programs that run during the build, and are no part of the library.
BUILD_TOOLS = ["qstr/generate.c", "stdlib/freeze/compile.c"]


def sources():
    """The path of each under lib/, and its text."""
    for path in sorted(LIB.glob("*/**/*.[ch]")):
        if (name := path.relative_to(LIB).as_posix()) not in BUILD_TOOLS:
            yield name, path.read_text()


def includes(opening):
    for name, text in sources():
        for header in re.findall(rf'^\s*#\s*include {opening}(.*?)[">]', text, re.MULTILINE):
            yield name, header


def rank_of(path):
    return RANKS[path.partition("/")[0]]


def object_symbols(*options):
    """The source that each symbol's object was made from, and the symbol."""
    # Meson names an object after its source, with _ for /. Generated ones have no source here.
    origins = {f"{name.replace('/', '_')}.o": name for name, _ in sources()}
    listing = subprocess.check_output(["nm", "-A", "-P", *options, STATIC], text=True)
    for member, symbol in re.findall(r"([^/\[]+)\]: (\S+)", listing):
        if member in origins:
            yield origins[member], symbol


class Layers(unittest.TestCase):
    def assert_none(self, faults):
        if faults := sorted(set(faults)):
            self.fail("\n" + "\n".join(faults))

    def test_includes_go_one_way(self):
        self.assert_none(
            f"{name} includes {header}"
            for name, header in includes('"')
            if "/" in header and rank_of(header) > rank_of(name)
        )

    def test_linking_goes_one_way(self):
        homes = {symbol: name for name, symbol in object_symbols("--defined-only", "-g")}
        self.assertEqual({name.partition("/")[0] for name in homes.values()}, set(RANKS))
        self.assert_none(
            f"{name} uses {symbol} of {homes[symbol]}"
            for name, symbol in object_symbols("--undefined-only")
            if symbol in homes and rank_of(homes[symbol]) > rank_of(name)
        )

    def test_only_platform_includes_system_headers(self):
        self.assert_none(
            f"{name} includes <{header}>"
            for name, header in includes("<")
            if not name.startswith("platform/")
            and header not in PORTABLE_HEADERS.split()
            and not re.fullmatch(DEPENDENCY_HEADERS, header)
        )


if __name__ == "__main__":
    unittest.main()
