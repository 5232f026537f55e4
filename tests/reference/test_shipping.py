"""What mpyc ships, as MicroPython takes it: images, and the calls of a firmware build."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from contextlib import chdir
from pathlib import Path

MPYC = os.environ["MPYC"]
FILES = {
    "main.py": "from package import total\nimport données\nprint(total(4), données.NAME)",
    "package/__init__.py": "from .sums import total",
    "package/sums.py": "def total(n):\n assert False\n return sum(range(n))",
    "lib/données.py": "NAME = open('/rom/lib/é.txt').read() + str(len(open('/rom/big').read()))",
    "lib/é.txt": "read ",
    "big": "x" * 70000,
}
MOUNT = """
import sys, vfs
vfs.mount(vfs.VfsRom(open("image", "rb").read()), "/rom")
sys.path[:] = "/rom", "/rom/lib"
import main
"""


class Shipping(unittest.TestCase):
    def setUp(self):
        self.enterContext(chdir(self.enterContext(tempfile.TemporaryDirectory())))
        for name, text in FILES.items():
            Path("app", name).parent.mkdir(parents=True, exist_ok=True)
            Path("app", name).write_text(text)

    def test_micropython_imports_from_an_image(self):
        subprocess.run([MPYC, "-q", "--romfs", "-O1", "-o", "image", "app"], check=True)
        self.assertEqual(subprocess.check_output(["micropython", "-c", MOUNT]), b"6 read 70000\n")

    def test_a_firmware_build_gets_the_files_that_mpy_cross_makes(self):
        """These are the calls that the build makes of the program in MICROPY_MPYCROSS."""
        Path("app/fast.py").write_text("@micropython.viper\ndef f(n: int) -> int:\n return n + 1")
        for flags in "-march=armv7emsp", "-O3 -march=xtensawin", "-O2 -march=rv32imc":
            for path in Path("app").rglob("*.py"):
                name, results = path.relative_to("app").as_posix(), []
                for program in shutil.which(MPYC), shutil.which("mpy-cross"):
                    output = Path("frozen.mpy").absolute()
                    command = [program, "-s", name, "-o", output, *flags.split(), path.absolute()]
                    results.append((subprocess.check_output(command), output.read_bytes()))
                    output.unlink()
                self.assertEqual(*results)


if __name__ == "__main__":
    if not (shutil.which("mpy-cross") and shutil.which("micropython")):
        print("micropython and mpy-cross are not on the PATH")
        sys.exit(1 if os.environ.get("MPY_REQUIRE_REFERENCE") == "1" else 77)
    unittest.main()
