#!/usr/bin/env python3
"""Runs clang-format and clang-tidy on all of the project's C++, tests included.

clang-tidy takes seconds a file, mostly in the system's headers. So a clean result is remembered
outside the checkout, under a hash of all that it depends on, and the other files of a folder are
checked as one text.
"""

import functools
import hashlib
import json
import math
import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "xcc" / "clang-tidy"
FORMAT = "clang-format-19"
TIDY = "clang-tidy-19"
MOST_IN_BATCH = 12
# The flags are GCC's, and name warnings that Clang does not have. And libstdc++ 12's own
# stable_sort calls a deprecated function, which -Werror would not let .clang-tidy pass over.
CLANG_FLAGS = ["-Wno-unknown-warning-option", "-Wno-error=deprecated-declarations"]


@dataclass
class Unit:
    source: Path
    flags: tuple[str, ...]
    inputs: list[Path]  # the source and every header that it includes


def output_of(command: list[str]) -> str:
    return subprocess.check_output(command, cwd=BUILD, text=True)


@functools.cache
def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def is_ours(path: Path) -> bool:
    return path.is_relative_to(ROOT) and not path.is_relative_to(BUILD)


def unit_of(entry: dict[str, str]) -> Unit:
    """Reads an entry of compile_commands.json."""
    compiler, *words = shlex.split(entry["command"])
    flags = words[: words.index("-o")]
    rule = output_of([compiler, *flags, "-M", entry["file"]]).replace("\\\n", " ")
    inputs = [(BUILD / name).resolve() for name in shlex.split(rule)[1:]]
    return Unit(Path(entry["file"]).resolve(), tuple(flags), inputs)


@functools.cache
def tidy_version() -> str:
    return output_of([TIDY, "--version"])


def stamp_of(unit: Unit) -> Path:
    flags = [flag.replace(str(ROOT), "") for flag in unit.flags]
    digests = map(digest_of, [ROOT / ".clang-tidy", *unit.inputs])
    key = "\n".join([tidy_version(), *flags, *digests])
    return CACHE / hashlib.sha256(key.encode()).hexdigest()


def batches_of(units: list[Unit]) -> list[list[Unit]]:
    folders: dict[tuple[Path, tuple[str, ...]], list[Unit]] = defaultdict(list)
    for unit in units:
        folders[unit.source.parent, unit.flags].append(unit)
    batches = []
    for folder in folders.values():
        count = math.ceil(len(folder) / MOST_IN_BATCH)
        batches += [folder[first::count] for first in range(count)]
    return sorted(batches, key=len, reverse=True)


def run_tidy(batch: list[Unit]) -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile(suffix=".cpp", dir=BUILD) as joined:
        Path(joined.name).write_bytes(b"".join(unit.source.read_bytes() for unit in batch))
        source = joined.name if len(batch) > 1 else batch[0].source
        command = [TIDY, "--quiet", source, "--", *batch[0].flags, *CLANG_FLAGS]
        return subprocess.run(command, capture_output=True, text=True, check=False)


def count_untidy(batch: list[Unit]) -> int:
    run = run_tidy(batch)
    if run.returncode == 0:
        for unit in batch:
            stamp_of(unit).touch()
        return 0
    if len(batch) == 1:
        print(run.stdout + run.stderr, flush=True)
        return 1
    # Two files may only share a private name, so a file is blamed when it fails alone.
    return count_untidy(batch[::2]) + count_untidy(batch[1::2])


def main() -> int:
    CACHE.mkdir(parents=True, exist_ok=True)
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        units = list(pool.map(unit_of, [e for e in entries if is_ours(Path(e["file"]).resolve())]))
        sources = sorted({path for unit in units for path in unit.inputs if is_ours(path)})
        formatting = subprocess.run([FORMAT, "--dry-run", "--Werror", *sources], check=False)
        stale = [unit for unit in units if not stamp_of(unit).exists()]
        untidy = sum(pool.map(count_untidy, batches_of(stale)))
    print(f"clang-format: {'clean' if formatting.returncode == 0 else 'FAILED'}")
    print(f"clang-tidy: {len(units) - untidy} of {len(units)} files clean")
    return 0 if formatting.returncode == 0 and untidy == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
