"""The guide's tools, each of which computes a report for the labelling page."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, TypedDict

from workbench.detectors.model import Model
from workbench.errors import InputError, TrainingError
from workbench.features.cues import about_partner, display_name
from workbench.features.registry import split_name
from workbench.labels.attitude import EVENT, SCALE
from workbench.progress import Progress
from workbench.project.project import Project
from workbench.ui.bridge.tables import TableData, table_data

if TYPE_CHECKING:
    import pandas as pd

_NO_ATTITUDE = "Make an attitude first."
_SUSPECTS = "Labels that the model disagrees with"
_MOST_ROWS = 200
_MOST_PAIRS = 3
_CUES_SHOWN = 6
_TEST_GROUPS = {
    False: "people it has not seen",
    True: "people it was trained on, so it may be too high",
}
# A recording, an actor, a start and an end in seconds, and the reason to watch that stretch.
Clip = tuple[str, str, float, float, str]
# A clip in which a model finds an event, followed by the event's time, value and probability.
EventClip = tuple[str, str, float, float, str, float, str, float]


class ToolTimes(TypedDict, total=False):
    """The moment or the stretch, in seconds, that a tool is opened for if it takes one."""

    time: float
    start: float
    end: float


class CueSwitches(TypedDict):
    """The feature set whose cues can be switched off, and the cues that are off now."""

    features: str
    off: Sequence[str]


class ReportSection(TypedDict, total=False):
    """One section of a tool's report.

    Attributes:
        warning: Whether the text is shown as a warning.
        bars: The name, signed length and caption of each bar.
        curve: The minutes of labels and the score at each point of a learning curve.
    """

    title: str
    text: str
    warning: bool
    moments: list[Clip]
    bars: list[tuple[str, float, str]]
    switches: CueSwitches
    curve: list[tuple[float, float]]


class ToolResult(TypedDict, total=False):
    """The result of one of the guide's tools.

    Attributes:
        ticket: The number of the request that it answers.
        steps: The table of `Project.label_history`.
        proposals: The rows of `Project.propose`, for `recording` and `actor`.
    """

    ticket: int
    sections: list[ReportSection]
    annotators: Sequence[str]
    steps: TableData
    proposals: list[tuple[float, float, str, float, bool]]
    recording: str
    actor: str | None


@dataclass(frozen=True)
class ToolInput:
    """What was selected when a tool was opened. A property raises `InputError` if it is unset."""

    project: Project
    _attitude: str | None
    _recording: str | None
    actor: str | None
    _model: Model | None
    progress: Progress

    @property
    def attitude(self) -> str:
        """The name of the selected attitude."""
        if self._attitude is None:
            raise InputError(_NO_ATTITUDE)
        return self._attitude

    @property
    def recording(self) -> str:
        """The name of the selected recording."""
        if self._recording is None:
            raise InputError("Import some recordings first.")
        return self._recording

    @property
    def model(self) -> Model:
        """The model on show, which is usually the selected attitude's latest."""
        if self._model is None:
            raise InputError("Train a model first." if self._attitude else _NO_ATTITUDE)
        return self._model


def _clips_section(
    title: str, table: "pd.DataFrame", if_empty: str = "There are none."
) -> ReportSection:
    """Return a section that lists the table's stretches, or says `if_empty` if it has none."""
    rows = table_data(table[["recording", "actor", "start", "end", "reason"]][:_MOST_ROWS])["rows"]
    return {"title": title, "moments": rows, "text": "" if rows else if_empty}


def _propose_labels(tool: ToolInput) -> ToolResult:
    rows = table_data(tool.project.propose(tool.model, tool.recording, actor=tool.actor))["rows"]
    return {"proposals": rows, "recording": tool.recording, "actor": tool.actor}


def _check_labels(tool: ToolInput) -> ToolResult:
    """List the labels that the model contradicts, and similar stretches with different labels."""
    try:
        table = tool.project.check_labels(tool.attitude, progress=tool.progress)
        suspects = _clips_section(_SUSPECTS, table, "The model disagrees with no label.")
    except TrainingError as error:
        suspects = {"title": _SUSPECTS, "text": str(error)}
    pairs = tool.project.look_alikes(tool.attitude, 5, progress=tool.progress)
    pairs["reason"] = [f"Pair {row.pair}: {row.value}" for row in pairs.itertuples()]
    return {"sections": [suspects, _clips_section("Alike, but labelled differently", pairs)]}


def _find_similar(tool: ToolInput, start: float, end: float) -> ToolResult:
    similar = tool.project.similar_moments(
        tool.recording,
        start,
        end,
        15,
        attitude=tool.attitude,
        actor=tool.actor,
        progress=tool.progress,
    )
    return {"sections": [_clips_section("", similar)]}


def _find_conflicting(tool: ToolInput, start: float, end: float) -> ToolResult:
    """List the stretches that are most like a labelled one, but are labelled with another value."""
    middle = (start + end) / 2
    spans = tool.project.spans(tool.attitude, recording=tool.recording)
    values = [s.value for s in spans if s.actor == tool.actor and s.start <= middle < s.end]
    if not values:
        raise InputError("Select a labelled stretch where the model disagrees with the label.")
    similar = tool.project.similar_moments(
        tool.recording, start, end, attitude=tool.attitude, against=values[0], actor=tool.actor
    )
    return {"sections": [_clips_section(f"Similar, but not labelled {values[0]}", similar)]}


def _explain_prediction(tool: ToolInput, time: float) -> ToolResult:
    """Show the cues that count most for and against the model's answer at `time`."""
    cues = tool.project.explain_answer(tool.model, tool.recording, time, actor=tool.actor)
    strongest = cues[cues["push"].abs() > 0.005][:_CUES_SHOWN]
    bars = [
        (about_partner(words, tool.model.features), row.push, "")
        for row in strongest.itertuples()
        for words in [display_name(row.cue) + f": {row.words}" * bool(row.words)]
    ]
    text = "A bar to the right supports that answer, and a bar to the left is against it."
    title = f"The model says {cues['answer'][0]}"
    return {"sections": [{"title": title, "bars": bars, "text": text}]}


def _rank_cues(tool: ToolInput) -> ToolResult:
    """Show how much F1 the model loses without each cue, and whether it depends on the room."""
    project, model = tool.project, tool.model
    losses = project.cue_importance(model, progress=tool.progress).to_numpy().tolist()
    room = project.room_check(model, progress=tool.progress)
    depends = room.depends_on_room
    base, off = split_name(model.asked_features or model.features)
    bars = [(cue, loss, f"{loss:.2f}") for cue, loss in losses] + [(cue, 0, "off") for cue in off]
    worse = "error rises" if model.kind == SCALE else "score (F1) falls"
    text = (
        f"A cue is something that the model looks at. Each bar shows how much the model's {worse} "
        "without that cue, on people it has not seen. Untick a cue to train without it."
    )
    return {
        "sections": [
            {"title": "Does it depend on the room?", "text": str(room), "warning": depends},
            {"title": "The cues that the model uses", "text": text},
            {"bars": bars, "switches": {"features": base, "off": off}},
        ]
    }


def _show_learning_curve(tool: ToolInput) -> ToolResult:
    """Show how the score grows with more labels, and the scores on the test set if there is one."""
    curve = tool.project.learning_curve(tool.model, progress=tool.progress)
    points = list(zip(curve.minutes, curve.scores, strict=True))
    sections: list[ReportSection] = [
        {"title": f"{curve.measure} on unseen people", "curve": points, "text": curve.reading}
    ]
    for seen, whom in _TEST_GROUPS.items():
        with suppress(TrainingError):
            test = tool.project.test_score(tool.model, seen=seen)
            unit = "events" if tool.model.kind == EVENT else "seconds"
            text = f"{test.headline_name} is {test.headline:.2f}, on {test.pooled.sum():,} {unit}."
            sections.append({"title": f"Test set: {whom}", "text": text})
    return {"sections": sections}


def _compare_annotators(tool: ToolInput) -> ToolResult:
    """Show how well the annotators agree, how their models compare, and where they differ."""
    project, agreement = tool.project, tool.project.agreement(tool.attitude)
    if agreement.pairs.empty:
        text = (
            "No two people have labelled the same moment, so there is nothing to compare. To add "
            "a second person's labels, change the name in “Labelling as”, and label again."
        )
        return {"sections": [{"text": text}], "annotators": agreement.annotators}
    lines = [
        f"Krippendorff's alpha is {agreement.alpha:.2f}. It measures how well the annotators "
        "agree: 0 is no better than chance, and 0.8 is good."
    ]
    of = "of the events in" if project.attitudes[tool.attitude].kind == EVENT else "of"
    lines += [
        f"{row.first} and {row.second} agree on {row.same:.0%} {of} the {row.minutes:.1f} min "
        f"that both labelled (Cohen's kappa {row.kappa:.2f})."
        for row in agreement.pairs.itertuples()
    ]
    if agreement.pairs["minutes"].max() < 2:
        lines.append("They have labelled too little of the same time for this to be reliable.")
    text = re.sub(r"(?<=kappa )nan|(?<=alpha is )nan", "undefined", " ".join(lines))
    sections: list[ReportSection] = [{"text": text}]
    for pair in list(combinations(agreement.annotators, 2))[:_MOST_PAIRS]:
        with suppress(TrainingError):
            table = project.compare_annotators(tool.attitude, *pair, progress=tool.progress)
            lines = [f"They give the same answer {table['same answer'].iloc[0]:.0%} of the time."]
            lines += [
                f"{by}'s model scores {table.loc[by, by]:.2f} on their own labels "
                f"and {table.loc[by, on]:.2f} on {on}'s."
                for by, on in (pair, pair[::-1])
            ]
            sections.append(
                {"title": f"The models of {' and '.join(pair)}", "text": " ".join(lines)}
            )
    none = "Their labels do not differ anywhere."
    sections.append(_clips_section("Where they differ", agreement.differences, none))
    return {"sections": sections, "annotators": agreement.annotators}


def _list_label_history(tool: ToolInput) -> ToolResult:
    return {"steps": table_data(tool.project.label_history(tool.attitude)[:_MOST_ROWS])}


TOOLS: dict[str, Callable[..., ToolResult]] = {
    "finish": _propose_labels,
    "check": _check_labels,
    "similar": _find_similar,
    "rivals": _find_conflicting,
    "why": _explain_prediction,
    "matters": _rank_cues,
    "done": _show_learning_curve,
    "annotators": _compare_annotators,
    "history": _list_label_history,
}
