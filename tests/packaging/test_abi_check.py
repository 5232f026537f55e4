"""tools/abi accepts the changes that doc/compatibility.md allows, and no others."""

import copy
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
OFFSET = "layout-offset-in-bits"


class Changes(unittest.TestCase):
    def setUp(self):
        self.abi = ElementTree.parse(ROOT / "tests/packaging/libmpy.abi")
        self.options = self.abi.find(".//class-decl[@name='mpy_compile_options']")

    def is_accepted(self):
        with tempfile.NamedTemporaryFile(suffix=".abi") as file:
            self.abi.write(file.name)
            command = [sys.executable, ROOT / "tools/abi", "check", file.name]
            result = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(result.stderr, "")
        return result.returncode == 0

    def insert_field(self, struct, index):
        """Adds a size_t before the field at `index`, or after the last."""
        size = struct.get("size-in-bits")
        field = copy.deepcopy(self.options[0])
        field[0].set("name", "added")
        field.set(OFFSET, struct[index].get(OFFSET) if index < len(struct) else size)
        for moved in struct[index:]:
            moved.set(OFFSET, str(int(moved.get(OFFSET)) + 64))
        struct.insert(index, field)
        struct.set("size-in-bits", str(int(size) + 64))

    def test_an_option_may_be_appended(self):
        self.insert_field(self.options, len(self.options))
        self.assertTrue(self.is_accepted())

    def test_a_struct_that_the_library_lends_may_grow(self):
        struct = self.abi.find(".//class-decl[@name='mpy_import']")
        self.insert_field(struct, len(struct))
        self.assertTrue(self.is_accepted())

    def test_a_table_of_callbacks_may_grow(self):
        struct = self.abi.find(".//class-decl[@name='mpy_file_system']")
        self.insert_field(struct, len(struct))
        self.assertTrue(self.is_accepted())

    def test_a_private_struct_may_change(self):
        self.insert_field(self.abi.find(".//class-decl[@name='mpy_linker']"), 1)
        self.assertTrue(self.is_accepted())

    def test_an_option_may_not_be_inserted(self):
        self.insert_field(self.options, len(self.options) - 2)
        self.assertFalse(self.is_accepted())

    def test_an_option_may_not_change_its_type(self):
        size, flags = (self.options.find(f"*/var-decl[@name='{n}']") for n in ("size", "flags"))
        flags.set("type-id", size.get("type-id"))
        self.assertFalse(self.is_accepted())

    def test_an_option_may_not_be_removed(self):
        self.options.remove(self.options[-1])
        self.assertFalse(self.is_accepted())

    def test_a_function_may_not_lose_a_parameter(self):
        function = self.abi.find(".//function-decl[@elf-symbol-id='mpy_vm_run@@MPY_1.0']")
        function.remove(function[1])
        self.assertFalse(self.is_accepted())


if __name__ == "__main__":
    unittest.main()
