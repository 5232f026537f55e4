"""Programs outside the checkout build against libmpy in each way that doc/embedding.md gives.

They use the last commit, as a release would, and skip where there is no repository.
"""

import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HELLO = ROOT / "examples/hello.c"
GREETING = (ROOT / "tests/examples/hello.exp").read_text()


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    if result.returncode != 0:
        raise AssertionError(f"{command} failed:\n{result.stdout[-3000:]}{result.stderr[-3000:]}")
    return result.stdout


def build(source, folder, *options):
    run("meson", "setup", folder, source, "--buildtype=debug", *options)
    run("meson", "compile", "-C", folder)


def python_that_builds_wheels():
    """Debian's packages serve its own Python, which may not be the first on PATH."""
    has_tools = all(map(find_spec, ("pip", "setuptools", "wheel")))
    return sys.executable if has_tools else "/usr/bin/python3"


def snippets(page, language):
    text = (ROOT / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


class InScratch(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.clone = cls.scratch / "clone"
        run("git", "clone", "--quiet", ROOT, cls.clone)


class InstalledFromAnArchive(InScratch):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("meson", "setup", cls.scratch / "dist", cls.clone, "-Dtests=disabled")
        run("meson", "dist", "-C", cls.scratch / "dist", "--no-tests", "--formats=gztar")
        (archive,) = (cls.scratch / "dist/meson-dist").glob("*.tar.gz")
        run("tar", "-xf", archive, cwd=cls.scratch)
        source = cls.scratch / archive.name.removesuffix(".tar.gz")
        cls.prefix = cls.scratch / "prefix"
        build(source, source / "b", f"--prefix={cls.prefix}", "--libdir=lib", "-Dtests=disabled")
        run("meson", "install", "-C", source / "b")
        shutil.rmtree(source)
        cls.environment = os.environ | {
            "LD_LIBRARY_PATH": f"{cls.prefix}/lib",
            "PKG_CONFIG_PATH": f"{cls.prefix}/lib/pkgconfig",
        }
        cls.environment.pop("LIBMPY_LIBRARY", None)

    def run_installed(self, *command):
        return run(*command, env=self.environment, cwd=self.scratch)

    def flags(self, *options):
        return shlex.split(self.run_installed("pkg-config", *options, "libmpy"))

    def test_the_programs_and_their_manuals_are_installed(self):
        for name in ("mpyc", "mpyrun", "mpydump", "mpyld"):
            self.assertTrue((self.prefix / f"share/man/man1/{name}.1").is_file(), name)
        self.run_installed(self.prefix / "bin/mpyc", "-o", "p.mpy", ROOT / "examples/primes.py")
        self.assertIn("2**127 - 1", self.run_installed(self.prefix / "bin/mpyrun", "p.mpy"))
        self.assertIn(
            "is_mersenne_prime", self.run_installed(self.prefix / "bin/mpydump", "-d", "p.mpy")
        )

    def test_shared_through_pkg_config(self):
        self.run_installed("cc", "-o", "shared", HELLO, *self.flags("--cflags", "--libs"))
        self.assertEqual(self.run_installed("./shared"), GREETING)
        self.assertIn("[libmpy.so.1]", self.run_installed("readelf", "-d", "shared"))

    def test_static_through_pkg_config(self):
        flags = self.flags("--static", "--cflags", "--libs")
        self.run_installed("cc", "-static", "-o", "static", HELLO, *flags)
        self.assertEqual(run(self.scratch / "static"), GREETING)

    def test_static_with_a_shared_gmp(self):
        shutil.copy(HELLO, self.scratch)
        self.run_installed("sh", "-c", snippets("doc/licences.md", "sh")[0])
        self.assertEqual(run(self.scratch / "a.out"), GREETING)
        self.assertIn("[libgmp.so", self.run_installed("readelf", "-d", "a.out"))

    def test_users_need_no_xxhash(self):
        self.assertNotIn("xxhash", (self.prefix / "lib/pkgconfig/libmpy.pc").read_text())

    def test_the_library_does_not_need_packed_relocations(self):
        self.assertNotIn("RELR", self.run_installed("readelf", "-d", self.prefix / "lib/libmpy.so"))

    def test_cmake(self):
        self.run_installed("cmake", "-S", ROOT / "examples/cmake", "-B", "cmake")
        self.run_installed("cmake", "--build", "cmake")
        self.assertEqual(self.run_installed("cmake/hello"), GREETING)

    def test_pip(self):
        pip = [
            python_that_builds_wheels(),
            "-m",
            "pip",
            "install",
            "--no-index",
            "--no-build-isolation",
        ]
        self.run_installed(*pip, "--target", "site", self.clone / "examples/python")
        program = "import sys; sys.path[0] = 'site'; import libmpy; print(libmpy.VM().eval('6*7'))"
        self.assertEqual(self.run_installed(sys.executable, "-c", program), "42\n")

    @unittest.skipUnless(platform.machine() == "x86_64", "the baseline is for x86-64")
    def test_the_abi_has_lost_nothing(self):
        run(ROOT / "tools/abi", "check", self.prefix / "lib/libmpy.so")


class Subproject(InScratch):
    def configure(self, name, arguments=""):
        """Sets up the manual's project, with these arguments to its dependency()."""
        project = self.scratch / name
        (project / "subprojects").mkdir(parents=True)
        shutil.copy(HELLO, project)
        definition = snippets("doc/embedding.md", "meson")[0]
        (project / "meson.build").write_text(definition.replace("'libmpy'", f"'libmpy'{arguments}"))
        wrap = snippets("doc/embedding.md", "ini")[0]
        wrap = re.sub(r"url = .*", f"url = {self.clone.as_uri()}", wrap)
        (project / "subprojects/libmpy.wrap").write_text(wrap)
        run("meson", "setup", project / "build", project, "--force-fallback-for=libmpy")
        return project / "build"

    def installed(self, folder):
        paths = json.loads(run("meson", "introspect", "--installed", folder)).values()
        return {Path(path).name.partition(".")[0] for path in paths}

    def optimisation_of(self, folder, source):
        commands = json.loads((folder / "compile_commands.json").read_text())
        command = next(entry["command"] for entry in commands if entry["file"].endswith(source))
        return re.findall(r" (-O\w)", command)[-1]

    def check_program(self, folder, is_shared):
        run("meson", "compile", "-C", folder)
        self.assertEqual(run(folder / "hello"), GREETING)
        self.assertEqual("libmpy.so" in run("readelf", "-d", folder / "hello"), is_shared)

    def test_it_is_optimised_and_installs_only_the_library(self):
        folder = self.configure("optimised")
        self.assertEqual(self.optimisation_of(folder, "/interpret.c"), "-O2")
        self.assertEqual(self.optimisation_of(folder, "../hello.c"), "-O0")
        self.assertEqual(self.installed(folder), {"libmpy"})

    def test_shared(self):
        folder = self.configure("shared", ", default_options: 'optimize_subproject=false'")
        self.assertEqual(self.optimisation_of(folder, "/interpret.c"), "-O0")
        self.check_program(folder, is_shared=True)

    def test_static(self):
        folder = self.configure("static", ", static: true")
        self.assertEqual(self.installed(folder), set())
        self.check_program(folder, is_shared=False)


class FuzzingEngine(InScratch):
    def test_a_fuzzer_needs_none_of_our_dependencies(self):
        engine = self.scratch / "engine.c"
        engine.write_text("int main(void) { return 0; }\nvoid LLVMFuzzerMutate(void) {}\n")
        run("cc", "-c", engine, cwd=self.scratch)
        folder = self.scratch / "build"
        environment = os.environ | {"LIB_FUZZING_ENGINE": str(engine.with_suffix(".o"))}
        options = ["--buildtype=debug", "-Dfuzzers=true", "-Dtests=disabled"]
        run("meson", "setup", folder, self.clone, *options, env=environment)
        run("ninja", "-C", folder, "fuzz/fuzz_run_source", env=environment)
        needed = re.findall(
            r"\[lib(\S+)\.so", run("readelf", "-d", folder / "fuzz/fuzz_run_source")
        )
        self.assertIn("c", needed)
        self.assertEqual(set(needed) - {"c", "m", "gcc_s", "stdc++"}, set())


if __name__ == "__main__":
    if not (ROOT / ".git").exists():
        sys.exit(77)
    unittest.main()
