"""Drawing and validating a large input of a spec."""

import shutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from measure import Trial
from sections.scale import LINEAR
from table import Row, at_most, duration
from workbench import PROGRAMS, Workbench

TREE = "n\nrepeat n - 1:\n    u v\nn = {points}\n1 <= u, v <= n\ntree(n, u, v)\n"
TARGET = 0.1


def trials_for(bench: Workbench, folder: Path, points: int) -> dict[str, Trial]:
    """`gen` draws a tree, validates it and stores it. `verify` only validates the stored one."""
    folder.mkdir()
    (folder / "input.spec").write_text(TREE.format(points=points))
    seeds, reference = count(1), PROGRAMS / "first_number.c"

    def generate() -> float:
        shutil.rmtree(folder / "made", ignore_errors=True)
        options = ["--count", 1, "--seed", next(seeds), "--out", folder / "made", "--reference", reference]
        return bench.judge("gen", "-p", folder, *map(str, options)).exits(0).seconds

    generate()
    return {
        f"gen {points}": generate,
        f"verify {points}": lambda: bench.judge("verify", folder, "--no-cache").exits(0).seconds,
    }


def tree(bench: Workbench) -> Iterator[Row]:
    small = bench.size(200_000, 2000)
    trials: dict[str, Trial] = {}
    for points in (small, 10 * small):
        trials |= trials_for(bench, bench.scratch / f"tree-{points}", points)
    time = bench.medians(trials, patience=10, rounds=9)
    validating = [time[f"verify {points}"] for points in (small, 10 * small)]
    drawing = [max(time[f"gen {points}"] - time[f"verify {points}"], 1e-4) for points in (small, 10 * small)]
    for work, (once, tenfold) in [("drawn (`gen` less `verify`)", drawing), ("validated (`verify`)", validating)]:
        yield Row(f"a tree of {small:,} points, {work}", duration(once), "", "under 100 ms", once < TARGET)
        figure = f"{duration(once)} to {duration(tenfold)}"
        yield at_most(f"a tree of ten times that, {work}", figure, tenfold / once, LINEAR, "the time")
