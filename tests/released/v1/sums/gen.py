"""Prints two numbers of as many digits as the size says, the same on every Python."""

import sys

seed, digits = int(sys.argv[1]), int(sys.argv[2])
print((seed * 7919**5 + 13) % 10**digits, (seed * 104729**4 + 7) % 10**digits)
