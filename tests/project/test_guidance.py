from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from tests.project.shortcuts import BRIEF
from tests.recordings import glancing, is_looking, label_glances, track
from workbench import Actor, Contender, Project, WorkbenchError
from workbench.detectors.decision import fit_decision_for_all_frames
from workbench.evaluation.learning_curve import LearningCurve
from workbench.evaluation.scoring import runs
from workbench.features.registry import feature_set

ATTITUDE = "engagement"


@pytest.fixture(scope="module")
def sample(copy_of, sample_original):
    """One copy for the whole module, so that its features are computed once."""
    return copy_of(sample_original)


def test_with_no_model_the_clips_vary_in_people_and_behaviour_and_are_unlabelled(unlabelled):
    label_glances(unlabelled, "P1_S1")
    clips = unlabelled.suggest(ATTITUDE, count=4)
    assert list(clips) == ["recording", "actor", "start", "end", "reason"]
    assert "P1_S1" not in set(clips.recording)
    assert {"P2", "P3"} <= set(clips.recording.str[:2])
    assert set(is_looking(clips.start + 1)) == {True, False}
    assert clips.equals(unlabelled.suggest(ATTITUDE, count=4))
    rest = unlabelled.suggest(ATTITUDE, count=99, skip=clips)
    assert len(rest) == 5 * 6 - 4
    assert not pd.concat([clips, rest]).duplicated(["recording", "start"]).any()


def test_with_a_model_clips_hold_a_change_and_steady_ones_hold_a_doubt(trained):
    model, new = trained.models["draft-1"], glancing("new", 9, seconds=120, participant="P9")
    sweep = np.clip(new.time - 40, 0, 80)
    head = track(len(sweep), (0, 1.6, 0), np.where(sweep > 0, sweep, 80 * ~is_looking(new.time)))
    trained.add_recordings(replace(new, actors={**new.actors, "user": Actor({"head": head})}))
    [swinging] = trained.suggest(ATTITUDE, model, count=1, seconds=2).itertuples()
    assert is_looking(swinging.start) != is_looking(swinging.end) and swinging.end <= 40
    [steady] = trained.suggest(ATTITUDE, model, count=1, seconds=2, steady=True).itertuples()
    assert 15 < steady.start - 40 < 65


def test_a_rough_label_is_never_a_correction(trained):
    trained.label("P1_S1", ATTITUDE, 0, 4, "low", rough=True)
    trained.label("P2_S1", ATTITUDE, 0, 4, "low")
    assert [edit.correction for edit in (*trained.undo(), *trained.undo())] == [True, False]


def test_the_threshold_for_unlabelled_time_follows_that_time_and_not_only_the_clips():
    def probabilities(odds):
        return np.column_stack([1 - expit(odds), expit(odds)])

    random, values = np.random.default_rng(0), np.arange(2000) % 2
    labelled = probabilities(random.normal(2 * values - 1, 1.2))
    even, sparse = (probabilities(random.normal(mean, 1.2, 20_000)) for mean in (-0.5, -4))
    cuts = [
        -fit_decision_for_all_frames(labelled, values, every).offsets[1] for every in (even, sparse)
    ]
    assert -1 < cuts[0] < 0.3 and cuts[1] < cuts[0]


def test_accepted_guesses_cover_no_label_and_are_learned_from_but_never_scored(
    project, unlabelled, tmp_path
):
    project.add_recordings(glancing("new", 9, participant="P9"))
    model, before = project.train(ATTITUDE), project.compare(ATTITUDE).scores["quick"].pooled
    proposed = project.propose(model, "new")
    assert proposed.value.tolist() == ["high", "low"] * 3
    project.label("new", ATTITUDE, 1, 2, "low", annotator="me")
    project.accept("new", ATTITUDE, proposed, annotator="me")
    assert [(s.value, s.mark) for s in project.spans(recording="new")[:3]] == [
        ("high", "accepted"),
        ("low", ""),
        ("high", "accepted"),
    ]
    assert project.propose(model, "new").empty
    project.label("new", ATTITUDE, 1, 2, None)
    assert "P9" in project.train(ATTITUDE, settings=BRIEF).people
    assert (project.compare(ATTITUDE).scores["quick"].pooled == before).all()

    project.export_labels(tmp_path / "out.csv")
    unlabelled.add_recordings(project.recordings["new"])
    unlabelled.import_labels(tmp_path / "out.csv")
    assert unlabelled.spans() == project.spans()


def test_a_wrong_label_is_found_with_its_look_alikes_and_the_labels_that_contradict_it(project):
    project.label("P2_S1", ATTITUDE, 10, 15, "low")
    [found] = project.check_labels(ATTITUDE).itertuples()
    assert (found.recording, found.start, found.value, found.says) == ("P2_S1", 10, "low", "high")
    pair = project.look_alikes(ATTITUDE, 1)
    assert (pair.recording[0], pair.value.tolist()) == ("P2_S1", ["low", "high"])
    assert 10 <= pair.start[0] < 15
    rivals = project.similar_moments("P2_S1", 11, 14, 5, attitude=ATTITUDE, against="low")
    assert set(rivals.reason) == {"Labelled high"}


def test_more_like_this_finds_the_same_behaviour_elsewhere(unlabelled):
    found = unlabelled.similar_moments("P1_S1", 16, 19, 8)
    assert not is_looking((found.start + found.end) / 2).any()
    assert found.distance.is_monotonic_increasing
    assert not ((found.recording == "P1_S1") & (found.start < 19) & (found.end > 16)).any()


@pytest.mark.parametrize(
    ("feature", "cue"),
    [("distance", "distance"), ("head angle", "facing her"), ("head pitch", "looking up or down")],
)
def test_an_explanation_ranks_first_the_one_cue_that_a_toy_attitude_depends_on(
    sample, feature, cue
):
    column, names = feature_set("social").names.index(feature), list(sample.recordings)[:15]
    values = {name: sample.features(name)[:, column] for name in names}
    low, cut, high = np.percentile(np.concatenate(list(values.values())), [10, 50, 90])
    toy = f"toy {feature}"
    sample.add_attitude(toy)
    for name, x in values.items():
        changes = [
            (a / 10, b / 10, v)
            for v, m in (("high", x > cut), ("low", x <= cut))
            for a, b in runs(m)
        ]
        sample.edit(name, toy, changes)
    model = sample.train(toy)
    clear = [
        (name, int(f))
        for name, x in values.items()
        for f in np.flatnonzero((x < low) | (x > high))[::150]
    ]
    firsts = [sample.explain_answer(model, name, frame / 10).iloc[0] for name, frame in clear]
    assert np.mean([first.cue == cue and first.push > 0 for first in firsts]) > 0.9
    assert sample.cue_importance(model).cue[0] == cue
    without = sample.train(toy, without=cue, settings=BRIEF)
    assert cue not in set(
        sample.cue_importance(Project.open(sample.path).models[without.title]).cue
    )


@pytest.mark.parametrize(("features", "depends_on_room"), [("raw", True), ("social", False)])
def test_a_model_that_depends_on_the_room_is_warned_of(sample, features, depends_on_room):
    check = sample.room_check(sample.train("engagement", features=features, settings={"steps": 50}))
    assert check.depends_on_room is depends_on_room
    assert ("relies on" in str(check)) is depends_on_room


def test_the_curve_ends_at_all_the_labels_and_is_read_plainly(project):
    curve = project.learning_curve(project.train(ATTITUDE, settings=BRIEF))
    comparison = project.compare(ATTITUDE, recipes=[Contender("quick", settings=BRIEF)])
    assert curve.minutes[-1] == 3
    assert curve.scores[-1] == comparison.scores["quick"].headline
    assert "Too early" in curve.reading
    assert "still rising." in LearningCurve([2, 4, 8], [0.5, 0.6, 0.7], "F1", 9).reading
    assert "levelled off" in LearningCurve([2, 4, 8], [0.7, 0.71, 0.7], "F1", 9).reading


def test_no_training_touches_the_test_set_even_when_it_is_labelled_again(
    project, unlabelled, tmp_path
):
    project.add_recordings(glancing("new", 9, participant="P9"))
    for start in range(0, 30, 5):
        project.label("new", ATTITUDE, start, start + 5, ("high", "low")[start % 2], mark="test")
    model = project.train(ATTITUDE)
    project.label("P1_S1", ATTITUDE, 0, 5, "low", mark="test")
    score = project.test_score(model)
    assert (list(score.matrices), score.pooled.sum()) == (["new"], 30)
    assert score.headline > 0.9
    project.label("new", ATTITUDE, 0, 30, "high")
    assert project.train(ATTITUDE, settings=BRIEF).labelled_seconds == 6 * 30 - 5
    assert project.suggest(ATTITUDE).empty
    project.label("new", ATTITUDE, 0, 30, None, mark="test", annotator="another")
    project.label("new", ATTITUDE, 0, 30, "high")
    project.export_labels(tmp_path / "out.csv")
    unlabelled.add_recordings(project.recordings["new"])
    unlabelled.import_labels(tmp_path / "out.csv")
    assert unlabelled.train(ATTITUDE, settings=BRIEF).labelled_seconds == 6 * 30 - 5


def test_a_test_set_of_people_whom_the_model_knows_is_kept_apart(project):
    project.add_recordings(glancing("again", 9, participant="P1"))
    project.label("again", ATTITUDE, 0, 5, "high", mark="test")
    model = project.train(ATTITUDE)
    assert project.test_score(model, seen=True).pooled.sum() == 5
    with pytest.raises(WorkbenchError, match="has not seen"):
        project.test_score(model)


def test_annotators_are_compared_and_trained_on_alone_or_by_majority(project):
    for name in project.recordings:
        label_glances(project, name, annotator="bo")
        label_glances(project, name, values=("low", "high"), annotator="cy")
    project.label("P1_S1", ATTITUDE, 0, 3, "low", annotator="bo")
    found = project.agreement(ATTITUDE)
    kappas = found.pairs.set_index(["first", "second"]).kappa
    assert kappas["bo", "example"] == pytest.approx(2 * 177 / 180 - 1)
    assert (kappas["cy", "example"], found.alpha < 0) == (-1, True)
    assert "bo: low; example: high" in set(found.differences.reason)
    for annotator, said in (("cy", "low"), ("majority", "high"), (None, "low")):
        model = project.train(ATTITUDE, annotator=annotator)
        assert model.predict(project.recordings["P3_S1"]).value[20] == said
    table = project.compare_annotators(ATTITUDE, "cy", "example")
    assert table.loc["cy", "cy"] > 0.9 > 0.1 > table.loc["cy", "example"]


steps = st.tuples(
    st.sampled_from(["ann", "bo"]),
    st.integers(0, 8),
    st.integers(1, 5),
    st.sampled_from(["low", "high", None, "undo"]),
    st.sampled_from(["", "test", "accepted"]),
)


@settings(max_examples=20)
@given(steps=st.lists(steps, min_size=2, max_size=7), back=st.integers(0, 6))
def test_restoring_labels_restores_every_track_and_can_be_undone(
    copy_of, unlabelled_original, steps, back
):
    project = copy_of(unlabelled_original)

    def state():
        views = [project.spans(annotator=name) for name in (None, "ann", "bo")]
        return [
            [
                next(((s.value, s.annotator, s.mark) for s in view if s.start <= t < s.end), None)
                for t in range(14)
            ]
            for view in views
        ]

    states = [(0, state())]
    for annotator, start, length, value, mark in steps:
        if value == "undo":
            project.undo(annotator)
        else:
            project.label(
                "P1_S1", ATTITUDE, start, start + length, value, annotator=annotator, mark=mark
            )
        states.append((max(project.label_history(ATTITUDE).revision, default=0), state()))
    revision, then = states[back % len(states)]
    project.restore_labels(ATTITUDE, revision, annotator="me")
    assert state() == then
    project.undo("me")
    assert state() == states[-1][1]


def test_the_history_says_who_did_what(project):
    project.label("P1_S1", ATTITUDE, 1, 2, "low", annotator="me")
    project.undo("me")
    rows = project.label_history(ATTITUDE)[["author", "action", "recording", "spans"]]
    assert rows[:3].to_numpy().tolist() == [
        ["me", "undo", "P1_S1", 1],
        ["me", "edit", "P1_S1", 1],
        ["example", "edit", "P3_S2", 6],
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda p: p.suggest(ATTITUDE, count=0), "count must be"),
        (lambda p: p.suggest(ATTITUDE, seconds=float("nan")), "must last"),
        (lambda p: p.suggest(ATTITUDE, skip=["P1_S1"]), "rows of recording, actor"),
        (lambda p: p.similar_moments("P1_S1", 100, 105), "no frame"),
        (lambda p: p.explain_answer("draft-1", "P1_S1", 99), "from 0 to 29.9"),
        (lambda p: p.train(ATTITUDE, without="distanse"), "Did you mean 'distance'"),
        (lambda p: p.test_score("draft-1"), "no test set"),
        (lambda p: p.restore_labels(ATTITUDE, 10**6), "revision is from 0"),
        (lambda p: p.label("P1_S1", ATTITUDE, 0, 1, "low", mark="x"), "accepted, blind, test"),
    ],
)
def test_a_mistake_is_named(trained_original, call, message):
    with pytest.raises(WorkbenchError, match=message):
        call(trained_original)


def test_before_there_is_a_model_every_other_clip_is_of_looking_at_the_character(sample):
    sample.add_attitude("new")
    clips = sample.suggest("new", count=6)
    column = feature_set("social").names.index("looking at her")
    assert clips.reason.str.contains("looks at the character").tolist() == [False, True] * 3
    usual = np.mean(
        [sample.features(name, "social")[:, column].mean() for name in sample.recordings]
    )
    for clip in clips[1::2].itertuples():
        features = sample.features(clip.recording, "social")
        assert features[round(10 * clip.start) : round(10 * clip.end), column].mean() > usual + 0.2
