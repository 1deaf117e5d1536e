"""The browser's declarations are current, and real messages keep to them.

`ask` checks each result against its type, and conftest.py checks each value of a trait.
"""

import json

from tests.game_logs import unity_table
from tests.ui.asking import ask, drop, until
from tests.ui.contract import COMMAND, DECLARATIONS, declarations, mismatches
from workbench.ui import Audience, Compare, Crowd, Import, Live, Record, Replay, Session, Teach
from workbench.ui.state.shown_labels import AnnotatorCount


def test_the_browsers_declarations_are_current(project, opened):
    opened(Replay(opened(Session(project))))  # A view that is open must not change them.
    is_current = DECLARATIONS.read_text(encoding="utf-8") == declarations()
    assert is_current, f"messages.d.ts is stale. Run `{COMMAND}`, then `npm run types` in widgets/."


def test_a_renamed_or_retyped_field_is_a_mismatch():
    def check(**fields):
        return mismatches([{"mine": True, "others": False, **fields}], list[AnnotatorCount], "x")

    assert check(count=1, undeclared=2) == []
    assert check(total=1) == ["x.0 lacks ['count']"]
    assert "x.0.count is '1'" in check(count="1")[0]


def finished(state, trait):
    until(lambda: not getattr(state, trait)["busy"])
    assert "problem" not in getattr(state, trait)


def test_training_and_scoring_keep_to_their_types(project, opened):
    session = opened(Session(project, recipe="head-angle"))
    session.select(lanes="distance")
    ask(session, "train")
    assert session.wait(60)
    assert (
        session._model["now"]
        and session._playback.lanes["shown"]
        and session._train_state.scoring["rows"]
    )


def test_what_a_page_is_sent_can_be_written_as_json(project, opened):
    session = opened(Session(project))
    for page in (Audience, Compare, Crowd, Import, Live, Record, Teach):
        for state in [session, *opened(page(session))._owned]:
            json.dumps(state.get_state(), default=lambda data: len(bytes.hex(data)))
    assert session.get_state()["_model"] == {}


def test_the_compare_page_keeps_to_its_types(project, opened):
    title = project.train("engagement", recipe="head-angle").title
    project.label("P1_S1", "engagement", 0, 9, None)
    state = opened(Compare(project))._compare_state
    ask(state, "run", attitude="engagement", recipes=[], models=[title], by="participant")
    ask(state, "rescore", attitude="engagement")
    finished(state, "running")
    finished(state, "rescoring")
    name = state.results["rows"][0]["name"]
    assert ask(state, "matrices") and state.scores["rows"]
    assert ask(state, "moments", name=name, label=0, answer=0)["moments"]
    assert ask(state, "changes", old=title, new=None)["moments"]


def test_the_guide_keeps_to_its_types(project, opened):
    project.train("engagement", recipe="head-angle")
    project.label("P1_S1", "engagement", 10, 30, None)
    guide = opened(Session(project))._guide
    tools = {"finish": {}, "similar": {"start": 0, "end": 3}, "why": {"time": 2}, "matters": {}}
    for tool, times in tools.items():
        ask(guide, "open", tool=tool, ticket=1, **times)
        finished(guide, "working")
    guide._session.select(attitude="wary")
    ask(guide, "queue", seconds=3)
    finished(guide, "working")
    assert guide.clips and guide.upcoming


def test_the_import_page_keeps_to_its_types(project, opened):
    page = opened(Import(project))
    drop(page._logs, "walk.csv", unity_table().to_csv(index=False).encode())
    ask(page._logs, "find logs", mapping={})
    finished(page._logs, "reading")
    assert page._logs.shown["questions"] and page._logs.shown["guesses"]
    ask(page._logs, "import", mapping={"axes": "unity"}, details={}, skip=[], replacing=False)
    finished(page._logs, "importing")
    assert page._logs.report["first"] == "walk"
    assert ask(page._recording_list_state, "erase", participant="P1", dry_run=True)["recordings"]


def test_the_record_and_live_pages_keep_to_their_types(project, opened):
    title = project.train("engagement", recipe="head-angle").title
    state = opened(Record(project))._record_state
    scenario = ask(state, "options")["scenarios"][0]
    spot = ask(state, "plan", scenario=scenario)["spots"][0]["name"]
    assert ask(state, "open", scenario=scenario, spot=spot, participant="P9", model=title)[
        "detects"
    ]
    state = opened(Live(project))._model_state
    rules = [{"kind": kind, "name": kind, "when": "high"} for kind in ("trigger", "score")]
    ask(state, "triggers", attitude="engagement", rules=rules)
    assert len(ask(state, "describe")["rules"]) == 2


def test_the_characters_pages_keep_to_their_types(project, opened):
    crowd = opened(Crowd(project))._crowd_state
    choice = {"recording": "P1_S1", "scorer": crowd.presets["equal"], "style": {}}
    ask(crowd, "gaze", **choice)
    assert crowd.gaze["looks"] and ask(crowd, "what if", time=2, moves={}, **choice)["scores"]
    teach = opened(Teach(project))._teach_state
    ask(teach, "open")
    assert (
        ask(teach, "next")
        and ask(teach, "start performance", rival=None, held={})
        and ask(teach, "perform")
    )
    audience = opened(Audience(project))._audience_state
    assert ask(audience, "step", silent=False, speaker=[])["poses"]
    assert ask(audience, "cause event", event="door", place=None, time=0)
