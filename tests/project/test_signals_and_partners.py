"""Signals as inputs, relations between two people, grips, and scales."""

from dataclasses import replace

import numpy as np
import pytest

from tests.gestures import swaying_parts
from tests.recordings import glancing, is_looking, label_glances, track
from workbench import Actor, Project, Recording, Stream
from workbench.errors import InputError, NotFoundError
from workbench.features.cues import display_name
from workbench.labels.attitude import scale_levels
from workbench.live.rows import rows_of
from workbench.motion.recording import Event

TIME = np.arange(300) / 10
HIGH = is_looking(TIME)


def with_signals(name, seed):
    """Return someone whose body says nothing, and each of whose signals says when `HIGH`."""
    random = np.random.default_rng(seed)
    pulse = np.where(np.arange(300) % 5, np.nan, 70 + 20 * HIGH + random.normal(0, 2, 300))
    channels = {"heart_rate": pulse, "looked_at=menu": 1.0 * HIGH, "looked_at=door": 1.0 * ~HIGH}
    parts = swaying_parts(random, TIME)
    parts["gaze"] = track(300, parts["head"].position, yaw=40.0 * ~HIGH)
    character = Actor({"head": track(300, (0, 1.6, -2), yaw=180)})
    events = tuple(Event(time, "hit") for time in TIME[HIGH][::4].tolist())
    actors = {"user": Actor(parts, channels), "character": character}
    return Recording(name, TIME, actors, events, {"participant": name})


def talking(name, seed):
    """Return a guest who copies the host's head movements while `HIGH`, and a distant stranger."""
    random = np.random.default_rng(seed)
    host, own = (np.convolve(random.normal(0, 14, 300), np.ones(3) / 3, "same") for _ in range(2))
    actors = {
        "guest": Actor({"head": track(300, (0, 1.6, 0), pitch=np.where(HIGH, host, own))}),
        "host": Actor({"head": track(300, (0, 1.7, -1.5), yaw=180, pitch=host)}),
        "stranger": Actor({"head": track(300, (6, 1.7, 3))}),
    }
    return Recording(name, TIME, actors, metadata={"participant": name})


def labelled(folder, build, actor=None):
    project = Project.create(folder / "project")
    project.add_recordings(build(f"P{n}", n) for n in range(4))
    for name in ("P0", "P1", "P2"):
        label_glances(project, name, actor=actor)
    return project


def accuracy(model, recording, actor="user"):
    table = model.predict(recording)
    return np.mean((table.value[table.actor == actor] == "high") == HIGH)


def assert_streams_alike(model, recording, actor):
    stream, readings = Stream(model), []
    for time, actors in rows_of(recording):
        poses = {f"{who}.{k}": x for who, own in actors.items() for k, x in own.items()}
        readings += [r.probability for r in stream.push(time, poses) if r.actor == actor]
    table = model.predict(recording)
    assert np.allclose(readings, table.probability[table.actor == actor], atol=2e-3)


@pytest.mark.parametrize("signal", ["Heart_Rate", "looked_at", "gaze", "hit"])
def test_a_signal_is_an_input_only_when_asked_for_and_streams_alike(tmp_path, signal):
    project = labelled(tmp_path, with_signals)
    unseen = project.recordings["P3"]
    assert project.signals() == ["gaze", "heart_rate", "looked_at", "event:hit"]
    assert accuracy(project.train("engagement"), unseen) < 0.75
    model = project.train("engagement", signals=[signal])
    assert accuracy(model, unseen) > 0.85
    assert_streams_alike(Project.open(project.path).models[model.title], unseen, "user")
    assert project.train("engagement", start_from=model).features == model.features


def test_an_unknown_signal_or_partner_is_refused_with_those_that_there_are(tmp_path):
    project = labelled(tmp_path, with_signals)
    with pytest.raises(NotFoundError, match="heart_rate"):
        project.train("engagement", signals="heartrate")
    with pytest.raises(NotFoundError, match="character"):
        project.train("engagement", partner="host")


@pytest.mark.parametrize("partner", ["host", "nearest", None])
def test_synchrony_with_a_partner_is_learned_and_streams_alike(tmp_path, partner):
    project = labelled(tmp_path, talking, "guest")
    model, unseen = project.train("engagement", partner=partner), project.recordings["P3"]
    assert f"partner: {partner or 'nearest'}" in model.features
    assert accuracy(model, unseen, "guest") > 0.78
    assert_streams_alike(model, unseen, "guest")


def test_the_wrong_partner_teaches_nothing_and_no_partner_gets_a_warning(tmp_path):
    project = labelled(tmp_path, talking, "guest")
    wrong = project.train("engagement", partner="stranger")
    assert accuracy(wrong, project.recordings["P3"], "guest") < 0.65
    assert "features are constant" in project.train("engagement", features="social").notes[0]
    with pytest.raises(InputError, match="do not use a partner"):
        project.train("engagement", features="movement", partner="host")


def test_grips_count_for_a_new_model_and_not_for_one_that_was_trained_without(tmp_path):
    def gripping(name, seed):
        plain = with_signals(name, seed)
        user = Actor(plain.actors["user"].parts, {"right_grip": 1.0 * HIGH})
        return replace(plain, actors={**plain.actors, "user": user})

    (tmp_path / "old").mkdir()
    old = labelled(tmp_path / "old", with_signals).train("engagement")
    assert old.features == "social"
    assert old.predict(gripping("a", 7)).equals(old.predict(with_signals("a", 7)))
    assert accuracy(labelled(tmp_path, gripping).train("engagement"), gripping("a", 7)) > 0.9


def test_a_scale_gives_a_graded_level_and_is_scored_by_its_error(tmp_path):
    def turning(name, seed):
        plain = glancing(name, seed, participant=name)
        user = Actor(
            {"head": track(300, yaw=3 * TIME + np.random.default_rng(seed).normal(0, 3, 300))}
        )
        return replace(plain, actors={**plain.actors, "user": user})

    project = Project.create(tmp_path / "project")
    project.add_recordings(turning(f"P{n}", n) for n in range(3))
    project.add_attitude("boredom", ["1", "2", "3", "4", "5"], kind="scale")
    for name in project.recordings:
        project.edit(name, "boredom", [(6 * n, 6 * n + 6, str(n + 1)) for n in range(5)])
    model = project.train("boredom")
    level = model.predict(new := turning("new", 9)).level
    assert level[:30].mean() < 1.5 and level[-30:].mean() > 4.5
    assert (np.diff(level.to_numpy().reshape(10, 30).mean(axis=1)) > 0).all()
    scores = project.score(model).scores
    assert scores["this model"].error < 0.4 and scores["this model"].correlation > 0.95
    assert scores["majority"].error > 1
    comparison = project.compare("boredom")
    chart = comparison.spread(measure="mean error")
    errors = {box.name: box.y for box in chart.data}
    assert np.mean(errors["quick"]) == pytest.approx(comparison.entries["quick"].score.error)
    assert 1 < max(errors["majority"]) < chart.layout.yaxis.range[1]
    comparison.to_html(report := tmp_path / "report.html")
    assert "mean error of each recording" in report.read_text("utf-8")
    row = new.to_frame().iloc[0]
    assert Stream(model).push(0, row.drop("time"))[0].level == pytest.approx(level[0], abs=1e-3)


def test_training_names_the_labelled_recordings_that_lack_a_signal(tmp_path):
    project = labelled(tmp_path, with_signals)
    assert not project.train("engagement", signals="heart_rate").notes
    project.add_recordings([glancing("bare")])
    label_glances(project, "bare")
    [note] = project.train("engagement", signals=["heart_rate", "hit"]).notes
    assert "reads heart_rate, which some labelled recordings lack (bare)" in note


def test_a_scales_values_can_be_put_in_order_by_numbers_at_their_start():
    assert scale_levels(["2 mid", "1: low", "3,5 high"]) == (2, 1, 3.5)
    assert scale_levels(["mid", "1 low", "high"]) == (1, 2, 3)


def test_a_partner_is_named_as_one_and_missed_where_absent(tmp_path):
    project = labelled(tmp_path, talking, actor="guest")
    project.add_recordings([glancing("alone")])
    label_glances(project, "alone")
    model = project.train("engagement", partner="host", without="facing the character")
    assert "the partner (host), which some labelled recordings lack (alone)" in model.notes[-1]
    assert display_name(model.features) == "social (partner: host) without facing the partner"
