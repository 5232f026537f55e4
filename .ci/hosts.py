"""Builds libmpy for other hosts and tests it there: `hosts.py HOST STEP`, or `hosts.py --list`.

The steps, in order:

    install    its cross compiler, its emulator and the libraries that the build can use
    build      from tools/cross/HOST.ini, in build-hosts/HOST
    unit       the unit tests
    programs   tests/programs, from source
    bytes      its mpyc against that of the native build, in build/
    gcstress   tests/programs, with a collection at every allocation
    package    for WebAssembly, tests/javascript on the npm package and its page
"""

import argparse
import ast
import configparser
import os
import random
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

TOP = Path(__file__).resolve().parents[1]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "libmpy-hosts"
# The modules that each optional library brings.
MODULES = {"zlib": "deflate", "pcre2": "re", "libmd": "hashlib"}
MINGW_LIBRARIES = "/usr/x86_64-w64-mingw32/lib"
DEBIAN_LIBRARIES = """libgmp-dev libgmp10 zlib1g-dev zlib1g libpcre2-dev libpcre2-8-0
    libmd-dev libmd0"""
# Nobody packages these for WebAssembly, so they are built from Debian's sources with these options.
AUTOCONF = "--host=wasm32-unknown-linux --disable-shared --disable-dependency-tracking"
WASM_LIBRARIES = {"zlib": "--static", "pcre2": AUTOCONF, "libmd": AUTOCONF}


@dataclass
class Host:
    name: str
    packages: str
    features: str = ""
    debian_architecture: str = ""  # For the host's own libraries.
    conda: str = ""  # What to install from conda-forge.
    optimization: int = 1  # The optimiser decides what the collector finds on the stack.
    lacks: str = "x64"  # What a test program may say that it needs.
    steps: str = "install build unit programs bytes"

    @property
    def build(self) -> Path:
        return TOP / "build-hosts" / self.name

    @property
    def cross_file(self) -> Path:
        return TOP / "tools/cross" / f"{self.name}.ini"

    @property
    def root(self) -> Path:
        """Where the host's own libraries are unpacked."""
        return CACHE / self.name


HOSTS = [
    Host(
        "i386",
        "gcc-i686-linux-gnu libc6-dev-i386-cross",
        "zlib pcre2 libmd",
        "i386",
        steps="install build unit programs bytes gcstress",
    ),
    Host(
        "armhf",
        "gcc-arm-linux-gnueabihf libc6-dev-armhf-cross qemu-user",
        "zlib pcre2 libmd",
        "armhf",
    ),
    Host(
        "aarch64",
        "gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user",
        "gmp zlib pcre2 libmd",
        "arm64",
    ),
    Host("musl", "musl-tools", lacks="", steps="install build unit programs bytes gcstress"),
    Host(
        "windows",
        "gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev wine wine64",
        "zlib pcre2",
        conda="--platform=win-64 --no-deps pcre2",
        lacks="x64 posix exact_sines",
        steps="install build unit programs bytes backslashes",
    ),
    Host("macos", "", conda="zig=0.15", optimization=0, steps="install build"),
    Host(
        "wasm",
        "chromium dpkg-dev",
        "zlib pcre2 libmd",
        conda="emscripten=4.0.9",
        lacks="x64 socket statvfs",
        optimization=3,  # It is what the package ships.
        steps="install build programs bytes gcstress package",
    ),
]


def run(*command: str | Path, cwd: Path = TOP) -> None:
    subprocess.run(command, cwd=cwd, check=True)


def private_apt(host: Host) -> tuple[list[str], Path]:
    """The command, and the folder of its package lists. The system's stay as they are."""
    state = CACHE / "apt" / host.name
    shutil.rmtree(state, ignore_errors=True)
    (state / "lists/partial").mkdir(parents=True)
    return ["apt-get", "-qq", f"-oDir::State::Lists={state}/lists", f"-oDir::Cache={state}"], state


def build_wasm_libraries(host: Host) -> None:
    apt, state = private_apt(host)
    line = "--format=deb-src $(REPO_URI) $(RELEASE) main"
    mirrors = ["apt-get", "indextargets", line, "Label: Debian", "Created-By: Packages"]
    (state / "sources.list").write_bytes(subprocess.check_output(mirrors))
    apt += [f"-oDir::Etc::SourceList={state}/sources.list", "-oDir::Etc::SourceParts=-"]
    run(*apt, "update")
    run(*apt, "source", *WASM_LIBRARIES, cwd=state)
    places = [f"--prefix={host.root}/usr", f"--libdir={host.root}/usr/lib/wasm"]
    for name, options in WASM_LIBRARIES.items():
        (source,) = state.glob(f"{name}-*/")
        configure = ["env", "CFLAGS=-Os", "./configure", *places, *options.split()]
        run("emconfigure", *configure, cwd=source)
        run("emmake", "make", "-s", f"-j{os.cpu_count()}", "install", cwd=source)
    shutil.rmtree(state)


def unpack_debian_libraries(host: Host) -> None:
    apt, state = private_apt(host)
    architecture = host.debian_architecture
    apt += [f"-oAPT::Architecture={architecture}", f"-oAPT::Architectures={architecture}"]
    run(*apt, "update")
    run(*apt, "download", *DEBIAN_LIBRARIES.split(), cwd=state)
    for package in state.glob("*.deb"):
        run("dpkg-deb", "--extract", package, host.root)
    for link in host.root.rglob("*.so"):
        if link.is_symlink() and (target := link.readlink()).is_absolute():
            link.unlink()
            shutil.copy(host.root / target.relative_to("/"), link)
            shutil.copy(link, link.with_name(target.name.split(".so")[0] + ".so.1"))
    for header in host.root.glob("usr/include/*-linux-*/*.h"):
        shutil.copy(header, host.root / "usr/include")
    shutil.rmtree(state)


def install(host: Host) -> None:
    run(TOP / "tools/packages", "build", "ccache", *host.packages.split())
    done = host.root / "complete"
    if done.exists():
        return
    host.root.mkdir(parents=True, exist_ok=True)
    if host.debian_architecture:
        unpack_debian_libraries(host)
    if host.conda:
        create = ["micromamba", "create", "-q", "-y", "-c", "conda-forge"]
        run(*create, "-p", host.root / "conda", *host.conda.split())
        if host.name == "wasm":  # The Binaryen that this Emscripten pins is too old for it.
            run(*create, "-p", host.root / "binaryen", "binaryen=121")
            build_wasm_libraries(host)
    done.touch()


def binary(host: Host, name: str) -> list[str]:
    """A command from the cross file."""
    settings = configparser.ConfigParser()
    settings.read(host.cross_file)
    command = ast.literal_eval(settings["binaries"].get(name, "[]"))
    return [command] if isinstance(command, str) else list(command)


def write_local_cross_file(host: Host) -> Path:
    """What the cross file of the repository cannot know: where the host's libraries are."""
    folders = [str(folder) for folder in host.root.glob("usr/lib/*/pkgconfig")]
    folders.append(str(host.root / "conda/Library/lib/pkgconfig"))
    root = f"sys_root = '{host.root}'\n" if host.debian_architecture else ""
    path = host.root / "local.ini"
    # zig has a cache of its own, and emcc is a script that hides its compiler from ccache.
    cache = [] if host.name in ("macos", "wasm") else ["ccache"]
    path.write_text(
        f"[binaries]\nc = {cache + binary(host, 'c')}\npkgconfig = 'pkg-config'\n"
        f"[properties]\n{root}pkg_config_libdir = {folders}\n"
        "needs_exe_wrapper = true\n"
    )
    return path


def build(host: Host) -> None:
    if not (host.build / "build.ninja").exists():
        files = [f"--cross-file={path}" for path in (host.cross_file, write_local_cross_file(host))]
        options = "buildtype=custom debug=false werror=true"
        options += " tests=enabled" if "unit" in host.steps else " tests=disabled"
        options += f" optimization={host.optimization}"
        if host.optimization == 1:  # At this level, GCC's guesses are poor.
            options += " c_args=-Wno-maybe-uninitialized"
        options += " auto_features=disabled frozen=enabled"
        options += "".join(f" {feature}=enabled" for feature in host.features.split())
        run("meson", "setup", host.build, *files, *(f"-D{option}" for option in options.split()))
    run("ninja", "-C", host.build, "--quiet", "-k0")


def warm_up(host: Host) -> None:
    """Wine takes seconds to start, so it is told to stay for a while after each program."""
    if host.name == "windows":
        for command in ["wineserver", "--persistent=20"], ["wine", "wineboot"]:
            subprocess.run(
                command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False
            )


def unit(host: Host) -> None:
    warm_up(host)
    suites = ["--suite=unit", "--suite=threads"]
    run("meson", "test", "-C", host.build, "--no-rebuild", *suites, "--print-errorlogs", "-t4")


def launcher(host: Host, program: str) -> Path:
    """A script that runs one of the host's programs here."""
    built = next(
        path
        for path in host.build.glob(f"examples/{program}*")
        if path.stem == program and path.suffix != ".wasm" and path.is_file()
    )
    warm_up(host)
    path = host.build / program
    command = shlex.join([*binary(host, "exe_wrapper"), str(built)])
    path.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    path.chmod(0o755)
    return path


def run_programs(host: Host, way: str) -> None:
    missing = [module for name, module in MODULES.items() if name not in host.features.split()]
    missing += host.lacks.split()
    programs = [launcher(host, "mpyrun"), launcher(host, "mpyc")]
    script = TOP / "tests/run_programs.py"
    run(sys.executable, script, *programs, "programs", way, "--without", *missing)


def constant_expressions() -> Iterator[str]:
    """Those that the compiler folds, with operands on both sides of 32, 64 and 128 bits."""
    chooser = random.Random(1)
    for _ in range(2000):
        a, b = (chooser.getrandbits(chooser.randrange(1, 200)) + 1 for _ in range(2))
        x, y = (chooser.random() * 10.0 ** chooser.randrange(-300, 300) for _ in range(2))
        yield f"{a} {chooser.choice(['+', '-', '*', '/', '//', '%', '&', '|', '^'])} -{b}"
        yield f"-{a} {chooser.choice(['<<', '>>', '**'])} {b % 70}"
        yield f"{x!r} {chooser.choice(['+', '-', '*', '/', '//', '%'])} {y!r}"


def corpus(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    for source in ["lib/stdlib/python", "tests/programs", "tests/bench", "tests/properties"]:
        shutil.copytree(TOP / source, folder / source)
    (folder / "constants.py").write_text("".join(f"x = {e}\n" for e in constant_expressions()))
    return folder


def compile_all(mpyc: Path, flags: str, sources: Path) -> dict[Path, bytes]:
    """Some programs are refused with some flags. Then they must be refused on both sides."""
    output = sources.with_name("compiled")
    shutil.rmtree(output, ignore_errors=True)
    command = [str(mpyc), *flags.split(), "-q", "-o", output.name, sources.name]
    subprocess.run(command, cwd=sources.parent, stderr=subprocess.DEVNULL, check=False)
    return {path.relative_to(output): path.read_bytes() for path in output.rglob("*.mpy")}


def compare_bytes(host: Host) -> None:
    sources = corpus(host.build / "corpus")
    architectures = ["x64", "armv7emsp", "xtensawin", "rv32imc"]
    native = [f"-X emit=native -march={name}" for name in architectures]
    differences = []
    for flags in ["", "-O3 -msmall-int-bits=63", "--for-libmpy", "--dialect=python", *native]:
        expected = compile_all(TOP / "build/examples/mpyc", flags, sources)
        actual = compile_all(launcher(host, "mpyc"), flags, sources)
        if Path("constants.mpy") not in expected:
            sys.exit(f"the native mpyc {flags} did not compile the corpus")
        print(f"mpyc {flags}: {len(expected)} files", flush=True)
        names = sorted(expected | actual)
        differences += [f"mpyc {flags} {n}" for n in names if expected.get(n) != actual.get(n)]
    if differences:
        sys.exit("\n".join(["These differ from the native build's:", *differences]))


def try_backslashes(host: Host) -> None:
    """Compiles a tree and runs the result, with paths as a user of Windows types them."""
    mpyc, mpyrun = launcher(host, "mpyc"), launcher(host, "mpyrun")
    folder = host.build / "backslashes"
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "süß/日本").mkdir(parents=True)
    (folder / "süß/日本/é.py").write_text("import beside", "utf-8")
    (folder / "süß/日本/beside.py").write_text(r"open('out\\ü.txt', 'w').write('ran')", "utf-8")
    run(mpyc, "-o", r"out\ö", "süß", cwd=folder)
    run(mpyrun, r"out\ö\日本\é.mpy", cwd=folder)
    if (folder / "out/ü.txt").read_text() != "ran":
        sys.exit("the program did not write its file")


def test_package(host: Host) -> None:
    os.environ["LIBMPY_WASM_BUILD"] = str(host.build)
    tests = sorted(TOP.glob("tests/javascript/*.test.mjs"))
    run("node", "--test", "--test-reporter=spec", *tests)


STEPS: dict[str, Callable[[Host], None]] = {
    "install": install,
    "build": build,
    "unit": unit,
    "programs": lambda host: run_programs(host, "source"),
    "bytes": compare_bytes,
    "gcstress": lambda host: run_programs(host, "gcstress"),
    "backslashes": try_backslashes,
    "package": test_package,
}


def prepare_environment(host: Host) -> None:
    os.environ["PATH"] += f":{host.root / 'conda/bin'}:{host.cross_file.parent}"
    os.environ["MPY_PROGRAM_TIMEOUT"] = "900"
    if host.name == "wasm":
        os.environ["EM_BINARYEN_ROOT"] = str(host.root / "binaryen")
        os.environ["PATH"] = f"{host.root / 'binaryen/bin'}{os.pathsep}{os.environ['PATH']}"
    if host.name == "windows":
        (host.root / "wine").mkdir(parents=True, exist_ok=True)
        libraries = [host.build / "lib", host.root / "conda/Library/bin", MINGW_LIBRARIES]
        os.environ["WINEPATH"] = ";".join(map(str, libraries))
        os.environ |= {"WINEPREFIX": str(host.root / "wine"), "WINEDEBUG": "-all"}
        os.environ["LC_ALL"] = "C.UTF-8"  # For wine to understand the names of files.


def main() -> None:
    hosts = {host.name: host for host in HOSTS}
    if sys.argv[1:] == ["--list"]:
        print("\n".join(f"{host.name} {host.steps}" for host in HOSTS))
        return
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("host", choices=hosts)
    parser.add_argument("step", choices=STEPS)
    options = parser.parse_args()
    prepare_environment(hosts[options.host])
    try:
        STEPS[options.step](hosts[options.host])
    except subprocess.CalledProcessError as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
