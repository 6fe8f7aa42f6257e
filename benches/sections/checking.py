"""From a problem's statement to a finding."""

import itertools
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import peers
from measure import Failure
from table import Row, at_least, at_most, duration
from workbench import PROGRAMS, ROOT, Workbench

PAGE = ROOT / "src/spec/statement/tests/pages/lamps.mathjax.html"
SUMS = PROGRAMS / "sums.cpp"
READING_TARGET = 0.1


def sums_folder(folder: Path) -> Path:
    folder.mkdir()
    shutil.copy(PROGRAMS / "sums.md", folder / "statement.md")
    shutil.copy(SUMS, folder / "brute.cpp")
    return folder


def reading(bench: Workbench) -> Iterator[Row]:
    """The whole command is timed, so the figure holds start-up too."""
    folder = bench.scratch / "stated"
    folder.mkdir()
    shutil.copy(PAGE, folder / "statement.html")

    def infer() -> float:
        return bench.judge("infer", "-p", folder).exits(0).prints("sum(n) <= 2 * 10^5").seconds

    seconds = bench.medians({"infer": infer}, patience=5, rounds=15)["infer"]
    work = "reading a statement: `infer` on a saved page, whole command"
    yield Row(work, duration(seconds), "", "under 100 ms", seconds < READING_TARGET)


def small_tests(bench: Workbench) -> Iterator[Row]:
    """oj is given a generator of one small test an input. `judge` is given the statement."""
    folder, count = sums_folder(bench.scratch / "small-tests"), bench.size(1000, 60)
    solution = shutil.copy(SUMS, folder / "a.cpp")

    def judge() -> float:
        options = ["--reference", str(folder / "brute.cpp"), "--count", str(count), "--seed", "1", "--format", "json"]
        done = bench.judge("stress", solution, *options).exits(0)
        return done.seconds / int(json.loads(done.stdout)["results"][0]["search"]["tests"])

    judge()
    oj = peers.oj_hunt(bench, SUMS, PROGRAMS / "random_list.c", bench.size(300, 100))
    time = bench.medians({"judge": judge, "oj": oj}, patience=20)
    if time["oj"] <= 0:
        raise Failure("the machine is too unsteady to time oj")
    figure = f"{1 / time['judge']:,.0f} tests/s; oj {1 / time['oj']:,.0f} inputs/s"
    yield at_least("`stress`, many small tests in a file", figure, time["oj"] / time["judge"], 100, "oj's rate")


def first_finding(bench: Workbench) -> Iterator[Row]:
    """The bug passes the sample. The brute force is built already, and the header precompiled, as after two edits."""
    folder, edits = sums_folder(bench.scratch / "finding"), itertools.count()
    source = folder / "a.cpp"
    faulty = SUMS.read_text().replace("<cstdio>", "<bits/stdc++.h>").replace("sum += value", "sum += value % 10")

    def edit_and_check() -> float:
        edit = next(edits)
        source.write_text(f"{faulty}int edit = {edit};\n")
        done = bench.judge("check", source, "--seed", edit, "--format", "json").exits(1)
        result = json.loads(done.stdout)["results"][0]
        return done.require(result["cases"][0]["verdict"] == "WA" and "search" in result, "found no WA").seconds

    def plain_build() -> float:
        return bench.run("g++", "-O2", source, "-o", "edited").exits(0).seconds

    edit_and_check()
    edit_and_check()
    bench.settle()
    time = bench.medians({"judge": edit_and_check, "plain": plain_build}, patience=15, rounds=5)
    figure = f"{duration(time['judge'])}; g++ -O2 {duration(time['plain'])}"
    work = "save a `bits/stdc++.h` solution with an easy bug, to the end of `check`"
    yield at_most(work, figure, time["judge"] / time["plain"], 2, "the plain build")
