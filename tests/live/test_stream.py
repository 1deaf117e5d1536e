import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from tests.recordings import glancing, wandering
from workbench import Actor, Recording, Score, Stream, Track, Trigger, WorkbenchError
from workbench.detectors.decision import smoothed
from workbench.live.detector import Detector
from workbench.live.pose_buffer import PoseBuffer
from workbench.live.rows import RowMaker, rows_of
from workbench.live.trigger_evaluator import TriggerEvaluator
from workbench.motion.axes import AXES
from workbench.motion.resampling import Resampler

HEAD = [0, 1.6, 0, 0, 0, 0, 1]


def readings(stream, recording, frames=slice(None)):
    rows = recording.to_frame().to_dict("records")[frames]
    return [reading for row in rows for reading in stream.push(row["time"], row)]


@settings(max_examples=40)
@given(
    st.integers(0, 9999),
    st.sampled_from([1, 4, 10, 30, 90, 500]),
    st.sampled_from([2, 10, 30]),
    st.floats(0, 0.9),
)
def test_a_pose_buffer_resamples_as_training_does(seed, own_rate, rate, lost):
    random = np.random.default_rng(seed)
    steps = random.uniform(0.9, 1.1, 149) / own_rate
    steps[random.integers(20, 149, 3)] = random.choice([0.3, 0.7, 5], 3)
    time = np.concatenate([[0], steps.cumsum()])
    position, rotation, level = (random.normal(size=(150, n)) for n in (3, 4, 1))
    for data in (position, rotation, level):
        data[random.random(150) < lost] = np.nan
    actor = Actor({"head": Track(position, rotation)}, {"Grip_Trigger": level[:, 0]})
    recording = Recording("noise", time, {"user": actor})
    resampler = Resampler(recording, rate)
    expected = np.column_stack(
        [resampler.track(actor.parts["head"]).poses, resampler.channel(level[:, 0])]
    )

    buffer, make, found = PoseBuffer(), RowMaker(AXES["openxr"]), []
    for moment, actors in rows_of(recording):
        buffer.add(moment, make(actors["user"]))
        while len(found) < len(expected) and resampler.times[len(found)] <= moment + 1e-6:
            at = buffer.at(resampler.times[len(found)], rate, ["head", "trigger"])
            found.append([*at.get("head", [0] * 7), *at.get("trigger", [0])])
    # Below 6 Hz the longest gap depends on the usual step, which a stream can only estimate.
    unlike = ~np.isclose(found, np.nan_to_num(expected), atol=1e-6).all(axis=1)
    assert unlike.mean() <= (0.2 if own_rate < 6 else 0)


def test_several_people_get_their_own_answers_smoothed_and_averaged(model):
    recording = glancing("two", people=("ana", "bo"))
    said, expected = readings(Stream(model, window=2), recording), model.predict(recording)
    for actor, own in expected.groupby("actor"):
        its = [reading for reading in said if reading.actor == actor]
        assert_allclose([r.time for r in its], own.time)
        assert_allclose([r.probability for r in its], own.probability, atol=1e-3)
        assert_allclose([r.average for r in its], own.probability.rolling(20, 1).mean(), atol=1e-3)
        centred = smoothed((own.value == "high").to_numpy(int), 2, 10)
        assert [r.value == "high" for r in its[4:]] == centred[2:-2].astype(bool).tolist()


def test_lost_tracking_has_no_value_and_a_long_absence_starts_afresh(model):
    stream = Stream(model, forget_after=10, triggers=[Score("trust", "high", 1, 1, start=50)])
    [first] = stream.push(1000, {"user.head": HEAD})
    [second] = stream.push(1000.1, {"user.head": HEAD})
    gap = stream.push(1002, {"user.head": HEAD})
    assert [r.value is None for r in gap] == [True] * 18 + [False]
    assert gap[-2].levels == second.levels
    assert stream.push(1002.1, {"user.head": [0] * 7})[0].value is None
    [again] = stream.push(5000, {"user.head": HEAD})
    assert again == first._replace(time=5000)


def test_a_new_model_takes_over_with_the_memory_of_the_old(project, model):
    other, recording = project.train("engagement", seed=1), wandering()
    stream = Stream(model, triggers=[Score("seen", "high", 1, 0, start=7)])
    before = readings(stream, recording, slice(60))
    stream.use(other, [Score("seen", "high", 1, 0)])
    after = readings(stream, recording, slice(60, None))
    assert_allclose(
        [r.probability for r in after], other.predict(recording).probability[60:], atol=1e-5
    )
    assert after[0].levels["seen"] >= before[-1].levels["seen"] >= 7


@pytest.mark.parametrize(
    ("time", "poses", "message"),
    [
        (0.5, {"user.head": HEAD}, "must rise"),
        (float("nan"), {}, "number of seconds"),
        (2, {"user.head": [1, 2]}, "has 2 numbers"),
        (2, {"head": HEAD}, "not a name like"),
        (2, {"user.head.rx": 1}, "quaternions"),
        (2, {"user.head": "up"}, "must be numbers"),
        (2, HEAD, "Give poses like"),
        (2, {f"p{n}.head": HEAD for n in range(40)}, "up to 32 people"),
    ],
)
def test_mistakes_are_named_and_lose_nothing(model, time, poses, message):
    stream = Stream(model)
    stream.push(1, {"user.head": HEAD})
    with pytest.raises(WorkbenchError, match=message):
        stream.push(time, poses)
    assert len(stream.push(1.5, {"user.head": HEAD})) == 5


def test_streaming_needs_no_torch(project, tmp_path):
    paper = project.train("engagement", recipe="paper", settings={"rounds": 0, "cloning_steps": 2})
    script = (
        "import sys, workbench as w; "
        "s = w.Stream(w.Project.open(sys.argv[1]).models[sys.argv[2]]); "
        f"assert s.push(0, {{'user.head': {HEAD}}}) and 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, project.path, paper.title], check=True)


@pytest.mark.parametrize("content", [b"", b"hello", b"\x08\x08" * 99])
def test_a_file_that_is_no_model_is_refused(content, tmp_path):
    (tmp_path / "a.onnx").write_bytes(content)
    with pytest.raises(WorkbenchError, match=r"a\.onnx is not an ONNX model"):
        Detector.of(tmp_path / "a.onnx")


def events(rules, answers):
    """At 1 Hz nothing is smoothed. In `answers`, H is high, l is low and a dot is untracked."""
    evaluator = TriggerEvaluator("user", ("low", "high"), 1, 5, rules)
    said = [evaluator.read(n, [0.5, 0.5], int(a == "H"), a != ".") for n, a in enumerate(answers)]
    return "".join("F" if r.fired else "r" if r.released else "=" if r.on else " " for r in said)


@pytest.mark.parametrize(
    ("rules", "answers", "expected"),
    [
        ([Trigger("t", "high", 0.8, 5, 0.4)], "HHHHlHllHHHH", "   F===r   F"),
        ([Trigger("t", "high", 1, 1, 0, cooldown=5)], "HlHlHHlH", "Fr   Fr "),
        ([Trigger("t", "low", 1, 2, 0.5)], "l.l.ll.", "     Fr"),
        (
            [Score("s", "high", 2, 1, most=5), Trigger("t", "s", 4, release=3)],
            "lHHHH..llH",
            "  F=====rF",
        ),
    ],
)
def test_rules_fire_as_worked_by_hand(rules, answers, expected):
    assert events(rules, answers) == expected


def test_rules_are_saved_follow_a_rename_and_preview_as_they_stream(project):
    rules = [Score("trust", "high"), Trigger("opens", "high"), Trigger("tells", "trust", 5)]
    project.set_triggers("engagement", rules)
    assert project.triggers("engagement") == tuple(rules)
    preview = project.preview_triggers("first", "P1_S1")
    live = readings(Stream(project.models["first"], triggers=rules), project.recordings["P1_S1"])
    assert list(preview.fired) == [r.fired for r in live]
    assert sum(preview.fired, ()).count("opens") == 3
    project.change_attitude("engagement", name="mood", values=["cold", "warm"])
    assert [rule.when for rule in project.triggers("mood")] == ["warm", "warm", "trust"]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (lambda: [Trigger("t", "hihg")], "Did you mean 'high'"),
        (lambda: [Trigger("t", "high", 80)], "could never fire"),
        (lambda: [Score("s", "high", most=9), Trigger("t", "s", 10)], "s stops at 9"),
        (lambda: [Trigger("t", "high", 0.5, release=0.5)], "reset at a lower value"),
        (lambda: [Trigger("t", "high", seconds=float("nan"))], "seconds must be"),
        (lambda: [Trigger("t", "high"), Score("t", "low")], "Two triggers"),
        (lambda: [Score("high", "high")], "one of the values"),
        (lambda: "high for 5 s", "list of Trigger"),
    ],
)
def test_a_mistaken_rule_is_refused_and_the_old_ones_stay(project, rules, message):
    project.set_triggers("engagement", [Trigger("old", "low")])
    with pytest.raises(WorkbenchError, match=message):
        project.set_triggers("engagement", rules())
    assert [rule.name for rule in project.triggers("engagement")] == ["old"]
