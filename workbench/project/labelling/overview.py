"""Summarises how much is labelled with each value, as in the paper's Table 4."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from workbench.errors import not_found
from workbench.evaluation.folds import SPLITS
from workbench.labels.attitude import EVENT, NONE, Attitude
from workbench.labels.spans import Span
from workbench.project.storage.recording_rows import Listing

if TYPE_CHECKING:
    import pandas as pd


def label_overview(
    spans: Sequence[Span], attitude: Attitude, listings: Mapping[str, Listing], by: str | None
) -> "pd.DataFrame":
    """Return a table of the minutes labelled and each value's share of them.

    It has a row for each labelled group of `by`, such as each stage, or one row if `by` is None.
    For events, the minutes are those watched, and each event has a count in place of a share.
    """
    import pandas as pd

    if by is not None and by not in (ways := ["participant", "recording", *SPLITS]):
        raise not_found("way to group labels", by, ways)
    values, of_events = attitude.values, attitude.kind == EVENT
    totals = {name: dict.fromkeys(values, 0.0) for name in listings}
    for span in spans:
        end = min(span.end, listings[span.recording].duration)
        is_counted = of_events and span.value != NONE
        totals[span.recording][span.value] += 1 if is_counted else max(end - span.start, 0) / 60
    minutes = pd.DataFrame(list(totals.values()), columns=list(values))
    rows = [
        (name, listing.participant, *(str(listing.metadata.get(k, "")) for k in SPLITS))
        for name, listing in listings.items()
    ]
    groups = pd.DataFrame(rows, columns=["recording", "participant", *SPLITS])
    labelled = minutes.sum(axis=1) > 0
    minutes, groups = minutes[labelled], groups[labelled]
    if by != "recording":
        keys = groups[by] if by else pd.Series("all", groups.index, name="group")
        minutes = minutes.groupby(keys).sum()
        groups = keys.groupby(keys).size().rename("recordings").to_frame()
    total = minutes[NONE] if of_events else minutes.sum(axis=1)
    amounts = minutes.div(total, axis=0).add_prefix("share ")
    if of_events:
        amounts = minutes.drop(columns=NONE).astype(int).add_prefix("count ")
    table = pd.concat([groups, total.rename("minutes"), amounts], axis=1)
    return table.reset_index(drop=by == "recording")
