"""What every runtime's detector does with odd clocks, odd names and files that are not right."""

import json

import pytest

from benchmarks.cafe import ATTITUDE
from tests.runtimes.scripts import commands_of, moments_of
from tests.runtimes.studies import excerpt
from workbench import Score, Trigger
from workbench.games.model_file import checksum
from workbench.motion.axes import AXES

HEAD = (0, 1.6, 0, 0, 0, 0, 1)
SCORE = Score("trust", "high", gain=0, loss=0, start=3)


@pytest.fixture(scope="module")
def always_on(studies):
    """A file whose trigger fires on everyone's first frame, and is never released by itself."""
    return studies.file_of(studies.quick, rules=(SCORE, Trigger("on", "trust", 1)))


@pytest.fixture(scope="module")
def moments(studies):
    return moments_of(excerpt(studies.visit, 3), AXES["unity"])


def probabilities(lines):
    return [line[2] for line in lines["reading"]]


def test_the_latest_answers_can_be_asked_for(engine, always_on, moments):
    asking = [("ask", "user", "trust"), ("ask", "user", "on"), ("ask", "nobody", "on")]
    lines = engine.play([("detector", always_on), *commands_of(moments), *asking])
    _, _, probability, value, _ = lines["reading"][-1]
    expected = [(probability, value, 3, 0), (probability, value, 0, 1), (0, "", 0, 0)]
    assert lines["ask"] == [pytest.approx(one, abs=1e-6) for one in expected]


def test_a_pause_in_which_the_clock_stands_still_changes_nothing(engine, always_on, moments):
    paused = [(moments[9][0], {"user.head": (5, 5, 5, 0, 1, 0, 0), "user.torso": HEAD})] * 3
    plain = engine.play([("detector", always_on), *commands_of(moments)])
    script = commands_of([*moments[:10], *paused, *moments[10:]])
    assert engine.play([("detector", always_on), *script]) == plain


@pytest.mark.parametrize(
    ("between", "later"), [([], -50), ([("reset",)], 3.33), ([("forget-after", 20)], 40)]
)
def test_everyone_starts_afresh_with_a_new_clock_or_after_a_long_pause(
    engine, always_on, moments, between, later
):
    again = commands_of([(time + later, given) for time, given in moments])
    lines = engine.play([("detector", always_on), *commands_of(moments), *between, *again])
    found = probabilities(lines)
    assert found[len(found) // 2 :] == pytest.approx(found[: len(found) // 2], abs=1e-5)
    assert [line[1] for line in lines["trigger"]] == pytest.approx([0, later])
    assert len(lines["release"]) == 1


def test_someone_who_has_left_is_untracked_and_then_forgotten(engine, always_on):
    moments = [
        (n / 10, {"ann.head": HEAD} | ({"bo.head": HEAD} if n < 5 else {})) for n in range(40)
    ]
    lines = engine.play([("detector", always_on), ("forget-after", 1.95), *commands_of(moments)])
    values = [line[3] for line in lines["reading"] if line[0] == "bo"]
    assert [bool(value) for value in values] == [True] * 5 + [False] * 19
    assert [line[::2] for line in lines["release"]] == [("bo", "on")]


def test_texts_and_events_are_channels(engine, studies):
    model = studies.signals.train(ATTITUDE, signals=["looked_at", "event:bell v1_2 rung"])
    file = studies.file_of(model, rules=(SCORE, Trigger("bell v1.2 rung", "trust", 1)))

    def answers(*commands, at=1):
        script = [("detector", file)]
        for n in range(12):
            script += [
                *(commands if n == at else ()),
                *commands_of([(n / 30, {"user.head": HEAD})]),
            ]
        return probabilities(engine.play(script))

    as_channels = answers(
        ("channel", "user.looked_at=waiter", 1), ("channel", "user.event:bell v1_2 rung", 1)
    )
    assert as_channels != pytest.approx(answers(), abs=1e-3)
    assert as_channels == answers(
        ("text", "user.looked_at", " waiter "), ("event", "user", "bell  v1.2 rung")
    )
    # What a listener sets belongs to the next moment.
    assert answers(("echo",), at=0) == answers(("event", "user", "bell v1.2 rung")) != answers()


def test_bad_calls_are_refused_and_the_detector_goes_on(engine, always_on, moments):
    crowd = [("part", f"p{n}.head", *HEAD) for n in range(33)]
    leaving = [("forget", f"p{n}") for n in range(32)]
    bad = [("part", "head", *HEAD), ("advance", "nan"), *crowd, *leaving]
    lines = engine.play([("detector", always_on), *bad, *commands_of(moments)])
    name, time, people = (line[0] for line in lines.pop("error"))
    assert "user.head" in name and "seconds" in time and "32 people" in people
    assert lines == engine.play([("detector", always_on), *commands_of(moments)])


def test_a_file_that_is_damaged_or_newer_is_refused_with_the_reason(engine, always_on, tmp_path):
    text = always_on.read_text()
    content, changed_weight = json.loads(text), json.loads(text)
    next(s for s in changed_weight["program"]["steps"] if "numbers" in s)["numbers"][0] += 0.01
    files = [
        (text[: len(text) // 2], "damaged"),
        ("", "damaged"),
        ("[" * 5000, "damaged"),
        (json.dumps(changed_weight), "damaged"),
        (text.replace('"head"', '"heat"', 1), "damaged"),
        (json.dumps({key: x for key, x in content.items() if key != "program"}), "damaged"),
        (json.dumps({key: x for key, x in content.items() if key != "checksum"}), "damaged"),
        (json.dumps(content | {"rate": None}), "damaged"),
        (json.dumps(content | {"version": 2, "program": "other"}), "newer"),
        ('{"format": 1, "policy": []}', "not a detector"),
        ("[1, 2]", "not a detector"),
    ]
    for number, (given, _) in enumerate(files):
        (tmp_path / f"{number}.json").write_text(given)
    lines = engine.play([("detector", tmp_path / f"{n}.json") for n in range(len(files))])
    for (message,), (_, reason) in zip(lines["error"], files, strict=True):
        assert reason in message


def test_a_file_that_a_tool_has_laid_out_again_still_loads(engine, studies, tmp_path):
    rules = (Trigger('café "ouvert" \\ 😀', "high"),)
    content = json.loads(studies.file_of(studies.quick, rules=rules).read_text("utf-8"))
    spaced = json.dumps(content, indent=2, sort_keys=True, ensure_ascii=False)
    (tmp_path / "a.json").write_bytes(spaced.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "b.json").write_text(json.dumps(content).replace("\\ud83d\\ude00", "\\u263a"))
    lines = engine.play([("self-test", tmp_path / name) for name in ("a.json", "b.json")])
    assert [line[0] for line in lines["self-test"]] == [1, 1], lines


def test_the_self_test_fails_where_the_answers_differ(engine, always_on, tmp_path):
    content = json.loads(always_on.read_text())
    del content["checksum"]
    content["self_test"]["moments"][20]["answers"][1] += 0.01
    (tmp_path / "a.json").write_text(json.dumps(content | {"checksum": checksum(content)}))
    [(passed, message)] = engine.play([("self-test", tmp_path / "a.json")])["self-test"]
    assert not passed and "2.5 s" in message
