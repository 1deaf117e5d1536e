"""One known walk, as a game would log it. Nothing here uses the product's own conversions."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

PARTS = ("head", "left_hand", "right_hand")
RATE, FRAMES = 60, 240
TIME = np.arange(FRAMES) / RATE


def walk(time=TIME):
    """Return each part's positions and rotations, in OpenXR's axes, as someone walks and turns."""
    wave = np.sin(time[:, None] * [1.3, 2.1, 3.7])
    body = Rotation.from_euler("Y", (50 * time - 40)[:, None], degrees=True)
    head = np.column_stack([0.4 * time + 1, 1.62 + 0.02 * wave[:, 2], 2 - 0.3 * wave[:, 0]])
    nodding = Rotation.from_euler("YXZ", wave * [15, 20, 5], degrees=True)
    poses = {"head": (head, body * nodding)}
    for part, side in (("left_hand", -1), ("right_hand", 1)):
        place = head + body.apply([0.25 * side, -0.45, -0.3] + 0.08 * wave)
        poses[part] = (place, body * Rotation.from_euler("YXZ", wave * 30 * side, degrees=True))
    return poses


def in_unity(position, rotation):
    return position * [1, 1, -1], Rotation.from_quat(rotation.as_quat() * [-1, -1, 1, 1])


def unity_table(name="{part}_{kind}_{axis}", parts=PARTS, turn="xyzw", time=TIME, scale=1):
    """Return the walk as a Unity game would log it.

    `turn` is the order of a quaternion's columns, or `degrees`, `radians` or `forward`.
    """
    columns = {"time": time}
    for title, pose in zip(parts, walk(time).values(), strict=False):
        position, rotation = in_unity(*pose)
        kind, axes = "rot", "xyz"
        if turn == "forward":
            kind, data = "forward", rotation.apply([0, 0, 1])
        elif turn in ("degrees", "radians"):
            data = rotation.as_euler("YXZ", degrees=turn == "degrees")[:, [1, 0, 2]]
            data = data % 360 if turn == "degrees" else data
        else:
            axes, data = turn, rotation.as_quat()[:, ["xyzw".index(axis) for axis in turn]]
        for what, letters, values in (("pos", "xyz", position * scale), (kind, axes, data)):
            for axis, column in zip(letters, values.T, strict=True):
                columns[name.format(part=title, kind=what, axis=axis, Axis=axis.upper())] = column
    return pd.DataFrame(columns).round(6)


def cells(table, part, kind, form="({}, {}, {})", between=", "):
    """Return a vector as text for each row. `form` has a `{}` for each number, or one for all."""
    rows = table.filter(like=f"{part}_{kind}").to_numpy().tolist()
    if form.count("{}") == 1:
        return [form.format(between.join(map(str, row))) for row in rows]
    return [form.format(*row) for row in rows]


def assert_is_the_walk(recording, parts=PARTS, *, time=TIME, rolls=True, atol=2e-4, shift=0):
    assert_allclose(recording.time, time - time[0], atol=atol)
    assert set(recording.actors["user"].parts) == set(parts)
    for part in parts:
        position, rotation = walk(time)[part]
        track = recording.actors["user"].parts[part]
        assert_allclose(track.position, position + shift, atol=atol)
        found = Rotation.from_quat(track.rotation.copy())
        for axis in ([0, 0, -1], [0, 1, 0])[: 1 + rolls]:
            assert_allclose(found.apply(axis), rotation.apply(axis), atol=10 * atol)
