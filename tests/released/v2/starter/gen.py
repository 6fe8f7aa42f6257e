"""Prints an input: gen.py SEED DAYS LOWEST HIGHEST. The same words always give the same input."""

import random
import sys

seed, days, lowest, highest = map(int, sys.argv[1:])
chance = random.Random(seed)
print(days)
print(*(lowest + int(chance.random() * (highest - lowest + 1)) for _ in range(days)))
