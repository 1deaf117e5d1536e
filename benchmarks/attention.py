"""How well a designer's attention is spent: suggested clips, and the search for slips."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from plotly.graph_objects import Figure as Chart

from benchmarks.cafe import ATTITUDE, cafe_project
from benchmarks.figure import Figure
from workbench import Model, Project, WorkbenchError
from workbench.evaluation.folds import split
from workbench.evaluation.scoring import confusion, f1_of_each
from workbench.features.registry import feature_set
from workbench.project.importing.label_import import import_spans
from workbench.project.modelling.examples import training_set

SEEDS = 5
WAYS = ("suggested clips", "suggested clips, one key each", "random clips", "whole recordings")
_ROUNDS, _CLIPS, _SECONDS = 10, 6, 5
_FLIPPED, _TOP = 0.05, 20
Clip = tuple[str, float, float]


def measure_suggestions(scratch: Path) -> Iterator[Figure]:
    """Measure the F1 that five minutes of labels give, for each way of choosing clips."""
    cafe = cafe_project(scratch / "cafe")
    runs = Parallel(n_jobs=2)(
        delayed(fold_curves)(cafe.path, scratch, seed, fold)
        for seed in range(SEEDS)
        for fold in range(3)
    )
    whole = float(np.mean([run["all"] for run in runs]))
    yield Figure("F1 of high with all the labels", whole)
    chart, minutes = Chart(), np.arange(1, _ROUNDS + 1) * _CLIPS * _SECONDS / 60
    for way in WAYS:
        curve = np.mean([run[way] for run in runs], axis=0)
        chart.add_scatter(x=minutes, y=curve, name=way)
        target = {WAYS[0]: 0.95, WAYS[1]: 0.92}.get(way, -np.inf)
        if way == WAYS[0]:
            yield Figure(f"2 minutes of {way}, as a share of that", curve[3] / whole, at_least=0.95)
        yield Figure(f"5 minutes of {way}, as a share of that", curve[-1] / whole, at_least=target)
    chart.add_hline(whole, line_dash="dot", annotation_text="all the labels")
    chart.update_layout(xaxis_title="minutes labelled", yaxis_title="F1 of high on unseen people")
    plot = Path(os.environ.get("WORKBENCH_PLOTS", "build")) / "label-efficiency.html"
    plot.parent.mkdir(exist_ok=True)
    chart.write_html(plot)
    print(f"  The curves are in {plot}.")


def fold_curves(
    path: Path, scratch: Path, seed: int, fold: int, ways: tuple[str, ...] = WAYS
) -> dict:
    """Return one fold's scores after each round of labelling, for each way of choosing clips.

    Only the training people are in the project that suggests, and it starts with no labels.
    """
    cafe = Project.open(path)
    data = training_set(cafe._stores, ATTITUDE, feature_set("social"))[0]
    held_out = split(data, seed=seed)[fold]
    unseen = [example for example in data.examples if example.participant in held_out]
    names = [e.subject.recording for e in data.examples if e.participant not in held_out]

    def f1(model: Model | None) -> float:
        if model is None:
            return 0.0
        said = [model.decision(cafe.probabilities(model, e.subject.recording)) for e in unseen]
        matrices = [confusion(e.values, s, 2, cafe.rate) for e, s in zip(unseen, said, strict=True)]
        return float(f1_of_each(np.sum(matrices, axis=0))[1])

    project = Project.create(scratch / f"{seed}-{fold}")
    project.add_recordings(cafe.recordings[name] for name in names)
    import_spans(project._stores, [span for span in cafe.spans() if span.recording in names])
    curves: dict = {"all": f1(project.train(ATTITUDE, seed=seed))}
    for way in ways:
        project.add_attitude(way)
        choose, model, curves[way] = _chooser(project, way, seed), None, []
        for _ in range(_ROUNDS):
            for clip in choose(model):
                _answer(cafe, project, way, clip)
            try:
                model = project.train(way, start_from=model, seed=seed)
            except WorkbenchError:
                model = None
            curves[way].append(f1(model))
    return curves


def _chooser(project: Project, way: str, seed: int) -> Callable[[Model | None], list[Clip]]:
    if way.startswith("suggested"):
        return lambda model: [
            (clip.recording, clip.start, clip.end)
            for clip in project.suggest(
                way, model, _CLIPS, _SECONDS, steady=way == WAYS[1], seed=seed
            ).itertuples()
        ]
    random, listings = np.random.default_rng(seed), project.recordings.listings()
    clips = [
        (str(name), float(start), float(start + _SECONDS))
        for name in random.permutation(list(listings))
        for start in np.arange(0, listings[name].duration - _SECONDS, _SECONDS)
    ]
    order = iter(random.permutation(len(clips)) if way == "random clips" else range(len(clips)))
    return lambda model: [clips[next(order)] for _ in range(_CLIPS)]


def _answer(cafe: Project, project: Project, way: str, clip: Clip) -> None:
    """Label a clip from the café's labels: exactly, or with the one value that most of it has."""
    name, start, end = clip
    parts = [
        (max(span.start, start), min(span.end, end), span.value)
        for span in cafe.spans(ATTITUDE, recording=name)
        if span.start < end and start < span.end
    ]
    if way.endswith("one key each"):
        high = sum(b - a for a, b, value in parts if value == "high") > _SECONDS / 2
        parts = [(start, end, "high" if high else "low")]
    if parts:
        project.edit(name, way, parts, rough=way == WAYS[1])


def measure_slips(scratch: Path) -> Iterator[Figure]:
    """Measure how well the label check finds spans whose values were flipped."""
    sample, cafe = Project.create(scratch / "sample", sample=True), cafe_project(scratch / "cafe")
    for name, project, attitude, target in (
        ("sample", sample, "engagement", 0.8),
        ("café", cafe, ATTITUDE, -np.inf),
    ):
        flipped = round(_FLIPPED * len(project.spans(attitude)))
        found = np.array([slips_found(project, attitude, seed) for seed in range(SEEDS)])
        shares = found.sum(axis=1) / _TOP
        yield Figure(f"{name}: spans flipped", flipped)
        yield Figure(
            f"{name}: flipped among the top {_TOP}, mean of {SEEDS}",
            float(shares.mean()),
            at_least=target,
        )
        yield Figure(f"{name}: the most that could be", min(flipped / _TOP, 1))
        yield Figure(
            f"{name}: flipped among the top {min(flipped, _TOP)}", float(found[:, :flipped].mean())
        )


def slips_found(project: Project, attitude: str, seed: int) -> list[bool]:
    """Flip some spans at random, and report how many of the top suspects are flipped ones."""
    spans = project.spans(attitude)
    chosen = np.random.default_rng(seed).choice(len(spans), round(_FLIPPED * len(spans)), False)
    flipped = [spans[place] for place in chosen]
    for span in flipped:
        other = "low" if span.value == "high" else "high"
        project.label(span.recording, attitude, span.start, span.end, other, annotator="slip")
    top = project.check_labels(attitude, _TOP)
    for _ in flipped:
        project.undo("slip")
    places = {(span.recording, span.start) for span in flipped}
    found = [(row.recording, row.start) in places for row in top.itertuples()]
    return found + [False] * (_TOP - len(found))
