"""The interfaces of the two packages called mpy_cross: MicroPython's own, and the one on PyPI.

A build script changes `import mpy_cross` to `from libmpy import mpy_cross`. The parameters called
`mpy_cross`, which named the executable, are accepted and ignored.
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, overload

from . import _mpyc, version
from ._mpyc_options import HELP, CommandLine
from .errors import Error

NATIVE_ARCH_NONE = ""
NATIVE_ARCH_X86 = "x86"
NATIVE_ARCH_X64 = "x64"
NATIVE_ARCH_ARMV6 = "armv6"
NATIVE_ARCH_ARMV6M = "armv6m"
NATIVE_ARCH_ARMV7M = "armv7m"
NATIVE_ARCH_ARMV7EM = "armv7em"
NATIVE_ARCH_ARMV7EMSP = "armv7emsp"
NATIVE_ARCH_ARMV7EMDP = "armv7emdp"
NATIVE_ARCH_XTENSA = "xtensa"
NATIVE_ARCH_XTENSAWIN = "xtensawin"
NATIVE_ARCH_RV32IMC = "rv32imc"
NATIVE_ARCH_RV64IMC = "rv64imc"
NATIVE_ARCHS = {name: arch for name, arch in globals().items() if name.startswith("NATIVE_ARCH_")}

_Path = str | os.PathLike[str]


class CrossCompileError(Exception):
    """Holds what mpy-cross would have printed."""


def mpy_version(mpy_cross: object = None) -> tuple[int, int]:
    """The version and sub-version of the files that are written."""
    return 6, 3


def compile(
    src: _Path,
    dest: _Path | None = None,
    src_path: str | None = None,
    opt: int | None = None,
    march: str | None = None,
    mpy_cross: object = None,
    extra_args: Sequence[str] | None = None,
) -> None:
    """Compiles the file `src` to `dest`, storing `src_path` as its name."""
    if not src:
        raise ValueError("src is required")
    if not os.path.exists(src):
        raise CrossCompileError(f"Input .py file not found: {src}.")
    arguments: list[_Path] = []
    arguments += ["-s", src_path] if src_path else []
    arguments += ["-o", dest] if dest else []
    arguments += [f"-march={march}"] if march else []
    arguments += [f"-O{opt}"] if opt is not None else []
    _run_here([*arguments, *(extra_args or []), src])


@overload
def run(*args: _Path, **options: Any) -> "subprocess.Popen[Any]": ...
@overload
def run(args: list[Any] | tuple[_Path, ...], mpy_cross: object = None) -> str: ...


def run(*words: Any, **options: Any) -> "str | subprocess.Popen[Any]":
    """Does what mpyc does with a command line.

    Given the arguments in one list, it works in this process, and returns what would be printed.
    Given them one by one, it returns a child process, and `options` are those of Popen.
    """
    if "args" in options or (words and not isinstance(words[0], str | os.PathLike)):
        return _run_here(*words, **options)
    # The child must find this package even if only this process's sys.path leads to it.
    program = (
        f"import sys; sys.path[0] = {str(Path(__file__).resolve().parents[1])!r}; "
        "from libmpy import mpy_cross; mpy_cross._main()"
    )
    return subprocess.Popen([sys.executable, "-c", program, *words], **options)


def _run_here(args: Sequence[_Path], mpy_cross: object = None) -> str:
    try:
        line = CommandLine(os.fspath(word) for word in args)
        if line.question == "--version":
            return "libmpy {}; mpy-cross emitting mpy v{}.{}\n".format(version(), *mpy_version())
        return HELP if line.question else _mpyc.execute(line)
    except _mpyc.Failed as failure:
        raise CrossCompileError("".join(failure.args)) from None
    except (Error, OSError, ValueError) as problem:
        raise CrossCompileError(f"{problem}\n") from problem


def _main() -> None:
    try:
        print(_run_here(sys.argv[1:]), end="")
    except CrossCompileError as failure:
        sys.exit(str(failure).rstrip("\n"))


if __name__ == "__main__":
    _main()
