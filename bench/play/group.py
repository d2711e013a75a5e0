"""Whole games"""

import math
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import harness
from harness import BASELINES, Row

HERE = Path(__file__).parent
TRIALS = 20_000_000

# The model, what is asked of it, and its size.
MODELS = (
    ("duel", "the chance to win a duel with 400 hit points a side", 400),
    ("solitaire-pig", "solitaire Pig to 400 in the fewest moves", 400),
    ("three-piles", "throws until one of three piles has 100", 100),
    ("bankroll", "the best of three roulette bets, for 1,000 rounds", 1000),
)


def ours(path: Path, mode: str, **settings: int) -> list[float]:
    """Seconds, peak bytes, and the first output's mean."""
    command = [harness.build("time_example"), path, mode, *(str(word) for pair in settings.items() for word in pair)]
    return [float(figure) for figure in subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split()]


def storm(model: str, size: int) -> tuple[float, int, float]:
    """Seconds, states, and the answer. The best of three runs."""
    command = [sys.executable, HERE / "with_storm.py", HERE / f"models/{model}.prism", str(size)]
    runs = [subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split() for _ in range(3)]
    return min(float(run[0]) for run in runs), int(runs[0][1]), float(runs[0][2])


def against_storm() -> Iterator[Row]:
    for model, question, size in MODELS:
        theirs, states, answer = storm(model, size)
        seconds, _, mean = ours(HERE / f"models/{model}.dice", "mean", SIZE=size)
        assert math.isclose(mean, answer, rel_tol=1e-5), f"{model}: the answers differ"
        yield Row(f"{question} ({states:,} states)", seconds, "Storm", theirs, 10)
        if model == "duel":
            whole = ours(HERE / "models/duel.dice", "default", WHOLE=1)[0]
            yield Row("the same duel's whole table", whole, "Storm's one number", theirs, 2)


def growth() -> Iterator[Row]:
    """The second size has ten times the states of the first."""
    seconds = {}
    for size in (400, 1265):
        seconds[size], peak, _ = ours(HERE / "models/duel.dice", "mean", SIZE=size)
        yield Row(f"the duel with {size:,} hit points, in {peak / (2 * size * size):.0f} bytes a state", seconds[size])
    yield Row("ten times the states", seconds[1265], "ours on a tenth", seconds[400], 1 / 12)


def against_baselines() -> Iterator[Row]:
    pig = ours(harness.ROOT / "examples/pig.dice", "mean", GOAL=100)[0]
    yahtzee = ours(harness.ROOT / "examples/yahtzee.dice", "mean", BOXES=13)[0]
    theirs = None
    if BASELINES.exists():
        program = harness.BUILD / "bench/pig"
        subprocess.run(["g++", "-std=c++20", "-O3", "-march=native", BASELINES / "pig.cpp", "-o", program], check=True)
        theirs = harness.best_time(lambda: subprocess.run([program, "100", "6"], check=True, stdout=subprocess.PIPE))
    yield Row("two-player Pig", pig, "a hand-written solver", theirs, 0.1)
    yield Row("all of Yahtzee", yahtzee)
    command = [harness.build("oddsmith_cli"), "edge", "blackjack", "--threads", "1"]
    blackjack = harness.best_time(lambda: subprocess.run(command, check=True, stdout=subprocess.PIPE), seconds=2)
    listed = 0.120 * harness.time_scale() if BASELINES.exists() else None
    yield Row("six-deck blackjack with resplits", blackjack, "Eric Farmer's analyser, as listed", listed, 1)


def simulations() -> Iterator[Row]:
    seconds = harness.google_benchmark("play_bench", repetitions=3)
    for who, name, work in (
        ("bet", "baccarat", "a simulated round of baccarat"),
        ("program", "dealer", "a simulated blackjack dealer"),
        ("program", "duel", "a simulated duel with 50 hit points a side"),
    ):
        yield Row(work, seconds[f"{who}/{name}"] / TRIALS, "scalar loop", seconds[f"scalar/{name}"] / TRIALS, 1)


def rows() -> Iterator[Row]:
    harness.pip("stormpy>=2")
    for part in (against_storm, growth, against_baselines, simulations):
        yield from part()
