"""What each of the guide's tools shows, as sections of text, moments, bars, a curve or steps."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

from workbench.detectors.model import Model
from workbench.errors import InputError, TrainingError
from workbench.features.registry import split_name
from workbench.progress import Progress
from workbench.project.project import Project
from workbench.ui.state.snapshots import records

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS = 200
_MOST_PAIRS = 3
_CUES_SHOWN = 6
Shown = dict[str, Any]


@dataclass(frozen=True)
class Asked:
    """What was on show when a tool was opened. Each property says what is lacking."""

    project: Project
    _attitude: str | None
    _recording: str | None
    actor: str | None
    progress: Progress

    @property
    def attitude(self) -> str:
        if self._attitude is None:
            raise InputError("Make an attitude first.")
        return self._attitude

    @property
    def recording(self) -> str:
        if self._recording is None:
            raise InputError("Import some recordings first.")
        return self._recording

    @property
    def model(self) -> Model:
        model = self.project.models.latest(self.attitude)
        if model is None:
            raise InputError("Train a model first.")
        return model


def _moments(title: str, table: "pd.DataFrame", none: str) -> Shown:
    rows = records(table[["recording", "actor", "start", "end", "reason"]][:_MOST_ROWS])["rows"]
    return {"title": title, "moments": rows, "text": "" if rows else none}


def _finish(asked: Asked) -> Shown:
    found = asked.project.propose(asked.model, asked.recording, actor=asked.actor)
    return {"proposals": records(found)["rows"], "recording": asked.recording, "actor": asked.actor}


def _check(asked: Asked) -> Shown:
    project, attitude, progress = asked.project, asked.attitude, asked.progress
    try:
        suspects = _moments(
            "Contradicted",
            project.check_labels(attitude, progress=progress),
            "No label is contradicted.",
        )
    except TrainingError as error:
        suspects = {"title": "Contradicted", "text": str(error)}
    pairs = project.look_alikes(attitude, 5, progress=progress)
    pairs["reason"] = [f"Pair {row.pair}: {row.value}" for row in pairs.itertuples()]
    return {
        "sections": [
            suspects,
            _moments("Alike, but labelled differently", pairs, "There are none."),
        ]
    }


def _similar(asked: Asked, start: float, end: float) -> Shown:
    project, where = asked.project, (asked.recording, start, end)
    about: dict[str, Any] = {
        "attitude": asked.attitude,
        "actor": asked.actor,
        "progress": asked.progress,
    }
    return {"sections": [_moments("", project.similar(*where, 15, **about), "There are none.")]}


def _rivals(asked: Asked, start: float, end: float) -> Shown:
    project, middle = asked.project, (start + end) / 2
    spans = project.spans(asked.attitude, recording=asked.recording)
    value = next(
        (s.value for s in spans if s.actor == asked.actor and s.start <= middle < s.end), None
    )
    if value is None:
        raise InputError("Select a labelled stretch that the model will not follow.")
    found = project.similar(
        asked.recording, start, end, attitude=asked.attitude, against=value, actor=asked.actor
    )
    return {"sections": [_moments(f"Most like it, but not {value}", found, "There are none.")]}


def _why(asked: Asked, time: float) -> Shown:
    found = asked.project.why(asked.model, asked.recording, time, actor=asked.actor)
    shown = found[found["push"].abs() > 0.005][:_CUES_SHOWN]
    bars = [[f"{row.cue}: {row.words}", row.push, ""] for row in shown.itertuples()]
    text = "Bars to the right pushed for that answer, and to the left against it."
    return {"sections": [{"title": f"It says {found['answer'][0]}", "bars": bars, "text": text}]}


def _matters(asked: Asked) -> Shown:
    project, model = asked.project, asked.model
    loss = dict(project.what_matters(model, progress=asked.progress).to_numpy().tolist())
    room = project.room_check(model, progress=asked.progress)
    base, cues = split_name(model.features)
    bars = [[cue, value, f"{value:.2f}"] for cue, value in loss.items()] + [
        [c, 0, "off"] for c in cues
    ]
    text = "The F1 that is lost on unseen people without each cue. Untick one to train without it."
    return {
        "sections": [
            {"title": "Does it lean on the room?", "text": str(room), "warning": room.leans},
            {"title": "What it goes by", "text": text},
            {"bars": bars, "switches": {"features": base, "off": cues}},
        ]
    }


def _done(asked: Asked) -> Shown:
    curve = asked.project.learning_curve(asked.model, progress=asked.progress)
    points = list(zip(curve.minutes, curve.scores, strict=True))
    sections: list[Shown] = [
        {"title": f"{curve.measure} on unseen people", "curve": points, "text": curve.reading}
    ]
    for seen, whom in (
        (False, "people it has not seen"),
        (True, "people it knows, which flatters"),
    ):
        with suppress(TrainingError):
            test = asked.project.test_score(asked.model, seen=seen)
            text = f"{test.headline_name} is {test.headline:.2f}, on {test.pooled.sum():,} seconds."
            sections.append({"title": f"Test set: {whom}", "text": text})
    return {"sections": sections}


def _annotators(asked: Asked) -> Shown:
    project, found = asked.project, asked.project.agreement(asked.attitude)
    if found.pairs.empty:
        text = (
            "No two people have labelled the same moment. Change the name at the top to add yours."
        )
        return {"sections": [{"text": text}], "annotators": found.annotators}
    lines = [
        f"{row.first} and {row.second} agree on {row.same:.0%} of {row.minutes:.1f} min: "
        f"Cohen's kappa {row.kappa:.2f}."
        for row in found.pairs.itertuples()
    ]
    alpha = f"Krippendorff's alpha is {found.alpha:.2f}, where 0 is chance and 0.8 is good."
    little = ["That is too little overlap to go by."] * bool(found.pairs["minutes"].max() < 2)
    text = " ".join([alpha, *lines, *little])
    sections: list[Shown] = [
        {"text": re.sub(r"(?<=kappa )nan|(?<=alpha is )nan", "undefined", text)}
    ]
    for pair in list(combinations(found.annotators, 2))[:_MOST_PAIRS]:
        with suppress(TrainingError):
            table = project.compare_annotators(asked.attitude, *pair, progress=asked.progress)
            scores = [
                f"{by}'s scores {table.loc[by, by]:.2f} on their own labels "
                f"and {table.loc[by, on]:.2f} on {on}'s."
                for by, on in (pair, pair[::-1])
            ]
            same = f"They give the same answer {table['same answer'].iloc[0]:.0%} of the time."
            sections.append(
                {"title": f"The models of {' and '.join(pair)}", "text": " ".join([same, *scores])}
            )
    sections.append(_moments("Where they differ", found.differences, "Nowhere."))
    return {"sections": sections, "annotators": found.annotators}


def _history(asked: Asked) -> Shown:
    return {"steps": records(asked.project.label_history(asked.attitude)[:_MOST_ROWS])}


TOOLS: dict[str, Callable[..., Shown]] = {
    "finish": _finish,
    "check": _check,
    "similar": _similar,
    "rivals": _rivals,
    "why": _why,
    "matters": _matters,
    "done": _done,
    "annotators": _annotators,
    "history": _history,
}
