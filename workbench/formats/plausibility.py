"""Signs that a file was read in the wrong units or axes, or lacks what models go by."""

from collections.abc import Iterator

import numpy as np

from workbench.errors import listing
from workbench.motion.recording import CHARACTER, Recording

_HEAD_METRES = (0.5, 2.6)
_SLOWEST_RATE = 0.2


def doubts(recording: Recording, *, floor_known: bool) -> Iterator[str]:
    """Each reads on from the file's name. None is certain enough to refuse the file."""
    character = recording.actors.get(CHARACTER)
    if character is None or "head" not in character.parts:
        yield "has no character.head, so models cannot tell who is facing her."
    if recording.rate < _SLOWEST_RATE:
        yield f"has a frame only every {1 / recording.rate:,.0f} s. Is its time in seconds?"

    heads = {person: recording.actors[person].parts["head"] for person in recording.people}
    if unturned := [person for person, head in heads.items() if np.isnan(head.rotation).all()]:
        yield f"has no head rotation for {listing(unturned)}, so no gaze either."
    heights = np.concatenate([head.position[head.tracked, 1] for head in heads.values()])
    if floor_known and len(heights):
        usual = float(np.median(heights))
        if not _HEAD_METRES[0] < usual < _HEAD_METRES[1]:
            yield f"has heads {usual:,.2f} m above the floor. Are its axes and units right?"

    zeroed = [
        f"{name}.{part}"
        for name, actor in recording.actors.items()
        for part, track in actor.parts.items()
        if part.endswith("hand") and (track.position == 0).all(axis=1).sum() > 1
    ]
    if zeroed:
        yield f"has {listing(zeroed)} at 0, 0, 0. If that means untracked, leave the cells empty."
