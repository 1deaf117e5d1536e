"""Exports a taught character, as a policy for a game or as a recording."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.characters.clips.names import clip_names
from workbench.characters.teaching.conversation import STEP_SECONDS, Step
from workbench.characters.teaching.learner import Learner
from workbench.characters.teaching.vocabulary import Vocabulary
from workbench.characters.tracking import smooth_poses, tracked
from workbench.motion.recording import CHARACTER, Actor, Event, Recording

_RATE = 20


def policy_of(learner: Learner, vocabulary: Vocabulary) -> dict[str, Any]:
    """Return the learner's best actions in every state, by name and ready for JSON."""
    states, actions = vocabulary.states, vocabulary.actions
    policy = [
        {"state": states.named(state), "actions": [*map(actions.named, learner.favourites(state))]}
        for state in np.ndindex(states.sizes)
    ]
    return {
        "format": 1,
        "step_seconds": STEP_SECONDS,
        "states": dict(zip(states.names, map(list, states.choices), strict=True)),
        "actions": dict(zip(actions.names, map(list, actions.choices), strict=True)),
        "clips": clip_names(actions.names, actions.choices),
        "policy": policy,
    }


def recording_of(name: str, steps: Sequence[Step], vocabulary: Vocabulary) -> Recording:
    """Convert a conversation's steps to a recording, in which the partner is the `user`."""
    frames = np.repeat(np.arange(len(steps)), round(STEP_SECONDS * _RATE))
    places = smooth_poses(np.array([step.places for step in steps])[frames], 2 * _RATE)
    places -= places.mean()
    speaking = np.array([step.speaking for step in steps], dtype=float)[frames]
    actors = {}
    for n, who in enumerate((CHARACTER, "user")):
        choices = np.array([step.partner_action if n else step.action for step in steps])[frames]
        place = np.outer(places[:, n], [0, 0, -1])
        parts = tracked(vocabulary.repertoire, choices, _RATE, place, n * np.pi)
        actors[who] = Actor(parts, {"speaking": speaking[:, n]})
    situations = (", ".join(vocabulary.states.named(step.state).values()) for step in steps)
    events = tuple(Event(n * STEP_SECONDS, name) for n, name in enumerate(situations))
    metadata: dict[str, str | bool] = {"simulated": True, "participant": "scripted partner"}
    return Recording(name, np.arange(len(frames)) / _RATE, actors, events, metadata)
