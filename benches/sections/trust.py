"""Whether the figures of a run can be believed."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from measure import Failure
from table import Row
from workbench import PROGRAMS, Workbench

BURN = PROGRAMS / "burn.c"
# It ends by itself if the benchmark is killed.
LOAD = "import os, sys\nwhile os.getppid() == int(sys.argv[1]): sum(range(100000))"


def burn_cases(folder: Path, loads: list[tuple[int, int]], answer: str) -> Path:
    folder.mkdir()
    for number, (milliseconds, mib) in enumerate(loads):
        (folder / f"{number}.in").write_text(f"{milliseconds} {mib}\n")
        (folder / f"{number}.ans").write_text(answer)
    return folder


def steadiness(bench: Workbench) -> Iterator[Row]:
    runs = bench.size(200, 6)
    folder = burn_cases(bench.scratch / "steady", [(50, 0)] * runs, "done\n")
    with ExitStack() as others:
        for _ in os.sched_getaffinity(0):
            other = others.enter_context(subprocess.Popen([sys.executable, "-c", LOAD, str(os.getpid())]))
            others.callback(other.kill)
        result = bench.result("test", BURN, "-p", folder, "-t", "100ms", "--no-explain")
    counts = result["counts"]
    figure = f"{counts.get('TLE', 0)} TLE, {counts.get('AC', 0)} AC; slowest {result['max_cpu_ms']:.1f} ms"
    work = f"{runs} runs of 50 ms under a limit of 100 ms, every core loaded"
    yield Row(work, figure, "", "no TLE", counts == {"AC": runs})


def accuracy(bench: Workbench) -> Iterator[Row]:
    loads = [(5, 0), (20, 4), (100, 32)] + ([] if bench.quick else [(400, 200), (800, 1)])
    # The answers are wrong on purpose: a report quotes the standard error of failed cases only.
    folder = burn_cases(bench.scratch / "accuracy", loads * bench.size(3, 1), "something else\n")
    cases = bench.result("test", BURN, "-p", folder, "--no-explain")["cases"]
    own = [[float(word) for word in case["detail"]["stderr"].split()] for case in cases]
    if any(len(figures) != 2 or min(figures) < 0 for figures in own):
        raise Failure(f"the program could not measure itself: {own}")
    errors = [(abs(case["cpu_ms"] - ms), ms) for case, (ms, _) in zip(cases, own, strict=True)]
    error, ms = max(errors, key=lambda pair: pair[0] / max(2, pair[1] / 50))
    work = f"CPU time against the program's own clock, worst of {len(cases)}"
    yield Row(work, f"{error:.2f} ms off in {ms:.0f} ms", "", "within 2 ms or 2%", error <= max(2, ms / 50))
    mib = max(abs(case["memory_kib"] - kib) for case, (_, kib) in zip(cases, own, strict=True)) / 1024
    work = f"memory against the program's own peak, worst of {len(cases)}"
    yield Row(work, f"{mib:.2f} MiB off", "", "within 2 MiB", mib <= 2)
