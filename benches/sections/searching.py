"""`exhaust` and `stress`. To leave time for several rounds, a sweep is one shard of the boards, start-up included."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import boards
import peers
from measure import Failure, Trial
from table import Row, at_least, at_most, rate
from workbench import ACCEPTED, FLIP, PROGRAMS, ROOT, Workbench


def sweep_of(bench: Workbench, solution: Path, count: int, *options: str) -> Trial:
    """Seconds per board. The solution is built first."""
    words = ["exhaust", str(solution), "-p", "poj1753", *options, "--shard"]
    bench.judge(*words, f"1/{boards.ALL}").exits(0)
    return bench.passing(count, *words, f"1/{boards.ALL // count}")


def sweep(bench: Workbench) -> Iterator[Row]:
    count, gauss = bench.size(16384, 256), ACCEPTED / "gauss.rs"
    trials = {
        "C++": sweep_of(bench, FLIP, count),
        "bare C++": bench.bare_loop(count // 4, FLIP),
        "fresh": sweep_of(bench, FLIP, count // 4, "--fresh"),
        "Rust": sweep_of(bench, gauss, count),
        "bare Rust": bench.bare_loop(count // 4, gauss),
    }
    time = bench.medians(trials, patience=26)
    for name, bare, work, most in [
        ("C++", "bare C++", f"`exhaust`, {count:,} boards, C++", 0.55),
        ("Rust", "bare Rust", f"`exhaust`, {count:,} boards, Rust", 0.55),
        ("fresh", "bare C++", f"`exhaust --fresh`, {count // 4:,} boards, C++", 1.5),
    ]:
        figure = f"{rate(time[name])}; bare loop {rate(time[bare])}"
        yield at_most(work, figure, time[name] / time[bare], most, "the bare loop's time")


def stress(bench: Workbench) -> Iterator[Row]:
    """Both tools run the same generator, reference and solution. `judge` also runs with a spec for the generator."""
    count, share, generator = bench.size(6000, 60), bench.size(600, 100), PROGRAMS / "random_board.c"
    reference = shutil.copy(FLIP, bench.scratch / "reference.cpp")
    judge = bench.passing(count, "stress", FLIP, "--generator", generator, "--reference", reference, "--count", count)
    judge()
    spec = ROOT / "cases/poj1753/input.spec"
    from_spec = bench.passing(count, "stress", FLIP, "--spec", spec, "--reference", reference, "--count", count)
    oj = peers.oj_hunt(bench, FLIP, generator, share)
    time = bench.medians({"judge": judge, "spec": from_spec, "oj": oj}, patience=25)
    if time["oj"] <= 0:
        raise Failure(f"the machine is too unsteady to tell {share} inputs from one")
    for name, work, least in [("judge", "compiled programs", 5), ("spec", "compiled programs and a spec", 8)]:
        figure = f"{rate(time[name])}; oj {rate(time['oj'])}"
        yield at_least(f"`stress`, {work}", figure, time["oj"] / time[name], least, "oj's rate")
