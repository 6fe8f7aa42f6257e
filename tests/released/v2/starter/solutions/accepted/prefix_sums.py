# A stretch is the difference of two prefix sums, so each day takes the lowest sum before it.
from itertools import accumulate

input()
sums = list(accumulate(map(int, input().split())))
lowest = accumulate(sums, min, initial=0)
print(max(total - next(lowest) for total in sums))
