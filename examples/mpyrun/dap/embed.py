"""For the build: `embed.py OUTPUT --NAME FILE...` writes a python_file list in C for each NAME."""

import sys
from pathlib import Path


def entry(path: Path) -> str:
    source = path.read_bytes()
    lines = ("".join(f"\\{byte:o}" for byte in line) for line in source.splitlines(keepends=True))
    literal = "\n".join(f'      "{line}"' for line in lines)
    return f'    {{ "{path.name}",\n{literal},\n      {len(source)} }},\n'


def main(output: str, *words: str) -> None:
    lists: list[tuple[str, list[str]]] = []
    for word in words:
        if word.startswith("--"):
            lists.append((word.removeprefix("--"), []))
        else:
            lists[-1][1].append(entry(Path(word)))
    text = '#include "mpyrun/dap/parts.h"\n'
    for name, entries in lists:
        text += f"\nconst python_file {name}[] = {{\n{''.join(entries)}    {{ 0 }},\n}};\n"
    Path(output).write_text(text)


if __name__ == "__main__":
    main(*sys.argv[1:])
