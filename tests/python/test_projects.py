"""Whole projects in mpyc and mpydump: images, manifests and missing imports."""

import json
import os
import subprocess
import tempfile
import unittest
from contextlib import chdir
from pathlib import Path

MPYC, MPYDUMP = os.environ["MPYC"], os.environ["MPYDUMP"]
SOURCE = "assert x\ny = 300\n"
MAGIC = b"\xd2\xcd\x31"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def files_in(top):
    paths = [path for path in Path(top).rglob("*") if path.is_file()]
    return {path.relative_to(top).as_posix(): path.read_bytes() for path in paths}


def record(kind, payload):
    return bytes([kind, len(payload)]) + payload


def file_record(name, contents=b"x"):
    return record(5, bytes([len(name)]) + name + record(2, contents))


def directory_record(name, *entries):
    return record(4, bytes([len(name)]) + name + b"".join(entries))


def image_of(*entries):
    return MAGIC + record(0, b"".join(entries))[1:]


class Programs(unittest.TestCase):
    def setUp(self):
        self.enterContext(chdir(self.enterContext(tempfile.TemporaryDirectory())))

    def run_program(self, *command, problem="", warning=""):
        result = subprocess.run(command, capture_output=True, timeout=120)
        self.assertEqual(result.returncode != 0, bool(problem), result.stderr)
        self.assertGreaterEqual(result.returncode, 0)
        self.assertRegex(result.stderr.decode(), problem or warning or "^$")
        return result.stdout

    def mpyc(self, *arguments, **expected):
        return self.run_program(MPYC, *arguments, **expected)

    def dump(self, *arguments, **expected):
        return self.run_program(MPYDUMP, *arguments, **expected)

    def code(self, name, *options, source=SOURCE):
        command = [MPYC, *options, "-s", name, "-"]
        return subprocess.check_output(command, input=source.encode())

    def paths_in(self, image):
        return [entry["path"] for entry in json.loads(self.dump("--json", image))["entries"]]


class Images(Programs):
    def test_a_tree_comes_back_with_its_sources_compiled(self):
        write({"app/a.py": SOURCE, "app/a.png": b"\0\xff", "app/données/é.py": SOURCE})
        write({"app/.hidden": ""})
        os.mkdir("app/empty")
        summary = self.mpyc("--romfs", "-O1", "-o", "image", "app")
        size = Path("image").stat().st_size
        self.assertEqual(
            summary, b"2 compiled, 2 copied, 0 failed\nthe image has %d bytes\n" % size
        )
        order = [".hidden", "a.png", "a.mpy", "données", "données/é.mpy", "empty"]
        self.assertEqual(self.paths_in("image"), order)
        self.assertEqual(self.dump("--extract", "out", "image"), b"")
        expected = {".hidden": b"", "a.png": b"\0\xff", "a.mpy": self.code("app/a.py", "-O1")}
        expected["données/é.mpy"] = self.code("app/données/é.py", "-O1")
        self.assertEqual(files_in("out"), expected)
        self.assertTrue(Path("out/empty").is_dir())

    def test_the_bytes_are_those_of_the_format(self):
        write({"app/d/f": "hi", "app/s.py": "1", "extra": "!?"})
        files = directory_record(b"d", file_record(b"f", b"hi")), file_record(b"s.py", b"1")
        image = self.mpyc("--romfs", "--no-mpy", "-o", "-", "app", "extra")
        self.assertEqual(image, image_of(*files, file_record(b"extra", b"!?")))
        os.mkdir("empty")
        self.assertEqual(self.mpyc("--romfs", "-o", "-", "empty"), image_of())

    def test_a_source_beside_its_compiled_file_stays_a_source(self):
        write({"app/a.py": SOURCE, "app/a.mpy": "old"})
        self.mpyc("--romfs", "-o", "image", "app", warning="a.py: warning: stored as source")
        self.assertEqual(self.paths_in("image"), ["a.mpy", "a.py"])

    def test_a_compiled_file_must_suit_the_target(self):
        native = "@micropython.native\ndef f(): pass\n"
        write({"app/fast.py": native, "app/c.mpy": self.code("c", "-march=x64", source=native)})
        self.mpyc(
            "--romfs", "--target=4870", "-o", "image", "app", problem="^mpyc: app/c.mpy: .*x64"
        )
        self.mpyc("--romfs", "-march=armv6m", "-o", "image", "app")
        verdicts = self.dump("--target=4870", "image", problem="image/c.mpy: .*x64")
        self.assertIn(b"image/fast.mpy: yes", verdicts)

    def test_a_failure_keeps_the_old_image(self):
        write({"image": "old", "bad/a.py": "(", "loop/a/b": "", "one/a": "", "two/a": ""})
        os.symlink("..", "loop/a/up")
        os.mkdir("pipe")
        os.mkfifo("pipe/p")
        os.mkdir("latin")
        write({os.fsdecode(b"latin/\xe9"): ""})
        for inputs, problem in {
            "bad": "SyntaxError",
            "loop": "loop/a/up: this link leads back",
            "pipe": "only regular files",
            "one two": "has that path already",
            "latin": "not UTF-8",
            "missing": "No such file",
        }.items():
            self.mpyc("--romfs", "-o", "image", *inputs.split(), problem=problem)
        self.assertEqual(Path("image").read_text(), "old")

    def test_an_image_inside_its_tree_is_not_put_into_the_next(self):
        write({"a.py": SOURCE, "notes": "mine"})
        for options in ["--romfs", "-o", "image"], ["--c-array=rom", "-o", "rom.c"]:
            first = self.mpyc(*options, ".")
            self.assertEqual(self.mpyc(*options, "."), first)
        for output in "notes", "a.py":
            self.mpyc("--romfs", "-o", output, ".", problem="would overwrite a source")
        self.assertEqual(Path("notes").read_text(), "mine")

    def test_the_c_array_holds_the_image(self):
        write({"app/a.py": SOURCE})
        source = self.mpyc("--c-array=rom", "-o", "-", "app").decode()
        image = self.mpyc("--romfs", "-o", "-", "app")
        numbers = source.partition("rom[] = {")[2].partition("}")[0].replace(",", " ").split()
        self.assertEqual(bytes(int(number, 16) for number in numbers), image)
        self.assertIn(f"const size_t rom_size = {len(image)};", source)

    def test_only_what_changed_is_written(self):
        write({"src/a.py": SOURCE, "src/b.py": SOURCE})
        self.assertEqual(self.mpyc("-qv", "-o", "out", "src"), b"out/a.mpy\nout/b.mpy\n")
        self.mpyc("--romfs", "-o", "image", "src")
        for path in "src/a.py", "src/b.py":
            os.utime(path, (100, 100))
        for path in "out/a.mpy", "out/b.mpy", "image":
            os.utime(path, (200, 200))
        self.mpyc("--romfs", "-o", "image", "src")
        write({"src/b.py": "z = 1"})
        self.assertEqual(self.mpyc("-qv", "-o", "out", "src"), b"out/b.mpy\n")
        self.assertEqual([os.stat(path).st_mtime for path in ("out/a.mpy", "image")], [200, 200])
        self.assertEqual(self.mpyc("-qv", "-O1", "-o", "out", "src"), b"out/a.mpy\n")

    def test_options_that_do_not_go_together(self):
        for arguments, problem in {
            "--romfs app": "needs -o",
            "--c-array=1x -o x app": "C identifier",
            "--no-mpy app": "needs --romfs",
            "--manifest=m.py": "needs -o",
            "-D A=b app": "needs --manifest",
            "-D A --manifest=m.py -o x": "NAME=VALUE",
            "--check-imports -": "standard input",
        }.items():
            self.mpyc(*arguments.split(), problem=problem)


class Dumping(Programs):
    def test_the_listing_is_harmless_to_a_terminal(self):
        name = '\x1b"\\\x9b'
        write({"image": image_of(directory_record(b"d", file_record(name.encode(), b"abc")))})
        expected = b'            d/\n         3  d/\\x1b"\\\\xc2\\x9b\n'
        self.assertEqual(self.dump("image"), expected)
        self.assertEqual(self.paths_in("image"), ["d", "d/" + name])
        self.assertTrue(self.dump("--json", "image").decode().strip().isprintable())

    def test_the_modules_inside_are_shown_and_verified(self):
        good = file_record(b"a.mpy", self.code("a.py"))
        write({"good": image_of(good), "bad": image_of(file_record(b"b.mpy", b"M\6"), good)})
        self.assertRegex(self.dump("-d", "good"), b"(?s)==> good/a.mpy <==.*STORE_NAME")
        self.assertIn(b"good: the image is valid", self.dump("--verify", "good"))
        json.loads(self.dump("--json", "--verify", "good"))
        self.dump("--verify", "--extract=out", "bad", problem="bad/b.mpy: ")
        self.dump("-o", "copy", "good", problem="cannot be changed")
        self.assertEqual(sorted(os.listdir()), ["bad", "good"])

    def test_nothing_is_extracted_from_a_damaged_image(self):
        first = file_record(b"first")
        os.mkdir("in")
        for image, problem in [
            (image_of(first, file_record(b"../x")), "holds '/'"),
            (image_of(first, file_record(b"/x")), "holds '/'"),
            (image_of(first, directory_record(b"..", file_record(b"x"))), "'..'"),
            (image_of(first, first)[:-1], "cut short"),
            (b"M\6", "not a ROMFS image"),
        ]:
            write({"image": image})
            self.dump("--extract=in/out", "image", problem=problem)
        self.assertEqual([*files_in("."), *os.listdir("in")], ["image"])

    def test_extracting_follows_no_link_and_replaces_no_file(self):
        write({"out/kept": "mine", "elsewhere/file": "mine"})
        os.symlink("../elsewhere", "out/directory")
        os.symlink("../elsewhere/file", "out/link")
        os.symlink("../elsewhere/new", "out/dangling")
        names = b"kept", b"link", b"dangling"
        for entry in directory_record(b"directory", file_record(b"new")), *map(file_record, names):
            write({"image": image_of(entry)})
            self.dump("--extract=out", "image", problem="File exists")
        self.assertEqual(files_in("elsewhere"), {"file": b"mine"})
        self.assertEqual(Path("out/kept").read_text(), "mine")


class Manifests(Programs):
    def build(self, manifest, *options, **expected):
        write({"project/manifest.py": manifest})
        output = tempfile.mkdtemp(dir=".")
        self.mpyc("--manifest=project/manifest.py", "-o", output, *options, **expected)
        return files_in(output)

    def test_modules_and_packages_go_by_their_own_paths(self):
        names = "a.py", "src/b.py", "p/__init__.py", "p/in/c.py", "q/d.py", "q/e.py", "p/notes.txt"
        write({"project/" + name: SOURCE for name in names})
        manifest = """
module("a.py", opt=0)
module("b.py", base_path="src", opt=3)
module("./a.py")
package("p")
package("q", files=("e.py",), base_path="../project")
c_module("anywhere")
"""
        levels = {"a": "-O0", "b": "-O3", "p/__init__": "-O1", "p/in/c": "-O1", "q/e": "-O1"}
        expected = {f"{name}.mpy": self.code(f"{name}.py", level) for name, level in levels.items()}
        self.assertEqual(self.build(manifest, "-O1"), expected)
        windows_style = "\ufeff" + manifest.replace("\n", "\r\n").rstrip()
        self.assertEqual(self.build(windows_style, "-O1"), expected)

    def test_the_ways_to_freeze(self):
        write({"project/m/a.py": SOURCE, "project/m/d/b.py": SOURCE, "project/m/c.mpy": "as it is"})
        for call, names in {
            'freeze("m")': ["a.mpy", "c.mpy", "d/b.mpy"],
            'freeze("m", "d")': ["d/b.mpy"],
            'freeze("m", ["c.mpy", "d/b.py"])': ["c.mpy", "d/b.mpy"],
            'freeze_as_mpy("m")': ["a.mpy", "d/b.mpy"],
            'freeze_mpy("m")': ["c.mpy"],
            'freeze_as_str("m")': ["a.py", "d/b.py"],
        }.items():
            self.assertEqual(sorted(self.build(call)), names)
        self.assertEqual(self.build('freeze("m")')["c.mpy"], b"as it is")

    def write_package(self, path, manifest=""):
        name = path.rpartition("/")[2]
        write({f"{path}/manifest.py": f'{manifest}\nmodule("{name}.py")', f"{path}/{name}.py": ""})

    def test_require_searches_the_libraries_in_order_and_takes_each_package_once(self):
        top = "mp/lib/micropython-lib"
        self.write_package(f"{top}/micropython/drivers/a", 'require("b")')
        self.write_package(f"{top}/python-stdlib/b", 'require("a"); print("standard b")')
        self.write_package(f"{top}/unix-ffi/b", 'print("other b")')
        add = 'add_library("ffi", "$(MPY_LIB_DIR)/unix-ffi"'
        for manifest, names, printed in [
            ('require("a"); require("b")', ["a.mpy", "b.mpy"], "^standard b\n$"),
            (add + '); require("b")', ["a.mpy", "b.mpy"], "^standard b\n$"),
            (add + '); require("b", library="ffi")', ["b.mpy"], "^other b\n$"),
            (add + ', prepend=True); require("a")', ["a.mpy", "b.mpy"], "^other b\n$"),
        ]:
            self.assertEqual(sorted(self.build(manifest, "-DMPY_DIR=mp", warning=printed)), names)

    def test_include_passes_on_options_and_the_version(self):
        self.write_package("board/a", "options.defaults(n=1, m=2); print(options.n, options.m)")
        self.write_package("project/b", 'metadata(version="2.0")')
        manifest = 'metadata(version="1.0"); include(["$(BOARD_DIR)/a", "b/manifest.py"], n=5)'
        built = self.build(manifest, "-D", "BOARD_DIR=board", warning="^5 2\n$")
        for name, version in ("a", "1.0"), ("b", "2.0"):
            expected = self.code(f"{name}.py", source=f"\n\n__version__ = '{version}'\n")
            self.assertEqual(built[f"{name}.mpy"], expected)

    def test_a_manifest_and_inputs_share_an_image(self):
        write({"manifest.py": 'module("p/a.py")', "p/a.py": SOURCE, "www/index.html": ""})
        self.mpyc("--romfs", "--manifest=manifest.py", "-o", "image", "www")
        self.assertEqual(self.paths_in("image"), ["p", "p/a.mpy", "index.html"])

    def test_a_mistake_is_reported_at_its_line(self):
        write({"project/a.py": "", "project/other/a.py": "", "project/cycle/a.py": ""})
        os.symlink(".", "project/cycle/again")
        for call, problem in {
            'module("missing.py")': "project/missing.py: No such file",
            'package("missing")': "project/missing: No such file",
            'package("cycle")': "leads back",
            'module("a.py"); module("a.py", base_path="other")': "are the same module",
            'require("x")': "give -D MPY_LIB_DIR=",
            'require("x", library="y")': "no library 'y'",
            'add_library("y", "other"); require("x")': "no package 'x' is in project/other",
            'include("$(PORT_DIR)")': "give -D PORT_DIR=",
            'module("a.py", opt="3")': "opt must be",
            "modul()": "NameError",
            "module(": "SyntaxError",
        }.items():
            at_line = '(?s)^  File "project/manifest.py", line 2\n.*'
            self.assertEqual(self.build("\n" + call, problem=at_line + problem), {})

    def test_a_manifest_reaches_nothing_else(self):
        write({"project/a.py": "", "secret.txt": "x = 1", "outside.py": ""})
        for call, problem in {
            'open("written", "w")': "Error",
            'import os; os.remove("secret.txt")': "Error",
            'include("../secret.txt")': "not a .py file",
            'module("../secret.txt")': "must lead down",
            'module("secret.txt", base_path="..")': "not a .py file",
            'module("../outside.py")': "must lead down",
            "while True: pass": "runs for too long",
            "bytearray(1 << 30)": "MemoryError",
        }.items():
            self.build(call, problem=problem)
        left = ["outside.py", "project/a.py", "project/manifest.py", "secret.txt"]
        self.assertEqual(sorted(files_in(".")), left)


class Imports(Programs):
    def missing(self, *options):
        """The lines of the report, and whether it fails."""
        command = [MPYC, "-q", "--check-imports", *options, "src"]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
        return result.stderr.replace("nothing provides ", "").splitlines(), result.returncode

    def test_what_the_project_or_a_board_has_is_not_reported(self):
        main = "import machine, uos, a, p.b, c, linked, bare.d\nfrom p import x\nfrom bare import d"
        write({"src/main.py": main, "src/a.py": "", "src/lib/c.py": "from a import y"})
        write({"src/p/__init__.py": "from . import b", "src/p/b.py": "from .b import *"})
        write({"src/linked.mpy": "", "src/bare/d.py": ""})
        before = files_in(".")
        self.assertEqual(self.missing(), ([], 0))
        self.assertEqual(files_in("."), before)

    def test_each_missing_module_is_reported_with_its_line(self):
        write({"src/a.py": "import os.path\ndef f():\n from typing import A, B\nfrom . import x"})
        write({"src/p/b.py": "from .gone import x\nfrom p import b, c"})
        expected = [
            "src/a.py:1: 'os.path'",
            "src/a.py:4: '<parent package>'",
            "src/a.py:3: 'typing'",
            "src/p/b.py:1: 'p.gone'",
            "src/p/b.py:2: 'p.c'",
        ]
        for options in [], ["-O3", "-march=x64", "-X", "emit=native"], ["--romfs", "-o", "image"]:
            self.assertEqual(self.missing(*options), (expected, 1))
        self.assertFalse(Path("image").exists())

    def test_an_import_in_a_try_is_only_noted(self):
        source = "try:\n import a\nexcept ImportError:\n import b\n"
        notes = [
            f"src/m.py:{each}, but the import is in a try"
            for each in ("2: note: 'a'", "4: note: 'b'")
        ]
        write({"src/m.py": source})
        self.assertEqual(self.missing(), (notes, 0))
        write({"src/m.py": source + "finally:\n import c\ntry:\n import d\nfinally:\n pass"})
        self.assertEqual(self.missing(), ([*notes, "src/m.py:6: 'c'", "src/m.py:8: 'd'"], 1))

    def test_the_target_decides_what_is_built_in(self):
        write({"src/m.py": "import pyb\nimport itertools, socket\nimport net.wifi\nimport any"})
        write(
            {"board.txt": "\ufeffpyb    net/wifi\r\nsocket\r\nPlus any modules on the filesystem"}
        )
        for options, lines in {
            "": ["2: 'itertools'", "3: 'net.wifi'", "4: 'any'"],
            "--board-modules=board.txt": ["2: 'itertools'", "4: 'any'"],
            "--for-libmpy": ["1: 'pyb'", "3: 'net.wifi'", "4: 'any'"],
        }.items():
            self.assertEqual(self.missing(*options.split()), ([f"src/m.py:{x}" for x in lines], 1))


if __name__ == "__main__":
    unittest.main()
