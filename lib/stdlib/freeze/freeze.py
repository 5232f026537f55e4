"""Turn a folder of modules into C data: `freeze.py COMPILER FOLDER OUTPUT DEPFILE [--deflate]`.

OUTPUT defines the table that vm/import/frozen.h describes. DEPFILE names the folders as well as
the files, so that the build notices a new module.
"""

import ast
import re
import subprocess
import sys
import zlib
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

EXPORTS = re.compile(r"^__all__ = (\[.*?\])", re.MULTILINE | re.DOTALL)
BYTES_PER_LINE = 64
# A smaller module would shrink by little. It runs in place, and so its file takes no heap.
LEAST_DEFLATED_SIZE = 4096
ESCAPES = [
    chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}"
    for byte in range(256)
]


class Entry(NamedTuple):
    name: str
    kind: str
    offset: int
    size: int
    stored_size: int


def is_companion(path: Path, folder: Path) -> bool:
    """Whether this file adds names to a module written in C, whose folder has no __init__.py."""
    return (
        path.parent.parent == folder
        and path.name.startswith("_")
        and not path.name.startswith("__")
        and not path.with_name("__init__.py").exists()
    )


def exported_names(path: Path) -> list[str]:
    found = EXPORTS.search(path.read_text("utf-8"))
    return list(ast.literal_eval(found[1])) if found else []


def compile_module(compiler: str, path: Path, name: str) -> bytes:
    command = [compiler, str(path), f"<frozen {name}>"]
    result = subprocess.run(command, input=path.read_bytes(), stdout=subprocess.PIPE, check=False)
    if result.returncode != 0:
        sys.exit(f"cannot freeze {path}")
    return result.stdout


def as_stored(module: bytes, may_deflate: bool) -> bytes:
    if not may_deflate or len(module) < LEAST_DEFLATED_SIZE:
        return module
    deflater = zlib.compressobj(zlib.Z_BEST_COMPRESSION, wbits=-zlib.MAX_WBITS)
    return min(module, deflater.compress(module) + deflater.flush(), key=len)


def freeze(
    compiler: str, folder: Path, paths: list[Path], may_deflate: bool
) -> tuple[list[Entry], bytearray]:
    entries = []
    data = bytearray()
    for path in paths:
        name = ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__")
        module = compile_module(compiler, path, name)
        stored = as_stored(module, may_deflate)
        place = len(data), len(module), len(stored)
        data += stored
        entries.append(Entry(name, "PACKAGE" if path.stem == "__init__" else "MODULE", *place))
        if is_companion(path, folder):
            owner = path.parent.name
            entries += [Entry(f"{owner}.{n}", "MEMBER", *place) for n in exported_names(path)]
    entries.sort()
    for first, second in pairwise(entries):
        if first.name == second.name:
            sys.exit(f"{first.name} is defined twice in {folder}")
    return entries, data


def as_c(entries: list[Entry], data: bytearray) -> str:
    rows = []
    for name, kind, offset, size, stored_size in entries:
        fields = f"{len(data)}, {offset}, {size}, {stored_size}, MPY__FROZEN_{kind}"
        rows.append(f"    {{ {fields} }}, /* {name} */")
        data += name.encode() + b"\0"
    literals = [
        '    "' + "".join(ESCAPES[byte] for byte in data[start : start + BYTES_PER_LINE]) + '"'
        for start in range(0, len(data), BYTES_PER_LINE)
    ]
    lines = [
        "/* Written by freeze.py. */",
        '#include "vm/import/frozen.h"',
        "static const mpy__frozen_entry entries[] = {",
        *rows,
        "};",
        "static const char data[] =",
        *literals,
        ";",
        "const mpy__frozen_table mpy__frozen_modules = { entries, MPY__COUNT(entries), data };",
    ]
    return "\n".join(lines) + "\n"


def main(compiler: str, folder: Path, output: Path, depfile: Path, may_deflate: bool) -> None:
    paths = sorted(folder.rglob("*.py"))
    source = as_c(*freeze(compiler, folder, paths, may_deflate))
    # Most changes to the compiler change no module, and then nothing else need be rebuilt.
    if not output.exists() or output.read_text("ascii") != source:
        output.write_text(source, "ascii")
    folders = [folder, *(path for path in folder.rglob("*") if path.is_dir())]
    inputs = (str(path).replace(" ", "\\ ") for path in folders + paths)
    depfile.write_text(f"{output}: {' '.join(inputs)}\n", "utf-8")


if __name__ == "__main__":
    compiler, folder, output, depfile = map(Path, sys.argv[1:5])
    main(str(compiler.resolve()), folder, output, depfile, "--deflate" in sys.argv[5:])
