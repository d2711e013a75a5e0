"""Games in numpy, as a careful user writes them: bytes, a row for each die, and chunks that stay in the cache."""

import numpy
from numpy.typing import NDArray

TRIALS = 1 << 17
_rng = numpy.random.default_rng(1)


def _dice(count: int, trials: int) -> NDArray[numpy.uint8]:
    return _rng.integers(1, 7, size=(count, trials), dtype=numpy.uint8)


def chuck() -> object:
    return numpy.bincount((_dice(3, TRIALS) == 6).sum(axis=0, dtype=numpy.uint8))


def keep() -> object:
    dice = _dice(4, TRIALS)
    return numpy.bincount(dice.sum(axis=0, dtype=numpy.uint8) - dice.min(axis=0))


def craps() -> object:
    total = _dice(2, TRIALS).sum(axis=0, dtype=numpy.uint8)
    natural = (total == 7) | (total == 11)
    wins = numpy.count_nonzero(natural)
    points = total.compress(~natural & (total > 3) & (total != 12))
    while points.size:
        total = _dice(2, points.size).sum(axis=0, dtype=numpy.uint8)
        wins += numpy.count_nonzero(total == points)
        points = points.compress((total != points) & (total != 7))
    return wins
