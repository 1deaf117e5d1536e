"""The scenario in which someone performs gestures on cue, and then tries the model of them."""

from collections import Counter
from dataclasses import replace

import numpy as np

from workbench.errors import listing
from workbench.labels.attitude import EVENT, NONE, Attitude
from workbench.labels.history import Subject
from workbench.motion.recording import Recording
from workbench.motion.resampling import Resampler
from workbench.project.labelling.editing import Change
from workbench.project.labelling.labels import edit_labels
from workbench.project.storage.stores import Stores
from workbench.simulation.scenarios.scenario import Line, Scenario, Stage

ANNOTATOR = "cues"
EXAMPLES, TRYING = range(2)
"""The places of the scenario's two stages."""
_REPEATS, _LEAD_SECONDS, _CUE_SECONDS, _FREE_SECONDS, _TRYING_SECONDS = 5, 3, 4, 12, 40
_RATE = 30
_LEAST_SPEED = 0.15
"""A cue was followed if a part moved this fast, in metres a second or in 2 radians a second."""


def performable(stores: Stores) -> dict[str, Attitude]:
    """Return the event attitudes, by the names of their scenarios."""
    return {f"perform {one.name}": one for one in stores.attitudes.values() if one.kind == EVENT}


def performance_scenario(attitude: Attitude, room: Scenario) -> Scenario:
    """Return the scenario for an attitude, which is set in the room of another."""
    cues = _cues(attitude)
    script = [Line(start, start + _CUE_SECONDS - 1, f"Now: {value}") for start, value in cues]
    end = cues[-1][0] + _CUE_SECONDS
    script.append(Line(end, end + _FREE_SECONDS, "Now look and move about, but make no gesture."))
    examples = (
        "Each time that the character names a gesture, make it once, and then rest. "
        f"Each comes {_REPEATS} times."
    )
    trying = "A model learns from what you did. Make gestures in any order, and see what it finds."
    stages = (
        Stage("examples", examples, end + _FREE_SECONDS, tuple(script)),
        Stage("trying", trying, _TRYING_SECONDS),
    )
    title = f"Perform {attitude.name} and try it"
    return replace(room, title=title, attitudes={}, stages=stages, script=(), reactions=())


def label_performance(stores: Stores, attitude: Attitude, name: str) -> str:
    """Mark each cued gesture in a recording at the middle of its movement, and the rest as watched.

    The time of a cue that nothing followed stays unwatched, as its gesture may have been too small.

    Returns:
        A warning that counts those cues, or "" if there are none.
    """
    recording = stores.recordings[name]
    times, speed = _speed(recording)
    changes: list[Change] = [(0, recording.duration, NONE)]
    missed = Counter[str]()
    for start, value in _cues(attitude):
        during = (times >= start) & (times < start + _CUE_SECONDS)
        if start + _CUE_SECONDS <= recording.duration and speed[during].max() >= _LEAST_SPEED:
            middle = round(float(np.average(times[during], weights=speed[during] ** 2)), 2)
            changes.append((middle, middle, value))
        elif start < recording.duration:
            changes.append((start, start + _CUE_SECONDS, None))
            missed[value] += 1
    edit_labels(stores, Subject(name, recording.people[0]), attitude.name, changes, ANNOTATOR)
    counts = listing(f"{value} ({count} of {_REPEATS})" for value, count in missed.items())
    return f"No movement followed some cues, so they gave no examples: {counts}." * bool(missed)


def _cues(attitude: Attitude) -> list[tuple[float, str]]:
    """Return the time and the gesture of each cue."""
    values = list(attitude.values[1:]) * _REPEATS
    return [(_LEAD_SECONDS + _CUE_SECONDS * n, value) for n, value in enumerate(values)]


def _speed(recording: Recording) -> tuple[np.ndarray, np.ndarray]:
    """Return evenly spaced times, and how fast the person's busiest part moves or turns at each."""
    resampler, speeds = Resampler(recording, _RATE), []
    for name, logged in recording.actors[recording.people[0]].parts.items():
        track = resampler.track(logged)
        speeds.append(np.linalg.norm(np.diff(track.position, axis=0), axis=1))
        if name == "head":
            cosines = np.abs((track.rotation[1:] * track.rotation[:-1]).sum(axis=1))
            speeds.append(np.arccos(np.minimum(cosines, 1)))
    return resampler.times[1:], _RATE * np.nan_to_num(speeds).max(axis=0)
