"""The other tools, each at its best setting, and cases laid out as each wants them."""

import json
import os
import shutil
import sys
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import boards
from measure import Run, Trial, Words, run
from workbench import FLIP, PROGRAMS, Workbench

PACKAGES = ["online-judge-tools==11.5.1", "problemtools==1.20260907", "BAPCtools==2026.10.0", "setuptools"]
BT_LANGUAGES = "python3:\n  compile: 'python3 -m py_compile {files}'\n  run: 'python3 {mainfile}'\n"
SHELL_LOOP = 'for case in test/*.in; do "$0" < "$case" | diff - "${case%.in}.out" || { echo "$case"; exit 1; }; done'


def tool(bench: Workbench, name: str) -> Path:
    if bench.virtualenv is None:
        print("installing the peers", file=sys.stderr)
        bench.run(sys.executable, "-m", "venv", "peers").exits(0)
        bench.run("peers/bin/pip", "install", "--quiet", *PACKAGES).exits(0)
        bench.virtualenv = bench.scratch / "peers"
    return bench.virtualenv / "bin" / name


def oj(bench: Workbench) -> Path:
    """oj asks PyPI for a newer version of itself unless it has a recent answer, so it is given one."""
    answers = Path(os.environ["XDG_CACHE_HOME"], "online-judge-tools/pypi.json")
    answers.parent.mkdir(parents=True, exist_ok=True)
    recent = {"time": int(time.time()), "version": "0.0.0"}
    answers.write_text(json.dumps({"online-judge-tools": recent, "online-judge-api-client": recent}))
    return tool(bench, "oj")


def oj_hunt(bench: Workbench, solution: Path, generator: Path, count: int) -> Trial:
    """Seconds per further input of oj's search for a failure, with the solution as its own reference."""
    # The search ends only when it finds a failure, so this solution fails on the input that is to be its last.
    program, counted, tally = bench.built(solution), bench.built(PROGRAMS / "fail_at.c"), bench.scratch / "tally"

    def seconds(inputs: int) -> float:
        tally.write_bytes(b"")
        shutil.rmtree(bench.scratch / "hacked", ignore_errors=True)
        programs = ["--hack-expected", str(program), "--hack-actual", f"{counted} {tally} {inputs} {program}"]
        done = bench.run(oj(bench), "g/i", "-d", "hacked", "-j", 2, *programs, bench.built(generator), 1).exits(0)
        return done.require(tally.stat().st_size >= inputs, f"did not try {inputs} inputs").seconds

    return lambda: (seconds(count) - seconds(1)) / (count - 1)


def plain_folder(folder: Path, count: int) -> Path:
    return max(boards.write(folder / "test", count, "out").glob("*.out"))


def package(version: str, folder: Path, count: int) -> Path:
    for inner in ("submissions/accepted", "statement", "input_validators"):
        (folder / inner).mkdir(parents=True)
    shutil.copy(FLIP, folder / "submissions/accepted")
    (folder / "problem.yaml").write_text(f"problem_format_version: {version}\nname: Flip\nuuid: {uuid.uuid4()}\n")
    (folder / "statement/problem.en.tex").write_text("\\problemname{Flip}\n")
    return max(boards.write(folder / "data/secret", count).glob("*.ans"))


@dataclass(frozen=True)
class Peer:
    name: str
    command: Words
    # Writes so many cases in a folder, and returns the last answer's file.
    lay_out: Callable[[Path, int], Path]
    # What it prints when the solution passes.
    success: str

    def passes(self, folder: Path) -> Run:
        return run(self.command, folder).exits(0).prints(self.success)

    def trial(self, bench: Workbench, count: int) -> Trial:
        """Seconds per further case. The time for one case is taken off, so start-up and builds cost a peer nothing."""
        one, many = (bench.scratch / f"{self.name.replace(' ', '').lower()}{cases}" for cases in (1, count))
        self.lay_out(one, 1)
        last = self.lay_out(many, count)
        answer = last.read_text()
        last.write_text("wrong\n")
        control = run(self.command, many)
        # problemtools does not name the case, but quotes the planted answer.
        is_named = any(sign in control.stdout + control.stderr for sign in (last.stem, 'Judge: "wrong"'))
        control.require(control.code != 0 and is_named, "missed a wrong answer")
        last.write_text(answer)
        self.passes(one)
        return lambda: (self.passes(many).seconds - self.passes(one).seconds) / (count - 1)


def shell_loop(bench: Workbench) -> Peer:
    return Peer("shell loop", ["sh", "-c", SHELL_LOOP, bench.built(FLIP)], plain_folder, "")


def judging_tools(bench: Workbench) -> list[Peer]:
    # BAPCtools exits 1 without PyPy, unless the folder above a package names another Python.
    (bench.scratch / "languages.yaml").write_text(BT_LANGUAGES)
    verifyproblem: Words = [tool(bench, "verifyproblem"), ".", "-p", "submissions", "-t", 1, "-j", 2]
    bt: Words = [tool(bench, "bt"), "run", "-B", "-G", "-t", 1, "-j", 2]
    return [
        Peer("oj", [oj(bench), "test", "-c", bench.built(FLIP), "-d", "test", "-j", 2], plain_folder, "test success"),
        Peer("problemtools", verifyproblem, partial(package, "2023-07-draft"), "OK: AC"),
        Peer("BAPCtools", bt, partial(package, "2025-09"), " AC "),
    ]
