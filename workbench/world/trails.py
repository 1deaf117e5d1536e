"""Where a person stood or looked, frame by frame, and the lines that draw a path."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.motion.recording import Recording
from workbench.motion.resampling import Resampler

_LEAST_STEP = 0.08


@dataclass(frozen=True, eq=False)
class PersonPoints:
    """A point for each evenly spaced frame on which one person was tracked.

    Attributes:
        actor: The person's name.
        frames: The frames' numbers [frames], at the project's rate.
        points: The points [frames, 3], in metres. A gaze that met nothing is NaN.
        normals: For gaze, the direction [frames, 3] that the surface faces, towards the person.
        targets: For gaze, the name of what it met, or None [frames].
        by_eyes: For gaze, whether it was logged and is not the head's direction [frames].
    """

    actor: str
    frames: np.ndarray
    points: np.ndarray
    normals: np.ndarray | None = None
    targets: np.ndarray | None = None
    by_eyes: np.ndarray | None = None


def head_points(recording: Recording, rate: float) -> list[PersonPoints]:
    """Return where each person's head was, at `rate` frames a second."""
    resampler, found = Resampler(recording, rate), []
    for person in recording.people:
        head = resampler.track(recording.actors[person].parts["head"])
        found.append(
            PersonPoints(person, np.flatnonzero(head.tracked), head.position[head.tracked])
        )
    return found


def trail_segments(
    paths: Sequence[tuple[PersonPoints, np.ndarray]], most: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return up to `most` straight segments [segments, 2 ends, 2] along paths, in x and z.

    Each path comes with a label's value for each frame, and the second result is each segment's.
    A path is broken where tracking was lost, and its small movements are left out.
    """
    places = [own.points[:, ::2] for own, _ in paths]
    steps = [np.hypot(*np.diff(place, axis=0, prepend=place[:1]).T) for place in places]
    step = max(_LEAST_STEP, 1.25 * sum(float(own.sum()) for own in steps) / most)
    ends, values = [np.empty((0, 2, 2))], [np.empty(0, dtype=np.int8)]
    for (own, labels), place, moved in zip(paths, places, steps, strict=True):
        is_first = np.diff(own.frames, prepend=-2) > 1
        is_kept = is_first | np.roll(is_first, -1) | (labels != np.roll(labels, 1))
        kept = np.flatnonzero(is_kept | (np.diff(moved.cumsum() // step, prepend=0) > 0))
        pairs = np.column_stack([kept[:-1], kept[1:]])[~is_first[kept[1:]]]
        pairs = pairs[(place[pairs[:, 0]] != place[pairs[:, 1]]).any(axis=1)]
        ends.append(place[pairs])
        values.append(labels[pairs[:, 0]])
    segments = np.concatenate(ends)
    longest = np.argsort(-np.hypot(*(segments[:, 1] - segments[:, 0]).T))[:most]
    longest.sort()
    return segments[longest], np.concatenate(values)[longest]
