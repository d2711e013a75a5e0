"""House edge"""

import importlib
import json
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import harness
from harness import Row, best_time

DICE_GAMES = (
    "chuck-a-luck crown-and-anchor sic-bo craps hazard roulette-european roulette-american big-six slots".split()
)
ROUNDS = 10_000
BANKROLL = 10_000
GOAL = 11_000

Steps = dict[int, float]


def ours(name: str) -> float:
    (seconds,) = harness.google_benchmark("games_bench", f"play/{name}", repetitions=3).values()
    return seconds


def ask(game: str, *flags: object) -> dict[str, Any]:
    command = [harness.build("oddsmith_cli"), "edge", game, "--format", "json", *map(str, flags)]
    bet: dict[str, Any] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["bets"][0]
    return bet


def steps_of(bet: dict[str, Any]) -> Steps:
    steps: Steps = {}
    for line in bet["lines"]:
        steps[int(line["net"])] = steps.get(int(line["net"]), 0) + line["probability_value"]
    return steps


def timed(work: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    answer = work()
    return answer, time.perf_counter() - start


def against_plain_dice() -> Iterator[Row]:
    program = str(harness.build("oddsmith_cli"))
    commands = [[program, "3d6"], *([program, "edge", game] for game in DICE_GAMES)]
    silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    best = [math.inf] * len(commands)
    for _ in range(200):
        for i, command in enumerate(commands):
            start = time.perf_counter()
            _, status = os.waitpid(os.posix_spawn(program, command, os.environ, file_actions=silence), 0)
            best[i] = min(best[i], time.perf_counter() - start)
            assert status == 0, f"{command} failed"
    for game, seconds in zip(DICE_GAMES, best[1:]):
        yield Row(f"the whole process `oddsmith edge {game}`", seconds, "`oddsmith 3d6`", best[0], 1 / 3)


def against_numpy_rounds() -> Iterator[Row]:
    import numpy

    bet = ask("slots", "--rounds", ROUNDS)
    steps = steps_of(bet)
    row = numpy.zeros(max(steps) + 2)
    for size, chance in steps.items():
        row[size + 1] = chance

    def by_convolving() -> float:
        """Round by round, dropping the far tail as we do. With that tail it takes minutes."""
        table = numpy.ones(1)
        for _ in range(ROUNDS):
            table = numpy.convolve(table, row)
            table = table[: numpy.flatnonzero(table > 1e-40)[-1] + 1]
        return float(table[ROUNDS + 1 :].sum())

    def by_fft() -> float:
        """Chances below about 1e-16 come out as noise."""
        length = 1 << (ROUNDS * (len(row) - 1)).bit_length()
        return float(numpy.fft.irfft(numpy.fft.rfft(row, length) ** ROUNDS, length)[ROUNDS + 1 :].sum())

    mine = ours("slots_rounds")
    ahead, theirs = timed(by_convolving)
    assert math.isclose(ahead, bet["net"]["ahead"], rel_tol=1e-9), "the chances of being ahead differ"
    yield Row(f"{ROUNDS:,} rounds of the slot machine", mine, "numpy.convolve", theirs, 10)
    yield Row(f"{ROUNDS:,} rounds of the slot machine", mine, "numpy FFT", best_time(by_fft), 10)


def against_numpy_ruin() -> Iterator[Row]:
    import numpy
    from scipy.linalg import solve_banded

    states = GOAL - 1

    def wanted(steps: Steps) -> Any:
        """For each bankroll: the chance of the goal in one round, and that one round."""
        sides = numpy.zeros((states, 2))
        sides[:, 1] = 1
        for size, chance in steps.items():
            sides[states - max(size, 0) :, 0] += chance
        return sides

    def dense(steps: Steps) -> float:
        matrix = numpy.identity(states)
        for size, chance in steps.items():
            rows = numpy.arange(max(0, -size), min(states, states - size))
            matrix[rows, rows + size] -= chance
        return float(numpy.linalg.solve(matrix, wanted(steps))[BANKROLL - 1, 1])

    def banded(steps: Steps) -> float:
        bands = numpy.zeros((max(steps) - min(steps) + 1, states))
        bands[max(steps)] = 1
        for size, chance in steps.items():
            bands[max(steps) - size] -= chance
        return float(solve_banded((-min(steps), max(steps)), bands, wanted(steps))[BANKROLL - 1, 1])

    for name, game in (("slots", ["slots"]), ("red", ["roulette-american", "--bet", "red"])):
        bet = ask(*game, "--bankroll", BANKROLL, "--goal", GOAL)
        work = f"{name}, from a bankroll of {BANKROLL:,} to {GOAL:,}"
        mine = ours(f"{name}_goal")
        assert math.isclose(banded(steps_of(bet)), bet["bankroll"]["mean_rounds"], rel_tol=1e-6), "the lengths differ"
        yield Row(work, mine, "numpy.linalg.solve", timed(partial(dense, steps_of(bet)))[1], 10)
        yield Row(work, mine, "SciPy solve_banded", best_time(partial(banded, steps_of(bet))))


def against_numpy_session() -> Iterator[Row]:
    import numpy

    bankroll = 100
    bet = ask("slots", "--bankroll", bankroll, "--rounds", ROUNDS)
    steps = steps_of(bet)

    def round_by_round() -> float:
        """A bankroll above the number of rounds is safe, and is not followed."""
        table = numpy.zeros(ROUNDS + 1)
        table[bankroll] = 1
        ruin = 0.0
        for _ in range(ROUNDS):
            after = numpy.zeros(len(table) + max(steps))
            for size, chance in steps.items():
                after[1 + size : len(table) + size] += chance * table[1:]
            ruin += after[0]
            table = after[: len(table)]
        return ruin

    ruin, theirs = timed(round_by_round)
    assert math.isclose(ruin, bet["bankroll"]["risk_of_ruin"], rel_tol=1e-9), "the risks differ"
    yield Row(f"slots, {ROUNDS:,} rounds from a bankroll of {bankroll}", ours("slots_session"), "numpy", theirs, 10)


def against_slot_analysers() -> Iterator[Row]:
    machines = importlib.import_module("games.machines")
    found = machines.load()
    if not found:
        return
    scale = harness.time_scale()
    largest = sorted(machine["combinations"] for machine in found)[-2:]
    for machine in found:
        with tempfile.NamedTemporaryFile("w", suffix=".dice") as game:
            game.write(machines.game_of(machine))
            game.flush()
            machines.check(machine, ask(game.name))
            command = [harness.build("oddsmith_cli"), "edge", game.name, "--threads", "1"]
            mine = best_time(partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL))
        work = f"the sheet of {machine['id']}"
        if machine["combinations"] > 5e7:
            target = 5 if "cascade" in machine["mechanics"] else 200
            yield Row(work, mine, "brute force, as listed", scale * machine["brute_force_seconds"], target)
        if machine["combinations"] in largest:
            yield Row(work, mine, "hand-written, as listed", scale * machine["hand_written_seconds"], 1 / 5)


def against_scalar_spins() -> Iterator[Row]:
    mine, theirs = (harness.google_benchmark("games_bench", name, 3)[name] for name in ("spin_ours", "spin_scalar"))
    yield Row("20 million spins of five reels and 20 lines", mine, "scalar loop", theirs, 1)


def alone() -> Iterator[Row]:
    yield Row(f"{ROUNDS:,} rounds of ten-spot keno", ours("keno_rounds"))
    yield Row("baccarat, from eight decks", ours("baccarat"))
    yield Row("three-card poker", ours("three_card_poker"))


def rows() -> Iterator[Row]:
    harness.pip("numpy", "scipy")
    for part in (against_plain_dice, against_numpy_rounds, against_numpy_ruin, against_numpy_session):
        yield from part()
    for part in (against_slot_analysers, against_scalar_spins, alone):
        yield from part()
