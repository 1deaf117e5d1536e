import json

import pytest

from tests.ui.asking import Refused, ask, until
from workbench.errors import InputError
from workbench.games import web_example
from workbench.ui import Session


def test_the_model_that_was_named_is_exported_and_blind_mode_hides_it(project, opened):
    first = project.train("engagement", recipe="head-angle")
    project.train("engagement", recipe="head-angle")
    session = opened(Session(project))
    state = session._export_state
    ask(state, "export onnx", ticket="mine", title=first.title, axes="unreal")
    until(lambda: state.ready)
    card = ask(state, "fetch", file=1).decode()
    assert state.latest["ticket"] == "mine" and "draft-1" in card and "draft-2" not in card
    session.blind = "blind"
    with pytest.raises(Refused, match="hidden while you label blind"):
        ask(state, "fetch", file=1)


def test_a_refused_export_shows_its_reason_and_gives_no_files(project, opened, monkeypatch):
    def refuse(*arguments, **options):
        raise InputError("The runtimes cannot run this model.")

    monkeypatch.setattr(type(project), "export_package", refuse)
    state = opened(Session(project))._export_state
    ask(state, "export package", ticket="1", title=None, engine="godot")
    until(lambda: not state.exporting["busy"])
    assert state.exporting["problem"] == "The runtimes cannot run this model."
    assert not state.ready


@pytest.mark.parametrize(("limit", "most"), [("MAX_SECONDS", 2), ("MAX_NUMBERS", 900)])
def test_the_web_example_gets_only_the_start_of_a_long_recording(
    project, opened, monkeypatch, limit, most
):
    monkeypatch.setattr(web_example, limit, most)
    model = project.train("engagement", recipe="head-angle")
    state = opened(Session(project))._export_state
    ask(state, "try example", ticket="1", title=model.title, recording="P2_S1", actor="user")
    until(lambda: state.ready)
    replay = ask(state, "fetch", file=1)
    end = 4 + int.from_bytes(replay[:4], "little")
    header, numbers = json.loads(replay[4:end]), len(replay[end:]) // 4
    assert header["name"] == "P2_S1" and header["isCut"]
    assert 0.9 * most < (header["times"][-1] if limit == "MAX_SECONDS" else numbers) <= most
