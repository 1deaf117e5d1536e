"""Adds up the time that people spent in each zone, and looking at it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from workbench.labels.history import Subject
from workbench.motion.recording import Recording
from workbench.motion.resampling import MAX_GAP_FRAMES, MAX_GAP_SECONDS, TOLERANCE
from workbench.motion.track import Track
from workbench.progress import Progress, silent, with_progress
from workbench.project.conversions import as_frame
from workbench.project.storage.stores import Stores
from workbench.project.world.zones import all_zones
from workbench.world.zones import Zone

if TYPE_CHECKING:
    import pandas as pd

UNLABELLED = "(unlabelled)"
SHORTEST_ABSENCE = 1.0
"""Leaving a zone for fewer seconds than this does not end a visit."""
_MEASURES = ["seconds_inside", "share_inside", "visits", "seconds_looking", "seconds_tracked"]

_Periods = dict[str, np.ndarray]
"""The starts and ends [periods, 2] of the time that each row of the table is about, by value."""


def zone_times(
    stores: Stores,
    recordings: Sequence[str] | None = None,
    attitude: str | None = None,
    progress: Progress = silent,
) -> "pd.DataFrame":
    """Return the table that `Project.zone_times` describes."""
    names = stores.recordings if recordings is None else dict.fromkeys(recordings)
    listings = [stores.recordings.listing(name) for name in names]
    found = None if attitude is None else stores.attitudes.find(attitude)
    zones, rows = all_zones(stores).values(), []
    for listing in with_progress(listings if zones else [], "Measuring the zones", progress):
        for recording in stores.recordings.readable([listing]):
            for person in recording.people:
                periods = {"": np.array([[0, recording.duration]])}
                if found:
                    subject = Subject(recording.name, person)
                    periods = _label_periods(stores, found[0], found[1].values, subject)
                for zone in zones:
                    for value, *measures in _measure(recording, person, zone, periods):
                        which = [recording.name, person, zone.name, *[value] * bool(found)]
                        rows.append([*which, *measures])
    return as_frame(rows, ["recording", "actor", "zone", *["value"] * bool(found), *_MEASURES])


def _label_periods(stores: Stores, key: int, values: Sequence[str], subject: Subject) -> _Periods:
    """Return the periods of each value of the attitude whose id is `key`, and those of none."""
    with stores.labels.reading() as history:
        pieces = history.pieces(key, subject)
    spans = np.reshape([(piece.start, piece.end) for piece in pieces], (-1, 2))
    labelled = np.array([piece.value for piece in pieces])
    periods = {value: spans[labelled == number] for number, value in enumerate(values)}
    return periods | {UNLABELLED: np.r_[0, spans.ravel(), np.inf].reshape(-1, 2)}


def _measure(
    recording: Recording, person: str, zone: Zone, periods: _Periods
) -> Iterator[tuple[str | float, ...]]:
    """Yield each value of `periods` with its `_MEASURES`."""
    head = recording.actors[person].parts["head"]
    tracked = head.tracked
    times = recording.time[tracked]
    inside, _, looking = zone.measure(Track(head.position[tracked], head.rotation[tracked]))
    lengths = _frame_lengths(times, recording)
    arrivals = _arrivals(times, inside > 0)
    for value, spans in periods.items():
        whole, within, looked = (
            _seconds(times, lengths, weights, spans)
            for weights in (np.ones(len(times)), inside, np.nan_to_num(looking))
        )
        visits = int(np.diff(arrivals.searchsorted(spans - TOLERANCE)).sum())
        yield value, within, within / whole if whole else np.nan, visits, looked, whole


def _frame_lengths(times: np.ndarray, recording: Recording) -> np.ndarray:
    """Return the seconds for which each tracked frame lasts, which is until the next one.

    A frame before a gap lasts only as long as a usual frame does.
    """
    steps = np.diff(times, append=recording.duration)
    usual = float(np.median(steps[:-1])) if len(times) > 2 else 1 / recording.rate
    longest = max(MAX_GAP_SECONDS, MAX_GAP_FRAMES * usual) + TOLERANCE
    return np.where(steps > longest, usual, steps)


def _arrivals(times: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """Return the time at which each visit starts. Lost tracking does not end a visit."""
    changes = np.flatnonzero(np.diff(inside, prepend=False))
    entered, left = times[changes[::2]], times[changes[1::2]]
    return entered[entered - np.r_[-np.inf, left][: len(entered)] >= SHORTEST_ABSENCE]


def _seconds(
    times: np.ndarray, lengths: np.ndarray, weights: np.ndarray, spans: np.ndarray
) -> float:
    """Return the weighted time within `spans`, counting the part of a frame that is in one."""
    if not len(times):
        return 0.0
    before = np.r_[0, np.cumsum(lengths * weights)]
    frames = np.maximum(times.searchsorted(spans, "right") - 1, 0)
    totals = before[frames] + np.clip(spans - times[frames], 0, lengths[frames]) * weights[frames]
    return round(float(np.diff(totals).sum()), 6)
