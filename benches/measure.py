"""Running commands, and measuring them."""

import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Words = Sequence[str | Path | int]
Trial = Callable[[], float]


class Failure(Exception):
    """A command did not do the work that it was to be timed on."""


@dataclass(frozen=True)
class Run:
    command: str
    seconds: float
    code: int
    stdout: str
    stderr: str

    def require(self, condition: bool, what: str) -> "Run":
        if not condition:
            raise Failure(f"`{self.command}` {what}\n{self.stdout[-1500:]}\n{self.stderr[-1500:]}")
        return self

    def exits(self, code: int) -> "Run":
        return self.require(self.code == code, f"exited with {self.code}, not {code}")

    def prints(self, text: str) -> "Run":
        return self.require(text in self.stdout + self.stderr, f"did not print {text!r}")


def run(words: Words, folder: Path, observe: Callable[[int], None] | None = None) -> Run:
    """Times a whole command. `observe` is given its process id again and again while it runs."""
    command = [str(word) for word in words]
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        started = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr) as child:
            while observe and child.poll() is None:
                observe(child.pid)
        seconds = time.perf_counter() - started
        stdout.seek(0)
        stderr.seek(0)
        return Run(shlex.join(command), seconds, child.returncode, stdout.read(), stderr.read())


def interleave(trials: Mapping[str, Trial], rounds: int, patience: float) -> dict[str, float]:
    """Each trial's median. They take turns, so that a drift in the machine's speed falls on all alike.

    No round starts after `patience` seconds, which bounds the benchmark's length on a slow machine.
    """
    samples: dict[str, list[float]] = {name: [] for name in trials}
    started = time.monotonic()
    for _ in range(rounds):
        for name, trial in trials.items():
            samples[name].append(trial())
        if time.monotonic() - started > patience:
            break
    return {name: statistics.median(values) for name, values in samples.items()}


def wait_until(what: str, is_so: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 45
    while not is_so():
        if time.monotonic() > deadline:
            raise Failure(f"timed out waiting until {what}")
        time.sleep(0.1)


class PeakMemory:
    """Observes the summed peak resident memory of a process and of its descendants of the same program."""

    def __init__(self, interval: float) -> None:
        self.interval = interval
        self.mib = 0.0

    def __call__(self, pid: int) -> None:
        self.mib = max(self.mib, self._kib(Path(f"/proc/{pid}"), Path(f"/proc/{pid}/exe")) / 1024)
        time.sleep(self.interval)

    def _kib(self, process: Path, program: Path, parent_kib: int = 0) -> int:
        try:
            lines = (process / "status").read_text().splitlines()
            children = [pid for task in process.glob("task/*/children") for pid in task.read_text().split()]
        except OSError:
            return 0
        try:
            if not (process / "exe").samefile(program):
                return 0
        except PermissionError:
            pass  # A worker hides from the programs that it starts, and so from this one.
        except OSError:
            return 0
        own = sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM:"))
        # Between vfork and exec, a child shows its parent's memory as its own.
        if own == parent_kib:
            return 0
        return own + sum(self._kib(Path("/proc", pid), program, own) for pid in children)
