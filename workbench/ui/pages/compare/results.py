"""A `Comparison` as the Compare page shows it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NotRequired, TypedDict

from workbench.evaluation.comparison import Comparison
from workbench.evaluation.comparison_text import SIGNIFICANCE_LEGEND, statistics_note, weights_table
from workbench.ui.bridge.tables import TableData, table_data
from workbench.ui.bridge.traits import from_attributes, to_plain
from workbench.ui.state.project_watcher import ChangeCounts

if TYPE_CHECKING:
    import pandas as pd

_MOST_MOMENTS = 300


class VerdictText(TypedDict):
    """Whether one contender is better than another, as a `Verdict` puts it in words."""

    call: str
    claim: str
    grounds: str


class ContenderRow(TypedDict):
    """The fields of `ContenderResult.summary()` that the page reads, with an F1 for each value."""

    name: str
    saved: bool
    recipe: str
    features: str
    baseline: bool
    f1: list[float]
    accuracy: float
    paper_accuracy: float
    paper_f1: float
    correlation: float | None
    flicker_per_minute: float | None
    changes_noticed: float | None
    delay_seconds: float | None
    training_seconds: float
    size_bytes: int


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
        "title": comparison.title,
        "values": comparison.values,
        "classes": comparison.classes,
        "rate": comparison.data.rate,
        "sharesPeople": comparison.shares_people,
        "notes": comparison.notes,
        "verdicts": [from_attributes(VerdictText, verdict) for verdict in comparison.verdicts],
        "labelFlicker": next(iter(comparison.entries.values())).timing.label_flicker,
        "rows": [
            to_plain(entry.summary())
            | {"name": name, "saved": entry.saved, "f1": list(entry.score.f1.values())}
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


def longest_moments(moments: "pd.DataFrame") -> MomentList:
    """Return the number of stretches in a table, and the longest few hundred of them."""
    order = (moments["start"] - moments["end"]).sort_values(kind="stable").index
    return {"count": len(moments), "moments": moments.loc[order[:_MOST_MOMENTS]].to_dict("records")}
