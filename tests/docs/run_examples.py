"""Runs the programs and the transcripts in the README and the docs: run_examples.py EXECUTABLE.

A `dice` block must run. A block that starts with `$ oddsmith` must print what follows, unless it reads a file.
"""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
TRANSCRIPT = re.compile(r"^\$ (?:oddsmith|\./run) (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def oddsmith(*arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    command = [sys.argv[1], *arguments]
    return subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )


def faults(page: Path) -> Iterator[str | None]:
    """Yields one item for each example: what is wrong with it, or None."""
    for language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "dice":
            done = oddsmith("edge" if re.search(r'\bbet "', text) else "run", "-", stdin=text)
            yield done.stdout if done.returncode else None
        for command, expected in TRANSCRIPT.findall(text):
            if ".dice" not in command:
                printed = oddsmith(*shlex.split(command)).stdout
                yield None if printed.strip() == expected.strip() else f"{command} prints\n{printed}"


def main() -> int:
    results = [(page, fault) for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")] for fault in faults(page)]
    failures = [f"{page.name}: {fault}" for page, fault in results if fault]
    print(*failures, f"docs: {len(results) - len(failures)} passed, {len(failures)} failed", sep="\n")
    return 1 if failures or not results else 0


if __name__ == "__main__":
    sys.exit(main())
