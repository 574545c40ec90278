"""Runs a command and says what it cost."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    """Seconds, of the command and all its children."""
    peak_mib: float
    """Resident memory of the largest single process."""
    output: str = ""


@dataclass(frozen=True)
class Command:
    words: Sequence[str | Path]
    cache: Path | None = None
    statuses: Sequence[int] = (0,)
    """Any other exit status means that the work was not done."""
    prepare: Callable[[], object] = lambda: None
    """Runs first, off the clock."""
    folder: Path | None = None

    def run(self) -> Cost:
        self.prepare()
        environment = dict(os.environ)
        if self.cache:
            environment["XDG_CACHE_HOME"] = environment["XDG_STATE_HOME"] = str(self.cache)
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = subprocess.Popen(
                self.words, stdout=output, stderr=errors, env=environment, cwd=self.folder
            )
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            text = output.read().decode(errors="replace")
            if process.returncode not in self.statuses:
                said = (text + errors.read().decode(errors="replace"))[-2000:]
                raise SystemExit(f"{self.words[0]} exited with {process.returncode}:\n{said}")
        return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, text)


def compare(commands: Sequence[Command], runs: int) -> list[Cost]:
    """Median costs after one warm-up. The commands take turns, so that a busy
    moment of the machine slows them all alike."""
    rounds = [[command.run() for command in commands] for _ in range(runs + 1)][1:]
    return [
        Cost(
            statistics.median(cost.wall for cost in costs),
            statistics.median(cost.cpu for cost in costs),
            max(cost.peak_mib for cost in costs),
        )
        for costs in zip(*rounds)
    ]
