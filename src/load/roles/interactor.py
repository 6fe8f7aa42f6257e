"""Plays the judge's part. A failed `assert` rejects the solution."""

import sys
from collections.abc import Iterator
from pathlib import Path

# Whether a case starts with the number of its tests, which the solution is told first.
HAS_TESTS = False


def play(secret: Iterator[str]) -> None:
    """Plays one test. `secret` has the tokens of the case, which the solution never sees.

    For "guess a number up to n in 20 questions", with a case such as `100 37`, it could be:

        n, hidden = int(next(secret)), int(next(secret))
        print(n, flush=True)
        for _ in range(21):
            kind, guess = input().split()
            if kind == "!":
                assert int(guess) == hidden, "the wrong number"
                return
            print("<" if hidden < int(guess) else ">=", flush=True)
        assert False, "too many questions"
    """
    raise NotImplementedError("write play() in interactor.py")


def main() -> None:
    secret = iter(Path(sys.argv[1]).read_text().split())
    tests = int(next(secret)) if HAS_TESTS else 1
    if HAS_TESTS:
        print(tests, flush=True)
    for test in range(1, tests + 1):
        try:
            play(secret)
        except (AssertionError, EOFError, ValueError) as fault:
            sys.exit(f"wrong answer test {test}: {fault}")


main()
