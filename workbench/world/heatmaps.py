"""Adds up the time that points spent in each cell of a grid."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.world.trails import PersonPoints

CELL_METRES = 0.2


class HeatCells(NamedTuple):
    """The cells that have any time, once for each label's value.

    Attributes:
        values: The value's index [cells].
        centres: The middle of the cell [cells, 3], in metres. For standing, y is 0.
        seconds: The time in the cell [cells].
        points: The mean of the points in it [cells, 3].
        normals: The mean direction that its surface faces [cells, 3].
        bounds: The least and the greatest coordinates of its points [cells, 2, 3].
    """

    values: np.ndarray
    centres: np.ndarray
    seconds: np.ndarray
    points: np.ndarray
    normals: np.ndarray
    bounds: np.ndarray


def heat_cells(
    paths: Sequence[tuple[PersonPoints, np.ndarray]],
    rate: float,
    cell: float,
    by_side: bool = False,
) -> HeatCells:
    """Add up paths, which each come with a value for each frame. Negative values are left out.

    Points with no normals are where people stood, and fall into squares on the floor. Others fall
    into cubes. With `by_side`, surfaces in one cube that face different ways are kept apart.
    """
    rows = [np.empty((0, 7))]
    for own, labels in paths:
        points, normals = own.points, own.normals
        if normals is None:
            points, normals = points * (1, 0, 1), np.broadcast_to((0, 1, 0), points.shape)
        rows.append(np.column_stack([labels, points, normals])[labels >= 0])
    table = np.concatenate(rows)
    table = table[~np.isnan(table[:, 1])]
    # Walls and floors often lie on the grid's lines, and rounding must not split one in two.
    cubes = np.floor(table[:, 1:4] / cell + 1e-3)
    sides = np.hstack([table[:, 4:], -table[:, 4:]]).argmax(axis=1) * by_side
    groups = np.zeros(len(table), dtype=np.int64)
    for column in (table[:, 0], *cubes.T, sides):
        ranks = np.unique(column, return_inverse=True)[1]
        groups = np.unique(groups * len(table) + ranks, return_inverse=True)[1]
    _, firsts, counts = np.unique(groups, return_index=True, return_counts=True)
    means = np.column_stack([np.bincount(groups, column) / counts for column in table[:, 1:].T])
    centres = (cubes[firsts] + 0.5) * cell
    if all(own.normals is None for own, _ in paths):
        centres[:, 1] = 0
    bounds = np.stack([means[:, :3]] * 2)
    np.minimum.at(bounds[0], groups, table[:, 1:4])
    np.maximum.at(bounds[1], groups, table[:, 1:4])
    values, seconds = table[firsts, 0].astype(int), counts / rate
    return HeatCells(values, centres, seconds, means[:, :3], means[:, 3:], bounds.swapaxes(0, 1))


def heat_tiles(cells: HeatCells, cell: float, overhang: float) -> np.ndarray:
    """Return a tile [cells, 4 corners, 3] on each cell's surface, anticlockwise from its front.

    It is the face of the cell's cube that is most nearly parallel, moved onto the surface. It
    reaches at most `overhang` metres past its points, so that it keeps to a small object.
    """
    rows, axes = np.arange(len(cells.normals)), np.abs(cells.normals).argmax(axis=1)
    facing = cells.normals[rows, axes]
    out, across, up = (np.eye(3)[(axes + turn) % 3] for turn in range(3))
    across = across * np.sign(facing)[:, None]
    offsets = [a * across + b * up for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    corners = cells.centres[:, None] + cell / 2 * np.stack(offsets, axis=1)
    corners = corners.clip(cells.bounds[:, :1] - overhang, cells.bounds[:, 1:] + overhang)
    heights = np.einsum("ijk,ik->ij", corners - cells.points[:, None], cells.normals)
    return corners - (heights / facing[:, None])[..., None] * out[:, None]
