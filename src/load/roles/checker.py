"""Says whether an output is right, where several are. A failed `assert` rejects it."""

import sys
from collections.abc import Iterator
from pathlib import Path

# Whether an input starts with the number of its tests.
HAS_TESTS = False


def check(given: Iterator[str], output: Iterator[str], answer: Iterator[str]) -> None:
    """Reads one test from each of the three, token by token.

    For "print two positions whose numbers add up to x" it could be:

        n, x = int(next(given)), int(next(given))
        a = [int(next(given)) for _ in range(n)]
        i, j = int(next(output)), int(next(output))
        assert 1 <= i < j <= n, "no such positions"
        assert a[i - 1] + a[j - 1] == x, "the sum is wrong"

    `answer` has one right output, and is empty for a new input when there is no reference.
    """
    raise NotImplementedError("write check() in checker.py")


def main() -> None:
    given, output, answer = (iter(Path(name).read_text(errors="replace").split()) for name in sys.argv[1:4])
    for test in range(1, int(next(given)) + 1 if HAS_TESTS else 2):
        try:
            check(given, output, answer)
        except (AssertionError, StopIteration, ValueError) as fault:
            reason = "the output ends early" if isinstance(fault, StopIteration) else fault
            sys.exit(f"wrong answer test {test}: {reason}")
    if next(output, None) is not None:
        sys.exit("wrong answer the output goes on too long")


main()
