import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from tests.game_logs import PARTS, TIME, assert_is_the_walk, cells, in_unity, unity_table, walk
from workbench import WorkbenchError

TABLE = unity_table()
ROOT = np.array([1.0, 0, -1]), Rotation.from_euler("y", 70, degrees=True)


@pytest.mark.parametrize("scale", [1, 100, 1000])
@pytest.mark.parametrize("parts", [PARTS, ["head"]])
def test_the_unit_of_length_is_told_from_the_body(read, scale, parts):
    assert_is_the_walk(read(unity_table(parts=parts, scale=scale)), parts)


@pytest.mark.parametrize("turn", ["wxyz", "degrees", "radians", "forward"])
def test_each_kind_of_rotation_is_read(read, turn):
    assert_is_the_walk(read(unity_table(turn=turn)), rolls=turn != "forward")


@pytest.mark.parametrize("order", ["xyzw", "wxyz"])
def test_the_order_of_a_quaternion_without_names_is_told_from_which_way_up_the_head_is(read, order):
    table = unity_table(turn=order)
    for place, axis in enumerate(order):
        table.columns = table.columns.str.replace(f"_rot_{axis}", f"_q{place}")
    assert_is_the_walk(read(table))


def test_yaw_pitch_and_roll_go_by_their_names(read):
    table = unity_table(turn="degrees")
    for axis, angle in zip("xyz", ("Pitch", "Yaw", "Roll"), strict=True):
        table.columns = table.columns.str.replace(f"rot_{axis}", angle)
    assert_is_the_walk(read(table[sorted(table)]))


def test_unreals_own_strings_are_read(read):
    columns = {"Time": TIME}
    for part, (position, rotation) in walk().items():
        yaw, pitch, roll = rotation.as_euler("YXZ", degrees=True).T
        x, y, z = 100 * position.T
        columns[f"{part} Location"] = [
            f"X={-c:.4f} Y={a:.4f} Z={b:.4f}" for a, b, c in zip(x, y, z, strict=True)
        ]
        columns[f"{part} Rotation"] = [
            f"P={p:.5f} Y={-y:.5f} R={-r:.5f}" for p, y, r in zip(pitch, yaw, roll, strict=True)
        ]
    assert_is_the_walk(read(pd.DataFrame(columns), "unreal"))


def test_handedness_is_asked_for_and_never_assumed(inspect):
    found = inspect(TABLE, axes=None)
    assert found.mapping.axes is None
    with pytest.raises(WorkbenchError, match=r"mirror every turn\. Give --axes"):
        found.checked_recordings()


def relative_to(root_position, root_rotation, prefix, name="{part}_{kind}_{axis}", parts=PARTS):
    table = unity_table(name)
    for part in parts:
        position, rotation = in_unity(*walk()[part])
        local = (
            root_rotation.inv().apply(position - root_position),
            (root_rotation.inv() * rotation).as_quat(),
        )
        table[table.filter(like=part).columns] = np.hstack(local)
    for kind, axes, data in (
        ("pos", "xyz", root_position),
        ("rot", "xyzw", root_rotation.as_quat()),
    ):
        for place, axis in enumerate(axes if prefix else ""):
            table[f"{prefix}_{kind}_{axis}"] = data[..., place]
    return table


def test_parts_that_are_called_local_are_put_on_their_root(read):
    assert_is_the_walk(read(relative_to(*ROOT, "XROrigin", "{part}_local_{kind}_{axis}")))


def test_parts_that_stay_by_the_origin_while_their_root_is_away_are_put_on_it(read):
    table = relative_to(*ROOT, "rig")
    table["rig_pos_x"] += 40
    assert_is_the_walk(read(table), shift=np.array([40, 0, 0]))


def test_parts_in_the_room_stay_there_though_a_root_is_logged(read):
    assert_is_the_walk(read(TABLE.assign(rig_pos_x=1.5, rig_pos_y=0, rig_pos_z=-2)))


def test_a_mapping_can_make_hands_relative_to_the_head(inspect, read):
    table = relative_to(*in_unity(*walk()["head"]), "", parts=PARTS[1:])
    found = inspect(table)
    assert "relative to another part" in " ".join(found.warnings)
    parts = found.mapping.as_dict()["parts"]
    for hand in PARTS[1:]:
        parts[f"user.{hand}"]["relative_to"] = "user.head"
    assert_is_the_walk(read(table, parts=parts))


def test_an_origin_kilometres_away_costs_no_precision_and_the_floor_can_be_set(inspect, read):
    table = TABLE.copy()
    for axis, metres in zip("xyz", (52_000, 120, -8_000), strict=True):
        table[table.filter(like=f"pos_{axis}").columns] += metres
    found = inspect(table)
    assert "121.62 m above the floor" in found.warnings[0]
    assert "52.6 km from its origin" in " ".join(found.notes)
    assert_is_the_walk(read(table, floor=120), shift=np.array([52_000, 0, 8_000]))


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("rows", [slice(0, 29), slice(100, 139), slice(200, 239)])
@pytest.mark.parametrize("pose", [(0, 0, 0, 0, 0, 0, 1), (-2.4, 0.05, 0.4, 0, 1, 0, 0), (0,) * 7])
def test_a_placeholder_pose_is_untracked(read, part, rows, pose):
    table = TABLE.copy()
    table.loc[rows, table.filter(like=part).columns] = pose
    tracked = read(table).actors["user"].parts[part].tracked
    assert np.flatnonzero(~tracked).tolist() == list(range(rows.start, rows.stop + 1))


def test_a_pose_that_is_held_until_tracking_snaps_back_is_untracked(read):
    table, columns = TABLE.copy(), TABLE.filter(like="left_hand").columns
    table.loc[101:130, columns] = table.loc[100, columns].to_numpy()
    tracked = read(table).actors["user"].parts["left_hand"].tracked
    assert np.flatnonzero(~tracked).tolist() == list(range(101, 131))
    assert read(table, placeholders="keep").actors["user"].parts["left_hand"].tracked.all()


def test_a_hand_that_never_leaves_the_floor_is_untracked(read):
    table = TABLE.copy()
    table[table.filter(like="left_hand").columns] = (1, 0.05, -2, 0, 0, 0, 1)
    assert not read(table).actors["user"].parts["left_hand"].tracked.any()


def test_standing_still_is_not_lost_tracking(read):
    table = unity_table(time=np.minimum(TIME, 1) + np.maximum(TIME - 3, 0)).assign(time=TIME)
    assert all(track.tracked.all() for track in read(table).actors["user"].parts.values())


def test_a_flag_says_when_a_part_is_tracked(read):
    parts = read(TABLE.assign(left_hand_isTracked=TIME < 2)).actors["user"].parts
    assert (parts["left_hand"].tracked == (TIME < 2)).all()
    assert parts["right_hand"].tracked.all()


def test_a_character_is_placed_in_the_logs_own_axes_and_faces_the_person(read):
    def placed(**mapping):
        head = read(unity_table(scale=100), **mapping).actors["character"].parts["head"]
        return head.position[-1], Rotation.from_quat(head.rotation[0].copy()).apply([0, 0, -1])

    position, facing = placed(character=[180, 150, 300])
    assert_allclose(position, [1.8, 1.5, -3])
    assert_allclose(facing, [0, 0, 1], atol=0.01)
    _, facing = placed(character=[0, 150, 0], character_looks_at=[100, 0, 0])
    assert_allclose(facing, [1, 0, 0], atol=1e-9)


def test_a_character_logged_at_floor_level_gets_a_head(read):
    table = TABLE.assign(NPC_pos_x=1, NPC_pos_y=0, NPC_pos_z=3)
    assert read(table).actors["character"].parts["head"].position[0].tolist() == [1, 1.65, -3]


@pytest.mark.parametrize(
    ("table", "mapping", "said"),
    [
        (unity_table(scale=3), {}, "heads 4.87 m above the floor"),
        (TABLE.assign(time=TIME / 20), {}, "m/s"),
        (unity_table(parts=("head", "right_hand", "left_hand")), {}, "hands swapped"),
        (unity_table(turn="wxyz").set_axis(TABLE.columns, axis=1), {}, "not upright"),
        (TABLE, {"axes": "openxr"}, "hands behind the head"),
    ],
)
def test_a_misreading_draws_a_warning(inspect, table, mapping, said):
    assert said in " ".join(inspect(table, **mapping).warnings)


def test_every_guess_comes_with_its_evidence(inspect):
    table = pd.DataFrame({"t": TIME * 1000, "Head": cells(unity_table(scale=100), "head", "pos")})
    guesses = {guess.what: guess.evidence for guess in inspect(table).guesses}
    assert "60 frames a second" in guesses["Time is in milliseconds"]
    assert "162 units up" in guesses["Lengths are in cm"]


def test_a_hand_that_is_always_lost_does_not_sway_the_unit(read):
    table = TABLE.copy()
    table[table.filter(like="left_hand_pos").columns] = -999
    parts = read(table).actors["user"].parts
    assert_allclose(parts["head"].position, walk()["head"][0], atol=1e-5)
    assert not parts["left_hand"].tracked.any()


def test_standing_still_after_a_teleport_is_kept(read):
    table = unity_table(time=np.minimum(TIME, 2)).assign(time=TIME)
    table.loc[121:, table.filter(like="pos_x").columns] += 5
    assert all(track.tracked.all() for track in read(table).actors["user"].parts.values())


def test_local_poses_with_no_root_draw_a_warning(inspect):
    assert "called local" in inspect(unity_table("{part}_local_{kind}_{axis}")).warnings[0]


def test_angles_follow_the_order_that_is_written_beside_them(read):
    position, rotation = walk()["head"]
    table = pd.DataFrame(np.column_stack([TIME, position, rotation.as_euler("XYZ")]))
    table.columns = ["t", "x", "y", "z", "rotation._x", "rotation._y", "rotation._z"]
    assert_is_the_walk(read(table.assign(_order="XYZ"), "openxr"), ["head"])
