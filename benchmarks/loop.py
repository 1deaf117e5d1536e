"""What a designer's corrections do for people whom the model has never seen.

Each run starts from six labels, and then corrects one mistake and trains, thirty times. It goes
through `Project`, and the project holds only the training people.
"""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from benchmarks.cafe import ATTITUDE, cafe_project
from benchmarks.crowds import crowd_project
from benchmarks.designers import DESIGNERS, SimulatedDesigner, Stretch, first_labels
from benchmarks.figure import Figure
from benchmarks.gestures import real_labels, real_project
from workbench import Model, Project
from workbench.detectors.decision import smoothed
from workbench.detectors.training_set import Example, TrainingSet
from workbench.evaluation.folds import Answer, score_answers, split
from workbench.features.registry import feature_set
from workbench.project.importing.label_import import import_spans
from workbench.project.modelling.examples import training_set

SEEDS, CORRECTIONS = 5, 30
MOST_LOOKS = 300
"""A designer who has opened this many recordings stops, as few mistakes are left."""


@dataclass(frozen=True)
class LoopRun:
    """The F1 on unseen people before and after the corrections, and the share that was followed."""

    first: float
    last: float
    followed: float


@dataclass(frozen=True)
class FoldRuns:
    """One fold's F1 with all the labels and with the head-angle rule, and each designer's run."""

    whole: float
    rule: float
    runs: list[LoopRun]


def measure_cafe(scratch: Path) -> Iterator[Figure]:
    """Measure the loop on the café set, with every fold of every seed."""
    folds = _folds(cafe_project(scratch / "cafe"), ATTITUDE, scratch, every_fold=True)
    whole, rule = np.mean([(fold.whole, fold.rule) for fold in folds], axis=0)
    yield Figure("café: the head-angle rule, as a share of the F1 from all labels", rule / whole)
    yield from _figures("café", folds, targets=(0.96, 0.93, -np.inf))


def measure_others(scratch: Path) -> Iterator[Figure]:
    """Measure the loop on the crowd, the phases and the sample, with one fold for each seed."""
    phases = real_project(scratch / "phases", "phases")
    phases.import_labels(real_labels("phases"))
    for name, project, attitude in (
        ("crowd", crowd_project(scratch / "crowd"), "engagement"),
        ("gesturing", phases, "gesturing"),
        ("phase", phases, "phase"),
        ("sample", Project.create(scratch / "sample", sample=True), "engagement"),
    ):
        yield from _figures(name, _folds(project, attitude, scratch, every_fold=False))


def _folds(project: Project, attitude: str, scratch: Path, every_fold: bool) -> list[FoldRuns]:
    return list(
        Parallel(n_jobs=2)(
            delayed(fold_runs)(project.path, attitude, scratch / f"{seed}-{fold}", seed, fold)
            for seed in range(SEEDS)
            for fold in (range(3) if every_fold else [seed])
        )
    )


def _figures(
    name: str, folds: list[FoldRuns], targets: tuple[float, ...] = (-np.inf,) * 3
) -> Iterator[Figure]:
    whole = float(np.mean([fold.whole for fold in folds]))
    first = float(np.mean([fold.runs[0].first for fold in folds]))
    yield Figure(f"{name}: F1 from all labels", whole)
    yield Figure(f"{name}: from the first six labels, as a share of that", first / whole)
    for number, (designer, target) in enumerate(zip(DESIGNERS, targets, strict=True)):
        runs = [fold.runs[number] for fold in folds]
        share = float(np.mean([run.last for run in runs]) / whole)
        yield Figure(f"{name}: after correcting {designer.name}", share, at_least=target)
        yield Figure("  the worst run's F1, less its first", min(r.last - r.first for r in runs))
        worse = sum(run.last < run.first for run in runs)
        yield Figure(f"  runs of {len(runs)} that end below their start", worse)
        followed = float(np.mean([run.followed for run in runs]))
        yield Figure("  share of a correction followed where it was made", followed, at_least=0.9)


def fold_runs(
    path: Path,
    attitude: str,
    folder: Path,
    seed: int,
    fold: int,
    designers: tuple[SimulatedDesigner, ...] = DESIGNERS,
) -> FoldRuns:
    """Let each designer work on the people who are not in one fold, and score on those who are."""
    source = Project.open(path)
    data = training_set(source._stores, attitude, feature_set("social"))[0]
    groups = split(data, seed=seed)
    seen = [e for e in data.examples if e.participant not in groups[fold % len(groups)]]
    names = {example.subject.recording for example in seen}
    project = Project.create(folder, rate=source.rate)
    project.add_recordings(source.recordings[name] for name in sorted(names))
    project.add_attitude(attitude, data.attitude.values)
    import_spans(project._stores, [s for s in source.spans(attitude) if s.recording in names])
    f1 = partial(unseen_f1, source, attitude, names)
    whole = f1(project.train(attitude, seed=seed))
    rule = f1(project.train(attitude, recipe="head-angle")) if attitude == ATTITUDE else np.nan
    runs = []
    for designer in designers:
        project.add_attitude(designer.name, data.attitude.values)
        runs.append(_run(project, designer, seen, f1, seed, np.random.default_rng([seed, fold])))
    shutil.rmtree(folder)
    return FoldRuns(whole, rule, runs)


def unseen_f1(source: Project, attitude: str, seen: set[str], model: Model) -> float:
    """Return the headline F1 on the recordings of `source` whose names are not in `seen`."""
    data = training_set(source._stores, attitude, feature_set(model.features))[0]
    unseen = [example for example in data.examples if example.subject.recording not in seen]
    answers = {e.subject: Answer.of(model, model.probabilities(e.features)) for e in unseen}
    held_out = TrainingSet(data.attitude, data.feature_set, data.rate, unseen)
    return score_answers(held_out, answers).headline


def _run(
    project: Project,
    designer: SimulatedDesigner,
    examples: list[Example],
    f1: Callable[[Model], float],
    seed: int,
    random: np.random.Generator,
) -> LoopRun:
    """Label and correct the attitude that is named after `designer`. `examples` hold the truth."""
    attitude, rate = designer.name, project.rate
    values = project.attitudes[attitude].values
    free = [example.tracked.copy() for example in examples]

    def label(index: int, stretch: Stretch) -> None:
        (recording, actor), (first, last, value) = examples[index].subject, stretch
        project.label(recording, attitude, first / rate, last / rate, values[value], actor=actor)
        free[index][first:last] = False

    def answers(model: Model, index: int) -> np.ndarray:
        recording, actor = examples[index].subject
        return model.decision(project.probabilities(model, recording, actor=actor))

    for index, first_label in first_labels([e.values for e in examples], rate, random):
        label(index, first_label)
    model = project.train(attitude, seed=seed)
    first_f1, followed = f1(model), list[float]()
    for _ in range(MOST_LOOKS):
        index = int(random.integers(len(examples)))
        shown = smoothed(answers(model, index), len(values), rate)
        if stretch := designer.correction(examples[index].values, shown, free[index], rate, random):
            label(index, stretch)
            model = project.train(attitude, start_from=model)
            followed.append(np.mean(answers(model, index)[slice(*stretch[:2])] == stretch[2]))
        if len(followed) == CORRECTIONS:
            break
    return LoopRun(first_f1, f1(model), float(np.mean(followed)))
