import pytest

from tests.ui.asking import Refused, ask, until
from workbench.errors import InputError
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
