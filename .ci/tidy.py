"""tidy.py BUILD [PATH...]: runs clang-tidy once on each tracked C and C++ file under the paths.

A file is checked with its flags in BUILD. One that BUILD does not compile, such as a fuzzer, gets
those of its nearest neighbour. Those for Windows are read with MinGW-w64's headers.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MINGW = "x86_64-w64-mingw32"


def write_one_command_per_file(build: Path, folder: Path) -> None:
    commands = json.loads((build / "compile_commands.json").read_text())
    for command in commands:  # Clang refuses some of GCC's tuning flags.
        command["command"] = re.sub(r" -fno-\S+", "", command["command"])
    unique = {command["file"]: command for command in commands}
    (folder / "compile_commands.json").write_text(json.dumps(list(unique.values())))


def is_tidy(database: str, source: str) -> bool:
    command = ["clang-tidy", "--quiet", "--extra-arg=-w", "-p", database, source]
    if "windows" in source:
        command += [f"--extra-arg=--target={MINGW}", f"--extra-arg=--sysroot=/usr/{MINGW}"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
    return result.returncode == 0


def main(build: str, *paths: str) -> int:
    tracked = subprocess.check_output(["git", "ls-files", *paths], text=True).splitlines()
    sources = [name for name in tracked if name.endswith((".c", ".cpp"))]
    # These need a header that exists only while their test runs.
    sources = [name for name in sources if not name.startswith("tests/c_modules/")]
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(os.cpu_count()) as pool:
        write_one_command_per_file(Path(build), Path(database))
        results = list(pool.map(lambda source: is_tidy(database, source), sources))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
