"""How much is labelled, and as what: the paper's Table 4."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from workbench.errors import not_found
from workbench.evaluation.folds import SPLITS
from workbench.labels.spans import Span
from workbench.project.storage.recording_rows import Listing

if TYPE_CHECKING:
    import pandas as pd


def label_overview(
    spans: Sequence[Span], values: Sequence[str], listings: Mapping[str, Listing], by: str | None
) -> "pd.DataFrame":
    import pandas as pd

    if by is not None and by not in (ways := ["participant", "recording", *SPLITS]):
        raise not_found("way to group labels", by, ways)
    totals = {name: dict.fromkeys(values, 0.0) for name in listings}
    for span in spans:
        end = min(span.end, listings[span.recording].duration)
        totals[span.recording][span.value] += max(end - span.start, 0) / 60
    minutes = pd.DataFrame(list(totals.values()), columns=list(values))
    about = pd.DataFrame(
        [
            (name, found.participant, *(str(found.metadata.get(k, "")) for k in SPLITS))
            for name, found in listings.items()
        ],
        columns=["recording", "participant", *SPLITS],
    )
    labelled = minutes.sum(axis=1) > 0
    minutes, about = minutes[labelled], about[labelled]
    if by != "recording":
        keys = about[by] if by else pd.Series("all", about.index, name="group")
        minutes = minutes.groupby(keys).sum()
        about = keys.groupby(keys).size().rename("recordings").to_frame()
    shares = minutes.div(minutes.sum(axis=1), axis=0).add_prefix("share ")
    table = pd.concat([about, minutes.sum(axis=1).rename("minutes"), shares], axis=1)
    return table.reset_index(drop=by == "recording")
