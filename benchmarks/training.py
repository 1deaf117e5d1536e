"""How long training takes from Python, against a fixed yardstick."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from benchmarks.cafe import ATTITUDE, cafe_project
from benchmarks.corrections import draw_correction
from benchmarks.figure import Figure
from workbench import Project

EDITS = 40
_REPEATS = 5
_COLD = """
import sys, time
from workbench import Project
began = time.perf_counter()
Project.open(sys.argv[1]).train(sys.argv[2])
print(time.perf_counter() - began)
"""


def measure(scratch: Path) -> Iterator[Figure]:
    """Measure training from cold, and retraining after an edit."""
    project = cafe_project(scratch / "cafe")
    yardstick = yardstick_seconds()
    yield Figure("yardstick: 100 boosted trees on 177,000 by 60, s", yardstick)

    cold, whole = np.median([cold_seconds(project, ATTITUDE) for _ in range(_REPEATS)], axis=0)
    yield Figure("cold training, with reading and features, median, s", cold, at_most=3)
    yield Figure("the same with starting Python and importing, s", whole)
    yield Figure("cold training: times sooner than the yardstick", yardstick / cold)

    times = list(retrainings(project))
    usual, slow = np.percentile(times, [50, 95]).tolist()
    yield Figure(f"edit, retrain and predict, median of {EDITS}, s", usual)
    yield Figure("that median: times sooner than the yardstick", yardstick / usual, at_least=40)
    yield Figure("edit, retrain and predict, 95th percentile, s", slow, at_most=1)
    yield Figure("that percentile: times sooner than the yardstick", yardstick / slow, at_least=5)

    began = time.perf_counter()
    Project.create(scratch / "sample", sample=True)
    yield Figure("simulating and saving the sample, s", time.perf_counter() - began, at_most=10)


def yardstick_seconds() -> float:
    """Time scikit-learn's boosted trees on seeded data, as the median of three fits."""
    random = np.random.default_rng(0)
    x = random.standard_normal((177_000, 60))
    y = x @ random.standard_normal(60) + 4 * random.standard_normal(len(x)) > 0
    times = []
    for _ in range(3):
        began = time.perf_counter()
        HistGradientBoostingClassifier(max_iter=100, early_stopping=False).fit(x, y)
        times.append(time.perf_counter() - began)
    return float(np.median(times))


def cold_seconds(project: Project, attitude: str) -> tuple[float, float]:
    """Time a training in a new process: the call itself, and the whole process."""
    began = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-c", _COLD, project.path, attitude])
    return float(printed), time.perf_counter() - began


def retrainings(project: Project) -> Iterator[float]:
    """Time a retraining after each of many corrections, which is the slowest case."""
    random, model = np.random.default_rng(0), project.train(ATTITUDE)
    for edit in range(EDITS):
        value = "low" if edit % 4 == 3 else "high"
        fix = draw_correction(project, model, list(project.recordings), value, random)
        began = time.perf_counter()
        project.label(fix.recording, ATTITUDE, fix.start, fix.end, fix.value)
        model = project.train(ATTITUDE, start_from=model)
        model.predict(project.recordings[fix.recording])
        yield time.perf_counter() - began
