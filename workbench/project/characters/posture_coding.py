"""Turns listeners' postures that were labelled on the timeline into a corpus for the audience."""

from typing import TYPE_CHECKING

import numpy as np

from workbench.characters.audience.codes import CODES, STEP_SECONDS, seated_repertoire
from workbench.errors import InputError
from workbench.labels.attitude import Attitude
from workbench.labels.history import Subject
from workbench.labels.pieces import UNLABELLED, values_at
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    import pandas as pd

ATTITUDES = {part: f"posture: {part}" for part in CODES}
"""The name of the attitude that holds each part of the posture code."""


def add_posture_attitudes(stores: Stores) -> None:
    """Add an attitude for each part of the posture code, unless the project has it already."""
    for (part, name), poses in zip(ATTITUDES.items(), seated_repertoire().classes, strict=True):
        if name not in stores.attitudes:
            stores.attitudes.save(Attitude(name, [pose.name for pose in poses[: len(CODES[part])]]))


def coded_postures(stores: Stores) -> "pd.DataFrame":
    """Return a row for every 2 s in which one annotator labelled head, arms, torso and legs."""
    import pandas as pd

    from workbench.characters.audience.corpus import with_codes

    listings, tables = stores.recordings.listings(), []
    ready = all(name in stores.attitudes for name in ATTITUDES.values())
    keys = [stores.attitudes.find(name)[0] for name in ATTITUDES.values()] if ready else []
    subjects = [Subject(name, actor) for name in listings for actor in listings[name].people]
    with stores.labels.reading() as history:
        for subject in subjects if ready else ():
            listing = listings[subject.recording]
            times = np.arange(0, listing.duration, STEP_SECONDS)
            member = listing.participant if len(listing.people) == 1 else subject.actor
            columns = {"talk": listing.name, "member": member, "time": times}
            tracks = [history.tracks(key, subject) for key in keys]
            for coder in tracks[0]:
                values = [values_at(track.get(coder, ()), times) for track in tracks]
                parts = dict(zip(CODES, values, strict=True))
                complete = np.all([parts[p] != UNLABELLED for p in CODES if p != "gaze"], axis=0)
                tables.append(pd.DataFrame(columns | parts | {"coder": coder})[complete])
    if not sum(map(len, tables)):
        raise InputError(
            "No moment is labelled for head, arms, torso and legs by one annotator. "
            "Add the posture attitudes, and label those four."
        )
    return with_codes(pd.concat(tables, ignore_index=True))
