"""What the pages' kernels say and keep."""

import shutil
import subprocess
import sys

import pytest
from jupyter_client.manager import start_new_kernel

from tests.game_logs import unity_table
from tests.project.folders import database, traces
from tests.project.shortcuts import label_a_second
from tests.project.test_foreign_labels import annotation, eaf, tier
from tests.ui.asking import Refused, ask, drop, until
from workbench import Project
from workbench.ui import Compare, Import, Session, Teach
from workbench.ui.dashboard import Dashboard, RestorePage, dashboard

LOG = unity_table().assign(who="Zebedee").to_csv(index=False).encode()


def edit(session, start, end, value):
    changes = [{"start": start, "end": end, "value": value}]
    where = {"recording": "P1_S1", "actor": "user", "attitude": "engagement"}
    return ask(session, "edit", changes=changes, **where)


def test_an_edit_says_whose_labels_it_covers_unless_it_is_blind(project, opened):
    session = opened(Session(project, annotator="bo"))
    assert [edit(session, 0, 2, 1), edit(session, 2, 4, 0), edit(session, 2, 4, None)] == [
        [],
        ["example"],
        [],
    ]
    session.blind = "blind"
    assert edit(session, 10, 12, 0) == []


def test_a_blind_clear_on_the_page_spares_even_ones_own_hidden_labels(project, opened):
    session, before = opened(Session(project, annotator="example")), project.labels()
    session.blind = "blind"
    edit(session, 2, 8, 0)
    edit(session, 0, 30, None)
    assert project.labels().equals(before)


def test_blind_annotators_share_one_list_that_shows_no_name(project, opened):
    lists = []
    for annotator in ("ann", "bo"):
        session = opened(Session(project, annotator=annotator))
        session.blind = "blind"
        lists.append([(r["shown"], r["about"]) for r in session._overview["recordings"]])
        assert session.recording == session._overview["recordings"][0]["name"]
        edit(session, 0, 1, 0)
    assert lists[0] == lists[1] and "_S" not in str(lists) and "participant" not in str(lists)
    assert session._annotators["P1_S1"] == {"count": 3, "mine": True, "others": True}
    assert session._annotators["P2_S1"] == {"count": 1, "mine": False, "others": False}
    assert "Ann and ann differ only in case" in ask(session, "select", annotator="Ann")


def test_undo_tells_what_kind_of_step_it_took_back_and_all_of_its_spans(project, opened):
    session = opened(Session(project, annotator="me"))
    project.accept("P1_S1", "wary", [(12, 14, "low"), (20, 25, "high")], annotator="me")
    project.restore_labels("wary", 0, annotator="me")
    step = ask(session, "undo or redo", action="undo")
    assert (step["origin"], len(step["recordings"])) == ("restore", 6)
    step = ask(session, "undo or redo", action="undo")
    assert [step[key] for key in ("origin", "spans", "start", "end")] == ["accepted", 2, 12, 25]


def test_after_an_erasure_no_open_page_shows_or_gives_out_what_it_held(project, opened):
    project.train("engagement", recipe="head-angle")
    session = opened(Session(project))
    importing = opened(Import(session))
    logs, recording_list = importing._logs, importing._recording_list_state
    comparing, exports = opened(Compare(session))._compare_state, session._export_state
    drop(logs, "walk.csv", LOG)
    ask(logs, "find logs", mapping={"axes": "unity"})
    ask(recording_list, "export", ending="zip", recording=None)
    ask(comparing, "run", attitude="engagement", recipes=[], models=["draft-1"], by="participant")
    ask(exports, "export onnx", ticket="1", title="draft-1", axes="unity")
    ask(session._guide, "open", tool="history", ticket=1)
    until(lambda: logs.shown and recording_list.ready and comparing.results and exports.ready)
    until(lambda: session._guide.result)
    assert session.recording == "P1_S1" and traces(project, "Zebedee")

    Project.open(project.path).erase_participant("P1")
    assert not traces(project, "Zebedee")
    for state, action, details in (
        (recording_list, "fetch", {}),
        (comparing, "export", {"kind": "recordings"}),
        (exports, "fetch", {"file": 2}),
    ):
        with pytest.raises(Refused):
            ask(state, action, **details)
    until(lambda: (session._playback.motion or {}).get("name") == "P2_S1")
    assert not (logs.shown or logs.playback.motion or comparing.results or session._guide.result)
    assert "was erased" in logs.reading["problem"] and "was erased" in comparing.running["problem"]


def test_a_drop_that_a_killed_kernel_left_is_deleted_when_the_project_is_next_opened(
    project, opened
):
    script = (
        "import os, sys; from tests.ui.asking import drop; from workbench import Project\n"
        "from workbench.ui import Import\n"
        "drop(Import(Project.open(sys.argv[1]))._logs, 'left.csv', b'1'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, project.path], check=True)
    drop(opened(Import(project))._logs, "in use.csv", LOG)
    assert len(list(project.path.rglob("*.csv"))) == 2
    Project.open(project.path)
    assert [file.name for file in project.path.rglob("*.csv")] == ["in use.csv"]


def test_a_drop_goes_with_its_kernel_though_a_worker_process_holds_that_up(project, monkeypatch):
    """joblib's workers, which Compare starts, outlast the kernel's request that they end."""
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    code = (
        "import subprocess, sys; from tests.ui.asking import drop; from workbench import Project\n"
        "from workbench.ui import Import\n"
        f"page = Import(Project.open({str(project.path)!r})); drop(page._logs, 'a.csv', b'1')\n"
        "stubborn = 'import signal, time; signal.signal(15, signal.SIG_IGN); signal.signal(2, "
        "signal.SIG_IGN); print(flush=True); time.sleep(30)'\n"
        "subprocess.Popen([sys.executable, '-c', stubborn], stdout=-1).stdout.readline()"
    )
    kernel, client = start_new_kernel()
    try:
        assert client.execute_interactive(code)["content"]["status"] == "ok"
        assert list(project.path.rglob("a.csv"))
    finally:
        client.stop_channels()
        kernel.shutdown_wait_time = 2
        kernel.shutdown_kernel()
    assert not list(project.path.rglob("a.csv"))


def test_someone_whose_recordings_were_removed_can_be_chosen_for_erasing(project, opened):
    project.remove_recordings(["P1_S1", "P1_S2"])
    assert ask(opened(Import(project))._recording_list_state, "participants") == ["P1", "P2", "P3"]


@pytest.mark.parametrize(
    ("name", "media", "goes_to", "warns"),
    [
        ("P1_S1", "P2_S1", "P2_S1", True),
        ("P1_S1", "P7_S1", "P1_S1", True),
        ("P1_S1", "p1_s1_front", "P1_S1", False),
        ("coded", "P2_S1", "P2_S1", False),
    ],
)
def test_the_label_preview_says_where_spans_go_and_if_the_files_names_disagree(
    project, opened, name, media, goes_to, warns
):
    header = f'<HEADER><MEDIA_DESCRIPTOR MEDIA_URL="file:///videos/{media}.mp4"/></HEADER>'
    trust = tier("trust", annotation("a1", "high", 0, 1))
    labels = opened(Import(project))._labels
    drop(labels, f"{name}.eaf", eaf([0, 1000], trust, header).encode())
    ask(labels, "show")
    until(lambda: labels.shown)
    assert labels.shown["recordings"] == [(goes_to, 1)]
    assert any("disagree" in text for text in labels.shown["warnings"]) == warns


def test_the_history_of_models_says_whose_labels_each_saw_and_which_saw_the_erased(project, opened):
    project.train("engagement", recipe="head-angle", annotator="example")
    project.erase_participant("P1")
    project.train("engagement", recipe="head-angle")
    rows = ask(opened(Compare(project))._compare_state, "models", attitude="engagement")
    assert [(row["annotator"], row["saw_erased"]) for row in rows] == [
        (None, False),
        ("example", True),
    ]


def test_teach_reopens_the_character_who_was_taught_last(project, opened):
    first, second = project.teach("first", seed=1), project.teach("second", seed=1)
    for character in (second, first):
        character.rate(character.next(), 3)
    state = opened(Teach(project))._teach_state
    ask(state, "open")
    assert state.character["name"] == "first"


def test_an_open_page_and_a_new_one_both_offer_to_restore(project, opened, monkeypatch):
    monkeypatch.setenv("WORKBENCH_PROJECT", str(project.path))
    session = opened(Session(project))
    database(project).write_bytes(b"damaged" * 999)
    until(lambda: session._damaged and "workbench restore" in session._problem)
    page = opened(dashboard())
    assert isinstance(page, RestorePage)
    assert "Label edits lost: 0" in ask(page._requests, "restore")
    until(lambda: not session._damaged and not session._problem)
    assert isinstance(opened(dashboard()), Dashboard) and edit(session, 0, 1, 0) == ["example"]


def test_the_page_says_when_an_older_database_has_taken_the_projects_place(
    project, opened, tmp_path
):
    shutil.copy(database(project), tmp_path)
    label_a_second(project, annotator="me")
    session = opened(Session(project))
    shutil.copy(tmp_path / "project.sqlite", tmp_path / "arriving")
    (tmp_path / "arriving").replace(database(project))
    until(lambda: session._damaged and "replaced by an older one" in session._problem)

    reloaded = opened(Session(Project.open(project.path)))
    assert "1 more label edit and" in reloaded._problem and not reloaded._damaged
    until(lambda: not session._damaged)
