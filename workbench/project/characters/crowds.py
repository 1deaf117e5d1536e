"""Scores each person in a recording of several, and works out where the character looks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.characters.attention import Attention, GazeStyle, checked_style, engagement_scores
from workbench.characters.gaze import (
    Look,
    Surroundings,
    count_switches,
    looks_of,
    model_frames,
    settled_turn,
    turns_of,
)
from workbench.characters.turning import Turn
from workbench.characters.what_if import with_person_moved
from workbench.detectors.model import Model
from workbench.detectors.training import fit_model
from workbench.detectors.training_set import TrainingSet
from workbench.detectors.weighted_cues import CHOSEN_CUES, as_chosen_settings
from workbench.errors import DamagedRecording, InputError, not_found, number_text, warn
from workbench.features.registry import feature_set
from workbench.features.yumak import CUES, NAMES
from workbench.labels.attitude import Attitude
from workbench.labels.history import Subject
from workbench.labels.pieces import values_at
from workbench.project.conversions import as_frame
from workbench.project.labelling.labels import current_spans
from workbench.project.modelling.examples import NO_ATTITUDE, person_features, tracked_features
from workbench.project.storage.choice_store import load_choices
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    import pandas as pd

ModelOrWeights = Model | str | Mapping[str, float]
"""A model, its name, or a dict of weights for some of the cues and the sum that is `needed`.

Whatever the dict leaves out has its published value.
"""


def cue_weights(stores: Stores, model: Model | str) -> dict[str, float]:
    """Return a cue model's weight for each cue, and the sum that is `needed`."""
    model = _as_model(stores, model)
    if "slope" not in model.weights or model.feature_names != NAMES:
        raise InputError(f"{model.title} has no weights for the cues. Train weighted-cues.")
    if not model.weights["slope"][:, -1].any():
        raise InputError(
            f"{model.title} has seen nobody labelled {model.values[-1]}, which is what the "
            "character looks for. Label such people, and fit again."
        )
    return as_chosen_settings(model.weights, model.decision, model.feature_names)


def crowd_scores(stores: Stores, model: ModelOrWeights, recording: str) -> "pd.DataFrame":
    """Return each person's engagement score, with a column for each person and a row each frame."""
    scores = _scores(stores, _as_model(stores, model), recording)
    people = list(stores.recordings.listing(recording).people)
    return as_frame(scores, people, np.arange(len(scores)) / stores.rate).rename_axis("time")


def gaze(stores: Stores, model: ModelOrWeights, recording: str, style: GazeStyle) -> "pd.DataFrame":
    """Return the character's gaze target, the reason for it, and the angles, over time."""
    model, scene = _as_model(stores, model), _surroundings(stores, recording)
    looks = _looks(stores, _scores(stores, model, recording), recording, style)
    turns = as_frame(turns_of(looks, stores.rate, scene), Turn._fields)
    held = [looks[frame] for frame in model_frames(len(looks), stores.rate, scene)]
    table = as_frame(held, ["target", "reason"]).join(turns)
    table.insert(0, "time", np.arange(len(table)) / scene.rate)
    return table


def compare_gaze(
    stores: Stores,
    model: ModelOrWeights,
    attitude: str | None,
    style: GazeStyle,
    recordings: list[str],
) -> "pd.DataFrame":
    """Return the gaze's switches and its seconds on engaged people, for `style` and the plain rule.

    With no `recordings`, it uses every labelled recording that is not damaged.
    """
    model, totals = _as_model(stores, model), np.zeros((2, 3))
    spans = [] if recordings else current_spans(stores, attitude, None, None)
    for name in recordings or sorted({span.recording for span in spans}):
        try:
            scores, engaged = _scores(stores, model, name), _engaged_frames(stores, attitude, name)
        except DamagedRecording as error:
            if recordings:
                raise
            warn(f"{name} was left out. {error}")
            continue
        for row, one in enumerate((style, GazeStyle(plain=True))):
            looks = _looks(stores, scores, name, one)
            hits = [bool(engaged[target][n]) for n, (target, _) in enumerate(looks) if target]
            totals[row] += (
                count_switches(looks),
                sum(hits) / stores.rate,
                hits.count(False) / stores.rate,
            )
    columns = ["switches", "seconds on engaged people", "seconds on others"]
    return as_frame(totals, columns, ["controller", "plain rule"]).astype({"switches": int})


def gaze_if_moved(
    stores: Stores,
    model: ModelOrWeights,
    recording: str,
    time: float,
    moves: Mapping[str, Sequence[float]],
    style: GazeStyle,
) -> dict[str, Any]:
    """Return where the gaze would settle if people were moved. See `Project.gaze_if_moved`."""
    model, listing = _as_model(stores, model), stores.recordings.listing(recording)
    if not isinstance(time, Real) or not 0 <= time <= listing.duration + 1:
        raise InputError(
            f"The time must be from 0 to {number_text(listing.duration)} s (found {time!r})."
        )
    style, rate, people = checked_style(style), stores.rate, listing.people
    scores, scene = _scores(stores, model, recording), _surroundings(stores, recording)
    frame = int(np.clip(time * rate + 1e-6, 0, len(scores) - 1))
    scene_frame = min(round(frame / rate * scene.rate), len(scene.rest) - 1)
    now = {p: s for p, s in zip(people, scores[frame].tolist(), strict=True) if not np.isnan(s)}
    cues = {name: person_features(stores, recording, name, "cues")[frame] for name in now}
    offsets = dict(zip(people, scene.ways[scene_frame].tolist(), strict=True))
    if absent := moves.keys() - now.keys():
        raise not_found(f"tracked person at {number_text(time)} s", min(absent), now)
    for name, move in moves.items():
        still = with_person_moved(stores.recordings.motion(listing), name, frame / rate, move)
        probabilities = model.probabilities(model.features_and_recipe()[0].of(still, rate))
        now[name] = float(engagement_scores(probabilities[-1:], model.offsets)[0])
        cues[name] = feature_set("cues").of(still, rate)[-1]
        offsets[name] = np.add(offsets[name], [move[0], 0, move[1]]).tolist()
    before = _looks(stores, scores[: frame + 1], recording, replace(style, glance=0))[-1][0]
    target, reason = look = Attention(style, before).step(0, now)
    turn = settled_turn(look, offsets.get(target or ""), float(scene.rest[scene_frame]))
    named = {name: dict(zip(CUES, own.tolist(), strict=True)) for name, own in cues.items()}
    return {"cues": named, "scores": now, "target": target, "reason": reason, **turn._asdict()}


def _as_model(stores: Stores, model: ModelOrWeights) -> Model:
    """Return a model that runs at the project's rate, from a model, a name or cue weights."""
    if isinstance(model, Mapping):
        no_data = TrainingSet(Attitude("engagement"), feature_set("cues"), stores.rate, ())
        return fit_model(no_data, CHOSEN_CUES, settings=model)
    model = stores.models.with_current_names(model)
    if model.rate != stores.rate:
        raise InputError(
            f"{model.title} runs at {number_text(model.rate)} Hz, not at "
            f"{number_text(stores.rate)}."
        )
    return model


def _scores(stores: Stores, model: Model, recording: str) -> np.ndarray:
    """Return engagement scores as [frames, people], with NaN while a person is not tracked."""
    listing, columns = stores.recordings.listing(recording), []
    for person in listing.people:
        features, tracked = tracked_features(
            stores, listing, person, model.features_and_recipe()[0]
        )
        score = engagement_scores(model.probabilities(features), model.offsets)
        columns.append(np.where(tracked, score, np.nan))
    return np.column_stack(columns)


def _surroundings(stores: Stores, recording: str) -> Surroundings:
    """Return where a recording's people are over time, as seen from the character."""
    motion = stores.recordings.motion(stores.recordings.listing(recording))
    return Surroundings.of(motion, stores.rate)


def _looks(stores: Stores, scores: np.ndarray, recording: str, style: GazeStyle) -> list[Look]:
    """Return whom the character looks at and why, for each frame of `scores` [frames, people]."""
    people = stores.recordings.listing(recording).people
    return looks_of(scores, people, stores.rate, checked_style(style))


def _engaged_frames(stores: Stores, attitude: str | None, recording: str) -> dict[str, np.ndarray]:
    """Return, for each person, whether each frame is labelled with the attitude's last value."""
    key, definition = stores.attitudes.find(attitude) if attitude else NO_ATTITUDE
    listing, last = stores.recordings.listing(recording), len(definition.values) - 1
    times = np.arange(int(listing.duration * stores.rate) + 2) / stores.rate
    with stores.labels.reading() as history:
        pieces = {actor: history.pieces(key, Subject(recording, actor)) for actor in listing.people}
    return {actor: values_at(own, times) == last for actor, own in pieces.items()}


def saved_gaze_style(stores: Stores, attitude: str) -> GazeStyle:
    """Return the gaze style that the Crowd page saved for an attitude, or else the default."""
    choices = load_choices(stores.database, stores.attitudes.find(attitude)[0])
    return GazeStyle(**choices.get("crowd", {}).get("style", {}))
