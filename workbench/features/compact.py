"""One person's features over a recording, in forms that need less memory than a whole array."""

from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from workbench.features.mirroring import Mirror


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
        skipped: The first frame of each skipped stretch and the frame after its last, in order,
            [stretches, 2]. A skipped frame has the features of the frame before it.
    """

    stored: np.ndarray
    skipped: np.ndarray = field(default_factory=lambda: np.empty((0, 2), dtype=np.intp))

    def __len__(self) -> int:
        return len(self.stored) + int(np.diff(self.skipped).sum())

    def compact(self) -> "CompactFeatures":
        """Give the features of the whole recording, as any `FeatureSource` does.

        Returns:
            This object.
        """
        return self

    def rows(self, frames: np.ndarray, mirror: Mirror | None = None) -> np.ndarray:
        """Pick the features of some frames.

        Args:
            frames: Frame indices.
            mirror: If given, the features are turned into those of the mirror image.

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
            stop: The frame after its last. It may be beyond the end.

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
            Its value on every frame, [frames].
        """
        return self.on_every_frame(self.stored[:, index])

    def on_every_frame(self, values: np.ndarray) -> np.ndarray:
        """Fill in the skipped frames of something that was computed from `stored`.

        Args:
            values: An array [stored frames, ...].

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


def stored_rows(skipped: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Return the row of `CompactFeatures.stored` that has the features of each of `frames`."""
    if not len(skipped):
        return frames
    first, stop = np.vstack([(0, 0), skipped]).T
    latest = first.searchsorted(frames, "right") - 1
    still_to_come = np.maximum(stop[latest] - 1 - frames, 0)
    return frames - np.cumsum(stop - first)[latest] + still_to_come
