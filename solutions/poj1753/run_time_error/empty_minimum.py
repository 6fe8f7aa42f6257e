# Mistake: some choice of the first row is assumed to work, so an impossible board takes min() of nothing.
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
print(min(counts))
