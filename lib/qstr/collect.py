"""List the names of the MPY_QSTR_ tokens in C sources: `collect.py OUTPUT SOURCE...`.

A macro that pastes such tokens hides them. So a header may be given too, and the first argument of
each X(...) row in it counts as a name. OUTPUT is left untouched when the set is the same, so that
nothing else is rebuilt.
"""

import re
import sys
from pathlib import Path

TOKEN = re.compile(r"\bMPY_QSTR_(?!STAT_)(\w+)")
ROW = re.compile(r"^ +X\((\w+),", re.MULTILINE)


def names_in(source: Path) -> list[str]:
    return (ROW if source.suffix == ".h" else TOKEN).findall(source.read_text("utf-8"))


def main(output: Path, sources: list[Path]) -> None:
    names = {name for source in sources for name in names_in(source)}
    listing = "".join(name + "\n" for name in sorted(names))
    if not output.exists() or output.read_text("utf-8") != listing:
        output.write_text(listing, "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]])
