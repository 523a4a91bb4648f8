#!/usr/bin/env python3
"""Runs clang-format and clang-tidy on all of the project's C++, tests included.

clang-tidy takes seconds a file. So a clean result is remembered outside the checkout, under a hash
of all that it depends on: the tool, its settings, the flags, and every file that is included.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "xcc" / "clang-tidy"
FORMAT = "clang-format-19"
TIDY = "clang-tidy-19"

# An entry of compile_commands.json.
Unit = dict[str, str]


def output_of(command: list[str], directory: Path = ROOT) -> str:
    return subprocess.check_output(command, cwd=directory, text=True)


@functools.cache
def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def flags_of(unit: Unit) -> list[str]:
    words = shlex.split(unit["command"])
    return words[: words.index("-o")]


def inputs_of(unit: Unit) -> list[Path]:
    """The unit's source and every header that it includes."""
    directory = Path(unit["directory"])
    rule = output_of([*flags_of(unit), "-M", unit["file"]], directory)
    return [(directory / name).resolve() for name in shlex.split(rule.replace("\\\n", " "))[1:]]


def is_ours(path: Path) -> bool:
    return path.is_relative_to(ROOT) and not path.is_relative_to(BUILD)


def is_tidy(unit: Unit, inputs: list[Path], version: str) -> bool:
    flags = [flag.replace(str(ROOT), "") for flag in flags_of(unit)]
    digests = map(digest_of, [ROOT / ".clang-tidy", *inputs])
    stamp = CACHE / hashlib.sha256("\n".join([version, *flags, *digests]).encode()).hexdigest()
    if stamp.exists():
        return True
    # The flags are GCC's, and name warnings that Clang does not have. And libstdc++ 12's own
    # stable_sort calls a deprecated function, which -Werror would not let .clang-tidy pass over.
    extra = ["-Wno-unknown-warning-option", "-Wno-error=deprecated-declarations"]
    command = [TIDY, "--quiet", *(f"--extra-arg={flag}" for flag in extra), "-p", BUILD, unit["file"]]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        print(run.stdout + run.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    CACHE.mkdir(parents=True, exist_ok=True)
    version = output_of([TIDY, "--version"])
    commands: list[Unit] = json.loads((BUILD / "compile_commands.json").read_text())
    units = [unit for unit in commands if is_ours(Path(unit["file"]).resolve())]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        inputs = list(pool.map(inputs_of, units))
        sources = sorted({path for paths in inputs for path in paths if is_ours(path)})
        formatting = subprocess.run([FORMAT, "--dry-run", "--Werror", *sources], check=False)
        results = list(pool.map(functools.partial(is_tidy, version=version), units, inputs))
    print(f"clang-format: {'clean' if formatting.returncode == 0 else 'FAILED'}")
    print(f"clang-tidy: {sum(results)} of {len(results)} files clean")
    return 0 if formatting.returncode == 0 and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
