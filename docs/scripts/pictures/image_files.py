"""Joins pictures, and saves them as small files of at most 256 colours."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

_COLOURS = 255
"""A GIF needs one more entry in its palette, for the pixels that have not changed."""


def stacked(pictures: Sequence[Image.Image]) -> Image.Image:
    """Return pictures of the same width, one above another."""
    return Image.fromarray(np.vstack([np.asarray(picture) for picture in pictures]))


def side_by_side(left: Image.Image, right: Image.Image) -> Image.Image:
    """Return two pictures of the same height, with a white gap between them."""
    gap = np.full((left.height, 8, 3), 255, np.uint8)
    return Image.fromarray(np.hstack([np.asarray(left), gap, np.asarray(right)]))


def save(picture: Image.Image | list[Image.Image], path: Path) -> None:
    """Save a picture, or an animation whose frames each have a `duration` in their `info`."""
    if isinstance(picture, Image.Image):
        _reduced([picture])[0].save(path, optimize=True)
    else:
        first, *others = _reduced(picture)
        durations = [frame.info["duration"] for frame in picture]
        first.save(path, save_all=True, append_images=others, duration=durations, loop=0)


def _reduced(frames: Sequence[Image.Image]) -> list[Image.Image]:
    """Return the frames in one palette, with no dithering, which would not compress."""
    from sklearn.cluster import KMeans

    pixels = np.asarray(stacked(frames).convert("RGBX")).view(np.uint32)[..., 0]
    packed, places, counts = np.unique(pixels, return_inverse=True, return_counts=True)
    colours = packed.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)
    # Pillow's own methods tint white pages, or lose small things such as a person's face.
    clusters = KMeans(min(_COLOURS, len(colours)), max_iter=10, random_state=0)
    nearest = clusters.fit_predict(colours, sample_weight=counts**0.7).astype(np.uint8)
    palette = clusters.cluster_centers_.round().astype(np.uint8).tobytes()
    reduced = [Image.fromarray(rows) for rows in np.split(nearest[places], len(frames))]
    for frame in reduced:
        frame.putpalette(palette)
    return reduced
