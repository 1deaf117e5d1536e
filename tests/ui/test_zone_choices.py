"""Zones as lanes of the timeline, and as inputs that are ticked in the Train panel."""

import numpy as np
import pytest

from tests.recordings import meeting, track, untracked
from tests.ui.asking import ask, press_train
from workbench import Project, WorkbenchError
from workbench.ui import Session

pytestmark = pytest.mark.usefixtures("unscored")
SQUARE = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)])


def test_a_zones_lanes_show_the_person_and_follow_edits_to_it(tmp_path, opened):
    project, time = Project.create(tmp_path / "walk"), np.arange(101) / 10
    head = track(101, np.column_stack([0 * time, 1.6 + 0 * time, 4.95 - time]))
    project.add_recordings([meeting(untracked(head, np.r_[80:90]))])
    project.add_attitude("waiting")
    project.add_zone("mat", SQUARE)
    names = ["in mat", "distance to mat", "looking at mat"]
    session = opened(Session(project))
    session.select(lanes=names)
    group = ask(session._playback, "offered lanes")[0]
    assert (group["title"], [name for name, _ in group["lanes"]]) == ("zones", names)

    inside, distance, looking = session._playback.lanes["shown"]
    assert [lane["spans"] for lane in (inside, looking)] == [[(4, 6, 2)], [(0, 4, 2)]]
    curve = np.frombuffer(distance["curve"], np.float32)[[0, 50, 70, 85]]
    np.testing.assert_allclose(curve, [3.95, 0, 1.05, np.nan], atol=1e-5)

    project.change_zone("mat", new_name="rug", corners=SQUARE + np.array([0, 2]))
    session.refresh()
    assert session.lanes == ("in rug", "distance to rug", "looking at rug")
    assert session._playback.lanes["shown"][0]["spans"] == [(2, 4, 2)]
    with pytest.raises(WorkbenchError, match="Did you mean 'in rug'"):
        session.select(lanes="in rugs")
    project.remove_zone("rug")
    session.refresh()
    assert session.lanes == ()


def test_a_ticked_zone_is_remembered_and_train_uses_it_as_it_is_now(project, opened):
    project.add_zone("mat", SQUARE)
    state = opened(Session(project, attitude="engagement"))._train_state
    assert ask(state, "offered inputs")["zones"] == ["mat"]
    ask(state, "choose input", zone=["mat", True])
    ask(state, "choose input", base="derived")
    ask(state, "adjust choice", features=f"{state.choice.features} without in zone mat")
    session = opened(Session(Project.open(project.path), attitude="engagement"))
    assert press_train(session).zones == project.zones
    assert session._model["features"] == "derived with zone mat without in zone mat"

    project.change_zone("mat", new_name="rug", corners=2 * SQUARE)
    session.refresh()
    assert session._train_state.unusual[1:] == ["Zone: rug", "Without in zone rug"]
    assert not session._model["current"]
    assert session._model["zoneChanges"] == [
        "The zone rug has changed since the model was trained."
    ]
    assert press_train(session).zones == project.zones and session._model["current"]

    ask(session._train_state, "choose input", zone=["rug", True])
    project.remove_zone("rug")
    session.refresh()
    removed = "Zone rug was removed, so training leaves it out"
    assert session._train_state.unusual[1] == removed
    assert press_train(session).features == "derived"
    ask(session._train_state, "clear choice", text=removed)
    assert session._train_state.unusual == ["Features: derived"]
