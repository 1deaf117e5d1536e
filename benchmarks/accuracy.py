"""How every recipe does on people that it has not seen."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.cafe import ATTITUDE, cafe_project
from benchmarks.figure import Figure
from workbench import Contender, Project
from workbench.detectors.paper.recipes import CONFIGURATIONS

SEEDS = 5
"""A seed picks both the folds and the starting weights."""
_RECIPES: list[str | Contender] = [
    "quick",
    *CONFIGURATIONS,
    *(Contender("paper", name, name=f"paper on {name}") for name in ("social", "raw")),
]


def measure(scratch: Path) -> Iterator[Figure]:
    """Measure each recipe's F1 on unseen people."""
    cafe = _f1_of_high(cafe_project(scratch / "cafe"), ATTITUDE)
    yield from _means("café", cafe)
    quick = cafe["quick"]
    yield Figure("café: quick, against the aim", quick.mean(), at_least=0.66)
    yield Figure("café: quick, worst seed", quick.min(), at_least=0.62)
    yield Figure("café: quick, best seed", quick.max())
    lead = (quick - cafe["head-angle"]).min()
    yield Figure("café: quick's smallest lead over head-angle", lead, at_least=0)
    sample = Project.create(scratch / "sample", sample=True)
    yield from _means("simulated sample", _f1_of_high(sample, "engagement"))


def _f1_of_high(project: Project, attitude: str) -> dict[str, np.ndarray]:
    runs = [project.compare(attitude, recipes=_RECIPES, seed=n).scores for n in range(SEEDS)]
    return {name: np.array([run[name].f1["high"] for run in runs]) for name in runs[0]}


def _means(data: str, scores: dict[str, np.ndarray]) -> Iterator[Figure]:
    for name, f1 in scores.items():
        yield Figure(f"{data}: F1 of high, {name}, mean of {SEEDS} seeds", f1.mean())
