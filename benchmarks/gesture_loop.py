"""What corrections do for a model of gestures, on people whom it has never seen.

Each run starts from two examples of each gesture. A correction labels the six seconds around a miss
or a false alarm as watched, with the gestures that are in them.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from benchmarks.designers import DESIGNERS, LONGEST_SECONDS, SimulatedDesigner
from benchmarks.figure import Figure
from benchmarks.gestures import ATTITUDE, FOLDS, few_examples, real_labels, real_project
from benchmarks.loop import CORRECTIONS, MOST_LOOKS, SEEDS, unseen_f1
from workbench import Model, Project

_FIRST_EXAMPLES, _NEAR_SECONDS = 2, 0.5


def measure(scratch: Path) -> Iterator[Figure]:
    """Measure the mean F1 over the real gestures, before and after each designer's corrections."""
    source = real_project(scratch / "gestures", "gestures")
    source.import_labels(real_labels("gestures"))
    scores = Parallel(n_jobs=2)(
        delayed(_scores)(source.path, scratch / str(seed), seed) for seed in range(SEEDS)
    )
    whole, first, *last = np.mean(scores, axis=0)
    yield Figure("gestures: F1 from all labels", whole)
    yield Figure("gestures: from two examples of each, as a share of that", first / whole)
    for designer, f1 in zip(DESIGNERS, last, strict=True):
        yield Figure(f"gestures: after correcting {designer.name}", f1 / whole)


def _scores(path: Path, folder: Path, seed: int) -> list[float]:
    """Return the F1 from all labels, from the first examples, and after each designer."""
    source, labels = Project.open(path), real_labels("gestures")
    participants = source.recordings.participants()
    unseen = sorted(set(participants.values()))[seed % FOLDS :: FOLDS]
    labels = labels[~labels.recording.map(participants).isin(unseen)]
    names = sorted(set(labels.recording))
    project = Project.create(folder, rate=source.rate)
    project.add_recordings(source.recordings[name] for name in names)
    # The scores compare values by their indices, so every attitude has them in the same order.
    for attitude in (ATTITUDE, *(designer.name for designer in DESIGNERS)):
        project.add_attitude(attitude, source.attitudes[ATTITUDE].values, kind="event")
    project.import_labels(labels)
    whole, last = project.train(ATTITUDE, seed=seed), []
    for designer in DESIGNERS:
        random = np.random.default_rng(seed)
        examples = few_examples(labels, random, _FIRST_EXAMPLES)
        project.import_labels(examples.assign(attitude=designer.name))
        model = first = project.train(designer.name, seed=seed)
        for _ in range(CORRECTIONS):
            _correct(project, model, designer, labels, random)
            model = project.train(designer.name, start_from=model)
        last.append(model)
    return [unseen_f1(source, ATTITUDE, set(names), model) for model in (whole, first, *last)]


def _correct(
    project: Project,
    model: Model,
    designer: SimulatedDesigner,
    labels: pd.DataFrame,
    random: np.random.Generator,
) -> None:
    """Correct one mistake. The longest is the one with the most others around it."""
    for _ in range(MOST_LOOKS):
        name = str(random.choice(sorted(set(labels.recording))))
        marks = labels[(labels.recording == name) & (labels.value != "none")]
        found = model.events(project.recordings[name])
        match = np.abs(np.subtract.outer(found.time.to_numpy(), marks.start.to_numpy()))
        same_value = np.equal.outer(found.value.to_numpy(str), marks.value.to_numpy(str))
        match = (match <= _NEAR_SECONDS) & same_value
        mistakes = np.r_[found.time[~match.any(axis=1)], marks.start[~match.any(axis=0)]]
        if len(mistakes):
            break
    else:
        return
    half = LONGEST_SECONDS / 2
    others = (np.abs(np.subtract.outer(mistakes, mistakes)) < half).sum(axis=1)
    middle = mistakes[others.argmax()] if designer.takes_longest else random.choice(mistakes)
    start, end = max(middle - half, 0), middle + half
    changes = [(start, end, None), (start, end, "none")]
    for mark in marks[marks.start.between(start, end)].itertuples():
        slipped = random.random() < designer.slips
        moment = min(mark.start + designer.delay, project.recordings.listing(name).duration)
        changes.append((moment, moment, random.choice(model.values[1:]) if slipped else mark.value))
    project.edit(name, designer.name, changes)
