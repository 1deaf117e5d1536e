"""Events, signals and scales on the pages."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.designer import until
from tests.browser.launching import write_notebook
from tests.browser.test_comparing import compare, open_compare
from tests.browser.test_live import free_port
from tests.gestures import SECONDS, gesturing, marks
from tests.logs.test_signals import log
from tests.project.test_signals_and_partners import labelled, with_signals
from workbench import Project
from workbench.project.capture import performances


def moments(project, recording):
    return [(start, value) for start, end, value in marks(project, recording) if start == end]


def test_gestures_are_marked_moved_trained_on_stepped_through_and_suggested(
    gestures, front_end, serve, visit
):
    if front_end:
        write_notebook(gestures.path, "Studio(Project.open('.'))")
    designer = visit(serve(gestures.path, *front_end))
    designer.watch("P4")
    designer.reads(4 / SECONDS, "not marked as watched", "model")
    designer.press("v", " ")
    designer.wait_until_past(1)
    designer.press("3")
    designer.wait_until_past(designer.playhead() + 0.5)
    designer.press("2", "Control+z", " ")
    expect(designer.find(".wb-messages")).to_contain_text("Undid")
    [(time, value)] = moments(gestures, "P4")
    assert value == "wave"
    assert marks(gestures, "P4")[0][0] == 0 and marks(gestures, "P4")[0][1] > time

    designer.reads(time / SECONDS, "wave")
    designer.drag(time / SECONDS, 27 / SECONDS)
    until(lambda: moments(gestures, "P4") == [(pytest.approx(27, abs=0.1), "wave")])
    [(time, _)] = moments(gestures, "P4")
    designer.press(".", ".", ".", ",", "1")
    until(lambda: moments(gestures, "P4") == [(pytest.approx(time + 0.1), "nod")])
    designer.drag(0.1, 5 / SECONDS)
    designer.press("v", "Escape", "Home")
    expect(designer.find(".wb-lane-disagree")).to_have_text("1 missed, 1 false")
    designer.press("Shift+N")
    expect(designer.find(".wb-messages")).to_contain_text("The model missed this nod")
    designer.press("Delete", "n")
    expect(designer.find(".wb-messages")).to_contain_text("The model finds nod here, but your")
    designer.press("1")
    expect(designer.find(".wb-lane-disagree")).to_have_text("0 missed, 0 false")

    designer.press("t")
    expect(designer.find(".wb-status")).to_contain_text("The model (draft-2) learned")
    expect(designer.find(".wb-status")).to_contain_text("feature set “movement of head")
    expect(designer.find(".wb-score-lead")).to_contain_text(
        re.compile(r"It finds \d+ of the 19 marked")
    )

    designer.press("q")
    for key in "ar":
        expect(designer.find(".wb-guide")).to_contain_text("This looks like")
        before = designer.find(".wb-clip").inner_text()
        designer.page.wait_for_timeout(600)
        designer.press(key)
        expect(designer.find(".wb-clip")).not_to_have_text(before)
    spans = until(lambda: len(found := gestures.spans("gesture", recording="P4")) > 5 and found)
    suggested = [span.start == span.end for span in spans if span.mark == "accepted"]
    assert sorted(suggested) == [False, False, True]


def test_a_streamed_gesture_is_shown_fires_a_trigger_and_is_marked_and_trained_on(
    gestures, serve, visit
):
    many = [(3.0 + 3 * n, "nod") for n in range(40)]
    gestures.add_recordings([gesturing("visitor", 9, moments=many, seconds=125)])
    designer = visit(serve(gestures.path))
    page = designer.page
    for name in ("Live", "Triggers", "Trigger"):
        designer.button(name).click()
    expect(designer.find(".wb-triggers .wb-lane-names")).to_contain_text("on_nodfires 2 times")
    designer.button("Stream").click()
    page.get_by_text("Connection").click()
    page.get_by_label("Port", exact=True).fill(free_port())
    page.get_by_label("Recording to play").select_option("visitor")
    designer.button("Play as a stream").click()
    expect(designer.find(".wb-answer")).to_have_text("nod")
    expect(designer.find(".wb-fired")).to_contain_text("on_nod")
    designer.press("v")
    expect(designer.button("Stop recording")).to_be_visible()
    page.wait_for_timeout(1500)
    designer.press("2", "Control+z")
    page.wait_for_timeout(1000)
    designer.press("3")
    page.wait_for_timeout(1000)
    designer.press("t")
    expect(designer.find("[aria-label=Now]")).to_contain_text("draft-2 says")
    [name] = set(gestures.recordings) - {"P1", "P2", "P3", "P4", "visitor"}
    assert name in gestures.models["draft-2"].recordings
    expect(designer.find(".wb-stream .wb-held")).to_be_hidden()
    assert [value for *_, value in marks(gestures, name)] == ["none", "wave"]


def test_a_gesture_is_performed_on_cue_and_tried_at_once(tmp_path, serve, visit):
    project = Project.create(tmp_path / "own")
    designer = visit(serve(project.path))
    page = designer.page
    designer.button("New attitude").click()
    page.get_by_label("Name", exact=True).fill("answer")
    page.get_by_label("A gesture").check()
    page.get_by_label("Value 1").fill("nod")
    for name in ("Create", "Record"):
        designer.button(name).click()
    page.get_by_label("Scenario", exact=True).select_option("perform answer")
    page.get_by_label("Participant").fill("me")
    for name in ("Start with mouse and keyboard", "I agree", "I am ready", "Start"):
        designer.button(name).click()
    box, subtitle = designer.find(".wb-run").bounding_box(), designer.find(".wb-run .wb-subtitle")

    def nod():
        page.mouse.move(box["x"] + 100, box["y"] + 100)
        page.mouse.down()
        for down in (20, 50, 70, 50, 20, 0) * 2:
            page.mouse.move(box["x"] + 100, box["y"] + 100 + down)
            page.wait_for_timeout(40)
        page.mouse.up()

    for _ in range(3):
        until(lambda: subtitle.inner_text() == "Now: nod")
        nod()
        until(lambda: subtitle.inner_text() == "")
    until(lambda: subtitle.inner_text() == "Now: nod")
    page.wait_for_timeout(300)
    designer.press("Escape")
    for name in ("Go on", "Start"):
        designer.button(name).click()
    readouts = designer.find(".wb-run-readouts")
    expect(readouts).to_have_text("answer: nothing")
    until(lambda: nod() or page.wait_for_timeout(700) or "nod" in readouts.inner_text())
    spans = project.spans("answer", recording="me_examples")
    assert [(s.value, s.annotator) for s in spans if s.start == s.end] == [
        ("nod", performances.ANNOTATOR)
    ] * 3


def test_signals_are_kept_shown_and_ticked_as_inputs_and_a_scale_is_drawn(tmp_path, serve, visit):
    project = labelled(tmp_path, with_signals)
    server = serve(project.path)
    designer = visit(server)
    page = designer.page
    designer.button("Show a feature…").click()
    for name in ("looked_at", "heart_rate"):
        page.get_by_role("dialog").get_by_label(name, exact=True).check()
    page.get_by_label("Find a feature").fill("gaze angle head")
    page.get_by_label("eye gaze, angle from the head", exact=True).check()
    designer.button("Close").click()
    designer.reads(0.1, "menu", "feature")
    expect(page.locator(".wb-lane-feature")).to_have_count(3)

    page.get_by_text("Signals and partner").click()
    page.get_by_label("heart_rate", exact=True).check()
    expect(designer.find(".wb-unusual")).to_have_text("Input: heart_rate")
    designer.button("Edit the attitude").click()
    page.get_by_label("A level").check()
    designer.button("Save").click()
    designer.button("Train").click()
    expect(designer.find(".wb-status")).to_contain_text("social with heart_rate")
    expect(designer.find(".wb-score-lead")).to_contain_text("Its level is off by 0.")
    designer.reads(0.1, "nearest to high", "model")
    expect(visit(server).find(".wb-unusual")).to_have_text("Input: heart_rate")

    page.bring_to_front()
    compare(comparing := open_compare(designer))
    expect(comparing.locator(".wb-ranking")).to_contain_text("Mean error")
    expect(comparing).to_contain_text("mean error of each recording")

    log().to_csv(file := tmp_path / "visit.csv", index=False)
    designer.button("Import").click()
    page.locator("[data-chooses=Files]").first.set_input_files(file)
    page.get_by_label("Engine").first.select_option("unity")
    designer.button("Keep the other 5 columns as signals").click()
    expect(designer.find(".wb-mapping")).to_contain_text("Eye gaze is kept")
    designer.button("Leave out Heart Rate").click()
    expect(designer.button("Keep the other 1 column as signals")).to_be_visible()
    page.get_by_title("Import", exact=True).last.click()
    user = until(lambda: project.recordings.get("visit")).actors["user"]
    assert "gaze" in user.parts and sorted(user.channels)[-1] == "LookedAt=Menu"
