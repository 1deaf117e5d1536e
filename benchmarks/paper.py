"""Measures the paper's learner: its speed beside the stock engine, and what PPO adds to cloning."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.cafe import ATTITUDE, cafe_project
from benchmarks.figure import Figure
from workbench import Contender, Project
from workbench.detectors.paper.recipes import CONFIGURATIONS

SEEDS = 5
_TURNS = 5
_STOCK_ROUNDS = 50
"""This is enough for the stock engine's lanes to reach episodes' ends, as they do in training."""


def measure_speed(scratch: Path) -> Iterator[Figure]:
    """Yield the engines' frames a second, and the times that training and comparing take."""
    sample = Project.create(scratch / "sample", sample=True)
    stock = {"engine": "stock", "rounds": _STOCK_ROUNDS}
    turns = np.array([[_frames_a_second(sample, s) for s in ({}, stock)] for _ in range(_TURNS)])
    ratios = turns[:, 0] / turns[:, 1]
    yield Figure("PPO and GAIL, tuned: thousand frames a second", np.median(turns[:, 0]) / 1000)
    yield Figure("PPO and GAIL, stock: thousand frames a second", np.median(turns[:, 1]) / 1000)
    yield Figure(f"tuned over stock, median of {_TURNS} turns", np.median(ratios), at_least=15)
    yield Figure("the lowest of those", ratios.min())

    about = [str(sample.path), "--attitude", "engagement"]
    cold = [_time_command("train", *about, "--recipe", "paper") for _ in range(_TURNS)]
    yield Figure("workbench train --recipe paper, median, s", float(np.median(cold)), at_most=8)
    yield Figure("the slowest of those, s", max(cold))
    warm = [sample.train("engagement", recipe="paper").training_seconds for _ in range(_TURNS)]
    yield Figure("the training alone, median, s", float(np.median(warm)))
    four = _time_command("compare", *about, "--recipes", *CONFIGURATIONS)
    yield Figure("workbench compare, four configurations by three folds, s", four, at_most=90)


def measure_holding(scratch: Path) -> Iterator[Figure]:
    """Yield how much PPO and GAIL change F1, compared with pre-training alone.

    With no rounds, the same seed stops at exactly the weights that PPO starts from.
    """
    recipes: list[str | Contender] = [
        "paper",
        Contender("paper", settings={"rounds": 0}, name="pre-training"),
    ]
    for name, project, attitude in (
        ("café", cafe_project(scratch / "cafe"), ATTITUDE),
        ("sample", Project.create(scratch / "sample", sample=True), "engagement"),
    ):
        runs = [project.compare(attitude, recipes=recipes, seed=n).scores for n in range(SEEDS)]
        differences = np.array(
            [run["paper"].f1["high"] - run["pre-training"].f1["high"] for run in runs]
        )
        yield Figure(
            f"{name}: paper less its pre-training, mean of {SEEDS} seeds", differences.mean()
        )
        yield Figure(f"{name}: the worst seed", differences.min(), at_least=-0.02)


def _frames_a_second(project: Project, settings: dict[str, object]) -> float:
    """Train without cloning, and return the frames that PPO and GAIL process in a second."""
    model = project.train("engagement", recipe="paper", settings={"cloning_steps": 0, **settings})
    return model.effort["rl_frames"] / model.effort["rl_seconds"]


def _time_command(*arguments: str) -> float:
    """Run a `workbench` command in a new process, and return the seconds that it took."""
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "workbench", *arguments], check=True, capture_output=True)
    return time.perf_counter() - began
