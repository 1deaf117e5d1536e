"""Whether the model follows a correction, keeps it, and what that costs on unseen people.

Each correction is as awkward as one can be: it reverses the model over a stretch picked at random,
whatever the truth, so it mostly contradicts what the other labels teach.
"""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.cafe import ATTITUDE, cafe_project
from benchmarks.figure import Figure
from workbench import Model, Project
from workbench.evaluation.scoring import DetectorScore, confusion

SEEDS = 12
LATER_EDITS = 5
LONG_SESSION = 40
_MOSTLY = 0.8


@dataclass(frozen=True)
class Correction:
    """A stretch of one recording that was relabelled against the model."""

    recording: str
    start: float
    end: float
    value: str

    def followed_by(self, model: Model, project: Project) -> float:
        """Return the share of its frames for which the model answers with its value."""
        said = model.predict(project.recordings[self.recording])
        inside = said.time.between(self.start, self.end, inclusive="left")
        return float((said.value[inside] == self.value).mean())


def measure(scratch: Path) -> Iterator[Figure]:
    """Measure how fully corrections are followed, and the fall in F1 that they cause."""
    original = cafe_project(scratch / "cafe")
    runs = np.array([_run(original, scratch, seed, LATER_EDITS) for seed in range(SEEDS)])
    followed, kept, first_fall, last_fall = runs.T
    yield Figure(
        "share followed at once, a seed's worst correction, mean", followed.mean(), at_least=0.9
    )
    yield Figure("share followed at once, the worst of all", followed.min())
    yield Figure(
        f"still followed after {LATER_EDITS} more, a seed's worst, mean", kept.mean(), at_least=0.9
    )
    yield Figure(f"still followed after {LATER_EDITS} more, the worst of all", kept.min())
    yield Figure("fall in F1 on unseen people after one, mean", first_fall.mean(), at_most=0.02)
    yield Figure("fall in F1 on unseen people after all, mean", last_fall.mean(), at_most=0.02)
    yield Figure("fall in F1 on unseen people after all, worst seed", last_fall.max())

    runs = np.array([_run(original, scratch, seed, LONG_SESSION) for seed in range(3)])
    yield Figure(f"still followed after {LONG_SESSION} more, mean of 3 seeds", runs[:, 1].mean())
    yield Figure("fall in F1 on unseen people after those", runs[:, 3].mean())


def draw_correction(
    project: Project,
    model: Model,
    names: list[str],
    value: str,
    random: np.random.Generator,
    avoiding: Sequence[Correction] = (),
) -> Correction:
    """Pick 10 to 30 s of one of `names`, where the model mostly does not answer `value`."""
    for _ in range(2_000):
        name, seconds = str(random.choice(names)), int(random.integers(10, 31))
        said = model.decision(project.probabilities(model, name)) != model.values.index(value)
        frames = int(seconds * model.rate)
        said = said.astype(float)
        for taken in (fix for fix in avoiding if fix.recording == name):
            said[int(taken.start * model.rate) : int(taken.end * model.rate) + 1] = -frames
        if len(said) > frames:
            shares = np.convolve(said, np.ones(frames) / frames, "valid")
            if len(starts := np.flatnonzero(shares >= _MOSTLY)):
                start = float(random.choice(starts)) / model.rate
                return Correction(name, start, start + seconds, value)
    raise RuntimeError(f"The model answers {value} everywhere.")


def _run(original: Project, scratch: Path, seed: int, later: int) -> tuple[float, ...]:
    """Make a series of corrections with one seed, and retrain after each.

    The result has the share of the least followed correction, at once and at the end, and the fall
    in F1 after one correction and after all.
    """
    random = np.random.default_rng(seed)
    project = Project.open(shutil.copytree(original.path, scratch / f"{seed}-{later}"))
    listings = project.recordings.listings()
    people = sorted({listing.participant for listing in listings.values()})
    held_out = set(random.choice(people, len(people) // 3, replace=False))
    unseen = [name for name in listings if listings[name].participant in held_out]
    for name in unseen:
        project.label(name, ATTITUDE, 0, listings[name].duration + 60, None)

    model = project.train(ATTITUDE, seed=seed)
    assert held_out.isdisjoint(model.people)
    names = [name for name in listings if name not in unseen]
    made: list[Correction] = []
    scores, followed = [_f1(model, original, unseen)], []
    for edit in range(1 + later):
        # The model is seldom long on high, so a long session runs out of that to reverse.
        value = "low" if (seed + edit) % (2 if edit <= LATER_EDITS else 5) == 0 else "high"
        fix = draw_correction(project, model, names, value, random, made)
        made.append(fix)
        project.label(fix.recording, ATTITUDE, fix.start, fix.end, fix.value)
        model = project.train(ATTITUDE, start_from=model)
        followed.append(fix.followed_by(model, project))
        scores.append(_f1(model, original, unseen))
    kept = [fix.followed_by(model, project) for fix in made]
    return min(followed), min(kept), scores[0] - scores[1], scores[0] - scores[-1]


def _f1(model: Model, project: Project, names: list[str]) -> float:
    matrices = {}
    for name in names:
        said = model.decision(project.probabilities(model, name))
        times, truth = np.arange(len(said)) / model.rate, np.full(len(said), -1)
        for span in project.spans(ATTITUDE, recording=name):
            truth[(span.start <= times) & (times < span.end)] = model.values.index(span.value)
        matrices[name] = confusion(truth, said, len(model.values), model.rate)
    return DetectorScore(model.values, matrices).f1["high"]
