import re

import numpy as np
import onnxruntime
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.recordings import meeting, small_project, track, wandering
from workbench import WorkbenchError, feature_set, register_features
from workbench.features import registry
from workbench.features.cues import cues_of, describe_cue, display_name
from workbench.features.onnx_step import features_step


@pytest.fixture(autouse=True)
def forget_registrations(monkeypatch):
    monkeypatch.setattr(registry, "_SETS", dict(registry._SETS))


def crouch(scene):
    return {"crouch": scene.average(scene.user.height - scene.user.head.position[:, 1:2], 1)}


def test_a_users_feature_is_computed_and_exported():
    features = register_features("crouching", crouch)
    assert_allclose(
        feature_set("crouching").of(meeting(track(9, (0, 1.15, 0))), 10), 0.5, rtol=1e-4
    )

    session = onnxruntime.InferenceSession(features_step(features, 10).SerializeToString())
    poses = np.float32([[{"user.head.py": 1.15}.get(column, 0) for column in features.columns]])
    state = np.zeros((1, features.state_size), dtype=np.float32)
    assert_allclose(session.run(["features"], {"poses": poses, "state_in": state}), 0.5, rtol=1e-4)


def test_a_users_feature_can_extend_ours_and_be_trained_on(tmp_path):
    features = register_features("social and crouch", crouch, extends="social")
    assert_array_equal(
        features.of(wandering(), 10)[:, :-1], feature_set("social").of(wandering(), 10)
    )
    model = small_project(tmp_path).train("engagement", features="social and crouch")
    assert model.feature_names == (*feature_set("social").names, "crouch")


def test_a_model_refuses_features_that_have_changed_since_it_was_trained(tmp_path):
    project = small_project(tmp_path)
    register_features("mine", crouch)
    model = project.train("engagement", features="mine")
    register_features("mine", lambda scene: {"trigger": scene.user.trigger})
    with pytest.raises(WorkbenchError, match="have changed"):
        model.predict(project.recordings["P1_S1"])


@pytest.mark.parametrize(
    ("name", "compute", "extends", "message"),
    [
        ("social", crouch, None, "built in"),
        ("mine", crouch, "socail", "Did you mean 'social'"),
        ("mine", lambda scene: scene.user.height, None, "must return a dict"),
        ("mine", lambda scene: {"where": scene.user.head.position}, None, r"\[frames, 1\]"),
        ("mine", lambda scene: {"trigger": scene.user.trigger}, "derived", "already has"),
    ],
)
def test_a_mistaken_feature_is_refused_when_it_is_registered(name, compute, extends, message):
    with pytest.raises(WorkbenchError, match=message):
        register_features(name, compute, extends=extends)


def test_nothing_shown_for_a_built_in_feature_or_cue_says_she():
    names = feature_set("social").names
    cues = cues_of(names)
    states = [describe_cue(cue, dict.fromkeys(names, x)) for cue in cues for x in (-1.0, 1.0)]
    shown = [*map(display_name, [*names, *cues]), *states]
    assert not re.search(r"\b(she|her|hers)\b", " ".join(shown))
    assert display_name("her cues without her attention, speech") == (
        "her cues without the character's attention, speech"
    )


@pytest.mark.parametrize("cue", ["facing her", "facing the character"])
def test_a_cue_is_switched_off_by_its_stored_name_or_the_one_that_is_shown(cue):
    features = feature_set(f"social without {cue}")
    assert features.name == registry.name_without("social", cue) == "social without facing her"
    assert not features.of(wandering(), 10)[:, features.names.index("looking at her")].any()


def test_a_feature_that_is_not_a_number_is_named():
    features = register_features("mine", lambda scene: {"odd": scene.user.height * np.nan})
    with pytest.raises(WorkbenchError, match="'odd' is not a number everywhere in wandering"):
        features.of(wandering(), 10)


def test_a_feature_that_cannot_be_exported_says_why():
    features = register_features("mine", lambda scene: {"floor": np.floor(scene.user.height)})
    with pytest.raises(WorkbenchError, match=r"cannot be exported: it uses numpy\.floor"):
        features_step(features, 10)


def test_a_model_refuses_a_feature_whose_formula_has_changed_but_not_a_cell_run_again(tmp_path):
    project = small_project(tmp_path)
    register_features("mine", crouch, extends="derived")
    model = project.train("engagement", features="mine")
    register_features("mine", lambda scene: crouch(scene), extends="derived")
    assert len(model.predict(project.recordings["P1_S1"])) == 300
    register_features("mine", lambda s: {"crouch": 1.01 * crouch(s)["crouch"]}, extends="derived")
    with pytest.raises(WorkbenchError, match="have changed"):
        model.predict(project.recordings["P1_S1"])
    assert project.train("engagement", start_from=model).parent is None

    del registry._SETS["mine"]
    with pytest.raises(WorkbenchError, match="registered in a notebook"):
        project.predict(model)


def rolling_height(scene):
    height = pd.DataFrame(scene.user.head.position[:, 1:2])
    return {
        "fine": scene.user.trigger * 2,
        "rolled": height.rolling(5, min_periods=1).mean().values,
    }


def test_a_feature_with_a_memory_of_its_own_is_named_at_every_step(tmp_path, caplog):
    project = small_project(tmp_path / "project")
    register_features("mine", rolling_height, extends="derived")
    model = project.train("engagement", features="mine")
    with pytest.raises(WorkbenchError, match="cannot be exported") as refusal:
        project.export_model(model, tmp_path / "a.onnx")
    for text in (caplog.text, " ".join(model.notes), str(refusal.value)):
        assert re.search(r"read other frames directly.*does: 'rolled'\.", text)


@pytest.mark.parametrize("name", ["social", "derived", "raw", "cues"])
def test_no_built_in_feature_is_suspected_of_that(name):
    assert feature_set(name).notes == ()


@pytest.mark.parametrize(
    ("compute", "message"),
    [
        (lambda s: {"x": s.user.channel("heart_rat")}, "'heart_rat'. Did you mean 'heart_rate'"),
        (lambda s: {"x": s.character.channel("heart_rate")}, "no channel of the character"),
        (lambda s: {"x": s.user.part("haed").tracked}, "'haed'. Did you mean 'head'"),
    ],
)
def test_a_channel_or_part_that_no_recording_has_is_named(tmp_path, compute, message, caplog):
    project = small_project(tmp_path)
    project.add_recordings(meeting(track(20), channels={"heart_rate": np.full(20, 70.0)}))
    register_features("mine", compute, extends="derived")
    for use in (
        lambda: project.train("engagement", features="mine"),
        lambda: project.compare("engagement", features="mine"),
        lambda: project.feature_table(features="mine"),
    ):
        with pytest.raises(WorkbenchError, match=message):
            use()
    assert not project.features("P1_S1", "mine")[:, -1].any() and re.search(message, caplog.text)
    register_features("mine", lambda s: {"x": s.user.channel("Heart_Rate")})
    assert project.feature_table(features="mine").x.max() == 70


def test_a_change_needs_only_the_values():
    features = register_features("mine", lambda s: {"x": s.change(s.user.head.position[:, :1])})
    walking = meeting(track(5, [(0.2 * n + 1, 1.6, 0) for n in range(5)]))
    assert_allclose(features.of(walking, 10)[:, 0], [0, 2, 2, 2, 2], atol=1e-5)


@pytest.mark.parametrize(
    ("compute", "message"),
    [
        (lambda s: {"x": s.user.haed}, r"'mine' failed, in <lambda>\(\) at line \d+.*'haed'"),
        (
            lambda s: {"x": s.average(s.user.head.position[:, 1], 2)},
            r"Pick a column with x\[:, 1:2",
        ),
    ],
)
def test_an_error_in_a_features_code_says_where_it_is(compute, message):
    with pytest.raises(WorkbenchError, match=message):
        register_features("mine", compute)
