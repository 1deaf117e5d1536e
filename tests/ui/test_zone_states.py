"""What the replay and the Zones tab are sent of zones, trails and heatmaps."""

import numpy as np
import pytest

from tests.gltf_files import closed_room
from tests.ui.asking import Refused, ask, until
from workbench.ui import Session
from workbench.ui.pages.import_.zone_import_state import ZoneImportState

SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, 1)]


def drawn(state, key, **changes):
    choice = {"trails": False, "heat": "stood", "recording": "P1_S1", "all": False}
    ask(state, "draw", key=key, choice=choice | {"attitude": None, "value": None} | changes)
    until(lambda: not state.status["busy"])
    return state.heatmap


def test_a_heatmap_is_of_the_chosen_recordings_and_labels_until_an_erasure(
    project, opened, tmp_path
):
    project.set_level(closed_room().save(tmp_path / "cafe.glb"), recordings="P3_S2")
    session = opened(Session(project))
    state = session._playback.zones
    assert state.heatmap is None and state.zones == []

    high = {"all": True, "attitude": "wary", "value": 1}
    packed = drawn(state, "first", **high)
    assert (packed["key"], packed["recordings"], packed["elsewhere"]) == ("first", 5, 1)
    assert np.frombuffer(packed["tileSeconds"], np.float32).sum() == pytest.approx(25)
    project.label("P2_S1", "wary", 20, 23, "high")
    assert drawn(state, "second", **high)["seconds"] == 28
    looked = drawn(state, "third", heat="looked", recording="P3_S2")
    assert dict(looked["targets"]).keys() == {"level", "character"} and not looked["segments"]

    drawn(state, "gone", recording="P9")
    assert "P1" not in state.status["problem"]
    project.erase_participant("P2")
    session.refresh()
    assert state.heatmap is None and not state._survey._points


def test_the_table_adds_up_recordings_and_its_file_is_safe_and_kept_from_blind_mode(
    project, opened
):
    session = opened(Session(project))
    tab = opened(ZoneImportState(session))
    assert ask(tab, "add", name=" =1+1 ", corners=SQUARE, heights=None) == "=1+1"
    assert [zone["name"] for zone in session._playback.zones.zones] == ["=1+1"]
    ask(tab, "measure", key="all", recording=None, attitude="wary")
    until(lambda: tab.totals)
    inside = {row["value"]: row["inside"] for row in tab.totals["rows"]}
    assert inside == pytest.approx({"low": 30, "high": 30, "(unlabelled)": 6 * 19.9})
    assert "P1_S1,user,'=1+1,low,5.0," in ask(tab, "csv").decode()

    session.blind = "blind"
    with pytest.raises(Refused, match="hidden in blind mode"):
        ask(tab, "csv")
    with pytest.raises(Refused, match="hidden in blind mode"):
        ask(tab, "measure", key="again", recording=None, attitude="wary")
    project.erase_participant("P2")
    tab.check_for_erasure()
    assert tab.totals is None
