# The 16 choices for the first row. After that, only the move below a wrong piece can mend it.
import sys

rows = [int(row.replace("b", "1").replace("w", "0"), 2) for row in sys.stdin.read().split()]
counts = []
for goal in (0b0000, 0b1111):
    for first in range(16):
        above, moves, count = 0, first, 0
        for row in rows:
            count += bin(moves).count("1")
            wrong = (goal ^ row ^ above ^ moves ^ moves << 1 ^ moves >> 1) & 0b1111
            above, moves = moves, wrong
        if moves == 0:
            counts.append(count)
print(min(counts, default="Impossible"))
