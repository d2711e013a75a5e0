"""Simulation, per trial"""

import subprocess
from collections.abc import Iterator

import harness
from harness import Row, best_time

# Highway's name, ours, and the share of each target that applies: the targets are set for 512-bit vectors.
INSTRUCTION_SETS = (("AVX3", "AVX-512", 1.0), ("AVX2", "AVX2", 0.5), ("NEON", "NEON", 0.25))

# The benchmark's name, ours, the target against the scalar loop, and that against numpy.
WORKS = (
    ("chuck", "sixes among 3d6", 10, 25),
    ("keep", "`4d6kh3`", 10, 25),
    ("craps", "the craps pass line", 10, 25),
    ("hundred", "`100d6`", 3, None),
    ("explode", "`10d10!!kh5`", 3, None),
    ("function", "a user function over `8d10`", 3, None),
)


def rows() -> Iterator[Row]:
    harness.pip("numpy")
    from simulation import vectorised

    listing = [harness.build("simulation_bench"), "--benchmark_list_tests"]
    names = subprocess.run(listing, check=True, stdout=subprocess.PIPE, text=True).stdout.split()
    by_prefix = {tuple(name.split("/")[:2]): name for name in names}

    def per_trial(who: str, work: str) -> float:
        name = by_prefix[who, work]
        return harness.google_benchmark("simulation_bench", name, 3)[name] / int(name.split("/")[2])

    for prefix, label, share in INSTRUCTION_SETS:
        for name, work, scalar_target, numpy_target in WORKS:
            if (prefix, name) not in by_prefix:
                continue
            ours = per_trial(prefix, name)
            yield Row(f"{work} ({label})", ours, "scalar loop", per_trial("scalar", name), scalar_target * share)
            if numpy_target is not None:
                theirs = best_time(getattr(vectorised, name)) / vectorised.TRIALS
                yield Row(f"{work} ({label})", ours, "numpy", theirs, numpy_target * share)
    one, two = per_trial("one_thread", "keep"), per_trial("two_threads", "keep")
    yield Row("`4d6kh3` on two threads", two, "ours on one", one, 1.9)
