import pytest

from tests.ui.asking import press_train
from workbench.ui import Session

ATTITUDE = "engagement"
pytestmark = pytest.mark.usefixtures("unscored")


@pytest.fixture
def session(project, opened):
    """A session whose model was corrected from 11 to 14 s, with no other label from 10 to 20 s."""
    session = opened(Session(project, recording="P1_S1", attitude=ATTITUDE))
    project.label("P1_S1", ATTITUDE, 10, 20, None)
    press_train(session)
    assert session._train_state.effect is None and not session._labels["agreed"]
    project.label("P1_S1", ATTITUDE, 11, 14, "low")
    press_train(session)
    return session


def test_the_effect_goes_with_its_model_and_is_found_by_another_tab(session, project, opened):
    shown = session._train_state.effect
    assert shown["text"] == project.correction_effect(session.model).text
    other = opened(Session(project, attitude=ATTITUDE))
    other._view_opened()
    assert other.wait(60) and other._train_state.effect == shown

    session.attitude = "wary"
    assert session._train_state.effect is None
    session.attitude = ATTITUDE
    assert session.wait(60) and session._train_state.effect == shown
    press_train(session)
    assert session._train_state.effect is None


def test_the_effect_follows_a_recording_that_is_renamed(session, project):
    name = session._train_state.effect["contradictions"][0].recording
    project.rename_recording(name, "renamed")
    session.refresh()
    assert session.wait(60)
    assert session._train_state.effect["contradictions"][0].recording == "renamed"


def test_what_is_only_remembered_is_marked_where_the_correction_is(session):
    marked = session._model["remembered"]
    assert sum(max(min(end, 14) - max(start, 11), 0) for start, end in marked) > 1.5


def test_weak_agreement_is_shown_beside_a_correction_but_is_no_label(session, project):
    agreed, spans = session._labels["agreed"], session._labels["spans"]
    assert {row["value"] for row in agreed} == {0, 1}
    assert not [
        row for row in agreed for s in spans if row["start"] < s["end"] and s["start"] < row["end"]
    ]
    project.undo()
    session.refresh()
    assert not session._labels["agreed"]


def test_blind_mode_is_sent_nothing_about_corrections(session):
    session.blind = "blind"
    session.recording = "P1_S1"
    assert session.wait(60)
    assert not (session._train_state.effect or session._model or session._labels["agreed"])
