"""Prints one input, given a seed and a size from 1 to 100."""

import random
import sys

seed, size = map(int, sys.argv[1:])
rng = random.Random(seed)
count = rng.randint(1, 10 * size)
print(count)
print(*(rng.randint(-10 * size, 10 * size) for _ in range(count)))
