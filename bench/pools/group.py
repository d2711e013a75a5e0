"""Functions over pools"""

import importlib
import json
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from fractions import Fraction
from typing import NoReturn

import harness
import programs
from harness import PATIENCE, Row

TIMEOUT = 1


def exact_mean(program: str) -> Fraction:
    command = [str(harness.build("oddsmith_cli")), "run", "--exact", "--format", "json", "-e", program]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return Fraction(report["outputs"][0]["exact"]["mean"])


def give_up(*_: object) -> NoReturn:
    raise TimeoutError


def against_icepool() -> Iterator[Row]:
    signal.signal(signal.SIGALRM, give_up)
    for rule in importlib.import_module("pools.rules").RULES:
        # One run, as it takes seconds. Each makes a new evaluator, so nothing is remembered between them.
        start = time.perf_counter()
        signal.alarm(PATIENCE)
        try:
            die = rule.icepool()
        except TimeoutError:
            die = None
        signal.alarm(0)
        theirs = time.perf_counter() - start
        assert die is None or die.mean() == exact_mean(rule.program), f"the two disagree on {rule.name}"
        for work, exact, target in ((rule.name, False, 100), (f"exact counts of {rule.name}", True, 20)):
            (ours,) = programs.time_ours([rule.program], TIMEOUT, exact=exact)
            assert ours is not None, f"{work} failed"
            yield Row(work, ours, "Icepool, stopped" if die is None else "Icepool", theirs, target)


def against_eurydice() -> Iterator[Row]:
    heavy = programs.load_suite("heavy")
    if not heavy:
        print("The heavy programs are not beside the project, so Eurydice is left out.", file=sys.stderr)
        return
    pairs = zip(programs.time_ours(heavy, TIMEOUT), programs.time_eurydice(heavy, TIMEOUT))
    # Where only Eurydice finishes, we count as having taken the whole time.
    ours, theirs = zip(*((mine or TIMEOUT, other) for mine, other in pairs if other is not None))
    work = f"the {len(theirs)} of {len(heavy)} heavy programs that Eurydice finishes in {TIMEOUT} s, geometric mean"
    yield Row(work, statistics.geometric_mean(ours), "Eurydice", statistics.geometric_mean(theirs), 20)
    mine, other = min(zip(ours, theirs), key=lambda pair: pair[1] / pair[0])
    yield Row("the one of those where we lead least", mine, "Eurydice", other, 1)


def rows() -> Iterator[Row]:
    harness.pip("icepool")
    yield from against_icepool()
    yield from against_eurydice()
