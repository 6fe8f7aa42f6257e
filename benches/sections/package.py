"""The program in the archive that `packaging/build` wrote, against the one that `cargo build --release` makes."""

import platform
from collections.abc import Iterator
from dataclasses import replace

import boards
from measure import Failure, Trial
from sections import searching, specs
from table import Row, at_most, duration, rate
from workbench import FLIP, ROOT, Workbench


def unpacked(bench: Workbench) -> Workbench:
    archives = list(ROOT.glob(f"target/dist/judge-*-{platform.machine()}-*.tar.gz"))
    if not archives:
        raise Failure("target/dist has no archive for this machine; run packaging/build")
    folder, newest = bench.scratch / "package", max(archives, key=lambda archive: archive.stat().st_mtime)
    folder.mkdir()
    bench.run("tar", "-xzf", newest, "-C", folder, "--strip-components=1").exits(0)
    program = folder / "bin/judge"
    if program.read_bytes() == bench.binary.read_bytes():
        raise Failure(f"{bench.binary} is the packaged program itself; run `make build`")
    return replace(bench, binary=program)


def against_cargo(bench: Workbench) -> Iterator[Row]:
    swept, cases, points = bench.size(8192, 256), bench.size(2000, 100), bench.size(1_000_000, 2000)
    folder = boards.write(bench.scratch / "beside-package", cases)
    sweep: dict[str, Trial] = {}
    test: dict[str, Trial] = {}
    draw: dict[str, Trial] = {}
    for name, build in [("package", unpacked(bench)), ("cargo", bench)]:
        sweep[name] = searching.sweep_of(build, FLIP, swept)
        test[name] = build.passing(cases, "test", FLIP, "-p", folder)
        draw[name] = specs.trials_for(build, bench.scratch / f"tree-by-{name}", points)[f"gen {points}"]
    for work, trials, shown in [
        (f"`exhaust`, {swept:,} boards", sweep, rate),
        (f"`test`, {cases:,} small cases", test, rate),
        (f"`gen`, a tree of {points:,} points", draw, duration),
    ]:
        time = bench.medians(trials, patience=15, rounds=9)
        figure = f"{shown(time['package'])}; cargo's {shown(time['cargo'])}"
        yield at_most(f"the packaged program: {work}", figure, time["package"] / time["cargo"], 1.1, "cargo's time")
