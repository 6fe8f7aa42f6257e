# Tries every stretch, which takes quadratic time. It is meant for the subtask `small`.
from itertools import accumulate, combinations

input()
sums = list(accumulate(map(int, input().split()), initial=0))
before, last = max(combinations(range(len(sums)), 2), key=lambda ends: sums[ends[1]] - sums[ends[0]])
print(before + 1, last)
