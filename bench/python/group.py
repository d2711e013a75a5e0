"""From Python"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import harness
from harness import Row, best_time


def each_time(work: Callable[[], object], calls: int = 20) -> float:
    """For calls so short that reading the clock would show."""

    def batch() -> None:
        for _ in range(calls):
            work()

    return best_time(batch) / calls


def draws() -> Iterator[Row]:
    import numpy
    import oddsmith

    ours, theirs = oddsmith.Rng(1, threads=1), numpy.random.default_rng(1)
    for size in ("1e4", "1e6", "3e7", "1e8"):
        items = int(float(size))
        seconds = 0.5 if items <= 10**6 else 3
        peer = best_time(partial(theirs.permutation, items), seconds=seconds)
        for dtype, target in (("int64", 15), ("int32", None)):
            mine = best_time(partial(ours.permutation, items, dtype), seconds=seconds)
            yield Row(f"`permutation` of {size}, {dtype}", mine, "numpy", peer, target)
    for size, population, target in (("1e6", "1e7", 20), ("1e6", "1e12", 10), ("2e6", "1e11", 10)):
        sizes = int(float(population)), int(float(size))
        peer = best_time(partial(theirs.choice, *sizes, replace=False))
        yield Row(f"`sample` {size} of {population}", best_time(partial(ours.sample, *sizes)), "numpy", peer, target)


def simulation() -> Iterator[Row]:
    import numpy
    import oddsmith

    generator, trials = numpy.random.default_rng(1), 10**6

    def vectorised() -> object:
        dice = generator.integers(1, 7, (4, trials), dtype=numpy.int8)
        return numpy.bincount(dice.sum(axis=0, dtype=numpy.int8) - dice.min(axis=0))

    ours = best_time(partial(oddsmith.simulate, "4d6kh3", 10 * trials, threads=1)) / 10
    yield Row("1e6 trials of `4d6kh3`", ours, "vectorised numpy", best_time(vectorised), 25)


def sums() -> Iterator[Row]:
    import numpy
    from oddsmith import d
    from scipy import fft

    def ours(count: int, sides: int) -> object:
        return (count @ d(sides)).probabilities

    def theirs(count: int, sides: int) -> object:
        outcomes = count * (sides - 1) + 1
        length = fft.next_fast_len(outcomes, real=True)
        return fft.irfft(fft.rfft(numpy.full(sides, 1 / sides), length) ** count, length)[:outcomes]

    for dice in ((1000, 6), (10000, 6), (1000, 100)):
        mine, peer = best_time(partial(ours, *dice)), best_time(partial(theirs, *dice))
        yield Row("`({} @ d({})).probabilities`".format(*dice), mine, "SciPy FFT", peer, 10)


def against_icepool() -> Iterator[Row]:
    """Both sides make their dice anew in every call, and we solve ours, so no remembered result helps either."""
    import icepool
    import oddsmith
    from icepool.evaluator import sum_evaluator

    def their_die(sides: int) -> object:
        return icepool.Die(range(1, sides + 1))

    def forget() -> None:
        getattr(sum_evaluator, "_cache", {}).clear()

    for text in ("3 @ d(6)", "3 @ d(6) + 2", "d(20) + d(4) >= 15", "d(6) * d(6)"):
        ours = eval(f"lambda: ({text}).solve()", {"d": oddsmith.d})
        theirs = eval(f"lambda: {text}", {"d": their_die})
        yield Row(f"`{text}`", each_time(ours), "Icepool", each_time(theirs), 20)

    def our_highest(kept: int, count: int, sides: int) -> object:
        return (count @ oddsmith.d(sides)).highest(kept).solve()

    def their_highest(kept: int, count: int, sides: int) -> object:
        return icepool.d(sides).pool(count).highest(kept).sum()

    for keep in ((3, 4, 6), (5, 10, 10), (10, 50, 20)):
        mine, peer = each_time(partial(our_highest, *keep)), best_time(partial(their_highest, *keep), before=forget)
        yield Row("highest {} of {}d{}".format(*keep), mine, "Icepool", peer, 300)


def imports() -> Iterator[Row]:
    environment = {**os.environ, "PYTHONPATH": str(harness.BUILD / "python")}
    best = {"oddsmith": float("inf"), "icepool": float("inf")}
    for _ in range(10):
        for module in best:
            start = time.perf_counter()
            subprocess.run([sys.executable, "-c", f"import {module}"], check=True, env=environment)
            best[module] = min(best[module], time.perf_counter() - start)
    yield Row("a process that only imports the package", best["oddsmith"], "Icepool", best["icepool"], 1)


def rows() -> Iterator[Row]:
    harness.pip("icepool", "numpy", "scipy")
    harness.build_python()
    for part in (draws, simulation, sums, against_icepool, imports):
        yield from part()
