"""Does what mpyc does with a command line, in this process. A test compares the two."""

import contextlib
import os
import secrets
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from . import module
from ._mpyc_options import CommandLine
from .errors import Error


class Failed(Exception):
    """Some files did not compile. Its arguments are the report of each, and the summary."""


class _Job(NamedTuple):
    input: str
    output: str
    source_name: str | None


def _with_forward_slashes(path: str) -> str:
    return path.replace("\\", "/")


def _compiled_name(path: str) -> str:
    """mpy-cross replaces the last two characters, whatever they are."""
    return path[:-2] + "mpy"


def _single_job(line: CommandLine, path: str) -> _Job:
    output = line.output or ("-" if path == "-" else _compiled_name(path))
    return _Job(path, output, line.source_name and _with_forward_slashes(line.source_name))


def _batch_job(line: CommandLine, path: str, relative: str) -> _Job:
    output = _compiled_name(os.path.join(line.output, relative) if line.output else path)
    name = None if line.source_name is None else os.path.join(line.source_name, relative)
    return _Job(path, output, name)


def _is_special(path: str) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _sources_under(directory: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    """The path of each, and its name under the directory."""
    for name in sorted(os.listdir(directory)):
        path = os.path.join(directory, name)
        if name.startswith("."):
            continue
        if os.path.isdir(path) and not os.path.islink(path):
            yield from _sources_under(path, f"{prefix}{name}/")
        elif name.endswith(".py") and not _is_special(path):
            yield path, prefix + name


def _plan_batch(line: CommandLine, paths: list[str]) -> list[_Job]:
    if "-" in (*paths, line.output):
        raise ValueError("standard input and output serve only a single file")
    jobs = []
    for path in paths:
        found = _sources_under(path) if os.path.isdir(path) else [(path, os.path.basename(path))]
        jobs += [_batch_job(line, *source) for source in found]
    if not jobs:
        raise ValueError("found no .py files")
    ((output, count),) = Counter(job.output for job in jobs).most_common(1)
    if count > 1:
        raise ValueError(f"{output}: two sources would be compiled to this file")
    return jobs


def _identity(path: str) -> tuple[int, int] | None:
    """The same for every path to one regular file."""
    if path == "-" or not os.path.isfile(path):
        return None
    status = os.stat(path)
    return status.st_dev, status.st_ino


def _compile(line: CommandLine, job: _Job, sources: set[tuple[int, int] | None]) -> bytes:
    if (output := _identity(job.output)) and output in sources:
        raise ValueError(f"{job.output}: the output would overwrite a source")
    if job.input == "-":
        source, path = sys.stdin.buffer.read(), "<stdin>"
    else:
        source, path = Path(job.input).read_bytes(), job.input
    return module.compile(source, path, source_name=job.source_name, **line.options).to_bytes()


def _replace(path: str, contents: bytes) -> None:
    """In one step, and through any link."""
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".mpy-{secrets.token_hex(8)}")
    try:
        temporary.write_bytes(contents)
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def _run_batch(line: CommandLine, jobs: list[_Job]) -> str:
    sources = {_identity(job.input) for job in jobs}
    problems = []
    for job in jobs:
        try:
            if _is_special(job.input) or _is_special(job.output):
                raise ValueError(f"{job.input}: a batch reads and writes only regular files")
            _replace(job.output, _compile(line, job, sources))
        except (Error, OSError, ValueError) as problem:
            is_placed = not isinstance(problem, Error) or problem.file
            problems.append(f"{problem}\n" if is_placed else f"{job.input}: {problem}\n")
    compiled = len(jobs) - len(problems)
    summary = "" if line.is_quiet else f"{compiled} compiled, {len(problems)} failed\n"
    if problems:
        raise Failed(*problems, summary)
    return summary


def _run_single(line: CommandLine, job: _Job) -> None:
    compiled = _compile(line, job, {_identity("/dev/stdin" if job.input == "-" else job.input)})
    if job.output == "-":
        sys.stdout.buffer.write(compiled)
        sys.stdout.buffer.flush()
    else:
        Path(job.output).write_bytes(compiled)


def execute(line: CommandLine) -> str:
    """Returns what mpyc would print."""
    paths = [_with_forward_slashes(path) for path in line.inputs]
    if not paths:
        raise ValueError("no input file")
    # Like mpy-cross, it ignores the flags of no architecture.
    if line.options.get("arch", "none") == "none":
        line.options["arch_flags"] = 0
    module.compile("", **line.options)  # Shows whether the options go together.
    if len(paths) > 1 or (paths[0] != "-" and os.path.isdir(paths[0])):
        return _run_batch(line, _plan_batch(line, paths))
    _run_single(line, _single_job(line, paths[0]))
    return ""
