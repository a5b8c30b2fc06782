"""Prints the words that test_binomial_sampler.c expects of the generator. Needs NumPy."""

from numpy.random import Philox

# NumPy steps the counter before its first block.
words = Philox(key=[1, 2], counter=2**256 - 1).random_raw(70)
for i in 0, 1, 4, 63, 64, 69:
    print(i, hex(words[i]))
