"""How `quick` does on people that it has not seen, beside the head-angle rule."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.cafe import ATTITUDE, cafe_project
from benchmarks.figure import Figure
from workbench import Project

SEEDS = 10


def measure(scratch: Path) -> Iterator[Figure]:
    quick, rule = _f1_of_high(cafe_project(scratch / "cafe"), ATTITUDE)
    yield Figure("café: F1 of high, quick, the default folds", quick[0], at_least=0.62)
    yield Figure("café: F1 of high, head-angle, the default folds", rule[0])
    yield Figure(f"café: quick, mean of {SEEDS} seeds", quick.mean(), at_least=0.62)
    yield Figure("café: quick, worst seed", quick.min())
    yield Figure("café: quick, best seed", quick.max())
    yield Figure(f"café: head-angle, mean of {SEEDS} seeds", rule.mean())
    yield Figure("café: quick's smallest lead over head-angle", (quick - rule).min(), at_least=0)

    quick, rule = _f1_of_high(Project.create(scratch / "sample", sample=True), "engagement")
    yield Figure(f"simulated sample: quick, mean of {SEEDS} seeds", quick.mean())
    yield Figure(f"simulated sample: head-angle, mean of {SEEDS} seeds", rule.mean())


def _f1_of_high(project: Project, attitude: str) -> np.ndarray:
    """[recipes, seeds]. A seed picks both the folds and the starting weights."""
    runs = [project.compare(attitude, seed=seed).scores for seed in range(SEEDS)]
    return np.array([[run[name].f1["high"] for run in runs] for name in ("quick", "head-angle")])
