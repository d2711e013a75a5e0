"""The completions and the man page, beside the help that comes from the same table."""

import re
import subprocess
from collections.abc import Callable

import pytest


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("sh", "shuffle"), ("dist --exa", "--exact"), ("3d6 --format j", "json"), ("help dr", "draw"), ("run ''", "")],
)
def test_bash_completes(command: Callable[..., str], typed: str, offered: str) -> None:
    ask = f'COMP_WORDS=(oddsmith {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _oddsmith; echo "${{COMPREPLY[*]}}"'
    script = command("completions", "bash") + ask
    assert subprocess.run(["bash", "-c", script], stdout=subprocess.PIPE, text=True).stdout.strip() == offered


def test_each_has_every_flag(command: Callable[..., str]) -> None:
    names = re.findall(r"^  ([a-z]+) ", command("--help").split("Flags:")[0], re.MULTILINE)
    flags = {
        flag for name in names for flag in re.findall(r"^ +(?:-\w, )?(--[\w-]+)", command("help", name), re.MULTILINE)
    }
    assert {"dist", "shuffle"} <= set(names) and "--time-limit" in flags
    pages = [command("completions", shell).replace(" -l ", " --") for shell in ("bash", "zsh", "fish")]
    for page in (*pages, command("help", "--man").replace("\\-", "-")):
        assert [word for word in (*names, *flags) if word not in page] == []
