"""A `Comparison` as the Compare page shows it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NotRequired, TypedDict

import numpy as np

from workbench.evaluation.comparison import Comparison
from workbench.evaluation.comparison_text import SIGNIFICANCE_LEGEND, statistics_note, weights_table
from workbench.evaluation.contender_result import ContenderResult, finite_or_none
from workbench.features.cues import display_name
from workbench.labels.attitude import EVENT
from workbench.labels.history import Subject
from workbench.ui.bridge.tables import TableData, table_data
from workbench.ui.bridge.traits import from_attributes
from workbench.ui.state.project_watcher import ChangeCounts
from workbench.ui.state.shown_model import event_frames

if TYPE_CHECKING:
    import pandas as pd

_MOST_MOMENTS = 300


class VerdictText(TypedDict):
    """Whether one contender is better than another, as a `Verdict` puts it in words."""

    call: str
    claim: str
    grounds: str


class ContenderRow(TypedDict):
    """A contender's row in the table of scores.

    Attributes:
        features: Its features, in words.
        measures: Its figures, by the headings of `Comparison.to_frame`.
        words: What those figures mean.
    """

    name: str
    saved: bool
    recipe: str
    features: str
    baseline: bool
    measures: dict[str, float | None]
    words: str


class WeightsTable(TableData):
    """The fitted weights of the contender `name`. `key` explains the stars beside them."""

    name: str
    key: str


class StatisticsTable(TableData):
    """The results of one statistical test."""

    title: str


class ShownComparison(TypedDict):
    """The results of a comparison.

    Attributes:
        classes: The values and Mix, in the order of a confusion matrix.
        groups: The stages and the batches that the recordings belong to.
        changes: The project's counts of changes when the comparison began.
        seconds: How long the comparison took.
    """

    attitude: str
    kind: str
    title: str
    values: Sequence[str]
    classes: Sequence[str]
    rate: float
    sharesPeople: bool
    notes: Sequence[str]
    verdicts: list[VerdictText]
    labelFlicker: float
    rows: list[ContenderRow]
    groups: dict[str, list[str]]
    weights: list[WeightsTable]
    statistics: list[StatisticsTable]
    statisticsNote: str
    changes: ChangeCounts
    seconds: float


class MomentRow(TypedDict):
    """A stretch to watch, in seconds. If its label was changed, it has the old and new values."""

    recording: str
    actor: str
    start: float
    end: float
    before: NotRequired[str]
    after: NotRequired[str]


class MomentList(TypedDict):
    """The number of stretches that were found, and the longest of them."""

    count: int
    moments: list[MomentRow]


def comparison_results(
    comparison: Comparison, changes: ChangeCounts, seconds: float
) -> ShownComparison:
    """Convert a comparison into what the page shows, running its statistical tests."""
    examples, statistics = comparison.data.examples, comparison.statistics()
    return {
        "attitude": comparison.attitude,
        "kind": comparison.kind,
        "title": comparison.title,
        "values": comparison.values,
        "classes": comparison.classes,
        "rate": comparison.data.rate,
        "sharesPeople": comparison.shares_people,
        "notes": comparison.notes,
        "verdicts": [from_attributes(VerdictText, verdict) for verdict in comparison.verdicts],
        "labelFlicker": next(iter(comparison.entries.values())).timing.label_flicker,
        "rows": [
            {
                "name": name,
                "saved": entry.saved,
                "recipe": entry.recipe,
                "features": display_name(entry.features),
                "baseline": entry.baseline,
                "measures": {heading: finite_or_none(x) for heading, x in entry.measures.items()},
                "words": entry.score.in_words(),
            }
            for name, entry in comparison.entries.items()
        ],
        "groups": {
            key: sorted({str(e.metadata[key]) for e in examples if key in e.metadata})
            for key in comparison.splits
        },
        "weights": [
            {
                "name": name,
                "key": SIGNIFICANCE_LEGEND,
                **table_data(weights_table(t).reset_index(names="fit")),
            }
            for name, t in comparison.coefficients().items()
        ],
        "statistics": [{"title": title, **table_data(t)} for title, t in statistics.items()],
        "statisticsNote": statistics_note(statistics),
        "changes": changes,
        "seconds": seconds,
    }


def shown_answers(comparison: Comparison, entry: ContenderResult, who: Subject) -> np.ndarray:
    """Return a contender's answer for each of a person's frames, as int8 [frames]."""
    if comparison.kind != EVENT:
        return entry.answers[who]
    return event_frames(
        entry._answers[who].detections, len(entry.answers[who]), comparison.data.rate
    )


def longest_moments(moments: "pd.DataFrame") -> MomentList:
    """Return the number of stretches in a table, and the longest few hundred of them."""
    order = (moments["start"] - moments["end"]).sort_values(kind="stable").index
    return {"count": len(moments), "moments": moments.loc[order[:_MOST_MOMENTS]].to_dict("records")}
