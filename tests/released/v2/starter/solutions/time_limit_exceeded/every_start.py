# Tries every first day, which takes quadratic time.
from itertools import accumulate

days = int(input())
profits = list(map(int, input().split()))
print(max(max(accumulate(profits[first:])) for first in range(days)))
