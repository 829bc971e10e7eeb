"""Run a command as a user would, and say how a figure stands to its target."""

import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

# -P: the installed kgx, and not a checkout in the current folder.
KGX = sys.executable, "-P", "-m", "kgx"
_SECONDS_A_SAMPLE = 0.25


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The most that the process and all its children held at once."""


def run(*command: object) -> Run:
    """Status 1 passes, as a real folder has unreadable files."""
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        while True:
            with suppress(subprocess.TimeoutExpired):
                said = process.communicate(timeout=_SECONDS_A_SAMPLE)[1]
                break
            with suppress(psutil.Error):
                family = [root := psutil.Process(process.pid), *root.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
    if process.returncode not in (0, 1) or "Traceback" in said:
        sys.exit(f"{command} failed:\n{said}")
    return Run(time.perf_counter() - started, peak / 1e6)


def fastest(times: int, *command: object) -> float:
    return min(run(*command).seconds for _ in range(times))


def report(measure: str, figure: str, target: str = "", is_met: bool | None = None) -> None:
    verdict = {True: "met", False: "MISSED", None: ""}[is_met]
    print(f"| {measure} | {figure} | {target} | {verdict} |", flush=True)
