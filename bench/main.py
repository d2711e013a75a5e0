"""Runs groups of benchmarks, and prints a Markdown table for each.

A group is a folder here with a `group.py`, whose docstring is its heading and whose `rows()` yields `harness.Row`s.
"""

import argparse
import importlib.util
import sys
from pathlib import Path

from harness import Row


def format_time(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= 0.9995 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def format_row(row: Row) -> str:
    peer = ratio = target = verdict = ""
    if row.theirs is not None:
        times = row.theirs / row.ours
        peer = f"{row.peer}: {format_time(row.theirs)}"
        ratio = f"{times:,.0f}x" if times >= 100 else f"{times:.3g}x"
        if row.target is not None:
            target = f"{row.target:.3g}x"
            verdict = "met" if times >= row.target else "**missed**"
    return f"| {row.work} | {format_time(row.ours)} | {peer} | {ratio} | {target} | {verdict} |"


def main() -> None:
    known = sorted(path.parent.name for path in Path(__file__).parent.glob("*/group.py"))
    parser = argparse.ArgumentParser(prog="bench/run", description="Times Oddsmith beside its peers.")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(known)}; all by default")
    groups = parser.parse_args().groups or known
    if unknown := [name for name in groups if name not in known]:
        parser.error(f"there is no group {unknown[0]}; the groups are {', '.join(known)}")

    for name in groups:
        # By its path, since a folder may share its name with a standard module.
        spec = importlib.util.spec_from_file_location(f"{name}_group", Path(__file__).parent / name / "group.py")
        assert spec is not None and spec.loader is not None
        group = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(group)
        print(f"## {group.__doc__}\n\n| Work | Ours | Peer | Ratio | Target | |\n|---|--:|--:|--:|--:|---|", flush=True)
        for row in group.rows():
            print(format_row(row), flush=True)
        print()


if __name__ == "__main__":
    main()
