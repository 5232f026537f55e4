"""The built library and its headers keep the rules of doc/compatibility.md."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = sorted((ROOT / "include/libmpy").glob("*.h"))
SHARED = os.environ["LIBMPY_LIBRARY"]
STATIC = os.environ["LIBMPY_STATIC_LIBRARY"]


def output_of(*command):
    return subprocess.check_output(command, text=True)


def declared_functions():
    text = "".join(header.read_text() for header in HEADERS)
    return set(re.findall(r"^MPY_API\s[^;(]*?\b(mpy_\w+)\(", text, re.MULTILINE))


def symbols(*options):
    return [line.split()[-2:] for line in output_of("nm", *options).splitlines() if " " in line]


class Library(unittest.TestCase):
    def test_the_headers_the_version_script_and_the_exports_agree(self):
        listed = re.findall(r"(mpy_\w+);", (ROOT / "lib/libmpy.map").read_text())
        exports = [name for kind, name in symbols("-D", "--defined-only", SHARED) if kind != "A"]
        self.assertEqual(set(listed), declared_functions())
        self.assertEqual({name.partition("@@MPY_")[0] for name in exports}, declared_functions())

    def test_each_function_is_in_the_node_of_its_release(self):
        exports = re.findall(r"(\w+)@@MPY_(\S+)", output_of("nm", "-D", SHARED))
        text = "".join(header.read_text() for header in HEADERS)
        declared = re.findall(r"@since (\d+\.\d+)\s*\*/\s*MPY_API\s[^;(]*?\b(mpy_\w+)\(", text)
        self.assertEqual(dict(exports), {name: release for release, name in declared})
        baseline = (ROOT / "tests/packaging/libmpy.abi").read_text()
        released = set(re.findall(r"<elf-symbol name='(\w+)' version='MPY_(.*?)'", baseline))
        frozen_nodes = {node for _, node in released}
        self.assertEqual({pair for pair in exports if pair[1] in frozen_nodes}, released)

    def test_the_static_library_claims_only_its_own_names(self):
        names = [name for _, name in symbols("--defined-only", "--extern-only", STATIC)]
        self.assertEqual([name for name in names if not name.startswith("mpy_")], [])

    def test_there_is_no_writable_data(self):
        writable = r"^\.t?(data|bss)(?!\.rel\.ro)\S*\s+[1-9].*"
        for member in output_of("size", "-A", STATIC).split("\n\n\n"):
            with self.subTest(member.split()[:1]):
                self.assertNotRegex(member, re.compile(writable, re.MULTILINE))

    def test_it_never_prints_exits_aborts_or_reads_the_locale(self):
        banned = (
            r"_*(abort|assert_fail|exit|v?f?printf(_chk)?|f?puts|perror|stdout|stderr"
            r"|setlocale|localeconv|ctype_\w+|strto[df]|s?rand(om)?|signal|sigaction)"
        )
        imports = [name.partition("@")[0] for _, name in symbols("-D", "-u", SHARED)]
        self.assertIn("realloc", imports)
        self.assertEqual([name for name in imports if re.fullmatch(banned, name)], [])

    def test_each_header_compiles_alone_as_c_and_cpp(self):
        flags = ["-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{ROOT}/include"]
        for header in HEADERS:
            for compiler in (["cc", "-std=c99", "-xc"], ["c++", "-std=c++11", "-xc++"]):
                source = f"#include <libmpy/{header.name}>\n" * 2
                subprocess.run([*compiler, *flags, "-"], input=source, text=True, check=True)

    def test_the_umbrella_header_includes_the_others(self):
        included = re.findall(r"<libmpy/(.*)>", (ROOT / "include/libmpy/libmpy.h").read_text())
        self.assertEqual({*included, "libmpy.h"}, {header.name for header in HEADERS})

    @unittest.skipUnless(os.environ.get("HAS_SIZE_BUDGET"), "not a release build by GCC for x86-64")
    def test_the_stripped_library_is_under_two_and_a_half_megabytes(self):
        with tempfile.TemporaryDirectory() as scratch:
            output_of("strip", "-o", f"{scratch}/stripped", SHARED)
            self.assertLess(os.path.getsize(f"{scratch}/stripped"), 2_500_000)

    def test_the_manual_lists_every_function(self):
        listed = set(re.findall(r"`(mpy_\w+)`", (ROOT / "doc/api.md").read_text()))
        self.assertEqual(declared_functions() - listed, set())

    def test_the_snippets_of_the_manual_compile_and_link(self):
        pages = "README.md", "doc/embedding.md", "doc/files.md", "doc/tasks.md", "doc/debugging.md"
        text = "".join((ROOT / page).read_text() for page in pages)
        snippets = re.findall(r"^```c\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
        self.assertGreater(len(snippets), 5)
        prelude = "".join(f"#include <{name}.h>\n" for name in ("libmpy/libmpy", "stdio", "string"))
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch, "snippets.c")
            source.write_text(prelude + "".join(snippets))
            flags = ["-Wall", "-Werror", "-shared", "-fPIC", "-Wl,--no-undefined"]
            output_of("cc", *flags, f"-I{ROOT}/include", "-o", f"{source}.so", source, SHARED)


if __name__ == "__main__":
    unittest.main()
