"""Exports a taught character, as a policy and animation clips for a game, or as a recording."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.characters.clips.baking import Stride, bake
from workbench.characters.clips.gltf import glb_bytes
from workbench.characters.clips.layers import BLEND_SECONDS, REST_CLIP, layers_of
from workbench.characters.clips.names import clip_names
from workbench.characters.poses import LIMBS
from workbench.characters.teaching.avatar_clips import AvatarClips
from workbench.characters.teaching.clip_tracks import clip_tracks
from workbench.characters.teaching.conversation import STEP_SECONDS, Step
from workbench.characters.teaching.learner import Learner
from workbench.characters.teaching.vocabulary import CLIP_CLASS, Vocabulary
from workbench.characters.tracking import smooth_poses, tracked
from workbench.errors import warn
from workbench.motion.recording import CHARACTER, Actor, Event, Recording

_RATE = 20


def policy_of(learner: Learner, vocabulary: Vocabulary) -> dict[str, Any]:
    """Return the learner's best actions in every state, by name and ready for JSON."""
    states, actions = vocabulary.states, vocabulary.actions
    policy = [
        {"state": states.named(state), "actions": [*map(actions.named, learner.favourites(state))]}
        for state in np.ndindex(states.sizes)
    ]
    own_names = {CLIP_CLASS: {name: name for name in vocabulary.clips}}
    return {
        "format": 1,
        "step_seconds": STEP_SECONDS,
        "states": dict(zip(states.names, map(list, states.choices), strict=True)),
        "actions": dict(zip(actions.names, map(list, actions.choices), strict=True)),
        "clips": own_names if vocabulary.clips else clip_names(actions.names, actions.choices),
        "policy": policy,
    }


def clips_of(vocabulary: Vocabulary) -> bytes:
    """Return a .glb file with a clip for each pose of a vocabulary, named as in the policy."""
    actions, repertoire = vocabulary.actions, vocabulary.repertoire
    _warn_of_shared_limbs(vocabulary)
    by_choice = clip_names(actions.names, actions.choices)
    names = {group: list(row.values()) for group, row in by_choice.items()}
    # The steps between distances differ in length, and a clip shows one of average length.
    step_metres = float(np.diff(vocabulary.metres).mean()) if vocabulary.metres[1:] else 0.0
    clips, movement = {REST_CLIP: bake(repertoire)}, vocabulary.movement
    for group, row in enumerate(names.values()):
        for choice, name in enumerate(row):
            steps = movement.steps[choice] if movement and movement.by == group else 0
            stride = Stride(-steps * step_metres, STEP_SECONDS) if steps else None
            clips[name] = bake(repertoire, [repertoire.classes[group][choice]], stride=stride)
    about = {"step_metres": round(step_metres, 3), "layers": layers_of(repertoire, names, clips)}
    return glb_bytes(clips, {"format": 1, "blend_seconds": BLEND_SECONDS, **about})


def _warn_of_shared_limbs(vocabulary: Vocabulary) -> None:
    """Warn if two classes place one limb, because additive layers cannot choose between them."""
    classes = list(zip(vocabulary.actions.names, vocabulary.repertoire.classes, strict=True))
    for index, limb in enumerate(LIMBS):
        placing = [name for name, poses in classes if any(pose.limbs[index] for pose in poses)]
        if len(placing) > 1:
            warn(
                f"The classes {' and '.join(placing)} each place the {limb.replace('_', ' ')}. "
                "Their clips will misplace it when they do so at once. Make them one class."
            )


def recording_of(
    name: str, steps: Sequence[Step], vocabulary: Vocabulary, avatar: AvatarClips | None = None
) -> Recording:
    """Convert a conversation's steps to a recording, in which the partner is the `user`.

    A vocabulary that has clips needs the `avatar` that plays them.
    """
    frames = np.repeat(np.arange(len(steps)), round(STEP_SECONDS * _RATE))
    places = smooth_poses(np.array([step.places for step in steps])[frames], 2 * _RATE)
    places -= places.mean()
    speaking = np.array([step.speaking for step in steps], dtype=float)[frames]
    actors = {}
    for n, who in enumerate((CHARACTER, "user")):
        choices = np.array([step.partner_action if n else step.action for step in steps])[frames]
        place = np.outer(places[:, n], [0, 0, -1])
        if avatar and who == CHARACTER:
            parts = clip_tracks(avatar, vocabulary.clips, choices[:, 0], _RATE, place)
        else:
            parts = tracked(vocabulary.repertoire, choices, _RATE, place, n * np.pi)
        actors[who] = Actor(parts, {"speaking": speaking[:, n]})
    situations = (", ".join(vocabulary.states.named(step.state).values()) for step in steps)
    events = tuple(Event(n * STEP_SECONDS, name) for n, name in enumerate(situations))
    metadata: dict[str, str | bool] = {"simulated": True, "participant": "scripted partner"}
    return Recording(name, np.arange(len(frames)) / _RATE, actors, events, metadata)
