"""The command line of mpydump."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from contextlib import chdir
from pathlib import Path

MPYDUMP = os.environ["MPYDUMP"]
SAMPLES = Path(__file__).resolve().parents[2] / "fuzz/corpus/mpy"
UNDERFLOW = b"M\x06\x00\x1f\x01\x00\x0f\x20\x00\x02\x00\x63"


class CommandLine(unittest.TestCase):
    def setUp(self):
        self.enterContext(chdir(self.enterContext(tempfile.TemporaryDirectory())))
        shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)

    def dump(self, *arguments, status=0, problem="", stdin=b"", stdout=subprocess.PIPE):
        result = subprocess.run(
            [MPYDUMP, *arguments], input=stdin, stdout=stdout, stderr=subprocess.PIPE, timeout=60
        )
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertIn(problem.encode(), result.stderr)
        self.assertEqual(bool(result.stderr), bool(problem), result.stderr)
        return result.stdout

    def test_views(self):
        self.assertIn(b"from ..pkg import a", self.dump("rich.mpy"))
        self.assertIn(b"UNWIND_JUMP", self.dump("-d", "rich.mpy"))
        self.assertIn(b"LOAD_CONST_OBJ", self.dump("-d", "version5.mpy"))
        both = self.dump("-sd", "rich.mpy", "linked.mpy")
        self.assertEqual(both.count(b"source: "), 4)
        self.assertIn(b"==> linked.mpy <==", both)

    def test_the_hex_dump_holds_every_byte_in_order(self):
        for path in Path().glob("*.mpy"):
            shown = b""
            for row in self.dump("-x", path).decode().splitlines():
                self.assertEqual(int(row[:8], 16), len(shown))
                shown += bytes.fromhex(row[10:57])
            self.assertEqual(shown, path.read_bytes())

    def test_json_is_one_consistent_line_for_each_file(self):
        paths = sorted(Path().glob("*.mpy"))
        modules = [json.loads(line) for line in self.dump("--json", "-d", *paths).splitlines()]
        for path, module in zip(paths, modules, strict=True):
            self.assertEqual(module["size"], path.stat().st_size)
            self.assertEqual(module["size"], sum(module["sizes"].values()))
            self.assertEqual(module["size"], sum(part["size"] for part in module["layout"]))

    def test_json_describes_the_module(self):
        module = json.loads(self.dump("--json", "--verify", "rich.mpy"))
        self.assertEqual(module["constants"][0]["items"][4], {"type": "str", "text": 'é\n"'})
        self.assertIn({"name": "pkg", "member": "b", "level": 2, "line": 2}, module["imports"])
        function = module["code"]["children"][0]
        self.assertEqual((function["name"], function["parameters"]), ("f", ["p", "q", "k"]))
        self.assertEqual(
            function["instructions"][0],
            {"offset": 0, "line": 6, "name": "LOAD_FAST", "hex": "b3", "local": 3},
        )

    def test_verify(self):
        self.assertIn(b"valid", self.dump("--verify", "rich.mpy"))
        self.assertIn(b"cannot be verified", self.dump("--verify", "linked.mpy"))
        problem = "'<module>' at offset 0: the stack underflows"
        self.dump("--verify", "-o", "out", "-", stdin=UNDERFLOW, status=1, problem=problem)
        self.assertFalse(Path("out").exists())

    def test_target(self):
        self.assertIn(b"yes", self.dump("--target", "0x1306", "rich.mpy"))
        self.dump("--target=2822", "linked.mpy", status=1, problem="-march=x64")

    def test_output_is_the_same_bytes(self):
        for path in list(Path().glob("*.mpy")):
            original = path.read_bytes()
            self.assertEqual(self.dump("-o", "-", "-", stdin=original), original)
            self.assertEqual(self.dump(path, "-o", path), b"")
            self.assertEqual(path.read_bytes(), original)

    def described(self, *arguments):
        return json.loads(self.dump("--json", *arguments))

    def test_edits(self):
        self.dump("--source-name=lib/é.py", "--no-source-lines", "-o", "out", "rich.mpy")
        before, after = self.described("rich.mpy"), self.described("out")
        self.assertEqual((after["source"], after["sizes"]["line_tables"]), ("lib/é.py", 0))
        self.assertEqual(after["sizes"]["instructions"], before["sizes"]["instructions"])
        self.assertEqual(self.described("--source-name=x", "rich.mpy")["source"], "x")
        self.dump("--no-source-lines", "-d", "version5.mpy", status=1, problem="version 5")

    def test_merge(self):
        self.dump("--merge", "-o", "out", "rich.mpy", "linked.mpy")
        kinds = [child["kind"] for child in self.described("out")["code"]["children"]]
        self.assertEqual(kinds, ["viper", "bytecode"])
        self.dump("--merge", "-d", "linked.mpy", "linked.mpy", status=1, problem="only one")
        self.dump("--merge", "-d", "rich.mpy", "-", stdin=UNDERFLOW, status=1, problem="-: invalid")

    def test_output_for_a_target_is_converted(self):
        self.dump("--target=517", "rich.mpy", status=1, problem="needs version 5")
        self.assertIn(b"out: yes", self.dump("--target=517", "-o", "out", "rich.mpy"))
        self.assertEqual(self.described("out")["version"], 5)
        same = self.dump("--target=4870", "-o", "-", "rich.mpy")
        self.assertEqual(same, Path("rich.mpy").read_bytes())
        self.dump("--target=517", "-o", "no", "linked.mpy", status=1, problem="machine code")
        self.assertFalse(Path("no").exists())

    def test_output_follows_a_link_and_keeps_the_mode(self):
        Path("old").touch(mode=0o600)
        Path("link").symlink_to("old")
        before = set(Path().iterdir())
        self.dump("-o", "link", "rich.mpy")
        self.assertEqual(Path("old").read_bytes(), Path("rich.mpy").read_bytes())
        self.assertEqual(Path("old").stat().st_mode & 0o777, 0o600)
        self.assertEqual(set(Path().iterdir()), before)

    def test_failed_writes_are_errors(self):
        self.dump("-o", "missing/out", "rich.mpy", status=1, problem="No such file")
        self.dump("-o", ".", "rich.mpy", status=1, problem="directory")
        with open("rich.mpy", "rb") as read_only:
            self.dump("-d", "rich.mpy", stdout=read_only, status=1, problem="standard output")

    def test_a_bad_file_does_not_stop_the_others(self):
        output = self.dump("no\x1bsuch", ".", "rich.mpy", status=1, problem="no\\x1bsuch: No such")
        self.assertIn(b"rich.py", output)
        self.dump("-", stdin=b"M\x04\x02\x1f", status=1, problem="version 4")
        self.dump("-", stdin=b"C\x06\x00\x1f", status=1, problem="CircuitPython")
        self.dump("-", stdin=UNDERFLOW[:-1], status=1, problem="cut short")

    def test_usage(self):
        self.assertIn(b"--target", self.dump("--help"))
        self.assertIn(b"libmpy", self.dump("--version"))
        for arguments, problem in [
            ([], "no file"),
            (["-qd", "rich.mpy"], "-q: unknown option"),
            (["--what", "rich.mpy"], "--what: unknown option"),
            (["rich.mpy", "-o"], "needs a value"),
            (["--target=pico", "rich.mpy"], "_mpy"),
            (["-o", "out", "rich.mpy", "linked.mpy"], "one input"),
            (["-d", "-o", "-", "rich.mpy"], "standard output"),
            (["--no-source-lines", "rich.mpy"], "needs -o"),
        ]:
            self.dump(*arguments, status=2, problem=problem)


if __name__ == "__main__":
    unittest.main()
