"""Each option that a refusal or a warning advises is given as printed, and must then work."""

import re
import shlex

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.game_logs import PARTS, TIME, assert_is_the_walk, unity_table
from tests.logs.test_layouts import long_table
from workbench import Project

TABLE = unity_table()
OPTION = r"""(?:give|true:) (--[a-z-]+[ =](?:"[^"]+"|[^\s,]*[^\s,.]))"""


def raised(table, by):
    return table.assign(**{column: table[column] + by for column in table.filter(like="pos_y")})


def worn_backwards():
    table, columns = TABLE.copy(), TABLE.filter(like="head_rot").columns
    turned = Rotation.from_quat(table[columns].to_numpy().copy()) * Rotation.from_euler("y", np.pi)
    table[columns] = turned.as_quat()
    return table


def in_radians_past_a_half_turn():
    table = unity_table(turn="radians")
    for column in table.filter(like="rot_y"):
        table[column] %= 2 * np.pi
    return table


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "study")


@pytest.mark.parametrize(
    ("table", "parts"),
    [
        (unity_table(parts=["Blue tracker", "left_hand", "right_hand"]), PARTS),
        (long_table(("A", "B", "C"), "which").sort_values("time", kind="stable"), ["head"]),
        (
            unity_table(parts=["head"]).rename(columns=lambda c: c.replace("head_rot", "imu_rot")),
            ["head"],
        ),
        (TABLE.rename(columns={"time": "aika"}), PARTS),
        (raised(TABLE, 40), PARTS),
        (raised(unity_table(scale=100), -160), PARTS),
        (worn_backwards(), PARTS),
    ],
    ids=["head", "rows", "rotation", "clock", "high floor", "eye level", "forward"],
)
def test_the_first_option_advised_gives_the_right_motion(
    workbench, project, tmp_path, table, parts
):
    table.to_csv(tmp_path / "log.csv", index=False)
    said = workbench("inspect log.csv --axes unity").out
    advice = "\n".join(re.findall("(?:Needed|Warning): .*", said))
    option = shlex.split(re.search(OPTION, advice)[1])
    assert "Warning" not in workbench("import study log.csv --axes unity", *option).out
    assert_is_the_walk(project.recordings["log"], parts)


def test_angles_that_could_be_either_unit_are_asked_about(workbench, project, tmp_path):
    in_radians_past_a_half_turn().to_csv(tmp_path / "log.csv", index=False)
    assert "--rotation-as radians" in workbench("import study log.csv --axes unity", status=1).err
    workbench("import study log.csv --axes unity --rotation-as radians")
    assert_is_the_walk(project.recordings["log"])


def test_axes_that_would_mirror_a_backward_tracker_are_not_advised(workbench, tmp_path):
    worn_backwards().to_csv(tmp_path / "backwards.csv", index=False)
    TABLE.to_csv(tmp_path / "log.csv", index=False)
    assert "most natural" not in workbench("inspect backwards.csv").out
    assert "most natural with unity" in workbench("inspect log.csv").out


def test_the_next_batch_of_a_game_needs_no_answers(workbench, project, tmp_path):
    names = "Blue", "Green", "Red"
    for name, time in (("first", TIME), ("second", TIME[:99]), ("third", TIME[:50])):
        raised(unity_table(parts=names, time=time), 40).to_csv(
            tmp_path / f"{name}.csv", index=False
        )
    TABLE.to_csv(tmp_path / "other game.csv", index=False)
    assert "--head Blue" in workbench("import study first.csv --axes unity", status=1).err
    assert "--axes" in workbench("import study first.csv --head Blue", status=1).err
    workbench("import study first.csv --axes unity --head Blue --left-hand Green --floor 40")

    said = workbench("import study second.csv --right-hand Red").out
    assert "earlier logs with these columns, with axes unity; floor 40.0; head Blue" in said
    assert_is_the_walk(project.recordings["second"], time=TIME[:99])
    workbench("import study third.csv")
    assert_is_the_walk(project.recordings["third"], time=TIME[:50])
    assert "--axes" in workbench("import study", "other game.csv", status=1).err


def test_earlier_answers_are_not_used_where_nothing_is_asked(workbench, project, tmp_path):
    raised(TABLE, 40).to_csv(tmp_path / "roof.csv", index=False)
    TABLE.to_csv(tmp_path / "ground.csv", index=False)
    workbench("import study roof.csv --axes unity --floor 40")
    assert (
        "had floor 40.0. Those choices were not used"
        in workbench("import study ground.csv --axes unity").out
    )
    assert_is_the_walk(project.recordings["ground"])


def test_with_the_axes_given_only_answers_are_reused(workbench, project, tmp_path):
    table = unity_table(parts=["Blue"])
    raised(table, 40).to_csv(tmp_path / "roof.csv", index=False)
    table.to_csv(tmp_path / "ground.csv", index=False)
    workbench("import study roof.csv --axes unity --head Blue --floor 40 --character 1 41 1")
    workbench("import study ground.csv --axes unity")
    assert_is_the_walk(project.recordings["ground"], ["head"])
    assert list(project.recordings["ground"].actors) == ["user"]


def test_renumbered_trackers_are_asked_about_again(workbench, project, tmp_path):
    unity_table(parts=("T1", "T2", "T3")).to_csv(tmp_path / "first.csv", index=False)
    unity_table(parts=("T3", "T1", "T2")).to_csv(tmp_path / "second.csv", index=False)
    workbench("import study first.csv --axes unity --head T1")
    assert "true: --head T3 or" in workbench("import study second.csv", status=1).err
    assert "T3 moves above T1" in workbench("inspect second.csv --axes unity --head T1").out
    assert "Warning" not in workbench("import study second.csv --head T3").out
    assert_is_the_walk(project.recordings["second"], ["head"])


def test_erasing_a_participant_forgets_answers_that_may_name_them(workbench, project, tmp_path):
    unity_table(parts=["AnnSmith"]).to_csv(tmp_path / "log.csv", index=False)
    details = {"log": {"participant": "P01"}}
    mapping = {"head": "AnnSmith"}
    project.import_recordings(tmp_path / "log.csv", axes="unity", mapping=mapping, details=details)
    workbench("erase study P01 --for-good")
    files = [file for file in project.path.rglob("*") if file.is_file()]
    assert not [file for file in files if b"AnnSmith" in file.read_bytes()]


def test_a_plain_tables_axes_are_not_remembered(workbench, project, tmp_path):
    plain = unity_table("user.{part}.{kind}{axis}")
    plain.columns = plain.columns.str.replace(".pos", ".p").str.replace(".rot", ".q")
    for name in ("game", "export"):
        plain.to_csv(tmp_path / f"{name}.csv", index=False)
    workbench("import study game.csv --axes unity")
    assert "read as OpenXR axes" in workbench("import study export.csv").out


def test_labels_that_are_given_as_a_log_are_named_as_such(workbench, request):
    file = request.config.rootpath / "tests/faults/boris_aggregated.tsv"
    assert "Import it as labels" in workbench("inspect --axes unity", file, status=1).err
