#!/usr/bin/env python3
"""Switches off each of the checker's side conditions in turn, and lists those that the tests miss.

usage: fuzz/mutation/guards.py [BUILD_FOLDER]

The checker's sources are copied to a scratch folder, where each guard is rewritten so that an
environment variable can disable it. So one build serves all guards, and none of it is in xcc.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ["state", "programs", "simulation", "module", "image"]
TESTS = [
    "verifier/tests/holes_test.cpp",
    "verifier/tests/machine_test.cpp",
    "verifier/tests/selection_test.cpp",
    "verifier/tests/simulation_test.cpp",
    "verifier/tests/witness_test.cpp",
    "compiler/tests/link/image_rules_test.cpp",
]
# These search for counterexamples, which takes seconds.
SLOW_TESTS = "Simulation.*"
SECONDS_FOR_A_RUN = 20
# No input can trip these. proofs-notes/mutation.md says why.
REDUNDANT = ["branches do not meet where they should"]

SWITCH = """#include <cstdlib>
inline bool is_off(int guard) {
  static const int off = std::atoi(std::getenv("XCC_GUARD_OFF"));
  return guard == off;
}
"""

# A statement that refuses, or that sets the prover a goal. The look-aheads leave out those that
# only word another guard's refusal.
STATEMENT = re.compile(
    r'throw Failure\{(?!otherwise|error|fmt::format\(reason|std::string\("the witness is mal)'
    r"|(?<!void )(?<!\.)\brefuse(_sharing|_difference)?\("
    r"(?!\"instruction|\"'\{\}' is alive|\"the '\{\}' at \$\{:04X\}, with)"
    r"|frames_\.refuse_sharing\("
    r'|return \{Verdict::not_proved, "|return "[a-z ]+";'
    r"|(watcher\.|(?<=\) ))requires_that\(|claims\.push_back\("
)
REQUIRE = re.compile(r"(?<!void )\brequire\((?=[^;]*\"\s*\);)")


@dataclass
class Guard:
    place: str
    text: str


def instrument(path: Path, guards: list[Guard]) -> str:
    source = path.read_text()
    found = sorted([*STATEMENT.finditer(source), *REQUIRE.finditer(source)], key=re.Match.start)
    pieces, done = [], 0
    for match in found:
        line = source.count("\n", 0, match.start()) + 1
        text = " ".join(source[match.start() : source.index(";", match.start())].split())
        guards.append(Guard(f"{path.relative_to(ROOT)}:{line}", text))
        if match.re is REQUIRE:
            pieces += [source[done : match.end()], f"is_off({len(guards)}) || "]
            done = match.end()
        else:
            pieces += [source[done : match.start()], f"if (is_off({len(guards)})) {{}} else "]
            done = match.start()
    return "".join([*pieces, source[done:]])


def copy_checker(scratch: Path, guards: list[Guard]) -> list[Path]:
    """Gives the sources to compile again, relative to the root."""
    paths = [ROOT / "verifier/verifier.cpp"]
    paths += sorted(path for name in FOLDERS for path in (ROOT / "verifier" / name).iterdir())
    paths.remove(ROOT / "verifier/simulation/replay.cpp")  # it can refute, but never prove
    changed = []
    for path in paths:
        copy = scratch / path.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(instrument(path, guards))
        if copy.read_text() != path.read_text():
            changed.append(path.relative_to(ROOT))
    return [path for path in changed if path.suffix == ".cpp"]


def build_tests(build: Path, scratch: Path, sources: list[Path]) -> Path:
    units = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(unit["file"]): shlex.split(unit["command"]) for unit in units}
    objects = [commands[ROOT / test][commands[ROOT / test].index("-o") + 1] for test in TESTS]
    subprocess.run(["ninja", "compiler", "sim", *objects], cwd=build, check=True)

    (scratch / "switch.h").write_text(SWITCH)
    for source in sources:
        compiler, *flags = commands[ROOT / source]
        objects.append(str(scratch / source.with_suffix(".o")))
        command = [compiler, f"-I{scratch}", *flags[: flags.index("-o")], "-O0", "-w"]
        command += ["-include", "switch.h", "-c", str(source), "-o", objects[-1]]
        subprocess.run(command, cwd=scratch, check=True)

    # Our objects come first, so the libraries' own are never taken.
    query = ["ninja", "-t", "commands", "compiler-tests"]
    steps = subprocess.check_output(query, cwd=build, text=True)
    link = shlex.split(steps.splitlines()[-1].split("&&")[1])
    program = scratch / "tests"
    libraries = link[link.index("-o") + 2 :]
    subprocess.run([link[0], *objects, "-o", str(program), *libraries], cwd=build, check=True)
    return program


def fate_of(program: Path, guard: int) -> str:
    try:
        status = subprocess.run(
            [program, "--gtest_fail_fast", f"--gtest_filter=-{SLOW_TESTS}"],
            env={**os.environ, "XCC_GUARD_OFF": str(guard)},
            capture_output=True,
            timeout=SECONDS_FOR_A_RUN,
        ).returncode
    except subprocess.TimeoutExpired:
        return "hang"
    return "missed" if status == 0 else "failure" if status > 0 else "crash"


def main() -> int:
    build = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "build").resolve()
    guards: list[Guard] = []
    with tempfile.TemporaryDirectory() as folder:
        program = build_tests(build, Path(folder), copy_checker(Path(folder), guards))
        if fate_of(program, 0) != "missed":
            sys.exit("the tests fail with every guard in place")
        fates = []
        for number, guard in enumerate(guards, 1):
            fates.append(fate_of(program, number))
            if fates[-1] == "missed" and any(words in guard.text for words in REDUNDANT):
                fates[-1] = "redundant"
            if fates[-1] != "failure":
                print(f"{fates[-1]}: {guard.place}: {guard.text}", flush=True)
    counts = ", ".join(f"{count} {fate}" for fate, count in Counter(fates).most_common())
    print(f"{len(guards)} guards: {counts}")
    return int("missed" in fates)


if __name__ == "__main__":
    sys.exit(main())
