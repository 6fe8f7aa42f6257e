"""Judges an output: check.py INPUT OUTPUT ANSWER. It says why on standard error, and exits with one of these codes."""

import sys
from pathlib import Path
from typing import NoReturn

ACCEPTED, WRONG, JURY_IS_WRONG = 0, 1, 3


def end(code: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(code)


def total_of(path: str, profits: list[int], code_if_illegal: int) -> int:
    """The profit of the stretch in this file. An output may hold anything, so nothing in it is taken on trust."""
    words = Path(path).read_bytes().split()
    if len(words) != 2 or not all(word.isdigit() and len(word) < 10 for word in words):
        end(code_if_illegal, "expected the numbers of two days")
    first, last = map(int, words)
    if not 1 <= first <= last <= len(profits):
        end(code_if_illegal, f"there is no stretch from day {first} to day {last}")
    return sum(profits[first - 1 : last])


profits = list(map(int, Path(sys.argv[1]).read_bytes().split()))[1:]
total, best = total_of(sys.argv[2], profits, WRONG), total_of(sys.argv[3], profits, JURY_IS_WRONG)
if total > best:
    end(JURY_IS_WRONG, f"the total is {total}, and the answer has only {best}")
if total < best:
    end(WRONG, f"the total is {total}, and {best} is possible")
end(ACCEPTED, f"the total is {total}")
