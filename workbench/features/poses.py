"""Resamples a recording into the table of poses and channels that features read."""

from collections.abc import Sequence

import numpy as np

from workbench.features.scene import USER
from workbench.features.speaker import SPEAKING, speaking_channels
from workbench.motion.recording import Recording
from workbench.motion.resampling import Resampler
from workbench.motion.track import POSE_FIELDS

_SIDED_TRIGGERS = ("left_trigger", "right_trigger")


def pose_rows(recording: Recording, person: str, columns: Sequence[str], rate: float) -> np.ndarray:
    """Return the plain-table `columns` at the model's rate, as [model frames, columns].

    `person` is the actor whom the columns call `user`. Whatever is unknown is 0.
    """
    resampler = Resampler(recording, rate)
    rows = np.zeros((len(resampler.times), len(columns)), order="F")
    parts: dict[tuple[str, str], np.ndarray] = {}
    for index, column in enumerate(columns):
        role, name, *field = column.split(".")
        actor = recording.actors.get(person if role == USER else role)
        if actor is None:
            continue
        if field and name in actor.parts:
            if (role, name) not in parts:
                parts[role, name] = resampler.track(actor.parts[name]).poses
            rows[:, index] = parts[role, name][:, POSE_FIELDS.index(field[0])]
        elif column == f"{USER}.height":
            rows[:, index] = recording.height(person)
        elif not field and (
            channels := [v for k, v in actor.channels.items() if supplies_channel(k, name)]
        ):
            rows[:, index] = np.fmax.reduce([resampler.channel(data) for data in channels])
        elif column == f"{USER}.{SPEAKING}" and (speaking := speaking_channels(recording)):
            rows[:, index] = resampler.channel(speaking[person])
    rows[np.isnan(rows)] = 0
    return rows


def supplies_channel(given: str, name: str) -> bool:
    """Return whether a recording's channel called `given` supplies the features' channel `name`.

    Case is ignored, and any trigger but `left_trigger` and `right_trigger` supplies `trigger`.
    """
    given = given.lower()
    unusual_trigger = "trigger" in given and given not in _SIDED_TRIGGERS
    return given == name.lower() or (name == "trigger" and unusual_trigger)
