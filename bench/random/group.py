"""Draws and shuffles"""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import harness
from harness import Row, best_time

# Highway's name, ours, and the share of each target that applies: the targets are set for 512-bit vectors.
INSTRUCTION_SETS = (("AVX3", "AVX-512", 1.0), ("AVX2", "AVX2", 0.5), ("NEON", "NEON", 0.25))


@cache
def timed(name: str, repetitions: int = 5) -> float:
    return harness.google_benchmark("random_bench", name, repetitions)[name]


def output_of(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def shuffles(prefix: str, label: str, share: float) -> Iterator[Row]:
    rust = harness.cargo(Path(__file__).parent / "rand", "rand-shuffle")
    for size in (52, 10**4, 10**6):
        work, ours = f"shuffle {size:,} ({label})", timed(f"{prefix}/shuffle/{size}")
        yield Row(work, ours, "std::shuffle, pcg64", timed(f"std/{size}"), 2 * share)
        yield Row(work, ours, "batched, Lehmer", timed(f"batched/{size}"), share)
        default, small = map(float, output_of(rust, size).split())
        yield Row(work, ours, "Rust rand", default, share)
        yield Row(work, ours, "Rust rand, SmallRng", small, share)
    size = 10**8
    work, ours = f"shuffle {size:,} ({label})", timed(f"{prefix}/shuffle/{size}", 3)
    yield Row(work, ours, "std::shuffle, pcg64", timed(f"std/{size}", 2), 8 * share)
    yield Row(work, ours, "batched, Lehmer", timed(f"batched/{size}", 2), 4 * share)
    yield Row("the same on two threads", timed(f"{prefix}/shuffle_two_threads", 3), "ours on one", ours)


def samples(prefix: str, label: str, share: float) -> Iterator[Row]:
    import numpy

    choice = partial(numpy.random.default_rng(1).choice, size=10**6, replace=False)
    for name, power, target in (("dense", 7, 20), ("sparse", 12, 10)):
        theirs = best_time(partial(choice, 10**power))
        yield Row(f"1e6 of 1e{power} ({label})", timed(f"{prefix}/{name}"), "numpy choice", theirs, target * share)
    work = f"6 of 49, 10,000 times ({label})"
    yield Row(work, timed(f"{prefix}/lottery"), "tuned scalar loop", timed("scalar_lottery"), 5 * share)
    for size in (10, 100, 1000, 10000):
        work = f"{size:,} distinct of {size:,} ({label})"
        yield Row(work, timed(f"{prefix}/distinct/{size}"), "draw and retry", timed(f"retry/{size}"))
    yield Row(f"8 KiB of the stream ({label})", timed(f"{prefix}/words"))


def against_shuf() -> Iterator[Row]:
    def seconds(*command: str) -> float:
        return best_time(partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL), seconds=3)

    ours = (str(harness.build("oddsmith_cli")), "shuffle", "--threads", "1")
    with tempfile.NamedTemporaryFile() as file:
        subprocess.run(["seq", "10000000"], check=True, stdout=file)
        for work, arguments, target in (
            ("`shuffle -i 1-10000000`", ("-i", "1-10000000"), 10),
            ("`shuffle` of a file of 1e7 lines", (file.name,), 5),
            ("`shuffle -n 10` of that file", ("-n", "10", file.name), None),
        ):
            yield Row(work, seconds(*ours, *arguments), "GNU shuf", seconds("shuf", *arguments), target)


def rows() -> Iterator[Row]:
    harness.apt("libpcg-cpp-dev")
    harness.pip("numpy")
    names = output_of(harness.build("random_bench"), "--benchmark_list_tests").split()
    for prefix, label, share in INSTRUCTION_SETS:
        if f"{prefix}/words" in names:
            yield from shuffles(prefix, label, share)
            yield from samples(prefix, label, share)
    yield from against_shuf()
