"""How well gestures and their phases are learned, on people whom the model has not seen."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from benchmarks.cafe import CAFE, REAL_DATA, cafe_project
from benchmarks.figure import Figure
from benchmarks.training import cold_seconds, yardstick_seconds
from workbench import Actor, Model, Project, Recording
from workbench.simulation.participants.gestures import (
    GESTURE_NAMES,
    draw_performance,
    with_gestures,
)

ATTITUDE = "gesture"
RATE = 15
TOLERANCE = 0.333
FOLDS, DRAWS, EXAMPLES = 4, 3, 5
_HEAD_AND_HANDS = ("head", "left_hand", "right_hand")
_MARKING_ERROR = 0.08
"""This is the standard deviation, in seconds, of where a simulated gesture is marked to train."""


def measure(scratch: Path) -> Iterator[Figure]:
    """Measure the mean F1 over the twelve real gestures."""
    whole, labels = real_project(scratch / "whole", "gestures"), real_labels("gestures")
    every = _cross_validated(whole, labels)
    yield Figure("gestures: mean F1, all labels", _mean_f1(every), at_least=0.82)
    few = [_mean_f1(_cross_validated(whole, labels, draw)) for draw in range(DRAWS)]
    yield Figure(
        f"gestures: five examples, mean of {DRAWS} draws", float(np.mean(few)), at_least=0.72
    )
    yield Figure("gestures: five examples, the worst draw", min(few))
    spans = _mean_f1(_cross_validated(whole, labels, 0, span_seconds=1))
    yield Figure("gestures: five examples, each marked as a span of 1 s, first draw", spans)

    reduced = Project.create(scratch / "reduced", rate=RATE)
    reduced.add_recordings(map(_head_and_hands, whole.recordings.values()))
    f1 = _mean_f1(_cross_validated(reduced, labels))
    yield Figure("gestures: head and hands only, all labels", f1, at_least=0.78)


def measure_simulated(scratch: Path) -> Iterator[Figure]:
    """Measure simulated nods, shakes and waves over the café's motion, from five of each."""
    cafe, random = cafe_project(scratch / "cafe"), np.random.default_rng(0)
    project, rows = Project.create(scratch / "laid over"), []
    for recording in cafe.recordings.values():
        performances, moment = [], random.uniform(4, 12)
        while moment < recording.duration - 3:
            performances.append(draw_performance(random, random.choice(GESTURE_NAMES), moment))
            moment += random.uniform(10, 30)
        moved = with_gestures(recording.actors["user"].parts, recording.time, performances)
        project.add_recordings(
            [replace(recording, actors={**recording.actors, "user": Actor(moved)})]
        )
        rows.append((recording.name, ATTITUDE, 0.0, recording.duration, "none"))
        rows += [(recording.name, ATTITUDE, one.time, one.time, one.name) for one in performances]
    labels = pd.DataFrame(rows, columns=["recording", "attitude", "start", "end", "value"])
    counts = sum(
        _cross_validated(project, labels, draw, error=_MARKING_ERROR) for draw in range(DRAWS)
    )
    assert isinstance(counts, pd.DataFrame)
    found, false, missed = counts.sum()
    yield Figure(f"simulated gestures over {CAFE.name}: recall", found / (found + missed), 0.9)
    yield Figure(f"simulated gestures over {CAFE.name}: precision", found / (found + false), 0.9)
    for name, (found, _, missed) in counts.iterrows():
        yield Figure(f"recall of {name}", found / (found + missed))
    yield Figure("shakes among the 50 moments most like five shakes", _like_shakes(project, labels))


def _like_shakes(project: Project, labels: pd.DataFrame) -> int:
    """Count the shakes among the ten moments that are most like each of five shakes."""
    project.add_attitude("unlabelled", GESTURE_NAMES, kind="event")
    shakes, count = labels[labels.value == "shake"], 0
    for one in shakes.sample(5, random_state=0).itertuples():
        similar = project.similar_moments(
            one.recording, one.start, one.start, attitude="unlabelled"
        )
        for row in similar.itertuples():
            count += (
                shakes.start[shakes.recording == row.recording].between(row.start, row.end).any()
            )
    return int(count)


def measure_phases(scratch: Path) -> Iterator[Figure]:
    """Measure the mean F1 over values, frame by frame, with each person held out in turn."""
    project, labels = real_project(scratch / "phases", "phases"), real_labels("phases")
    people = project.recordings.participants()
    for attitude, target in (("gesturing", 0.8), ("phase", 0.52)):
        own, pairs = labels[labels.attitude == attitude], []
        for person in sorted(set(people.values())):
            unseen = own.recording.map(people) == person
            name = f"{attitude} without {person}"
            project.import_labels(own[~unseen].assign(attitude=name))
            model = project.train(name)
            frames = [
                _frames(model, project.recordings[r], own) for r in set(own.recording[unseen])
            ]
            pairs.append(pd.concat(frames))
        together, each = _frame_f1(pd.concat(pairs)), sum(map(_frame_f1, pairs)) / len(pairs)
        yield Figure(f"phases: {attitude}, all frames together", together, at_least=target)
        yield Figure(f"phases: {attitude}, mean of the three people", each, at_least=target)


def measure_speed(scratch: Path) -> Iterator[Figure]:
    """Time training on all the gestures, and marking one more of 60 examples."""
    project, labels = real_project(scratch / "whole", "gestures"), real_labels("gestures")
    project.import_labels(labels)
    yardstick = yardstick_seconds()
    cold = float(np.median([cold_seconds(project, ATTITUDE)[0] for _ in range(3)]))
    yield Figure("training on all the gestures, with reading and features, s", cold)
    yield Figure("the same, in boosted-tree yardsticks", cold / yardstick, at_most=3)

    few = few_examples(labels, np.random.default_rng(0))
    project.import_labels(few.assign(attitude="few"))
    model, times = project.train("few"), []
    moments = labels[labels.value != "none"].sample(20, random_state=0)
    for row in moments.itertuples():
        began = time.perf_counter()
        project.label(row.recording, "few", row.start, row.start, row.value)
        model = project.train("few", start_from=model)
        model.events(project.recordings[row.recording])
        times.append(time.perf_counter() - began)
    yield Figure(
        "from a mark to fresh detections, with 60 examples, median, s", float(np.median(times))
    )
    slow = float(np.percentile(times, 95))
    yield Figure("the same, 95th percentile, s", slow, at_most=1)
    yield Figure("that percentile, in boosted-tree yardsticks", slow / yardstick)


def real_project(folder: Path, name: str) -> Project:
    """Create a project with the recordings of `gestures` or `phases`, and no labels."""
    project = Project.create(folder, rate=RATE)
    project.import_recordings(REAL_DATA / name / "recordings", index=REAL_DATA / name / "index.csv")
    return project


def real_labels(name: str) -> pd.DataFrame:
    """Return the Labels table of `gestures` or `phases`."""
    return pd.read_csv(REAL_DATA / name / "labels.csv")


def _head_and_hands(recording: Recording) -> Recording:
    parts = recording.actors["user"].parts
    return replace(
        recording, actors={"user": Actor({name: parts[name] for name in _HEAD_AND_HANDS})}
    )


def _cross_validated(
    project: Project,
    labels: pd.DataFrame,
    draw: int | None = None,
    span_seconds: float = 0,
    error: float = 0,
) -> pd.DataFrame:
    """Return each gesture's hits, false alarms and misses, with each person held out once.

    With a `draw`, each model learns from only five examples of each gesture.
    """
    participants = project.recordings.participants()
    people, counts = sorted(set(participants.values())), []
    for fold in range(FOLDS):
        unseen = labels.recording.map(participants).isin(people[fold::FOLDS])
        shown, name = labels[~unseen], f"{ATTITUDE} {len(project.attitudes)}"
        if draw is not None:
            random = np.random.default_rng([draw, fold])
            shown = few_examples(shown, random)
            marked = shown.value != "none"
            moved = marked * random.normal(0, error, len(shown))
            half = marked * span_seconds / 2
            shown = shown.assign(
                start=(shown.start + moved - half).clip(0), end=shown.end + moved + half
            )
        project.add_attitude(name, sorted(set(labels.value)), kind="event")
        project.import_labels(shown.assign(attitude=name))
        model = project.train(name)
        for recording, own in labels[unseen & (labels.value != "none")].groupby("recording"):
            counts += _outcomes(model.events(project.recordings[str(recording)]), own)
        for recording in set(labels.recording[unseen]) - set(
            labels.recording[labels.value != "none"]
        ):
            counts += _outcomes(model.events(project.recordings[recording]), labels[:0])
    table = pd.DataFrame(counts, columns=["value", "outcome"]).value_counts().unstack(fill_value=0)
    return table.reindex(columns=["found", "false", "missed"], fill_value=0)


def few_examples(
    labels: pd.DataFrame, random: np.random.Generator, count: int = EXAMPLES
) -> pd.DataFrame:
    """Return `count` moments of each gesture, from different recordings, and no other.

    Each comes with the watched time halfway to its neighbours.
    """
    moments, rows = labels[labels.value != "none"], list[tuple]()
    for value, own in moments.groupby("value"):
        free = sorted(set(own.recording) - {row[0] for row in rows})
        for recording in random.choice(free, count, replace=False):
            moment = random.choice(own.start[own.recording == recording])
            others = moments.start[moments.recording == recording]
            start = max([0, *(others[others < moment] + moment) / 2])
            end = min(
                [
                    labels.end[labels.recording == recording].max(),
                    *(others[others > moment] + moment) / 2,
                ]
            )
            rows += [(recording, start, end, "none"), (recording, moment, moment, value)]
    return pd.DataFrame(rows, columns=["recording", "start", "end", "value"])


def _outcomes(events: pd.DataFrame, marks: pd.DataFrame) -> list[tuple[str, str]]:
    """Match events as the data set's own measure does, apart from the workbench's scoring."""
    free, outcomes = list(zip(marks.start, marks.value, strict=True)), []
    for moment, value in zip(events.time, events.value, strict=True):
        near = [mark for mark in free if mark[1] == value and abs(mark[0] - moment) <= TOLERANCE]
        if near:
            free.remove(min(near, key=lambda mark: abs(mark[0] - moment)))
        outcomes.append((value, "found" if near else "false"))
    return outcomes + [(value, "missed") for _, value in free]


def _mean_f1(counts: pd.DataFrame) -> float:
    return float((2 * counts.found / (2 * counts.found + counts.false + counts.missed)).mean())


def _frames(model: Model, recording: Recording, labels: pd.DataFrame) -> pd.DataFrame:
    """Return the predicted `value` and the `label` of each labelled frame of a recording."""
    table = model.predict(recording).assign(label="")
    for span in labels[labels.recording == recording.name].itertuples():
        table.loc[(table.time >= span.start) & (table.time < span.end), "label"] = span.value
    return table[table.label != ""]


def _frame_f1(frames: pd.DataFrame) -> float:
    return float(f1_score(frames.label, frames.value, average="macro"))
