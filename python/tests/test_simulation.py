import json
import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster
from oddsmith import InputError, Progress, d, deck, simulate

PROGRAM = "function: f A:n and B:n { result: (low: A < B, sum: A + B) } output [f d6 and d8] output 3d6"


def test_a_seed_counts_as_on_the_command_line(command: Callable[..., str]) -> None:
    rolled = simulate("4d6kh3", trials=1e5, seed=1)
    (expected,) = json.loads(command("4d6kh3", "--simulate", "1e5", "--seed", 1, "--format", "json"))["outputs"]
    assert list(rolled.counts) == expected["counts"] and list(rolled.mean_interval) == expected["mean_interval"]
    assert (rolled.seed, rolled.trials) == (1, 10**5)
    assert rolled.interval(12)[0] < rolled[12] < rolled.interval(12)[1] and rolled.interval(99)[0] == 0


def test_dice_are_rolled_as_they_are_solved() -> None:
    dice = [
        (5 @ d(10)).explode().highest(3) // 2,
        deck(range(13), copies=4).deal(5).count(at_least=10),
        d(20).map(lambda roll: 2 @ d(6) if roll > 10 else 0) + d({0: 0.9, 7: 0.1}).reroll(0, once=True),
    ]
    assert min(each.fit.p_value for each in simulate(dice, 10**5, seed=1, compare=True)) > 0.001


def test_a_precision_stops_early() -> None:
    rolled = simulate("d20", 10**12, seed=1, precision=0.01)
    assert rolled.trials < 10**7 and rolled.mean_interval[1] - rolled.mean <= 0.01


def test_executors_give_the_counts_of_one_process() -> None:
    questions = [{"dice": "d6!/2"}, {"dice": (4 @ d(6)).highest(3)}, {"program": PROGRAM}, {"game": "chuck-a-luck"}]
    with ThreadPoolExecutor(3) as threads, ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        for question in questions:
            alone = simulate(**question, trials=100_003, seed=5).to_json()
            for executor, tasks in ((threads, None), (processes, 7)):
                assert simulate(**question, trials=100_003, seed=5, executor=executor, tasks=tasks).to_json() == alone
        with pytest.raises(InputError) as raised:
            simulate("3d6 + )", executor=processes)
        assert raised.value.column == 7


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_counts() -> None:
    question = {"dice": "10d10!!kh5", "trials": 5 * 10**7, "seed": 1}
    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **quiet) as cluster,
        Client(cluster) as client,
    ):
        victim = next(iter(client.run(os.getpid).values()))
        killed_at: list[float | None] = []

        def kill_midway(progress: Progress) -> None:
            if not killed_at and progress.fraction > 0.1:
                os.kill(victim, signal.SIGKILL)
                killed_at.append(progress.fraction)

        spread = simulate(**question, executor=client, tasks=200, progress=kill_midway)
    assert 0.1 < killed_at[0] < 1
    assert spread.to_json() == simulate(**question).to_json()
