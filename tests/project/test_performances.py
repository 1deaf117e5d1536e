"""Gestures that are performed on cue are marked where the movement is."""

import pytest

from tests.gestures import gesturing, marks
from workbench.project.capture.performances import label_performance
from workbench.project.capture.scenario_files import load_scenario


def test_each_followed_cue_is_marked_at_its_gesture_and_an_ignored_one_is_not_watched(gestures):
    examples, _ = load_scenario(gestures._stores, "perform gesture").stages
    cues = [(line.start, line.text.removeprefix("Now: ")) for line in examples.script[:-1]]
    assert [value for _, value in cues] == ["nod", "shake", "wave"] * 5
    made = [(start + 1.4 + n % 3 * 0.4, value) for n, (start, value) in enumerate(cues) if n != 4]
    gestures.add_recordings([gesturing("me", moments=made, seconds=int(examples.seconds))])
    warning = label_performance(gestures._stores, gestures.attitudes["gesture"], "me")
    assert warning.endswith("no examples: shake (1 of 5).")
    found = marks(gestures, "me")
    assert [value for start, end, value in found if start == end] == [value for _, value in made]
    times = [start for start, end, _ in found if start == end]
    assert times == pytest.approx([time for time, _ in made], abs=0.25)
    assert [(start, end) for start, end, _ in found if start < end] == [(0, 19), (23, 75)]
