"""How strong a corpus `mutate` makes from next to nothing."""

import json
from collections.abc import Iterator

from table import Row, duration
from workbench import ACCEPTED, Workbench

MOST_CASES = 25


def from_the_white_board(bench: Workbench) -> Iterator[Row]:
    folder, solution = bench.scratch / "white", ACCEPTED / "bfs.cpp"
    folder.mkdir()
    for name, text in [("problem.toml", 'bundled = "poj1753"\n'), ("1.in", "wwww\n" * 4), ("1.ans", "0\n")]:
        (folder / name).write_text(text)
    words = ["mutate", str(solution), "-p", str(folder), "--seed", "1", "--format", "json"]
    words += ["--duration", "10"] if bench.quick else []
    first = bench.judge(*words, "--out", folder).exits(1)
    before, after = json.loads(first.stdout), json.loads(bench.judge(*words).stdout)
    missed = [sum(variant["fate"] == "missed" for variant in report["variants"]) for report in (before, after)]
    wrong = sorted(ACCEPTED.with_name("wrong_answer").iterdir())
    results = json.loads(bench.judge("test", *wrong, "-p", folder, "--no-explain", "--format", "json").stdout)
    caught = sum(result["verdict"] == "WA" for result in results["results"])

    work, written = "`mutate --out`, bfs.cpp, from the white board alone", len(before["written"])
    figure = f"{written} cases for {missed[0]} missed variants, in {duration(first.seconds)}"
    yield Row(work, figure, "", f"at most {MOST_CASES} cases", written <= MOST_CASES)
    figure = f"{missed[1]} variants missed; {caught} of {len(wrong)} wrong solutions caught"
    yield Row(f"{work}: those cases", figure, "", "all caught", missed[1] == 0 and caught == len(wrong))
