"""What groups of benchmarks share: installing peers, building, and timing. All chatter goes to stderr."""

import functools
import importlib
import json
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
BASELINES = ROOT.parent / "shared/baselines"  # Other people's solvers, where they are at hand.
PATIENCE = 10  # Seconds. A peer that takes longer is stopped and given this time, which understates the ratio.


@dataclass(frozen=True)
class Row:
    """One comparison. Times are in seconds, and the target is the least wanted `theirs / ours`."""

    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    target: float | None = None


def script(function: str, *arguments: str | Path) -> None:
    """Calls a function of scripts/common.sh."""
    command = 'set -eo pipefail; source "$0"; "$@"'
    subprocess.run(["bash", "-c", command, ROOT / "scripts/common.sh", function, *arguments], check=True)


def apt(*packages: str) -> None:
    """Installs Debian packages. Call it before `build` if CMake has to find them."""
    script("need", *packages)
    _configure.cache_clear()


def pip(*requirements: str) -> None:
    """Installs Python packages into the benchmarks' own environment. Import them afterwards."""
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *requirements]
    subprocess.run(command, check=True, stdout=sys.stderr)
    importlib.invalidate_caches()


def cargo(folder: Path, program: str) -> Path:
    """Builds a Rust program, and returns its path."""
    target = BUILD / "bench/cargo"
    subprocess.run(["cargo", "build", "--quiet", "--release", "--target-dir", target], cwd=folder, check=True)
    return target / "release" / program


@functools.cache
def _configure() -> None:
    script("configure", BUILD, "-DODDSMITH_BENCHMARKS=ON")


def build(target: str) -> Path:
    """Builds `oddsmith_cli` or a target of bench/CMakeLists.txt, and returns its path."""
    _configure()
    script("build", BUILD, target)
    return BUILD / "oddsmith" if target == "oddsmith_cli" else BUILD / "bench" / target


def build_python() -> None:
    """Builds the Python package. Import it afterwards."""
    script("build_python")
    sys.path.insert(0, str(BUILD / "python"))


def google_benchmark(target: str, name: str | None = None, repetitions: int = 5) -> dict[str, float]:
    """The best seconds for one iteration of each benchmark in a program, or of the one with this name."""
    program = _built(target)
    flags = ["--benchmark_format=json", "--benchmark_min_time=0.05", f"--benchmark_repetitions={repetitions}"]
    if name is not None:
        flags.append("--benchmark_filter=^" + re.sub(r"([][{}()*+?.^$|\\])", r"\\\1", name) + "$")
    report = json.loads(subprocess.run([program, *flags], check=True, stdout=subprocess.PIPE).stdout)
    units = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
    best: dict[str, float] = {}
    for run in report["benchmarks"]:
        if run["run_type"] == "iteration":
            seconds = run["real_time"] * units[run["time_unit"]]
            best[run["run_name"]] = min(seconds, best.get(run["run_name"], seconds))
    return best


_built = functools.cache(build)


def best_time(work: Callable[[], object], before: Callable[[], object] = lambda: None, seconds: float = 0.5) -> float:
    """The shortest of the runs of `work` that fit in about `seconds`, at least one. `before` is not timed."""
    best = float("inf")
    deadline = time.perf_counter() + seconds
    while best == float("inf") or time.perf_counter() < deadline:
        before()
        start = time.perf_counter()
        work()
        best = min(best, time.perf_counter() - start)
    return best


@functools.cache
def time_scale() -> float:
    """How much longer a program takes here than where the listed times were measured. It needs `BASELINES`."""
    program = BUILD / "bench/listed_video_poker"
    program.parent.mkdir(parents=True, exist_ok=True)
    source = BASELINES / "video_poker.cpp"
    subprocess.run(["g++", "-std=c++20", "-O3", "-march=native", source, "-o", program], check=True)
    command = [program, *"0 800 50 25 25 25 9 6 4 3 2 1".split()]
    return best_time(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL), seconds=2) / 0.41
