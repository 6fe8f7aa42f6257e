"""Measures `judge` against a bare loop, other tools and its own targets, and prints a Markdown table.

Everything runs with confinement on and two jobs. A machine's speed drifts, so only ratios within one run count.
The exit code is 1 if a section could not be measured; a missed target only shows in the table.
"""

import argparse
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path

from sections import (
    building,
    bundled,
    checking,
    package,
    scale,
    searching,
    servers,
    specs,
    strength,
    testing,
    trust,
    waiting,
)
from table import HEADER, Row
from workbench import Workbench

SECTIONS: dict[str, Callable[[Workbench], Iterator[Row]]] = {
    "test": testing.many_cases,
    "one-case": testing.one_case,
    "sweep": searching.sweep,
    "servers": servers.against_fresh_starts,
    "java": servers.all_boards_in_java,
    "hang": waiting.hang,
    "explanation": waiting.explanation,
    "output": scale.large_output,
    "edit": testing.edit,
    "peers": testing.against_peers,
    "stress": searching.stress,
    "small-tests": checking.small_tests,
    "statement": checking.reading,
    "check": checking.first_finding,
    "spec": specs.tree,
    "accuracy": trust.accuracy,
    "steadiness": trust.steadiness,
    "oracle": scale.oracle,
    "make": bundled.make,
    "build": building.release,
    "package": package.against_cargo,
    "mutate": strength.from_the_white_board,
    "files": scale.many_files,
}


def section_names(text: str) -> list[str]:
    names = text.split(",")
    if unknown := [name for name in names if name not in SECTIONS]:
        raise argparse.ArgumentTypeError(f"no section is called {unknown[0]}")
    return names


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judge", type=Path, required=True, metavar="PATH", help="an optimised build")
    parser.add_argument("--peers", type=Path, metavar="VENV", help="a virtualenv with the peers; else one is made")
    parser.add_argument(
        "--only", type=section_names, default=list(SECTIONS), metavar="NAME,...", help=", ".join(SECTIONS)
    )
    parser.add_argument("--quick", action="store_true", help="tiny sizes: it tries the benchmark, and proves nothing")
    return parser.parse_args()


def measure(name: str, bench: Workbench) -> bool:
    started = time.monotonic()
    try:
        for row in SECTIONS[name](bench):
            print(row, flush=True)
    except Exception:
        traceback.print_exc()
        print(Row(f"section `{name}`", "could not be measured", met=False), flush=True)
        return False
    finally:
        print(f"({name} took {time.monotonic() - started:.0f} s)", file=sys.stderr)
    return True


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="judge-bench-") as folder:
        scratch = Path(folder)
        (scratch / "config.toml").touch()
        (scratch / "tmp").mkdir()
        os.environ.update(
            JUDGE_CACHE_DIR=str(scratch / "cache"),
            JUDGE_CONFIG=str(scratch / "config.toml"),
            XDG_CACHE_HOME=str(scratch / "peer-cache"),
            TMPDIR=str(scratch / "tmp"),
            NO_COLOR="1",
        )
        virtualenv = arguments.peers and arguments.peers.resolve()
        bench = Workbench(arguments.judge.resolve(), scratch, arguments.quick, virtualenv)
        print(HEADER, flush=True)
        measured = [measure(name, bench) for name in arguments.only]
    return 0 if all(measured) else 1


if __name__ == "__main__":
    sys.exit(main())
