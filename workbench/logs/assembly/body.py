"""Completes a take's tracks, once they are in the workbench's axes and on one clock.

Tracks are keyed by `ACTOR.PART`.
"""

import numpy as np

from workbench.logs.assembly import placeholders
from workbench.logs.columns.rotations import (
    facing,
    look_rotation,
    multiply_quaternions,
    rotate_vectors,
)
from workbench.logs.findings import Findings
from workbench.logs.mapping import LogMapping
from workbench.motion.axes import Axes
from workbench.motion.recording import CHARACTER, DEFAULT_HEIGHT
from workbench.motion.track import Track

_CHARACTER_HEAD = f"{CHARACTER}.head"
_IDENTITY = np.array([0.0, 0, 0, 1])


def complete_tracks(
    tracks: dict[str, Track], mapping: LogMapping, axes: Axes, findings: Findings, *, guessing: bool
) -> dict[str, Track]:
    """Return the tracks in the room's frame, with missing parts derived and the character placed.

    Without `guessing`, only what the mapping asks for is done.
    """
    tracks = _to_room_frame(tracks, mapping)
    for actor in dict.fromkeys(key.split(".")[0] for key in tracks):
        if guessing:
            tracks.pop(f"{actor}.root", None)
            _head_from_eyes(tracks, actor, findings)
            _torso_from_shoulders(tracks, actor)
        if mapping.forward and actor != CHARACTER and (head := tracks.get(f"{actor}.head")):
            tracks[f"{actor}.head"] = facing_along(head, axes.direction_of(mapping.forward))
        if mapping.placeholders != "keep" and actor != CHARACTER:
            _untrack_far_hands(tracks, actor, findings)
    heads = [head.position[head.tracked] for head in people_heads(tracks)]
    places = np.vstack([np.empty((0, 3)), *heads])
    if len(places) and mapping.character:
        if _CHARACTER_HEAD in tracks:
            findings.warn("The character was logged, but the place given by hand is used instead.")
        frames = len(next(iter(tracks.values())))
        tracks = {key: t for key, t in tracks.items() if not key.startswith(f"{CHARACTER}.")}
        tracks[_CHARACTER_HEAD] = _fixed_character(mapping, axes, np.median(places, axis=0), frames)
    elif len(places) and guessing and _CHARACTER_HEAD in tracks:
        _raise_character_head(tracks, float(np.median(places[:, 1])), findings)
    return tracks


def people_heads(tracks: dict[str, Track]) -> list[Track]:
    """Return the head tracks of every actor except the character."""
    return [t for key, t in tracks.items() if key.endswith(".head") and key != _CHARACTER_HEAD]


def _to_room_frame(tracks: dict[str, Track], mapping: LogMapping) -> dict[str, Track]:
    """Return the tracks with each relative pose combined with its parent's."""

    def in_room(key: str) -> Track:
        parent, track = (mapping.parts or {})[key].relative_to, tracks[key]
        if not parent:
            return track
        root = in_room(parent)
        rotation = root.rotation if any((mapping.parts or {})[parent].rotation) else _IDENTITY[None]
        position = root.position + rotate_vectors(rotation, track.position)
        return Track(position, multiply_quaternions(rotation, track.rotation))

    return {key: in_room(key) for key in tracks}


def facing_along(head: Track, forward: np.ndarray) -> Track:
    """Return a head's track, turned to look along `forward` [3], an axis of its own.

    Its top is taken to be whichever of its other axes points upwards most.
    """
    tops = [axis for axis in (*np.eye(3), *-np.eye(3)) if not axis @ forward]
    top = max(tops, key=lambda axis: np.nansum(rotate_vectors(head.rotation, axis)[:, 1]))
    turn = facing(forward[None], np.cross(forward, top)[None])
    return Track(head.position, multiply_quaternions(head.rotation, turn))


def _head_from_eyes(tracks: dict[str, Track], actor: str, findings: Findings) -> None:
    """Replace an actor's eyes with a head between them, if the actor has no head."""
    eyes = [key for key in (f"{actor}.left_eye", f"{actor}.right_eye") if key in tracks]
    if eyes and f"{actor}.head" not in tracks:
        found = [tracks.pop(key) for key in eyes]
        middle = np.mean([eye.position for eye in found], axis=0)
        tracks[f"{actor}.head"] = Track(middle, found[0].rotation)
        findings.guessed("parts", f"{actor}.head is between the eyes", "only they were logged")


def _torso_from_shoulders(tracks: dict[str, Track], actor: str) -> None:
    """Give a torso that has no rotation the direction that the shoulders face."""
    keys = [f"{actor}.{part}" for part in ("torso", "left_shoulder", "right_shoulder")]
    if all(key in tracks for key in keys) and np.isnan(tracks[keys[0]].rotation).all():
        torso, left, right = (tracks[key].position for key in keys)
        forward = np.cross((left + right) / 2 - torso, right - left)
        tracks[keys[0]] = Track(torso, look_rotation(forward))


def _untrack_far_hands(tracks: dict[str, Track], actor: str, findings: Findings) -> None:
    """Mark an actor's hands as untracked where they hold a pose out of the head's reach."""
    for key in (f"{actor}.left_hand", f"{actor}.right_hand"):
        if key in tracks and (head := tracks.get(f"{actor}.head")) and head.tracked.any():
            lost = placeholders.out_of_reach(tracks[key], head)
            tracks[key] = placeholders.mark_untracked(tracks[key], lost)
            if lost.any():
                evidence = "it stays in exactly one pose, too far from the head to be real"
                findings.guessed("placeholders", f"{key} is untracked at times", evidence)


def _fixed_character(mapping: LogMapping, axes: Axes, person: np.ndarray, frames: int) -> Track:
    """Return a still, upright head track at the position that the mapping gives the character.

    It faces `character_looks_at`, or else `person` [3], the person's usual position in the room.
    """
    position = axes.point(np.array([mapping.character]))
    looks_at = mapping.character_looks_at
    target = axes.point(np.array([looks_at])) if looks_at else person
    rotation = look_rotation((target - position) * [1, 0, 1])
    return Track(position.repeat(frames, axis=0), rotation.repeat(frames, axis=0))


def _raise_character_head(
    tracks: dict[str, Track], person_height: float, findings: Findings
) -> None:
    """Raise the character's head to standing height if it was logged at floor level.

    A game often logs a character's transform, which is at the feet.
    """
    head = tracks[_CHARACTER_HEAD]
    if head.tracked.any() and abs(np.nanmedian(head.position[:, 1])) < 0.3 and person_height > 0.8:
        raised = head.position + np.array([0, DEFAULT_HEIGHT, 0])
        tracks[_CHARACTER_HEAD] = Track(raised, head.rotation)
        what = f"The character's head is {DEFAULT_HEIGHT} m above what was logged"
        findings.guessed(
            "parts", what, "the logged position is on the floor, so it is probably the feet"
        )
