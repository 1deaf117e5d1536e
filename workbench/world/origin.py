"""Where the floor under a recording is, and the point that a replay is centred on."""

import numpy as np

from workbench.motion.recording import Recording

_USUAL_HEAD_HEIGHT = 1.6


def replay_origin(recording: Recording) -> np.ndarray:
    """Return the point [3], in metres, that the replay puts at the centre of its floor.

    It is zero if the recording has a room. Otherwise it is below the heads' median position: at
    height zero if the heads' height is plausible, or else a usual head's height below them.
    """
    heads = [recording.actors[person].parts["head"] for person in recording.people]
    positions = np.vstack([head.position[head.tracked] for head in heads])
    if recording.context.room or not len(positions):
        return np.zeros(3)
    x, y, z = np.median(positions, axis=0)
    return np.array([x, 0 if 0.7 < y < 2.5 else y - _USUAL_HEAD_HEIGHT, z])
