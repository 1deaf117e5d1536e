import pytest

from tests.ui.asking import Refused, ask, press_train, until
from workbench import Project
from workbench.ui import Crowd, Session

pytestmark = pytest.mark.usefixtures("unscored")
USUAL = {"recipe": "quick", "features": None, "settings": {}}


def test_choices_belong_to_one_attitude_are_saved_and_can_each_be_cleared(project, opened):
    session = opened(Session(project, attitude="engagement"))
    ask(session._train_state, "learn from", annotator="example")
    ask(
        session._train_state,
        "choose",
        recipe="quick",
        features="social without trigger",
        settings={"units": 4},
    )
    unusual = ["Trains on only example's labels", "Without trigger", "Units: 4"]
    assert session._train_state.unusual == unusual
    model = press_train(session)
    assert (model.annotator, model.features) == ("example", "social without trigger")

    session.select(attitude="wary")
    model = press_train(session)
    assert (model.annotator, model.features, session._train_state.unusual) == (None, "social", [])

    project.change_attitude("engagement", name="interest")
    reloaded = opened(Session(Project.open(project.path), attitude="interest"))
    for number, text in enumerate(unusual):
        assert reloaded._train_state.unusual == unusual[number:]
        ask(reloaded._train_state, "clear choice", text=text)
    model = press_train(reloaded)
    assert (model.annotator, model.features) == (None, "social")
    assert model.settings == project.models.latest("wary").settings


def test_what_train_takes_from_the_latest_model_is_shown_too(project, opened):
    project.train("engagement", features="derived", settings={"units": 4})
    assert opened(Session(project))._train_state.unusual == ["Features: derived", "Units: 4"]
    assert opened(Session(project, attitude="wary"))._train_state.unusual == []


def test_a_cue_is_shown_and_cleared_by_its_display_name(project, opened):
    session = opened(Session(project, features="social without facing her"))
    assert session._overview["displayNames"]["facing her"] == "facing the character"
    ask(session._train_state, "clear choice", text="Without facing the character")
    assert session._train_state.features == "social"


def test_the_crowd_page_does_not_change_how_the_label_page_trains(project, opened):
    session = opened(Session(project))
    crowd = opened(Crowd(session))._crowd_state
    ask(crowd, "save", name="by hand", weights=crowd.presets["equal"])
    session.refresh()
    assert session._model["current"] and session._train_state.unusual == []
    ask(crowd, "fit")
    until(lambda: not crowd.fitting["busy"])
    assert project.models.latest("engagement").recipe == "weighted-cues"
    assert press_train(session).recipe == "quick"


def test_training_on_someone_without_labels_says_so_until_the_choice_is_cleared(project, opened):
    session = opened(Session(project))
    ask(session._train_state, "learn from", annotator="wren")
    session.train()
    session.wait(60)
    assert "labels of wren, who has none for engagement" in session._train_state.training["problem"]
    ask(session._train_state, "clear choice", text=session._train_state.unusual[0])
    assert "problem" not in session._train_state.training
    with pytest.raises(Refused, match="no recipe called"):
        ask(session._train_state, "choose", **USUAL | {"recipe": "slow"})


@pytest.mark.parametrize("annotator", [None, "example", "majority"])
def test_a_new_model_is_current_with_a_test_set_and_on_one_annotators_labels(project, annotator):
    project.label("P1_S1", "engagement", 0, 30, None, annotator="example")
    project.label("P1_S1", "engagement", 0, 5, "high", annotator="bo", mark="test")
    project.label("P2_S1", "engagement", 0, 30, None, annotator="example")
    project.label("P2_S1", "engagement", 0, 5, "high", annotator="bo")
    model = project.train("engagement", recipe="head-angle", annotator=annotator)
    assert project.is_current(model)
    project.label("P3_S1", "engagement", 0, 1, "low", annotator="example")
    assert not project.is_current(model)


def test_a_restored_model_brings_back_whose_labels_it_learned_from(project, opened):
    session = opened(Session(project, attitude="wary"))
    own = project.train("wary", annotator="wren", recipe="majority")
    usual = project.train("wary", recipe="majority")
    for model in (own, usual):
        project.restore_model(model)
        session.refresh()
        assert press_train(session).annotator == model.annotator
