import os
import subprocess
from collections.abc import Callable

import pytest


@pytest.fixture
def command() -> Callable[..., str]:
    """Runs the executable, and returns what it prints."""

    def run(*arguments: object) -> str:
        words = [os.environ["ODDSMITH"], *map(str, arguments)]
        return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout

    return run
