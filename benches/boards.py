"""Cases of POJ 1753, with answers that owe nothing to `judge`."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

ALL = 1 << 16


@cache
def distances() -> dict[int, int]:
    """The fewest moves for each board that can be solved, by a search outward from the two goals."""
    moves = [sum(1 << b for b in range(16) if abs(a // 4 - b // 4) + abs(a % 4 - b % 4) <= 1) for a in range(16)]
    found = {0: 0, ALL - 1: 0}
    queue = list(found)
    for board in queue:
        for move in moves:
            if board ^ move not in found:
                found[board ^ move] = found[board] + 1
                queue.append(board ^ move)
    return found


def cases(count: int) -> Iterator[tuple[str, str]]:
    """Inputs and answers. An odd stride visits every board before it repeats one."""
    for number in range(count):
        board = number * 40503 % ALL
        pieces = f"{board:016b}".translate(str.maketrans("01", "wb"))
        text = "".join(pieces[start : start + 4] + "\n" for start in range(0, 16, 4))
        yield text, f"{distances().get(board, 'Impossible')}\n"


def write(folder: Path, count: int, answer_suffix: str = "ans") -> Path:
    folder.mkdir(parents=True)
    for number, (text, answer) in enumerate(cases(count)):
        (folder / f"{number:06}.in").write_text(text)
        (folder / f"{number:06}.{answer_suffix}").write_text(answer)
    return folder
