"""How many ratings each learner needs from simulated raters, and how quickly it answers."""

import os
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from benchmarks.figure import Figure
from benchmarks.raters import KINDS, Rater, stepped, time_far
from workbench import Project
from workbench.characters.teaching import LEARNERS, make_learner

_SEEDS, _TUNING_SEEDS = range(20), range(100, 103)
_STOPS = {
    "factored": (10, 20, 30, 40, 50, 60, 80, 100, 150),
    "table": (10, 20, 40, 60, 100, 150, 200, 300, 400, 600, 800, 1200, 1600),
}
_NEARLY = 0.01
"""A curve has reached its best once it is this near."""


def _curves(name: str, seeds: range, **settings: Any) -> np.ndarray:
    """Return a learner's progress, as an array of [kinds of rater, seeds, stops]."""

    def curve(kind: str, seed: int) -> list[float]:
        return list(
            Rater(kind, seed).teach(make_learner(name, seed=seed, **settings), _STOPS[name])
        )

    found = Parallel(2)(delayed(curve)(kind, seed) for kind in KINDS for seed in seeds)
    return np.reshape(found, (len(KINDS), len(seeds), -1))


def measure_ratings(scratch: Path) -> Iterator[Figure]:
    """Measure how many ratings each learner needs."""
    import plotly.graph_objects as go

    ways = [{"epsilon": 0.1}, {"epsilon": 0.6}, {"exploring": "boltzmann"}]
    grid: list[dict[str, Any]] = [
        {"alpha": alpha, "state_alpha": alpha * share, **way}  # type: ignore[dict-item]
        for alpha, share, way in product((0.1, 0.3), (0.5, 0.9), ways)
    ]
    tuned = max(grid, key=lambda one: _curves("table", _TUNING_SEEDS, **one).mean((0, 1)).max())
    curves = {"factored": _curves("factored", _SEEDS), "table": _curves("table", _SEEDS, **tuned)}
    ours, theirs = (found.mean(axis=(0, 1)) for found in curves.values())
    sixty = _STOPS["factored"].index(60)
    yield Figure("factored after 60 ratings", ours[sixty], at_least=0.8)
    for kind, found in zip(KINDS, curves["factored"], strict=True):
        yield Figure(f"  rater: {kind}", found[:, sixty].mean())
    yield Figure("table after 60 ratings", theirs[_STOPS["table"].index(60)])
    yield Figure(f"table's best, with {tuned}", theirs.max())
    level = theirs.max() - _NEARLY
    needs = [
        float(np.interp(level, np.maximum.accumulate(curve), _STOPS[name], right=np.inf))
        for name, curve in zip(curves, (ours, theirs), strict=True)
    ]
    yield Figure("ratings to reach that: factored", needs[0])
    yield Figure("  table", needs[1])
    yield Figure("  the ratio", needs[0] / needs[1], at_most=0.2)
    plot = go.Figure(layout={"template": "simple_white", "title": "Simulated raters, 20 seeds"})
    for name, found in curves.items():
        each = found.mean(axis=0)
        error = {"array": 2 * each.std(axis=0) / np.sqrt(len(each))}
        plot.add_scatter(x=_STOPS[name], y=each.mean(axis=0), error_y=error, name=name)
    plot.update_xaxes(type="log", title="Ratings").update_yaxes(
        range=(0, 1), title="From random (0) to ideal (1)"
    )
    (folder := Path(os.environ.get("WORKBENCH_PLOTS", "build"))).mkdir(exist_ok=True)
    plot.write_html(folder / "teaching-curves.html")


def measure_keeping_far(scratch: Path) -> Iterator[Figure]:
    """Measure whether each learner learns to keep far away, which is rewarded only later."""
    for (name, steps), otherwise in product(
        (("factored", 200), ("sarsa", 3000), ("table", 3000)), (None, 3)
    ):
        shares = Parallel(2, max_nbytes=None)(
            delayed(time_far)(
                make_learner(name, seed=seed, transition=stepped), seed, steps, otherwise
            )
            for seed in range(6)
        )
        about = f"{name}, {steps} steps, other steps rated {otherwise}: share of time far"
        yield Figure(about, float(np.mean(shares)), at_least=-1 if name == "table" else 0.8)


def measure_speed(scratch: Path) -> Iterator[Figure]:
    """Measure how long each learner takes to choose an action and to take a rating."""
    project = Project.create(scratch / "studio")
    for name in LEARNERS:
        character, took = project.teach(name, learner=name), []
        for n in range(200):
            began, step, chosen = time.perf_counter(), character.next(), time.perf_counter()
            character.rate(step, 1 + n % 5)
            took.append((chosen - began, time.perf_counter() - chosen))
        choosing, rating = 1000 * np.quantile(took, 0.95, axis=0)
        yield Figure(f"{name}: choosing, 95th percentile in ms", choosing, at_most=20)
        yield Figure("  taking a rating and saving it", rating, at_most=20)
