import json
import zipfile

import pytest

from tests.recordings import meeting, track
from tests.ui.asking import ask
from tests.world.generated_rigs import write_rig
from workbench import Project, WorkbenchError
from workbench.project.world.avatars import avatar_of
from workbench.ui import Session
from workbench.world import avatar as limits


@pytest.fixture
def project(tmp_path):
    project = Project.create(tmp_path / "study")
    project.add_recordings([meeting(track(20, [0, 1.6, 2]))])
    return project


@pytest.fixture
def model(tmp_path):
    return lambda name="waiter", **style: write_rig(tmp_path / f"{name}.glb", **style)


def actors(project):
    return {name: avatar.actors for name, avatar in project.avatars.items()}


def test_an_actor_has_one_avatar_and_an_audience_several(project, model):
    project.set_avatar(model())
    assert avatar_of(project._stores, "user") is None
    project.set_avatar(model("guest", legs=0.9), ["people", "audience"])
    project.set_avatar(model(), "audience")
    assert actors(project) == {"guest": ("people", "audience"), "waiter": ("character", "audience")}
    assert [avatar_of(project._stores, one).name for one in ("user", "partner")] == ["guest"] * 2

    project.change_avatar("guest", actors=["character", "user"])
    assert actors(project) == {"guest": ("character", "user"), "waiter": ("audience",)}
    project.remove_avatar("guest")
    assert avatar_of(project._stores) is None
    assert len([*(project.path / "assets").iterdir()]) == 1


def test_corrections_and_height_outlast_a_new_export_and_a_pack(project, model, tmp_path):
    project.set_avatar(model(), bones={"LeftHand": "mixamorig1:LeftHandMiddle1"}, height=1.5)
    project.change_avatar(bones={"neck": None})
    project.set_avatar(model(legs=0.9)).read()
    (tmp_path / "waiter.glb").unlink()
    project.pack(tmp_path / "study.zip")
    zipfile.ZipFile(tmp_path / "study.zip").extractall(tmp_path / "copy")
    copy = Project.open(next((tmp_path / "copy").rglob("assets")).parent)

    [avatar] = copy.avatars.values()
    assert (avatar.height, avatar.bone_names["left_hand"]) == (1.5, "mixamorig1:LeftHandMiddle1")
    assert "neck" not in avatar.bones
    avatar = copy.change_avatar(bones="auto", height="auto")
    assert (avatar.height, avatar.bone_names["left_hand"]) == (None, "mixamorig1:LeftHand")


def test_a_model_that_is_not_matched_is_kept_for_correcting(project, model, caplog):
    avatar = project.set_avatar(model(naming="none", quirks={"flat"}))
    assert avatar.missing == ("hips", "head", "left_upper_arm", "right_upper_arm")
    assert avatar.rig is None
    assert "No bone was found for: " in caplog.text
    fixed = project.change_avatar(
        bones={"hips": 1, "head": 6, "left_upper_arm": 9, "right_upper_arm": 33}
    )
    assert (fixed.missing, fixed.problem) == ((), "")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"actor": "charater"}, "Did you mean 'character'"),
        ({"bones": {"left_hnad": 3}}, "Did you mean 'left_hand'"),
        ({"bones": {"head": "mixamorig:Head"}}, "Did you mean 'mixamorig1:Head'"),
        ({"bones": {"head": 3, "neck": 3}}, "two bones"),
        ({"bones": ["head"]}, "Give bones such as"),
        ({"height": 175}, "from 0.3 to 5 metres"),
    ],
)
def test_bad_options_are_explained_and_store_nothing(project, model, options, message):
    with pytest.raises(WorkbenchError, match=message):
        project.set_avatar(model(), **options)
    assert not project.avatars


def test_a_model_with_too_many_bones_is_refused(project, model, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BONES", 50)
    with pytest.raises(WorkbenchError, match="56 bones and other nodes, and the limit"):
        project.set_avatar(model())


def test_the_workbenchs_own_clips_make_an_avatar(project, tmp_path):
    project.teach("shy").export(tmp_path / "shy.glb")
    avatar = project.set_avatar(tmp_path / "shy.glb")
    assert (len(avatar.bones), avatar.notes) == (54, ())
    assert avatar.bone_names["left_thumb_1"] == "LeftThumbMetacarpal"


def test_real_models_are_matched_or_explained(project, real_data):
    for file, message in {
        "characters/model-human.glb": "is not rigged",
        "vrm/skeleton-only.vrm": "has a skeleton but no skin",
    }.items():
        with pytest.raises(WorkbenchError, match=message):
            project.set_avatar(real_data / "assets" / file)
    zombie = project.set_avatar(real_data / "assets/characters/human-zombie.glb")
    assert (zombie.bone_names["right_lower_leg"], zombie.notes) == ("calf_r", ())
    soldier = project.set_avatar(real_data / "assets/kenney/character-soldier.glb")
    assert (soldier.bone_names["left_upper_arm"], soldier.problem) == ("arm-left", "")
    assert "no knees" in soldier.notes[0]


def test_a_kernel_builds_an_avatar_once_and_survives_its_loss(project, model):
    project.set_avatar(model())
    project.set_avatar(model("listener", legs=0.9), "audience")
    sessions = [Session(project), Session(project)]
    first, second = (session._playback.avatars for session in sessions)
    [sent] = first.avatars
    assert second.avatars[0].model is sent.model
    json.dumps(first.get_state("avatars"), allow_nan=False)

    project.change_avatar("waiter", height=1.2)
    sessions[0].refresh()
    assert (first.avatars[0].height, first.avatars[0].model is sent.model) == (1.2, True)
    ask(first, "show audience")
    assert [one.name for one in first.avatars] == ["waiter", "listener"]

    (project.path / "assets" / project.avatars["listener"].file).unlink()
    project.change_avatar("waiter", height=1.3)
    sessions[0].refresh()
    assert [one.name for one in first.avatars] == ["waiter"]
    assert "avatar listener is missing" in sessions[0]._problem
    for session in sessions:
        session.close()
