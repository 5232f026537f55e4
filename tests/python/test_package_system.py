"""The Python package: grants, mounts, importers, clocks and entropy."""

import asyncio
import errno
import gc
import io
import os
import random
import subprocess
import tempfile
import time
import unittest
import weakref
from pathlib import Path

import libmpy
from libmpy import VM, FileInfo, FileSystem, Grant, Package, VirtualClock, expose

ERROR_NUMBER = """
import os
def error_number(source):
    try: exec(source)
    except OSError as error: return error.errno
"""


class Folder(FileSystem):
    """A real directory by way of Python, with a note of the files that are open."""

    def __init__(self, root):
        self.root, self.opened = root, []

    def stat(self, path):
        path = self.root / path[1:]
        return FileInfo(path.stat().st_size, path.stat().st_mtime, path.is_dir())

    def open(self, path, mode):
        self.opened.append((self.root / path[1:]).open(mode))
        return self.opened[-1]

    def listdir(self, path):
        return os.listdir(self.root / path[1:])

    def mkdir(self, path):
        (self.root / path[1:]).mkdir()

    def remove(self, path):
        path = self.root / path[1:]
        path.rmdir() if path.is_dir() else path.unlink()

    def rename(self, source, target):
        (self.root / source[1:]).replace(self.root / target[1:])


class Texts(FileSystem):
    """The least that one can be."""

    def __init__(self, texts):
        self.texts = texts

    def stat(self, path):
        if path not in self.texts:
            raise FileNotFoundError
        return FileInfo(len(self.texts[path]))

    def open(self, path, mode):
        return io.BytesIO(self.texts[path].encode())


class Mounts(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())) / "inside"
        self.root.mkdir()
        (self.root / "rules.py").write_text("limit = 3")
        self.vm = self.enterContext(VM(dialect="python"))
        self.vm.run(ERROR_NUMBER)
        self.error_number = self.vm["error_number"]

    def test_a_directory_is_read_only_unless_writable_and_has_no_way_out(self):
        (self.root.parent / "outside").write_text("")
        self.vm.mount_directory("/in", self.root)
        self.vm.mount_directory("/out", str(self.root), writable=True)
        self.vm.add_path("/in")
        self.assertEqual(self.vm.import_module("rules").limit, 3)
        self.assertEqual(self.error_number("open('/in/new', 'w')"), errno.EROFS)
        self.assertIsNotNone(self.error_number("open('/in/../outside')"))
        self.vm.run("with open('/out/new', 'w') as file: file.write('made')")
        self.assertEqual((self.root / "new").read_text(), "made")
        self.assertRaises(libmpy.Error, self.vm.mount_directory, "/x", self.root / "absent")

    def test_memory_has_a_quota_and_can_be_unmounted(self):
        self.vm.mount_memory("/tmp", quota=2000)
        write = "with open('/tmp/a', 'wb') as file: file.write(bytes({}))".format
        self.assertEqual([self.error_number(write(n)) for n in (1000, 3000)], [None, errno.ENOSPC])
        self.vm.unmount("/tmp")
        self.assertIsNotNone(self.error_number(write(1)))

    def test_an_image_outlives_the_hosts_copy(self):
        image = self.root.parent / "rules.romfs"
        subprocess.run([os.environ["MPYC"], "-q", "--romfs", "-o", image, self.root], check=True)
        self.vm.mount_image("/rom", data := bytearray(image.read_bytes()))
        data[:] = bytes(len(data))
        self.vm.add_path("/rom")
        self.assertEqual(self.vm.import_module("rules").limit, 3)
        self.assertRaises(libmpy.Error, self.vm.mount_image, "/bad", b"nonsense")

    def test_a_file_system_of_the_hosts_does_everything(self):
        self.vm.mount("/host", folder := Folder(self.root), writable=True)
        self.vm.run(
            "os.mkdir('/host/é'); os.rename('/host/rules.py', '/host/é/a')\n"
            "with open('/host/é/a', 'a') as file: file.write('00')\n"
            "with open('/host/b', 'w+b') as file:\n"
            "    file.write(b'abcdef'); file.truncate(2); file.truncate(3); file.seek(1)\n"
            "    rest = file.read()\n"
            "os.remove('/host/b')"
        )
        self.assertEqual(self.vm.eval("rest, os.listdir('/host')"), (b"b\0", ["é"]))
        self.assertEqual((self.root / "é/a").read_text(), "limit = 300")
        modified = self.vm.eval("os.stat('/host/é/a').st_mtime")
        self.assertAlmostEqual(modified, (self.root / "é/a").stat().st_mtime, delta=1)
        self.assertEqual([file.closed for file in folder.opened], [True, True])

    def test_it_is_read_only_unless_writable(self):
        self.vm.mount("/host", Texts({"/a.py": "x = 1"}))
        self.vm.add_path("/host")
        self.assertEqual(self.vm.import_module("a").x, 1)
        for source, number in {
            "open('/host/a.py', 'w')": errno.EROFS,
            "open('/host/a.py', 'r+')": errno.EROFS,
            "os.remove('/host/a.py')": errno.EROFS,
            "open('/host/b.py')": errno.ENOENT,
            "os.listdir('/host')": errno.EACCES,
        }.items():
            self.assertEqual(self.error_number(source), number, source)
        self.assertRaises(TypeError, self.vm.mount, "/other", self.root)

    def test_a_script_cannot_make_a_huge_file_in_one_step(self):
        self.vm.mount("/host", Texts({"/a": ""}), writable=True)
        for action in ("file.seek(1 << 40); file.write(b'x')", "file.truncate(1 << 40)"):
            source = f"with open('/host/a', 'wb') as file: {action}"
            self.assertEqual(self.error_number(source), errno.EFBIG)

    def test_a_slip_in_a_file_system_is_the_cause_of_the_error(self):
        self.vm.mount("/host", Texts({"/a": b"not a str"}))
        with self.assertRaises(libmpy.Error) as caught:
            self.vm.run("open('/host/a')")
        self.assertIsInstance(caught.exception.__cause__, AttributeError)

    def test_files_left_open_are_closed_with_the_vm(self):
        for end in (VM.close, lambda vm: None):
            vm = VM()
            vm.mount("/host", folder := Folder(self.root))
            vm.run("file = open('/host/rules.py')")
            end(vm)
            del vm
            gc.collect()
            self.assertTrue(folder.opened[0].closed)

    def test_unmounting_lets_go_of_the_file_system(self):
        self.vm.mount("/host", texts := Texts({}))
        alive = weakref.ref(texts)
        del texts
        self.vm.unmount("/host")
        self.vm.collect()
        gc.collect()
        self.assertIsNone(alive())


class Grants(unittest.TestCase):
    def test_each_opens_its_own_part_of_the_system(self):
        for grant, source in {
            Grant.CLOCK: "import time; time.time()",
            Grant.ENTROPY: "import os; os.urandom(1)",
            Grant.FILES: f"open({__file__!r}).close()",
        }.items():
            with VM(grants=grant) as vm:
                vm.run(source)
            with VM(grants=(Grant.CLOCK | Grant.ENTROPY | Grant.FILES) ^ grant) as vm:
                self.assertRaises(libmpy.Error, vm.run, source)


class Importers(unittest.TestCase):
    def test_every_form_of_module(self):
        modules = {
            "pack": Package("x = 1"),
            "pack.source": "x = 2",
            "pack.compiled": libmpy.compile("x = 3"),
            "file": libmpy.compile("x = 4").to_bytes(),
            "values": {"x": 5},
            "live": expose(type("Live", (), {"x": 6})(), "x"),
        }
        with VM(importer=modules.get) as vm:
            self.assertEqual([vm.import_module(name).x for name in modules], [1, 2, 3, 4, 5, 6])
            self.assertEqual(vm.import_module("math").floor(1.5), 1)
            self.assertRaisesRegex(libmpy.Error, "absent", vm.run, "import absent")
            modules["pack.source"] = "x = 7"
            vm.reload("pack.source")
            self.assertEqual(vm.import_module("pack.source").x, 7)

    def test_what_it_raises_is_the_cause(self):
        def refuse(name):
            raise ImportError(f"{name} is not allowed")

        with VM(importer=refuse) as vm:
            vm.run("try: import rules\nexcept ImportError as error: why = str(error)")
            self.assertEqual(vm["why"], "rules is not allowed")
            with self.assertRaises(libmpy.Error) as caught:
                vm.run("import rules")
            self.assertIsInstance(caught.exception.__cause__, ImportError)


class TimeAndChance(unittest.TestCase):
    def test_a_run_can_be_repeated_exactly(self):
        def run(seed):
            entropy = random.Random(seed).randbytes
            with VM(dialect="python", clock=VirtualClock(1e9), entropy=entropy) as vm:
                vm.run("import random, time, uuid\ntime.sleep(86400)")
                return vm.eval("time.time(), random.random(), str(uuid.uuid4())")

        self.assertEqual(run(1), run(1))
        self.assertNotEqual(run(1), run(2))
        self.assertEqual(run(1)[0], 1e9 + 86400)

    def test_the_module_time_is_a_clock(self):
        with VM(clock=time) as vm:
            vm.run("import time; start = time.time_ns(); time.sleep(0.06); end = time.time_ns()")
            self.assertLessEqual(vm["start"] + 59_000_000, vm["end"])
            self.assertLessEqual(vm["end"], time.time_ns())

    def test_an_awaited_task_sleeps_in_virtual_time(self):
        clock = VirtualClock()
        with VM(clock=clock) as vm:
            vm["tool"] = lambda: asyncio.sleep(0.01, "answer")
            source = (
                "import asyncio, time\ntime.sleep(1000); await asyncio.sleep(2000)\n"
                "got = await asyncio.wait_for(tool(), 60)"
            )
            asyncio.run(vm.run_async(source))
            self.assertEqual(vm["got"], "answer")
        self.assertAlmostEqual(clock.monotonic_ns() / 1e9, 3000, delta=0.01)

    def test_a_slip_in_either_reaches_the_host(self):
        with VM(entropy=lambda size: b"", clock=object()) as vm:
            self.assertRaisesRegex(ValueError, "0 bytes", vm.run, "import os; os.urandom(4)")
            self.assertRaises(AttributeError, vm.run, "import time; time.time()")


if __name__ == "__main__":
    unittest.main()
