"""Searches in the languages that are slow to start, against `--fresh`, which starts the runtime for each input."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sections.searching import sweep_of
from table import Row, at_least, rate
from workbench import ACCEPTED, PROGRAMS, Workbench


@dataclass(frozen=True)
class Runtime:
    name: str
    tool: str
    solution: Path
    least_gain: float
    options: tuple[str, ...] = ()


RUNTIMES = [
    Runtime("Java", "javac", ACCEPTED / "Deepening.java", 10),
    Runtime("Kotlin", "kotlinc", PROGRAMS / "chase.kt", 10),
    Runtime("JavaScript", "node", PROGRAMS / "chase.js", 5),
    # PyPy starts in 52 MiB, which is too near the problem's 64 for a fork to count.
    Runtime("PyPy", "pypy3", ACCEPTED / "chase.py", 5, ("--language", "pypy3", "-m", "256")),
    Runtime("Python", "python3", ACCEPTED / "chase.py", 4),
]


def rows_of(bench: Workbench, runtime: Runtime) -> Iterator[Row]:
    count, options = bench.size(4096, 64), runtime.options
    hunt = ["stress", str(runtime.solution), "-p", "poj1753", "--count", str(count), "--seed", "1", *options]
    trials = {
        "exhaust": sweep_of(bench, runtime.solution, count, *options),
        "fresh": sweep_of(bench, runtime.solution, bench.size(128, 8), "--fresh", *options),
        "stress": bench.passing(count, *hunt),
    }
    time = bench.medians(trials, patience=20)
    for command in ("exhaust", "stress"):
        figure = f"{rate(time[command])}; a start per input {rate(time['fresh'])}"
        gain = time["fresh"] / time[command]
        yield at_least(f"`{command}`, {count:,} boards, {runtime.name}", figure, gain, runtime.least_gain, "that rate")


def against_fresh_starts(bench: Workbench) -> Iterator[Row]:
    for runtime in RUNTIMES:
        if shutil.which(runtime.tool):
            yield from rows_of(bench, runtime)
        else:
            yield Row(f"searches in {runtime.name}", f"not measured: `{runtime.tool}` is not installed")


def all_boards_in_java(bench: Workbench) -> Iterator[Row]:
    count = bench.size(65536, 64)
    work = f"`exhaust`, {count:,} boards, Deepening.java"
    if shutil.which("javac"):
        yield Row(work, f"{sweep_of(bench, ACCEPTED / 'Deepening.java', count)() * count:.0f} s")
    else:
        yield Row(work, "not measured: `javac` is not installed")
