"""Holds and computes one person's features, without the cost of the long gaps in a log.

The poses never change in a gap, so the state only decays, and a formula gives its value at the end.
Every frame that has a pose gets the features that it would get without that jump.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from workbench.features.memory import Array, ArrayMemory, JumpMemory, Memory
from workbench.features.mirroring import Mirror

Apply = Callable[[Array, Memory], Array]
"""A function from poses [frames, columns] and a memory to features [frames, features]."""

PIECE_FRAMES = 20_000
"""Features are computed for this many frames at a time, which bounds their working memory."""
LONG_GAP_SECONDS = 600
"""Shorter gaps are computed in full, because a live stream gives readings throughout them."""
_MARGIN_FRAMES = 500
"""This many frames at each end of a long gap are computed one by one."""
_TOLERANCE = 1e-7


class FeatureSource(Protocol):
    """Gives one person's features on request. They need not be in memory until then."""

    def compact(self) -> "CompactFeatures":
        """Return the features of the whole recording."""

    def rows(self, frames: np.ndarray, mirror: Mirror | None = None) -> np.ndarray:
        """Return the features of rising `frames`, or their mirror image, as [frames, features]."""


@dataclass(frozen=True, eq=False)
class CompactFeatures:
    """One person's features, without the frames in the middle of long gaps in the log.

    Attributes:
        stored: The features of the frames that are not skipped, [stored frames, features].
        skipped: The skipped stretches in order, as an array [stretches, 2]. Each row has the first
            skipped frame, and the first frame after the stretch. A skipped frame has the features
            of the frame before it.
    """

    stored: np.ndarray
    skipped: np.ndarray = field(default_factory=lambda: np.empty((0, 2), dtype=np.intp))

    def __len__(self) -> int:
        return len(self.stored) + int(np.diff(self.skipped).sum())

    def compact(self) -> "CompactFeatures":
        """Return this object. `Model.run` calls this method on any features that it is given.

        Returns:
            This object.
        """
        return self

    def rows(self, frames: np.ndarray, mirror: Mirror | None = None) -> np.ndarray:
        """Pick the features of some frames.

        Args:
            frames: Frame indices.
            mirror: A `Mirror`. If given, the result has left and right swapped.

        Returns:
            The features, [frames, features].
        """
        rows = self.stored[stored_rows(self.skipped, frames)]
        return mirror(rows) if mirror else rows

    def whole(self) -> np.ndarray:
        """Fill in the skipped frames.

        Returns:
            The features of every frame, [frames, features].
        """
        return self.on_every_frame(self.stored)

    def between(self, first: int, stop: int) -> "CompactFeatures":
        """Cut out a part of the recording, without copying it.

        Args:
            first: The part's first frame.
            stop: The first frame after the part. It may be beyond the end of the recording.

        Returns:
            The part's features, in which `first` is frame 0.
        """
        stop = min(stop, len(self))
        start, last = stored_rows(self.skipped, np.array([first, stop - 1]))
        skipped = self.skipped.clip(first + 1, stop) - first
        return CompactFeatures(self.stored[start : last + 1], skipped[np.diff(skipped)[:, 0] > 0])

    def column(self, index: int) -> np.ndarray:
        """Pick one feature.

        Args:
            index: The feature's column.

        Returns:
            The feature's value on every frame, [frames].
        """
        return self.on_every_frame(self.stored[:, index])

    def on_every_frame(self, values: np.ndarray) -> np.ndarray:
        """Add rows for the skipped frames to an array, by repeating the row before each gap.

        Args:
            values: An array with one row for each row of `stored`, such as results computed from
                it.

        Returns:
            The array [frames, ...].
        """
        if not len(self.skipped):
            return values
        return values[stored_rows(self.skipped, np.arange(len(self)))]


@dataclass(frozen=True, eq=False)
class MirroredFeatures:
    """The features of the mirror image of `source`, which are computed only when asked for."""

    source: FeatureSource
    mirror: Mirror

    def compact(self) -> CompactFeatures:
        """Return the mirror image's features over the whole recording."""
        original = self.source.compact()
        return replace(original, stored=self.mirror(original.stored))

    def rows(self, frames: np.ndarray, mirror: Mirror | None = None) -> np.ndarray:
        """Return the mirror image's features of rising `frames`, as [frames, features]."""
        rows = self.source.rows(frames, self.mirror)
        return mirror(rows) if mirror else rows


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
                apply(pose, memory := JumpMemory(reached, length))
            reached = memory.state
        return reached

    at_once = jumped([frames])
    in_steps = jumped(sorted({round(frames ** (step / 4)) for step in range(5)}))
    return at_once if np.allclose(at_once, in_steps, _TOLERANCE, _TOLERANCE) else None


def stored_rows(skipped: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Return the row of `CompactFeatures.stored` that has the features of each of `frames`."""
    if not len(skipped):
        return frames
    first, stop = np.vstack([(0, 0), skipped]).T
    latest = first.searchsorted(frames, "right") - 1
    still_to_come = np.maximum(stop[latest] - 1 - frames, 0)
    return frames - np.cumsum(stop - first)[latest] + still_to_come
