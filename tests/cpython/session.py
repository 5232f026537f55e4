"""Running the methods of one test file in an interpreter that may crash or hang in any of them."""

import hashlib
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from outline import outlines_for

HERE = Path(__file__).resolve().parent
GUEST = HERE / "guest"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "libmpy-cpython-tests"
REFERENCE_TIMEOUT = 20
# A method that sleeps uses no processor time. It is given this many times as long by the clock.
PATIENCE = 6


def processor_time(process):
    try:
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return 0
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def watch(process, journal, timeout):
    """Waits for the process, ends it if its journal stops growing, and says how it ended."""
    size = None
    while True:
        try:
            return f"the interpreter exited with status {process.wait(0.05)}"
        except subprocess.TimeoutExpired:
            pass
        if size != (size := journal.stat().st_size):
            used, started = processor_time(process), time.monotonic()
            # A thread that a failed test left waiting can keep the process from exiting.
            is_done = journal.read_bytes().endswith(b'["done"]\n')
        spent = max(processor_time(process) - used, (time.monotonic() - started) / PATIENCE)
        if spent > timeout or (is_done and spent * PATIENCE > 1):
            process.kill()
            process.wait()
            return f"it took more than {timeout} s"


class Session:
    def __init__(self, command, listing, library, outlines, timeout):
        self.command = command
        self.job = {"outlines": outlines, "setup": listing.settings["setup"]}
        self.job["test_folder"] = str(library / "test")
        self.timeout = timeout
        self.problems = []  # What went wrong outside any method.

    def run(self, wanted=None):
        """The status and the details for each method that is wanted, or for all if that is None."""
        results = {}
        while wanted is None or len(results) < len(wanted):
            rest = wanted and [name for name in wanted if name not in results]
            events, ending = self.start(rest)
            self.problems = [event[1] for event in events if event[0] == "problem"]
            found = next((event[1] for event in events if event[0] == "found"), None)
            wanted = (found or []) if wanted is None else wanted
            results |= {event[1]: event[2:] for event in events if event[0] == "result"}
            started = [event[1] for event in events if event[0] == "start"]
            if started and started[-1] not in results:
                results[started[-1]] = ["fail", ending]
                continue
            if events[-1:] != [["done"]]:
                self.problems.append(ending)
            # Nothing can be blamed on one method, so starting again would get no further.
            return {name: results.get(name, ["fail", "it did not run"]) for name in wanted}
        return results

    def start(self, wanted):
        with tempfile.TemporaryDirectory() as scratch:
            job, journal, log, home = (Path(scratch, n) for n in ("job", "journal", "log", "home"))
            job.write_text(json.dumps(self.job | {"wanted": wanted}))
            journal.touch()
            home.mkdir()
            environment = {"MICROPYPATH": "", "PYTHONUTF8": "1", "TMPDIR": str(home), "TZ": "UTC"}
            with log.open("wb") as output:
                process = subprocess.Popen(
                    [*self.command, GUEST / "driver.py", job, journal],
                    cwd=home,
                    env=os.environ | environment,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                )
                ending = watch(process, journal, self.timeout)
            lines = journal.read_text(errors="replace").split("\n")[:-1]
            output = log.read_bytes()[-1500:].decode(errors="replace")
            return [json.loads(line) for line in lines], f"{ending}\n{output}"


def reference_for(listing, library, cpython):
    """The outlines of a file's modules and CPython's results, kept until their inputs change."""
    key = hashlib.sha256(
        repr((listing.settings, library, (library / "test").stat().st_mtime)).encode()
    )
    key.update(str(Path(cpython).stat().st_mtime).encode())
    for path in [HERE / "outline.py", *sorted(GUEST.rglob("*.py"))]:
        key.update(path.read_bytes())
    cached = CACHE / f"{listing.name}-{key.hexdigest()[:16]}.json"
    if not cached.exists():
        outlines = outlines_for(library, listing.settings["modules"])
        session = Session([cpython, "-B"], listing, library, outlines, REFERENCE_TIMEOUT)
        results = session.run()
        if not results:
            raise SystemExit(
                "\n".join([f"CPython ran nothing of {listing.name}", *session.problems])
            )
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=CACHE, delete=False) as file:
            json.dump(
                {"outlines": outlines, "results": results, "problems": session.problems}, file
            )
        Path(file.name).replace(cached)
    return json.loads(cached.read_text())
