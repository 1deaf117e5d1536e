"""A stream, its triggers, OSC and the exported file all give the events that the project does."""

import json

import numpy as np
import onnxruntime
import pytest
from pythonosc.osc_message import OscMessage

from tests.gestures import gesturing
from workbench import Score, Stream, Trigger
from workbench.live import osc


def readings_of(stream, recording):
    table = recording.to_frame()
    return [r for row in table.to_dict("records") for r in stream.push(row.pop("time"), row)]


def test_the_stream_and_the_exported_file_give_the_projects_events(gestures, tmp_path):
    model, recording = gestures.models["first"], gestures.recordings["P4"]
    expected = model.events(recording)
    file, card, trace = gestures.export_model(model, tmp_path / "gesture.onnx", axes="openxr")
    for source in (model, file):
        events = [r.event for r in readings_of(Stream(source), recording) if r.event]
        assert [event.value for event in events] == expected.value.tolist()
        numbers = [(event.time, event.probability, event.reported) for event in events]
        assert np.allclose(numbers, expected[["time", "probability", "reported"]], atol=1e-3)

    session, found = onnxruntime.InferenceSession(file), []
    state = np.zeros(session.get_inputs()[1].shape, np.float32)
    for frame, poses in enumerate(Stream(file).detector.poses_of(recording, "user")):
        inputs = {"poses": poses[None].astype(np.float32), "state_in": state}
        event, state = session.run(["event", "state_out"], inputs)
        found += [(frame / 10, model.values[event.argmax()])] * bool(event.any())
    delay = json.loads(trace.read_text())["event_delay"]
    assert [value for _, value in found] == expected.value.tolist()
    assert [time - delay for time, _ in found] == pytest.approx(expected.time.tolist())
    assert "nod 6 times" in card.read_text()


def test_triggers_and_scores_count_events_as_the_preview_does(gestures):
    rules = [
        Trigger("each", "nod"),
        Trigger("twice", "nod", reaches=2, seconds=15),
        Trigger("twice quickly", "nod", reaches=2, seconds=5),
        Score("greetings", "wave", gain=3, loss=0),
    ]
    gestures.set_triggers("gesture", rules)
    stream = Stream(gestures.models["first"], triggers=rules)
    readings = readings_of(stream, gestures.recordings["P4"])
    assert [r.fired for r in readings if r.fired] == [("each",), ("each", "twice")]
    assert readings[-1].levels["greetings"] == 6
    assert gestures.preview_triggers("first", "P4").fired.tolist() == [r.fired for r in readings]


def test_an_event_goes_out_over_osc_with_the_time_at_which_it_happened(gestures):
    readings = readings_of(Stream(gestures.models["first"]), gestures.recordings["P4"])
    messages = [OscMessage(data) for r in readings for data in osc.answers(r, [], r.time + 100)]
    [first, *others] = [one.params for one in messages if one.address == "/workbench/event"]
    assert first[:3] == ["user", pytest.approx(104, abs=0.35), "nod"] and len(others) == 5


def test_sparse_poses_never_put_a_report_more_than_a_second_after_its_event(gestures):
    model, recording = gestures.models["first"], gesturing("slow", 7, rate=4)
    events = model.events(recording)
    assert 0.99 < (events.reported - events.time).max() <= 1
    live = [r.event.time for r in readings_of(Stream(model), recording) if r.event]
    assert live == pytest.approx(events.time.tolist())


def test_text_that_the_model_does_not_read_and_any_game_event_can_be_pushed(gestures):
    poses = {"user.head": [0, 1.6, 0], "user.looked_at": "menu", "user.event:Shut. Now": 1}
    assert len(Stream(gestures.models["first"]).push(0, poses)) == 1
