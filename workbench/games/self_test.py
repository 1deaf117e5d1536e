"""Makes the trace with which a runtime tests itself: made-up poses, and the answers due."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.detectors.model import Model
from workbench.features.poses import pose_rows
from workbench.features.scene import PARTNER, USER
from workbench.games.traced_answers import AVERAGE_SECONDS
from workbench.live.example_visit import example_visit
from workbench.live.trigger_evaluator import frames_in
from workbench.motion.axes import ANGULAR_VELOCITY, VELOCITY, Axes
from workbench.motion.recording import Actor, Recording
from workbench.motion.resampling import frame_times
from workbench.motion.signals import EVENT_PREFIX
from workbench.motion.track import Track

_RATE, _DECIMALS = 8, 4
"""At this rate most moments fall between a model's frames, so the resampling is tested too."""
_PARTNER_OFFSET = np.array([1.1, 0.05, -0.7])


def made_up_visit(columns: Sequence[str], partner: str) -> Recording:
    """Return the example visit, with made-up numbers for every one of `columns` that it lacks."""
    visit = example_visit(_RATE)
    parts = {name: dict(actor.parts) for name, actor in visit.actors.items()}
    channels: dict[str, dict[str, np.ndarray]] = {name: {} for name in parts}
    other = partner if partner != USER else PARTNER
    if partner:
        head = parts[USER]["head"]
        moved = Track(head.position[::-1] + _PARTNER_OFFSET, head.rotation[::-1])
        parts[other], channels[other] = {"head": moved}, {}
    names = dict.fromkeys(column.removesuffix(".px") for column in columns)
    for number, (role, name) in enumerate(n.split(".") for n in names if n.count(".") == 1):
        actor = other if role == PARTNER else role
        wave = np.sin(visit.time * (1 + number % 3) + number)
        if f"{role}.{name}.px" in columns:
            head, offset = parts[actor]["head"], np.sin(number * np.array([1.0, 2, 3])) / 4
            place = head.position + offset - [0, 0.5, 0] + wave[:, None] / 20
            parts[actor].setdefault(name, Track(place, head.rotation))
        elif name.startswith(EVENT_PREFIX) or "=" in name:
            channels[actor][name] = (wave > 0.9).astype(float)
        elif name != "height":
            channels[actor][name] = (0.5 + wave / 2).round(_DECIMALS)
    actors = {
        name: Actor({part: _rounded(track) for part, track in own.items()}, channels[name])
        for name, own in parts.items()
    }
    return replace(visit, actors=actors)


def self_test(model: Model, visit: Recording, axes: Axes, tolerance: float) -> dict[str, Any]:
    """Return the model file's `self_test`, with the project's own answers for `user` in `visit`."""
    features = model.features_and_recipe()[0]
    poses = pose_rows(visit, USER, features.columns, model.rate, features.partner, features.signals)
    probabilities = model.probabilities(features.run(poses, None, model.rate)[0]).astype(float)
    series = engine_series(visit, axes)
    rounded = [x.round(_DECIMALS + 2) for x in series.values()]
    moments = []
    for row, time in enumerate(visit.time.tolist()):
        frames = probabilities[: len(frame_times(time, model.rate))]
        recent = frames[-frames_in(AVERAGE_SECONDS, model.rate) :, -1]
        given: list[list[float]] = [[] if np.isnan(x[row, 0]) else x[row].tolist() for x in rounded]
        answers = [*frames[-1].round(6).tolist(), round(float(recent.mean()), 6)]
        moments.append({"time": time, "given": given, "answers": answers})
    return {"tolerance": tolerance, "names": list(series), "moments": moments}


def engine_series(recording: Recording, axes: Axes) -> dict[str, np.ndarray]:
    """Return each part [frames, 7] and channel [frames, 1] as a game in `axes` would give it.

    The keys are such as `user.head`. The axes must differ from OpenXR's only in their signs.
    """
    series: dict[str, np.ndarray] = {}
    channel_signs: dict[str, float] = {}
    for names, convert in ((VELOCITY, axes.vector), (ANGULAR_VELOCITY, axes.spin)):
        channel_signs |= dict(zip(names, convert(np.eye(3)).diagonal(), strict=True))
    for name, actor in recording.actors.items():
        for part, track in actor.parts.items():
            pose = axes.source_point(track.position), axes.source_rotation(track.rotation)
            series[f"{name}.{part}"] = np.hstack(pose)
        for channel, values in actor.channels.items():
            sign = channel_signs.get(channel, 1)
            series[f"{name}.{channel}"] = sign * np.asarray(values)[:, None]
    return series


def _rounded(track: Track) -> Track:
    return Track(track.position.round(_DECIMALS), track.rotation)
