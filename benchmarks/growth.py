"""How the cost of an edit and of the models' history grows with a project, and with its gaps.

Each project is measured in a new process, so that its peak memory is its own.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.cafe import ATTITUDE, cafe_project, repeated
from benchmarks.figure import Figure
from benchmarks.training import retrainings
from tests.recordings import bursts
from workbench import Project

_BURSTS, _BURST_SECONDS, _GAP_SECONDS = 13, 10, 3580


def measure(scratch: Path) -> Iterator[Figure]:
    """Measure the café against ten times the café, and bursts with gaps against those without."""
    cafe = cafe_project(scratch / "cafe")
    larger = repeated(cafe, scratch / "larger", 10)
    one, ten = (_in_new_process(_editing_costs, project) for project in (cafe, larger))
    for name in one:
        yield Figure(f"the café: {name}", one[name])
        yield Figure("  ten times the café", ten[name])
    edit = next(iter(one))
    yield Figure("an edit at ten times the café, as a ratio", ten[edit] / one[edit], at_most=2)

    joined, apart = (
        _in_new_process(_burst_costs, _burst_project(scratch / f"bursts {gap}", gap))
        for gap in (0, _GAP_SECONDS)
    )
    for name in joined:
        yield Figure(f"{_BURSTS} bursts an hour apart: {name}", apart[name])
        yield Figure("  with no gaps", joined[name])
    peak = "peak memory, GB"
    yield Figure("their peak memory, as a ratio", apart[peak] / joined[peak], at_most=1.5)


def _editing_costs(project: Project) -> dict[str, float]:
    costs = {"edit, retrain and predict, median, s": float(np.median(list(retrainings(project))))}
    costs["peak memory after those edits, GB"] = _peak_gigabytes()
    count, name = len(project.models), next(iter(project.recordings))
    costs["model_history, for each new model, s"] = _history_seconds(project) / count
    project.label(name, ATTITUDE, 0, 1, "high")
    costs["model_history after an edit, for each model, s"] = _history_seconds(project) / count
    return costs | {"peak memory after model_history, GB": _peak_gigabytes()}


def _history_seconds(project: Project) -> float:
    began = time.perf_counter()
    project.model_history(ATTITUDE)
    return time.perf_counter() - began


def _burst_project(folder: Path, gap: float) -> Project:
    """Create a project of one recording of bursts, of which all but the last three are labelled."""
    project = Project.create(folder)
    project.add_recordings(bursts(count=_BURSTS, apart=gap))
    for start in np.arange(_BURSTS - 3) * (_BURST_SECONDS + gap):
        changes = [(start, start + 5, "high"), (start + 5, start + _BURST_SECONDS, "low")]
        project.edit("bursts", ATTITUDE, changes)
    return project


def _burst_costs(project: Project) -> dict[str, float]:
    began = time.perf_counter()
    model = project.train(ATTITUDE)
    project.label("bursts", ATTITUDE, 1, 2, "low")
    model.predict(project.recordings["bursts"])
    project.suggest(ATTITUDE, model=model)
    seconds = time.perf_counter() - began
    return {"train, label, predict and suggest, s": seconds, "peak memory, GB": _peak_gigabytes()}


def _peak_gigabytes() -> float:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e9


def _in_new_process(
    costs: Callable[[Project], dict[str, float]], project: Project
) -> dict[str, float]:
    command = [sys.executable, "-m", __name__, costs.__name__, str(project.path)]
    return dict(json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[1])))


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](Project.open(sys.argv[2]))))
