"""Joins a project's features and labels in one DataFrame, for a user's own analysis."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.errors import DamagedRecording, InputError, warn
from workbench.features.feature_set import FeatureSet
from workbench.labels.history import Subject
from workbench.labels.pieces import values_at
from workbench.progress import Progress, with_progress
from workbench.project.modelling.examples import NO_ATTITUDE, tracked_features
from workbench.project.modelling.feature_inputs import check_inputs
from workbench.project.storage.recording_rows import Listing
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    import pandas as pd


def feature_table(
    stores: Stores,
    attitude: str | None,
    features: FeatureSet,
    recordings: Sequence[str] | None,
    progress: Progress,
) -> "pd.DataFrame":
    """Return a row for each person and model frame. See `Project.feature_table`."""
    import pandas as pd

    key, definition = NO_ATTITUDE if attitude is None else stores.attitudes.find(attitude)
    names = list(stores.recordings) if recordings is None else recordings
    listings = [stores.recordings.listing(name) for name in names]
    check_inputs(stores, features)

    def person_table(listing: Listing, actor: str) -> "pd.DataFrame":
        values, tracked = tracked_features(stores, listing, actor, features)
        times = np.arange(len(values)) / stores.rate
        about: dict[str, Any] = {"recording": listing.name, "actor": actor, "time": times}
        about["participant"] = listing.participant
        if attitude is not None:
            with stores.labels.reading() as history:
                codes = values_at(history.pieces(key, Subject(listing.name, actor)), times)
            about["label"] = pd.Categorical.from_codes(codes, definition.values)
        about["tracked"] = tracked
        columns = [f"{name} (feature)" if name in about else name for name in features.names]
        return pd.concat([pd.DataFrame(about), pd.DataFrame(values, columns=columns)], axis=1)

    tables = []
    for listing in with_progress(listings, "Reading the recordings", progress):
        try:
            tables += [person_table(listing, actor) for actor in listing.people]
        except DamagedRecording as error:
            if recordings is not None:
                raise
            warn(f"{listing.name} was left out. {error}")
    if not tables:
        raise InputError("There are no recordings to compute features of.")
    return pd.concat(tables, ignore_index=True)
