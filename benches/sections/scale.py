"""Large inputs and many files: how the time grows, and the harness's own memory."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import boards
from measure import PeakMemory, run
from table import Row, at_most, duration
from workbench import FLIP, PROGRAMS, Workbench

# Ten times the work counts as linear up to this many times the time. A quadratic cost would show as 100.
LINEAR = 15
ONE_STROKE_LIMIT = 2.0


def copy_case(folder: Path, megabytes: int, last_line: bytes) -> Path:
    """A case whose answer is its input, unless `last_line` makes it differ at the very end."""
    folder.mkdir()
    megabyte = b"".join(b"%d\n" % number for number in range(100_000_000, 100_100_000))
    for name, end in [("1.in", b"0\n"), ("1.ans", last_line)]:
        with (folder / name).open("wb") as file:
            file.writelines([megabyte] * megabytes + [end])
    return folder


def large_output(bench: Workbench) -> Iterator[Row]:
    size, source = bench.size(100, 10), PROGRAMS / "copy.c"
    right = copy_case(bench.scratch / "right", size, b"0\n")
    wrong = copy_case(bench.scratch / "wrong-copy", size, b"1\n")
    tenth = copy_case(bench.scratch / "tenth", size // 10, b"0\n")

    def judge(folder: Path, memory: PeakMemory | None = None) -> float:
        done = run(bench.command("test", source, "-p", folder, "--no-explain"), bench.scratch, memory)
        return (done.exits(1).prints("1 WA") if folder == wrong else done.exits(0)).seconds

    def own_and_cmp() -> float:
        script = '"$0" < right/1.in > copied && cmp copied right/1.ans'
        (bench.scratch / "copied").unlink(missing_ok=True)
        return bench.run("sh", "-c", script, bench.built(source)).exits(0).seconds

    judge(tenth)
    trials = {folder.name: partial(judge, folder) for folder in (right, wrong, tenth)}
    time = bench.medians({"own": own_and_cmp, **trials}, patience=6, rounds=5)
    for folder in (right, wrong):
        work, seconds = f"`test`, {size} MB in and out, {folder.name}", time[folder.name]
        figure = f"{duration(seconds)}; the solution and `cmp` {duration(time['own'])}"
        yield at_most(work, figure, seconds / time["own"], 2, "their time")
        memory = PeakMemory(interval=0.001)
        judge(folder, memory)
        yield Row(f"{work}: harness and workers", f"{memory.mib:.1f} MiB", "", "under 50 MiB", 0 < memory.mib < 50)
    figure = f"{duration(time['tenth'])} to {duration(time['right'])}"
    yield at_most(f"`test`, {size // 10} MB to {size} MB", figure, time["right"] / time["tenth"], LINEAR, "the time")
    for folder in (right, wrong, tenth):
        shutil.rmtree(folder)


def many_files(bench: Workbench) -> Iterator[Row]:
    count = bench.size(100_000, 500)
    whole, tenth = (boards.write(bench.scratch / f"files-{cases}", cases) for cases in (count, count // 10))
    bench.judge("test", FLIP, "-p", tenth, "--case", "000000").exits(0)
    small, memory = bench.passing(count // 10, "test", FLIP, "-p", tenth), PeakMemory(interval=0.1)
    before = small()
    done = run(bench.command("test", FLIP, "-p", whole), bench.scratch, memory)
    seconds = done.exits(0).prints(f"{count:,} of {count:,} cases passed").seconds
    tenth_seconds = (before + small()) / 2 * (count // 10)
    figure = f"{duration(tenth_seconds)} to {duration(seconds)}"
    yield at_most(f"`test`, {count // 10:,} to {count:,} cases", figure, seconds / tenth_seconds, LINEAR, "the time")
    yield Row(f"`test`, {count:,} cases in {2 * count:,} files: harness and workers", f"{memory.mib:.1f} MiB")


def oracle(bench: Workbench) -> Iterator[Row]:
    lines = bench.size(200_000, 2000)

    def figure_of(shape: str, size: int) -> Path:
        folder = bench.scratch / f"{shape}-{size}"
        words = ["level=3", f"shape={shape}", "broken=no", "passes=5", "arrows=50", f"points={size // 2}"]
        options = [option for word in words for option in ("--with", word)]
        bench.judge(
            "gen", "-p", "one-stroke", "--out", folder, "--count", 1, "--seed", 1, "--size", size, *options
        ).exits(0)
        return next(folder.rglob("*.in"))

    def solve(figure: Path) -> float:
        done = bench.run(bench.binary, "solve", figure, "-p", "one-stroke").exits(0)
        return done.require(done.stdout[:1].isdigit(), "found no stroke").seconds

    # A ring has as many points as lines, and the bound on points is the lower.
    for shape, size in [("ring", lines // 2), ("rings", lines // 2), ("grid", lines), ("walk", lines)]:
        figures = {"full": figure_of(shape, size), "tenth": figure_of(shape, size // 10)}
        time = bench.medians({name: partial(solve, figure) for name, figure in figures.items()}, patience=3)
        work = f"one-stroke oracle, level 3, {shape} of {size:,} lines"
        yield at_most(work, duration(time["full"]), time["full"] / ONE_STROKE_LIMIT, 0.5, "the time limit")
        # Only the smaller figure fits the processor's caches, hence the wider margin.
        figure = f"{duration(time['tenth'])} to {duration(time['full'])}"
        yield at_most(f"{work}, from a tenth", figure, time["full"] / time["tenth"], 2 * LINEAR, "the time")
