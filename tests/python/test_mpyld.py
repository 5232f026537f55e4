"""The command line of mpyld, on the objects that seed the fuzzer."""

import os
import subprocess
import tempfile
import unittest
from contextlib import chdir
from pathlib import Path

MPYLD = os.environ["MPYLD"]
SAMPLES = Path(__file__).resolve().parents[2] / "fuzz/corpus/objects"
ARCHES = {
    "x86": ("x86", 1),
    "x64": ("x64", 2),
    "armv6m": ("thumb", 4),
    "armv7m": ("thumb", 5),
    "armv7emsp": ("thumb", 7),
    "armv7emdp": ("thumb", 8),
    "xtensa": ("xtensa", 9),
    "xtensawin": ("xtensa", 10),
    "rv32imc": ("rv32", 11),
    "rv64imc": ("rv64", 12),
}
INPUTS = ["-e", "rom.ld", "-lhelper.a", "main.o"]


def unpack(sample):
    """Each is an object that needs `helper` and `rom`, and then an archive that has the first."""
    main, magic, archive = (SAMPLES / sample).read_bytes().partition(b"!<arch>\n")
    Path("main.o").write_bytes(main)
    Path("helper.a").write_bytes(magic + archive)
    Path("rom.ld").write_text("rom = 0x4000;\n")


class CommandLine(unittest.TestCase):
    def setUp(self):
        self.enterContext(chdir(self.enterContext(tempfile.TemporaryDirectory())))
        unpack("x64")

    def link(self, *arguments, status=0, problem=""):
        result = subprocess.run([MPYLD, *arguments], capture_output=True, text=True, timeout=60)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertIn(problem, result.stderr)
        self.assertEqual(bool(result.stderr), bool(problem), result.stderr)
        return result.stdout

    def test_every_arch(self):
        for arch, (sample, number) in ARCHES.items():
            unpack(sample)
            self.assertIn(f"arch:         {arch}\n", self.link("--arch", arch, *INPUTS))
            header = bytes([ord("M"), 6, number << 2 | 3, 31, 1, 0]) + b"\x10main.mpy\0"
            self.assertEqual(Path("main.mpy").read_bytes()[: len(header)], header)

    def test_the_header_brings_the_qstrs_of_all_sources(self):
        Path("a.c").write_text("MP_QSTR_zebra")
        Path("b.c").write_text("s MP_QSTR_ant")
        self.assertEqual(self.link("-vvv", "--preprocess", "a.c", "b.c"), "")
        self.link("--qstrs", "a.config.h", "--source-name=zoo", "-o", "out", *INPUTS)
        self.assertIn(b"\x03\x00\x06zoo\0\x06ant\0\x0azebra\0", Path("out").read_bytes())

    def test_arch_flags(self):
        unpack("rv32")
        for flags, number in {"ZBA": 1, "zcmp,zba": 3, "2": 2, "0x11": 17, "0b101": 5}.items():
            self.link("--arch=rv32imc", "--arch-flags", flags, *INPUTS)
            self.assertEqual(Path("main.mpy").read_bytes()[2:5], bytes([0x6F, 31, number]))
        self.link("--arch=rv32imc", "--arch-flags=zb", *INPUTS, status=2, problem="a list of")
        self.link("--arch-flags=zba", *INPUTS, status=2, problem="only rv32imc")

    def test_a_script_stands_for_its_group(self):
        Path("group.a").write_text("/* GROUP(x) */\nOUTPUT_FORMAT(elf)\nGROUP ( helper.a )")
        self.link(*INPUTS)
        direct = Path("main.mpy").read_bytes()
        self.link("-e", "rom.ld", "--libs", "group.a", "main.o")
        self.assertEqual(Path("main.mpy").read_bytes(), direct)
        self.link("-l", "rom.ld", "main.o", status=1, problem="rom.ld: not an archive")

    def test_verbosity(self):
        self.assertNotIn("sections:", self.link(*INPUTS))
        self.assertIn("helper.a(a_helper_with_a_long_name.o): .text", self.link("-v", *INPUTS))
        self.assertNotIn(" type ", self.link("-v", *INPUTS))
        self.assertIn(" type ", self.link("-vv", *INPUTS))

    def test_a_failure_leaves_the_old_output(self):
        Path("main.mpy").write_text("old")
        self.link("-erom.ld", "main.o", status=1, problem="helper: undefined symbol")
        self.link("--arch=x86", *INPUTS, status=1, problem="main.o: incompatible arch")
        self.link(*INPUTS, "absent.o", status=1, problem="absent.o: No such file")
        self.link("--arch=armv6", *INPUTS, status=2, problem="expected x86")
        self.link(status=2, problem="no file was given")
        self.assertEqual(Path("main.mpy").read_text(), "old")


if __name__ == "__main__":
    unittest.main()
