# A stretch is the difference of two prefix sums, so each day takes the lowest sum before it.
from itertools import accumulate

input()
sums = list(accumulate(map(int, input().split()), initial=0))
lowest, first, last = 0, 1, 1
for day in range(1, len(sums)):
    if sums[day] - sums[lowest] > sums[last] - sums[first - 1]:
        first, last = lowest + 1, day
    if sums[day] <= sums[lowest]:
        lowest = day
print(first, last)
