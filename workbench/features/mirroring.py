"""Finds how features change when left and right are swapped, by trying them on made-up poses."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

_NEGATED = (".px", ".qy", ".qz", ".velocity_x", ".angular_velocity_y", ".angular_velocity_z")
_FRAMES = 80


@dataclass(frozen=True, eq=False)
class Mirror:
    """Swaps left and right in features, by reordering the columns and changing some signs.

    Attributes:
        columns: For each mirrored feature, the index of the original column to copy, [features].
        signs: The factor, 1 or -1, by which each feature is multiplied, [features].
    """

    columns: np.ndarray
    signs: np.ndarray

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """Return the mirror image's features, [frames, features]."""
        return features.take(self.columns, axis=1) * self.signs


def other_side(name: str) -> str:
    """Return a part's or channel's name with `left` and `right` swapped, in lower case only."""
    swapped = {"left": "right", "right": "left"}
    return re.sub(r"(?<![a-z])(left|right)(?![a-z])", lambda found: swapped[found[0]], name)


def find_mirror(columns: Sequence[str], run: Callable[[np.ndarray], np.ndarray]) -> Mirror | None:
    """Return the mirror of the features that `run` computes from these plain-table `columns`.

    It is None if some feature has no counterpart, as when only one hand's cue is switched off.
    """
    index = {column: number for number, column in enumerate(columns)}
    poses = np.random.default_rng(0).normal(0, 0.15, (_FRAMES, len(columns)))
    poses[:, [n for column, n in index.items() if column.endswith((".py", ".qw"))]] += 1.2
    poses[:, [n for column, n in index.items() if column.count(".") == 1]] **= 2
    mirrored = poses[:, [index.get(other_side(column), n) for column, n in index.items()]]
    mirrored[:, [n for column, n in index.items() if column.endswith(_NEGATED)]] *= -1

    original, image = (run(rows).astype(float) for rows in (poses, mirrored))
    candidates = np.hstack([original, -original])
    sizes = (image**2).sum(axis=0)[:, None] + (candidates**2).sum(axis=0)
    gaps = (sizes - 2 * image.T @ candidates) / (sizes + 1e-12)
    count = original.shape[1]
    # Where several columns fit, a feature keeps its own.
    matches = (gaps - 1e-9 * np.tile(np.eye(count), 2)).argmin(axis=1)
    if (gaps[np.arange(count), matches] > 1e-6).any():
        return None
    return Mirror(matches % count, np.where(matches < count, 1, -1).astype(np.float32))
