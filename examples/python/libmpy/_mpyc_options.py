"""The command line of mpyc, which includes that of mpy-cross."""

import platform
import re
from collections.abc import Iterable, Iterator
from typing import Any

_HOST_ARCHS = {"x86_64": "x64", "i686": "x86"}
_ARCH_FLAGS = {"zba": 1, "zcmp": 2}
_MOST_JOBS = 1024

_LONG_NAMES = {"-g": "--debug-info", "-h": "--help", "-j": "--jobs", "-q": "--quiet"}
_WITH_VALUE = ("-o", "-s", "-X", "-m", "--dialect", "--jobs", "--target")

# The options that only set a keyword of libmpy.compile().
_SWITCHES = {
    "--debug-info": ("debug_info", True),
    "--for-libmpy": ("for_libmpy", True),
    "--no-annotations": ("annotations", False),
    "--no-docstrings": ("docstrings", False),
    "--strict": ("strict", True),
    "-X no-source-lines": ("source_lines", False),
    "-X source-lines": ("source_lines", True),
}
_ALL_LONG = [
    name for name in (*_SWITCHES, *_WITH_VALUE, "--help", "--quiet", "--version") if name[1] == "-"
]

HELP = f"""usage: python -m libmpy.mpy_cross [OPTION]... FILE|DIRECTORY...
Compile Python source to .mpy files. It has these options of mpyc(1):
  -o PATH, -s NAME, -O[LEVEL], -X emit=KIND, -X no-source-lines, -X source-lines, -X heapsize=N,
  -march=ARCH, -march-flags=FLAGS, -msmall-int-bits=N, -v,
  {", ".join(sorted(_ALL_LONG))}
"""


def _number(text: str) -> int:
    """Takes C's spellings and Python's."""
    if not text[:1].isdigit():
        raise ValueError(f"expected a number, not {text!r}")
    return int(text, 8 if re.fullmatch(r"0\d+", text) else 0)


def _arch_flags(text: str) -> int:
    names = set(text.split(","))
    if names <= _ARCH_FLAGS.keys():
        return sum(_ARCH_FLAGS[name] for name in names)
    if not text[:1].isdigit():
        raise ValueError("unrecognised arch flags")
    return _number(text)


def _arch(name: str) -> str:
    if name == "none":
        raise ValueError("none is not an architecture")
    return {"debug": "none", "host": _HOST_ARCHS.get(platform.machine(), name)}.get(name, name)


def _next_value(option: str, words: Iterator[str]) -> str:
    value = next(words, None)
    if value is None:
        raise ValueError(f"{option} needs a value")
    return value


def _long_option(word: str, words: Iterator[str]) -> tuple[str, str]:
    start, equals, value = word.partition("=")
    names = [name for name in _ALL_LONG if name.startswith(start)]
    if len(names) != 1 or (equals and names[0] not in _WITH_VALUE):
        raise ValueError(f"unknown option {word}")
    return names[0], _next_value(word, words) if names[0] in _WITH_VALUE and not equals else value


def _short_options(word: str, words: Iterator[str]) -> Iterator[tuple[str, str]]:
    for position, letter in enumerate(word[1:], 2):
        name, rest = _LONG_NAMES.get(f"-{letter}", f"-{letter}"), word[position:]
        if name in ("-o", "-s") and rest:
            raise ValueError(f"unknown option {word}")
        if name == "-O" or name in _WITH_VALUE:
            yield name, rest if rest or name == "-O" else _next_value(name, words)
            return
        yield name, ""


class CommandLine:
    """What some arguments ask for. Bad ones raise ValueError."""

    def __init__(self, arguments: Iterable[str]) -> None:
        self.inputs: list[str] = []
        self.output: str | None = None
        self.source_name: str | None = None
        self.options: dict[str, Any] = {}  # For libmpy.compile().
        self.is_quiet = False
        self.question: str | None = None  # "--help" or "--version", in place of compiling.
        words = iter(arguments)
        while not self.question and (word := next(words, None)) is not None:
            self._take_word(word, words)

    def _take_word(self, word: str, words: Iterator[str]) -> None:
        if word == "--":
            self.inputs += words
        elif word == "-" or not word.startswith("-"):
            self.inputs.append(word)
        elif word.startswith("--"):
            self._take_option(*_long_option(word, words))
        else:
            for name, value in _short_options(word, words):
                self._take_option(name, value)

    def _take_option(self, name: str, value: str) -> None:
        if name in ("-X", "-m"):
            keyword, equals, value = value.partition("=")
            name += (" " if name == "-X" else "") + keyword + equals
        match name:
            case "-o" if value:
                self.output = value
            case "-s":
                self.source_name = value
            case "--quiet":
                self.is_quiet = True
            case "--help" | "--version":
                self.question = name
            case "--jobs" if not 1 <= _number(value) <= _MOST_JOBS:
                raise ValueError(f"--jobs takes a number from 1 to {_MOST_JOBS}")
            case "-X heapsize=" if not re.fullmatch(r"(?i)(0x[\da-f]+|\d+)w?[km]?", value):
                raise ValueError(f"expected a size, not {value!r}")
            case "-v" | "--jobs" | "-X heapsize=":
                pass
            case _:
                self._take_compiler_option(name, value)

    def _take_compiler_option(self, name: str, value: str) -> None:
        match name:
            case "-O" if value[:1].isdigit():
                self.options["opt"] = int(value[0])
            case "-O":
                self.options["opt"] = 1 + len(value) - len(value.lstrip("O"))
            case "-X emit=":
                self.options["emit"] = value
            case "--dialect":
                self.options["dialect"] = value
            case "--target":
                self.options.update(target=_number(value), arch=None, arch_flags=None)
            case "-march=":
                self.options["arch"] = _arch(value)
            case "-march-flags=":
                self.options["arch_flags"] = _arch_flags(value)
            case "-msmall-int-bits=" if _number(value) != 0:
                self.options["small_int_bits"] = _number(value)
            case _ if name in _SWITCHES:
                self.options.update([_SWITCHES[name]])
            case _:
                raise ValueError(f"unknown option {name}{value}")
