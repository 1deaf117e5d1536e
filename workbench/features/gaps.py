"""Computes features over a long recording in pieces, and jumps over the long gaps in its log.

The poses never change in a gap, so the state only decays, and a formula gives its value at the end.
Every frame that has a pose gets the features that it would get without the jump.
"""

from collections.abc import Callable

import numpy as np

from workbench.features.compact import CompactFeatures
from workbench.features.memory import Array, ArrayMemory, Memory

Apply = Callable[[Array, Memory], Array]
"""A function from poses [frames, columns] and a memory to features [frames, features]."""

PIECE_FRAMES = 20_000
"""Features are computed for this many frames at a time, which bounds their working memory."""
LONG_GAP_SECONDS = 600
"""Shorter gaps are computed in full, because a live stream gives readings throughout them."""
_MARGIN_FRAMES = 500
"""This many frames at each end of a long gap are computed one by one."""
_TOLERANCE = 1e-7


def features_across_gaps(apply: Apply, poses: np.ndarray, gaps: np.ndarray) -> CompactFeatures:
    """Compute the features of a recording.

    Args:
        apply: The features' function. It must read other frames only through its memory.
        poses: The poses of the frames that are not in `gaps`, [frames, columns].
        gaps: The first frame of each gap and the frame after its last, [gaps, 2]. A frame in a gap
            has the poses of the frame before it.
    """
    parts, skipped, state = list[np.ndarray](), list[tuple[int, int]](), None

    def advance(rows: np.ndarray, state: np.ndarray | None) -> np.ndarray:
        for first in range(0, len(rows), PIECE_FRAMES):
            memory = ArrayMemory(state)
            parts.append(apply(rows[first:][:PIECE_FRAMES], memory).astype(np.float32, order="C"))
            state = memory.state
        return memory.state

    ends = gaps[:, 1] - np.cumsum(gaps[:, 1] - gaps[:, 0])
    for logged, (frame, stop) in zip(np.split(poses, ends), [*gaps.tolist(), (0, 0)], strict=True):
        state, pose, count = advance(logged, state), logged[-1:], _MARGIN_FRAMES
        while frame < stop:
            count = min(count, stop - frame, PIECE_FRAMES)
            state, frame = advance(pose.repeat(count, axis=0), state), frame + count
            count, landing = 2 * count, stop - _MARGIN_FRAMES
            if (
                frame < landing
                and (later := _after(apply, pose, state, landing - frame)) is not None
            ):
                skipped.append((frame, landing))
                state, frame = later, landing
    return CompactFeatures(np.concatenate(parts), np.array(skipped, np.intp).reshape(-1, 2))


def _after(apply: Apply, pose: np.ndarray, state: np.ndarray, frames: int) -> np.ndarray | None:
    """Return the state after `frames` repeats of a pose, or None if no formula gives it.

    A jump is wrong if what is being remembered changes on the way. Several shorter jumps then give
    another state than one long jump does.
    """

    def jumped(stops: list[int]) -> np.ndarray:
        reached = state
        for length in np.diff(stops, prepend=0).tolist():
            with np.errstate(all="ignore"):
                apply(pose, memory := _JumpMemory(reached, length))
            reached = memory.state
        return reached

    at_once = jumped([frames])
    in_steps = jumped(sorted({round(frames ** (step / 4)) for step in range(5)}))
    return at_once if np.allclose(at_once, in_steps, _TOLERANCE, _TOLERANCE) else None


class _JumpMemory(ArrayMemory):
    """A memory that takes one frame, and acts as if it were the last of `frames` equal ones."""

    def __init__(self, state: np.ndarray, frames: int) -> None:
        super().__init__(state)
        self._frames = frames

    def previous(self, values: Array) -> Array:
        before = super().previous(values)
        return before if self._frames == 1 else values

    def fade(self, values: Array, keep: float) -> Array:
        return super().fade(values, keep**self._frames)

    def peak(self, values: Array, keep: float) -> Array:
        return super().peak(values, max(keep**self._frames, np.finfo(float).tiny))

    def linear(self, values: Array, transition: np.ndarray, gain: np.ndarray) -> Array:
        # With the constant input as a further term of the state, many frames are a matrix power.
        step = np.block([[transition, gain[:, None]], [np.zeros(len(gain)), 1]])
        start = self._take(values, len(gain)).reshape(len(gain), -1)
        end = np.linalg.matrix_power(step, self._frames)[:-1] @ np.vstack([start, values])
        self._next.append(end.flatten())
        return end.reshape(1, -1)
