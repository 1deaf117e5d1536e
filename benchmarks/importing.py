"""Importing a long log, beside pandas reading the same file; and how that grows with its length."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.figure import Figure
from tests.game_logs import unity_table

_RATE = 90
_TRIES = 3
# Each runs in a new process, and prints its seconds and the growth of its peak memory.
_MEASURED = """
import sys, tempfile, time, psutil, pandas, workbench
project = workbench.Project.create(tempfile.mkdtemp(dir=sys.argv[2]))
before, began = psutil.Process().memory_info().rss, time.perf_counter()
{}
peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
print(time.perf_counter() - began, peak - before)
"""
_PANDAS = "pandas.read_csv(sys.argv[1])"
_OURS = "project.import_recordings(sys.argv[1], axes='unity')"


def measure(scratch: Path) -> Iterator[Figure]:
    """Measure the time and memory of importing long logs."""
    hour = np.arange(3600 * _RATE) / _RATE
    logs = {
        "a game's log": unity_table(time=hour),
        "with Euler angles": unity_table(time=hour, turn="degrees"),
        "a plain table": unity_table("user.{part}.{kind}{axis}", time=hour).rename(
            columns=lambda name: name.replace(".pos", ".p").replace(".rot", ".q")
        ),
    }
    for name, table in logs.items():
        table.to_csv(scratch / "hour.csv", index=False)
        theirs, ours = (_best(code, scratch / "hour.csv")[0] for code in (_PANDAS, _OURS))
        yield Figure(f"an hour at 90 Hz, {name}: pandas, s", theirs)
        yield Figure("  importing it, s", ours)
        yield Figure(
            "  as a share of twice pandas' time plus a second", ours / (2 * theirs + 1), at_most=1
        )

    costs = []
    for minutes in (30, 300):
        unity_table(time=np.arange(minutes * 60 * _RATE) / _RATE).to_csv(
            scratch / "log.csv", index=False
        )
        costs.append(_best(_OURS, scratch / "log.csv"))
    seconds, memory = costs[1] / costs[0]
    yield Figure("five hours over half an hour: time", seconds, at_most=12)
    yield Figure("five hours over half an hour: memory", memory, at_most=12)
    yield Figure(
        "peak memory for five hours, over the file's size",
        costs[1][1] / (scratch / "log.csv").stat().st_size,
    )


def _best(code: str, file: Path) -> np.ndarray:
    command = [sys.executable, "-c", _MEASURED.format(code), str(file), str(file.parent)]
    runs = [subprocess.check_output(command).split() for _ in range(_TRIES)]
    return np.array(runs, dtype=float).min(axis=0)
