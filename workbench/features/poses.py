"""Resamples a recording into the table of poses and channels that features read."""

from collections.abc import Collection, Sequence

import numpy as np

from workbench.features.scene import PARTNER, USER
from workbench.features.speaker import SPEAKING, speaking_channels
from workbench.motion.recording import Recording
from workbench.motion.resampling import TOLERANCE, Resampler
from workbench.motion.signals import EVENT_PREFIX, event_channels
from workbench.motion.track import POSE_FIELDS

NEAREST = "nearest"
"""The partner who is whichever other person is nearest, at each moment."""
_BUTTONS = ("trigger", "grip")


def pose_rows(
    recording: Recording,
    person: str,
    columns: Sequence[str],
    rate: float,
    partner: str = "",
    signals: Collection[str] = (),
    without: np.ndarray | None = None,
) -> np.ndarray:
    """Return the plain-table `columns` at the model's rate, as [model frames, columns].

    `person` is the actor whom the columns call `user`. `partner` and `signals` are as in
    `FeatureSet`, and `without` is as in `Resampler`. Whatever is unknown is 0.
    """
    resampler = Resampler(recording, rate, without)
    rows = np.zeros((len(resampler.times), len(columns)), order="F")
    by_role: dict[str, list[int]] = {}
    for index, column in enumerate(columns):
        by_role.setdefault(column.partition(".")[0], []).append(index)
    for role, indices in by_role.items():
        names = [columns[index].partition(".")[2] for index in indices]
        if role == USER:
            rows[:, indices] = _actor_rows(recording, person, names, resampler, signals)
        elif role == PARTNER:
            for actor, frames in _partners(recording, person, partner, resampler).items():
                own = _actor_rows(recording, actor, names, resampler)
                rows[frames[:, None], indices] = own[frames]
        elif role in recording.actors:
            rows[:, indices] = _actor_rows(recording, role, names, resampler)
    rows[np.isnan(rows)] = 0
    return rows


def possible_partners(partner: str, person: str, people: Collection[str]) -> list[str]:
    """Return who may be `person`'s partner. The named partner's own is the nearest other person."""
    if partner != person and (partner != NEAREST or NEAREST in people):
        return [partner]
    return sorted(name for name in people if name != person)


def supplies_channel(given: str, name: str) -> bool:
    """Return whether a recording's channel called `given` supplies the features' channel `name`.

    Case is ignored, and any trigger but `left_trigger` and `right_trigger` supplies `trigger`. The
    same goes for grips.
    """
    given = given.lower()
    unusual = name in _BUTTONS and name in given and given not in (f"left_{name}", f"right_{name}")
    return given == name.lower() or (unusual and "=" not in given and EVENT_PREFIX not in given)


def _actor_rows(
    recording: Recording,
    who: str,
    names: Sequence[str],
    resampler: Resampler,
    signals: Collection[str] = (),
) -> np.ndarray:
    """Return one actor's columns, which `names` gives without the actor, with NaN if unknown."""
    actor, is_person = recording.actors[who], who in recording.people
    rows = np.full((len(resampler.times), len(names)), np.nan, order="F")
    channels = {**event_channels(recording, who), **actor.channels} if signals else actor.channels
    parts: dict[str, np.ndarray] = {}
    for index, (name, _, field) in enumerate(name.partition(".") for name in names):
        if field:
            if name in actor.parts:
                if name not in parts:
                    parts[name] = resampler.track(actor.parts[name]).poses
                rows[:, index] = parts[name][:, POSE_FIELDS.index(field)]
        elif name == "height" and is_person:
            rows[:, index] = recording.height(who)
        elif given := [data for key, data in channels.items() if supplies_channel(key, name)]:
            if name not in signals:
                rows[:, index] = np.fmax.reduce([resampler.channel(data) for data in given])
            elif name.startswith(EVENT_PREFIX):
                rows[:, index] = _happened(recording.time, np.fmax.reduce(given), resampler.times)
            else:
                # A text lasts until its channel has another.
                stem = name.partition("=")[0] + "="
                others = [0 * data for key, data in channels.items() if key.startswith(stem)]
                values = np.fmax.reduce([*given, *others])
                rows[:, index] = _latest(recording.time, values, resampler.times)
        elif name == SPEAKING and is_person and (speaking := speaking_channels(recording)):
            rows[:, index] = resampler.channel(speaking[who])
    return rows


def _latest(logged: np.ndarray, values: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Return the last of `values` that was `logged` by each of `times`, or NaN before the first."""
    known = np.isfinite(values)
    return np.r_[np.nan, values[known]][logged[known].searchsorted(times + TOLERANCE, "right")]


def _happened(logged: np.ndarray, values: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Return 1 at each of `times` if some value was above 0 since the time before, and else 0."""
    counts = logged[values > 0].searchsorted(times + TOLERANCE, "right")
    return np.minimum(np.diff(counts, prepend=0), 1)


def _partners(
    recording: Recording, person: str, partner: str, resampler: Resampler
) -> dict[str, np.ndarray]:
    """Return the model frames on which each actor is the person's partner."""
    names = [
        name
        for name in possible_partners(partner, person, recording.people)
        if name in recording.actors
    ]
    if len(names) < 2:
        return {name: np.arange(len(resampler.times)) for name in names}
    own, *others = (
        resampler.track(recording.actors[name].parts["head"]).position for name in (person, *names)
    )
    distances = np.nan_to_num([np.hypot(*(head - own)[:, ::2].T) for head in others], nan=np.inf)
    nearest = np.where(np.isfinite(distances).any(axis=0), distances.argmin(axis=0), -1)
    return {name: np.flatnonzero(nearest == n) for n, name in enumerate(names) if n in nearest}
