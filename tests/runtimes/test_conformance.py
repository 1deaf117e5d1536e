"""Every runtime gives the project's probabilities, and `Stream`'s events on the same frames."""

import math
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import pytest

from benchmarks.cafe import ATTITUDE
from benchmarks.zones import shop
from tests.recordings import untracked
from tests.runtimes.scripts import commands_of, moments_of
from tests.runtimes.studies import QUICKLY, at_times, excerpt
from workbench import Actor, GazeStyle, Score, Stream, Trigger
from workbench.detectors.registry import _BUILT_IN
from workbench.labels.attitude import STATE
from workbench.motion.axes import AXES
from workbench.motion.signals import event_channels

TOLERANCE = 0.001
RULES = (
    Trigger("opens", "high", 0.6, seconds=1, release=0.2),
    Trigger("closes", "low", 0.9, seconds=2, cooldown=7),
    Score("trust", "high", gain=4, loss=0.7, most=5, start=2),
    Trigger("tells", "trust", 2.5, release=1),
)


@dataclass
class Case:
    """A model and what a game gives it.

    `expects` names the kinds of event that must occur, lest the case check less than it seems to.
    `calls` has the commands that come before some of the moments, by the moment's index.
    """

    model: object
    recording: object
    rules: tuple = RULES
    axes: str = "unity"
    expects: tuple = ("trigger",)
    gaze: GazeStyle = field(default_factory=GazeStyle)
    start: float = 0.0
    calls: dict = field(default_factory=dict)
    is_like_recording: bool = True


def of_recipe(name):
    def case(studies):
        settings = QUICKLY if name.startswith("paper") else None
        model = studies.cafe.train(ATTITUDE, recipe=name, settings=settings)
        if name == "quick":
            return Case(model, studies.visit, expects=("trigger", "release", "score", "gaze"))
        return Case(model, excerpt(studies.visit, 12), axes="godot")

    return case


def uneven_frames(studies):
    """The game runs at 20 to 144 Hz, hitches, and is paused for seconds with its clock running."""
    random = np.random.default_rng(0)
    steps = 1 / random.uniform(20, 144, 1200)
    steps[[150, 400, 700, 900]] = 0.3, 3.0, 0.62, 0.49
    return Case(studies.quick, at_times(studies.visit, np.r_[0, steps.cumsum()]), start=812.25)


def slow_frames(studies):
    return Case(studies.quick, at_times(studies.visit, np.arange(0, 16, 0.8)), axes="threejs")


def lost_head(studies):
    """The head is lost for a frame, a moment and seconds, and a hand has no rotation."""
    recording = at_times(studies.visit, np.arange(0, 15, 1 / 45))
    parts = dict(recording.actors["user"].parts)
    position = parts["head"].position.copy()
    position[np.r_[50, 100:104, 200:215, 300:420, 500:540:2]] = np.nan
    parts["head"] = replace(parts["head"], position=position)
    parts["right_hand"] = replace(parts["right_hand"], rotation=0 * parts["head"].rotation)
    return Case(studies.quick, replace(recording, actors=recording.actors | {"user": Actor(parts)}))


def recentring(studies):
    recording = at_times(studies.visit, np.arange(0, 12, 1 / 36))
    calls = {100: ("recentre", "user"), 180: ("recentre", "character"), 253: ("recentre", "user")}
    calls[330] = ("forget", "user")
    return Case(studies.quick, recording, calls=calls, is_like_recording=False)


def _by_quantile(studies, attitude, values, kind):
    """Label the café by how far the head is from the floor, and train on that."""
    project = studies.cafe
    project.add_attitude(attitude, values, kind=kind)
    for name in (studies.visit.name, *list(project.recordings)[:2]):
        recording = project.recordings[name]
        starts = np.arange(0, min(recording.duration - 1, 60))
        heights = recording.actors["user"].parts["head"].position[:, 1]
        ranks = heights[recording.time.searchsorted(starts + 0.5)].argsort().argsort()
        chosen = [values[rank * len(values) // len(ranks)] for rank in ranks]
        project.edit(name, attitude, [(t, t + 1, x) for t, x in zip(starts, chosen, strict=True)])
    return project.train(attitude)


def three_values(studies):
    model = _by_quantile(studies, "stance", ["low", "mid", "high"], STATE)
    rules = (*RULES, Trigger("between", "mid", 0.3, seconds=1))
    return Case(model, studies.visit, rules, expects=("trigger", "release"))


def scale(studies):
    model = _by_quantile(studies, "tallness", ["1", "2", "3", "4"], "scale")
    rules = (Trigger("tall", "4", 0.3, seconds=1), Trigger("short", "1", 0.3, seconds=1))
    return Case(model, excerpt(studies.visit, 20), rules, expects=("level", "trigger"))


def events(studies):
    model = studies.gestures.train("gesture")
    recording = excerpt(next(iter(studies.gestures.recordings.values())), 14)
    value = model.events(recording).value.mode()[0]
    rules = (
        Trigger("each", value),
        Trigger("twice", value, reaches=2, seconds=6),
        Trigger("seldom", value, cooldown=5),
        Trigger("still", "none", 0.99, seconds=1, release=0.95),
        Score("count", value, gain=2, loss=0.1),
    )
    return Case(model, recording, rules, "godot", ("gesture", "trigger", "release", "score"))


def signals(studies):
    names = ["Heart_Rate", "looked_at", "event:bell v1_2 rung", "gaze"]
    model = studies.signals.train(ATTITUDE, signals=names)
    return Case(model, excerpt(studies.signals.recordings[studies.visit.name], 20))


def velocities(studies):
    model = studies.signals.train(ATTITUDE, recipe="paper", settings=QUICKLY)
    return Case(model, excerpt(studies.signals.recordings[studies.visit.name], 12))


def crowd(studies):
    model = studies.crowd.train("engagement", recipe="weighted-cues")
    recording = excerpt(next(iter(studies.crowd.recordings.values())), 75)
    return Case(model, recording, expects=("gaze", "trigger"), gaze=GazeStyle(margin=0.1, share=5))


def nearest_partner(studies):
    model = studies.crowd.train("engagement", partner="nearest")
    recording = excerpt(next(iter(studies.crowd.recordings.values())), 25)
    return Case(model, recording, axes="godot", gaze=GazeStyle(plain=True))


def reception(studies):
    """Simulated people come and go, and a sensor's sound beam says who is speaking."""
    model = studies.reception.train("wants to talk", recipe="published-cues")
    recording = studies.reception.recordings["reception_2"]
    recording = at_times(recording, np.arange(0, 60, 1 / 7))
    style = GazeStyle(dwell=0.8, share=3)
    return Case(model, recording, (), expects=("gaze",), gaze=style, is_like_recording=False)


def zones(studies):
    """A concave floor zone and an object, with a head that is tracked late, lost and recentred."""
    project = shop(studies.folder / "shop", seed=5, visitors=1, seconds=200)
    model = project.train("waiting", zones=["queue", "menu"])
    recording = at_times(project.recordings["V0"], np.arange(0, 30, 1 / 13))
    head = untracked(recording.actors["user"].parts["head"], np.r_[:5, 200:215])
    for zone in project.zones.values():
        assert {0, 1} <= set(zone.measure(head).looking)
    recording = replace(recording, actors={"user": Actor({"head": head})})
    rules = (Trigger("waits", "yes", 0.6, seconds=1, release=0.3),)
    calls, expects = {300: ("recentre", "user")}, ("trigger", "release")
    return Case(model, recording, rules, expects=expects, calls=calls, is_like_recording=False)


CASES = {recipe.name: of_recipe(recipe.name) for recipe in _BUILT_IN if STATE in recipe.kinds} | {
    case.__name__: case
    for case in (
        *(uneven_frames, slow_frames, lost_head, recentring, three_values, scale, events),
        *(signals, velocities, crowd, nearest_partner, reception, zones),
    )
}


@cache
def prepared(name, studies):
    """Return a case, its script, and the lines that `Stream` says are due."""
    case = CASES[name](studies)
    recording = case.recording
    actors = {
        who: Actor(actor.parts, {**actor.channels, **event_channels(recording, who)})
        for who, actor in recording.actors.items()
        if who != "character"
    }
    sent = replace(recording, actors=recording.actors | actors)
    moments = moments_of(sent, AXES[case.axes], case.start)
    file = studies.file_of(case.model, case.axes, case.rules, case.gaze)
    script = [("self-test", file), ("detector", file)]
    for index, moment in enumerate(moments):
        script += [case.calls[index]] if index in case.calls else []
        script += commands_of([moment])
    return case, script, streamed(case, moments)


def streamed(case, moments):
    stream = Stream(case.model, axes=case.axes, triggers=case.rules, gaze=case.gaze)
    due, known, latest = defaultdict(list), {}, {}
    if all(key.startswith("character.") for key in moments[0][1]):
        # A runtime's character idles from the start, and a stream's only once it knows of someone.
        known["nobody.head"] = [math.nan] * 7
    for index, (time, given) in enumerate(moments):
        if call := case.calls.get(index):
            getattr(stream, call[0])(call[1])
        if call and call[0] == "forget":
            last = latest.pop(call[1])
            due["release"] += [(last.actor, last.time, name) for name in last.on]
        # A runtime takes an actor of whom nothing is set to be untracked.
        known |= {f"{key.partition('.')[0]}.head": [math.nan] * 7 for key in given}
        gaze = stream.gaze
        for reading in (r for r in stream.push(time, known | given) if r.actor != "nobody"):
            add_lines(due, reading, latest.get(reading.actor), case.rules)
            latest[reading.actor] = reading
        if stream.gaze is not gaze:
            due["gaze"].append((stream.gaze.target or "", *stream.gaze[1:]))
    return due


def add_lines(due, reading, before, rules):
    who, value = (reading.actor, reading.time), reading.value or ""
    value = float(value) if value.isdigit() else value
    due["reading"].append((*who, reading.probability, value, reading.average))
    if reading.value != (before and before.value):
        due["value"].append((*who, value))
    if event := reading.event:
        due["gesture"].append((reading.actor, event.time, event.value, event.probability))
    if reading.level is not None:
        due["level"].append((*who, reading.level))
    for name in (rule.name for rule in rules if isinstance(rule, Score)):
        if not before or abs(before.levels[name] - reading.levels[name]) > 1e-9:
            due["score"].append((*who, name, reading.levels[name]))
    due["release"] += [(*who, name) for name in reading.released]
    due["trigger"] += [(*who, name) for name in reading.fired]


def in_order(lines):
    return sorted(lines, key=lambda line: (round(line[1], 4), line[0], str(line[2])))


@pytest.fixture(params=CASES)
def case_name(request):
    return request.param


def test_a_runtime_answers_as_the_project_does(case_name, engine, studies):
    case, script, due = prepared(case_name, studies)
    lines = engine.play(script)
    assert lines["error"] == []
    assert lines["self-test"][0][0] == 1, lines["self-test"]
    assert all(due[kind] for kind in case.expects)
    if case.is_like_recording:
        table = case.model.predict(case.recording).sort_values(["time", "actor"])
        found = [line[2] for line in in_order(lines["reading"])]
        assert found == pytest.approx(table.probability.tolist(), abs=TOLERANCE)
    for kind in ("reading", "value", "gesture", "level", "score", "trigger", "release", "gaze"):
        found, expected = in_order(lines[kind]), in_order(due[kind])
        for own, other in zip(found, expected, strict=False):
            assert own == pytest.approx(other, abs=TOLERANCE), kind
        assert len(found) == len(expected), kind


def test_every_built_in_recipe_is_covered(studies):
    untested = {recipe.name for recipe in _BUILT_IN} - set(CASES)
    assert untested == {prepared("events", studies)[0].model.recipe}
