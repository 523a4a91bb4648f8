#!/usr/bin/env python3
"""Measures xcc-fuzz on the bugs of bugs.toml, one at a time, with the validator off.

The edited files are compiled once, into build/planted/xcc-fuzz, where the variable XCC_PLANTED
names the bug that is on. The sources and the ordinary tools are left as they are.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
OUT = BUILD / "planted"
TOOL = OUT / "xcc-fuzz"

SWITCH = """#include <cstdlib>
#include <string_view>
static bool is_planted(std::string_view name) {
  static const char* const chosen = std::getenv("XCC_PLANTED");
  return chosen != nullptr && name == chosen;
}
"""


@dataclass
class Bug:
    name: str
    stage: str
    file: str
    old: str
    new: str


def read_bugs() -> list[Bug]:
    table = tomllib.loads(Path(__file__).with_name("bugs.toml").read_text())
    if table.pop("version") != 1:
        sys.exit("bugs.toml has an unknown version")
    return [Bug(name, **fields) for name, fields in table.items()]


def edited(file: str, bugs: list[Bug]) -> str:
    text = (ROOT / file).read_text()
    for bug in bugs:
        if bug.file == file:
            if text.count(bug.old) != 1:
                sys.exit(f"{bug.name}: {file} no longer holds this exactly once: {bug.old}")
            text = text.replace(bug.old, bug.new.replace("PLANTED", f'is_planted("{bug.name}")'))
    return SWITCH + text


def build(bugs: list[Bug], jobs: str) -> None:
    """Objects that come before the libraries take the place of their namesakes there."""
    texts = {bug.file: edited(bug.file, bugs) for bug in bugs}
    subprocess.run(["ninja", "-C", BUILD, "-j", jobs, "xcc-fuzz"], check=True, stdout=sys.stderr)
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    commands = {entry["file"]: shlex.split(entry["command"]) for entry in entries}
    launcher = ["ccache"] if shutil.which("ccache") else []
    objects = []
    for file, text in texts.items():
        copy = OUT / file
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text)
        objects.append(f"{copy}.o")
        command = commands[str(ROOT / file)]
        flags = command[: command.index("-o")]
        subprocess.run([*launcher, *flags, "-c", copy, "-o", objects[-1]], check=True, cwd=BUILD)
    steps = subprocess.check_output(["ninja", "-C", BUILD, "-t", "commands", "xcc-fuzz"], text=True)
    linker, *arguments = shlex.split(steps.splitlines()[-1].split("&&")[1])
    arguments[arguments.index("-o") + 1] = str(TOOL)
    arguments.append("-Wl,--allow-multiple-definition")  # the compiler's library is linked whole
    subprocess.run([linker, *objects, *arguments], check=True, cwd=BUILD)


def measure(bug: Bug, options: argparse.Namespace) -> tuple[bool, bool]:
    """Prints a row, and gives whether the bug was found and whether its stage was named."""
    folder = OUT / "campaigns" / bug.name
    shutil.rmtree(folder, ignore_errors=True)

    def fuzz(*arguments: str, seconds: int = 0) -> str:
        command = ["timeout", str(seconds), str(TOOL), *arguments, "--dir", str(folder)]
        environment = os.environ | {"XCC_PLANTED": bug.name}
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    fuzz("run", "--stop-at-first", "--no-reduce", "-j", options.jobs, seconds=options.seconds)
    status = json.loads(fuzz("status", "--json"))
    found = [cause for cause in status["causes"] if cause["kind"] != "slower"]
    stage = found[0]["stage"] if found else "not found"
    lines = ""
    if found and options.reduce is not None:
        fuzz("reduce", "--seconds", options.reduce, "-j", options.jobs)
        lengths = [len(path.read_text().splitlines()) for path in folder.glob("*.reduced.*")]
        lines = str(min(lengths, default=""))
    seconds = sum(status["seconds"].values())
    print(f"| `{bug.name}` | {bug.stage} | {stage} | {status['seeds_done']} | {seconds:.1f} "
          f"| {lines} |", flush=True)
    return bool(found), stage == bug.stage


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these bugs")
    parser.add_argument("--seconds", type=int, default=600, help="for each campaign")
    parser.add_argument("--reduce", metavar="SECONDS", help="reduce too, with C-Vise for so long")
    parser.add_argument("-j", "--jobs", default="1")
    options = parser.parse_args()
    bugs = read_bugs()
    if unknown := set(options.names) - {bug.name for bug in bugs}:
        parser.error(f"there is no bug named {min(unknown)}")
    build(bugs, options.jobs)
    print("| Bug | Stage | Triage names | Seeds | Processor seconds | Lines when reduced |")
    print("| --- " * 6 + "|")
    results = [measure(bug, options) for bug in bugs if bug.name in (options.names or [bug.name])]
    found, named = map(sum, zip(*results))
    print(f"\nOf {len(results)} bugs, {found} were found and {named} put down to the right stage.")
    return 0 if named == len(results) else 1


if __name__ == "__main__":
    sys.exit(main())
