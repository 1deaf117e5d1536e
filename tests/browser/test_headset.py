"""On Meta's emulated headset, in Voila."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from scipy.spatial.transform import Rotation

from tests.browser.designer import Designer, until
from tests.browser.headset import NO_EMULATOR, Wearer, has_emulator, plug_in
from tests.recordings import small_project
from tests.scenarios import add_scenario
from workbench import Project, Trigger

# Drawn in software, so the fewer pixels the more frames.
SMALL = {"width": 1000, "height": 560}


@pytest.fixture
def wear(visit, unavailable):
    if not has_emulator():
        unavailable(NO_EMULATOR)

    def open_tab(server):
        wearer = Wearer(visit(server, prepare=plug_in))
        wearer.page.set_viewport_size(SMALL)
        return wearer

    return open_tab


def play_until(wearer, seconds):
    wearer.press("left trigger")
    wearer.designer.wait_until_past(seconds)
    wearer.press("left trigger")
    return wearer.designer.playhead()


@pytest.mark.draws_3d
def test_headset_labels_with_x_and_y_toggles_both_views_and_trains(tmp_path, serve, wear, visit):
    project = small_project(tmp_path / "study", labelled=False)
    server = serve(project.path)
    wearer = wear(server)
    wearer.enter()
    wearer.reads("X labels what plays next as low")

    wearer.press("Y")
    assert wearer.do("pulse", "left") > 0
    change = play_until(wearer, 3)
    wearer.press("X")
    wearer.reads("Labelling low")
    end = play_until(wearer, change + 4)
    wearer.press("left squeeze")
    wearer.designer.saved()
    high, low = project.spans()
    assert [(s.recording, s.value) for s in (high, low)] == [("P1_S1", "high"), ("P1_S1", "low")]
    assert_allclose([high.start, high.end, low.start, low.end], [0, change, change, end], atol=0.06)

    for side, x in (("left", -0.2), ("right", 0.2)):
        wearer.do("put", side, [x, 1.1, -0.4])
    plain = wearer.sight()
    for key, title in (("A", "User's view"), ("B", "Character's view")):
        wearer.press(key)
        wearer.reads(title)
        assert (np.abs(wearer.sight() - plain).max(axis=2) > 10).mean() > 0.005
        wearer.press(key)
        assert title not in wearer.do("text")

    wearer.choose("Train")
    wearer.reads("draft-1")
    assert project.models.latest("engagement").recordings == ("P1_S1",)
    wearer.choose("timeline", 0.8)
    assert wearer.designer.playhead() == pytest.approx(24, abs=0.3)
    wearer.choose("Undo")
    until(lambda: project.spans() == [high])
    wearer.choose("Label next")
    wearer.designer.find(".wb-clip").wait_for()
    wearer.page.wait_for_timeout(1500)
    wearer.press("Y")
    until(lambda: [s.end - s.start for s in project.spans() if s != high] == [5])
    wearer.choose("Leave VR")
    expect(wearer.designer.button("Enter VR")).to_be_visible()
    at_a_desk = visit(server)
    at_a_desk.watch("P1_S1")
    at_a_desk.reads(0.03, "high")


def test_headset_walks_turns_teleports_and_scrubs_and_blind_mode_holds(tmp_path, serve, wear):
    project = small_project(tmp_path / "study")
    project.train("engagement")
    wearer = wear(serve(project.path))
    wearer.page.get_by_label("More tools").select_option("blind")
    wearer.designer.button("Start").click()
    wearer.enter()
    wearer.choose("Got it")
    wearer.reads(project.blind_list("engagement").code[0])
    wearer.choose("Next")
    wearer.reads(project.blind_list("engagement").code[1])
    assert not any(word in wearer.do("text") for word in ("_S", "draft", "Model"))
    assert not wearer.do("offers", "Label next")
    wearer.press("X")
    play_until(wearer, 1)
    wearer.designer.saved()
    assert [span.value for span in project.spans() if span.mark == "blind"] == ["low"]

    def head():
        pose = wearer.do("where")
        return np.array(pose["position"]), Rotation.from_quat(pose["rotation"])

    start, facing = head()
    wearer.do("push", "right", 1, 0, 4)
    place, turned = head()
    assert_allclose(place, start, atol=1e-6)
    assert_allclose((turned * facing.inv()).as_rotvec(degrees=True), [0, -30, 0], atol=1e-3)
    for side, least in (("left", 0.02), ("right", 2)):
        wearer.do("put", "right", [0, 1.2, 0])
        wearer.do("push", side, 0, 1, 4)
        across, up, back = turned.inv().apply(head()[0] - place)
        assert -back > least and abs(across) + abs(up) < 1e-3
        place = head()[0]
    before = wearer.designer.playhead()
    wearer.do("hold", "right", "squeeze", 1)
    wearer.do("push", "right", 1, 0, 6)
    assert wearer.designer.playhead() > before + 0.5 and head()[1].approx_equal(turned)


@pytest.mark.draws_3d
def test_headset_draws_both_eyes_into_a_framebuffer_that_is_not_null(sample, serve, wear):
    wearer = wear(serve(sample.path))
    pictures = []
    for own in (False, True):
        if own:
            wearer.do("useFramebuffer")
        wearer.enter()
        wearer.choose("Got it")
        wearer.press("A")
        wearer.do("frames", 3)
        pictures.append(np.array(wearer.do("pixels", True)))
        canvas = np.array(wearer.do("pixels", False))
        wearer.choose("Leave VR")
    usual, drawn = pictures
    assert canvas.max() == 0 and drawn.std() > 30
    assert np.median(np.abs(drawn - usual)) == 0 and np.abs(drawn - usual).mean() < 4
    half = drawn.shape[1] // 2
    assert 0.5 < np.abs(drawn[:, :half] - drawn[:, -half:]).mean() < 40


def start_stage(wearer, model=""):
    page = wearer.page
    wearer.designer.button("Record").click()
    expect(page.get_by_label("Scenario", exact=True)).to_have_value("brief")
    page.get_by_label("Participant").fill("P7")
    page.get_by_label("Live model").select_option(model)
    wearer.enter()
    wearer.reads("May we record you?")
    for answer in ("I agree", "I am ready"):
        wearer.choose(answer)
    wearer.reads("Say hello.")
    wearer.choose("Start")
    wearer.reads("Good morning.")


def test_headset_records_scripted_motion_within_a_millimetre(tmp_path, serve, wear):
    project = small_project(tmp_path / "study")
    project.train("engagement", name="first")
    project.set_triggers("engagement", [Trigger("warms", "high", 0.8, 1)])
    add_scenario(project, seconds=16)
    wearer = wear(serve(project.path))
    start_stage(wearer, "first")
    wearer.reads("How kind of you.")
    assert "engagement: high" in wearer.do("text") and "warms" in wearer.do("text")

    random = np.random.default_rng(0)
    places = random.uniform([-0.5, 1, -0.5], [0.5, 1.8, 0.5], (8, 3, 3))
    turns = Rotation.random(24, rng=random).as_quat().reshape(8, 3, 4)
    wearer.do("perform", places.tolist(), turns.tolist())
    wearer.do("reach", "right", [1, 0.9, 0])
    wearer.do("hold", "right", "trigger", 1)
    wearer.do("reach", "right", [0, 1.2, 1])
    wearer.do("frames", 2)
    wearer.do("hold", "right", "trigger", 0)
    wearer.choose("Fine")
    wearer.choose("Finish")

    recording = project.recordings["P7_hello"]
    user = recording.actors["user"]
    # The emulated head began over its origin, facing -Z. It was stood at the entrance, facing
    # the character.
    facing, entrance = Rotation.from_euler("y", 90, degrees=True), np.array([1.5, 0, 1])
    for number, part in enumerate(("head", "left_hand", "right_hand")):
        track = user.parts[part]
        wanted = facing.apply(places[:, number]) + entrance
        apart = np.linalg.norm(track.position[:, None] - wanted, axis=2)
        frames = np.nanargmin(apart, axis=0)
        assert (np.diff(frames) == 1).all() and np.nanmin(apart, axis=0).max() < 0.001
        off = Rotation.from_quat(track.rotation[frames].copy()).inv() * facing
        assert np.degrees((off * Rotation.from_quat(turns[:, number])).magnitude()).max() < 0.1

    [cup] = recording.context.props
    assert_allclose(cup.track.position[[0, -1]], [[1, 0.85, 0], [0, 0.05, 1]], atol=0.06)
    assert np.nanmax(user.channels["right_trigger"]) == 1
    assert {"trigger warms", "reacts to warms", "picked up cup", "put down cup"} <= {
        event.name for event in recording.events
    }
    assert "How kind of you." in [line.text for line in recording.context.subtitles]
    assert recording.duration == pytest.approx(16, abs=0.5) and "partial" not in recording.metadata
    assert (recording.metadata["answer mood"], recording.metadata["device"]) == ("Fine", "headset")


def test_headset_taken_off_keeps_a_partial_recording(tmp_path, serve, wear):
    project = Project.create(tmp_path / "study")
    add_scenario(project, seconds=600)
    wearer = wear(serve(project.path))
    start_stage(wearer)
    wearer.page.wait_for_timeout(1500)
    wearer.page.evaluate("wearer.device.updateVisibilityState('hidden')")
    expect(wearer.designer.find(".wb-saved-recordings")).to_contain_text("Saved P7_hello (partial)")
    recording = project.recordings["P7_hello"]
    assert recording.metadata["partial"] is True and 1 < recording.duration < 30


class Relay:
    """Passes connections on to a server on this machine, unless it has been cut."""

    def __init__(self, address):
        self._port, self._open, self.is_cut = urlsplit(address).port, [], False
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self._listener.getsockname()[1]}/"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self.is_cut = True
        for end in self._open:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.cut()
        for end in (self._listener, *self._open):
            end.close()

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                if self.is_cut:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self._port))
                self._open += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._pass, args=ends, daemon=True).start()

    @staticmethod
    def _pass(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)


def test_headset_link_cut_keeps_what_arrived_and_the_rest_follows_if_it_returns(
    tmp_path, serve, browser, wear
):
    project = Project.create(tmp_path / "study")
    add_scenario(project, seconds=14)
    relay = Relay(serve(project.path).address)
    designer = Designer(browser, relay.address)
    try:
        plug_in(designer.page)
        designer.page.set_viewport_size(SMALL)
        designer.arrive()
        wearer = Wearer(designer)
        start_stage(wearer)
        designer.page.wait_for_timeout(1500)
        relay.cut()
        wearer.reads("The connection is lost")
        kept = until(lambda: project.recordings.get("P7_hello"))
        assert kept.metadata["partial"] is True and 1 < kept.duration < 10
        assert kept.actors["user"].parts["head"].tracked.all()

        relay.is_cut = False
        wearer.choose("Fine")
        whole = project.recordings["P7_hello"]
        assert "partial" not in whole.metadata and whole.duration >= 14
        assert np.array_equal(whole.time[: len(kept.time)], kept.time)
        assert np.diff(whole.time[len(kept.time) - 1 :]).max() < 2
    finally:
        designer.leave()
        relay.close()


def test_a_tracked_hands_gestures_neither_label_nor_move(tmp_path, serve, wear):
    project = small_project(tmp_path / "study", labelled=False)
    wearer = wear(serve(project.path))
    wearer.enter()
    wearer.reads("X labels what plays next as low")
    wearer.do("useHands")
    before = wearer.do("where")
    wearer.do("gesture", True)
    wearer.do("gesture", False)
    assert wearer.do("where") == before and wearer.designer.playhead() == 0
    for value in (1, 0):
        wearer.do("pinch", "left", value)
    wearer.designer.wait_until_past(1)
    assert "Labelling high" not in wearer.do("text") and "User's view" not in wearer.do("text")
    assert not project.spans()


def test_a_tracked_hand_picks_up_but_is_not_recorded_as_buttons(tmp_path, serve, wear):
    project = small_project(tmp_path / "study")
    add_scenario(project, seconds=10)
    wearer = wear(serve(project.path))
    start_stage(wearer)
    wearer.do("useHands")
    wearer.do("reach", "right", [1, 0.9, 0])
    wearer.do("pinch", "right", 1)
    wearer.do("gesture", True)
    until(lambda: "Fine" in wearer.do("text"))
    until(lambda: "P7_hello" in project.recordings)

    recording = project.recordings["P7_hello"]
    user = recording.actors["user"]
    assert "picked up cup" in [event.name for event in recording.events]
    assert user.parts["right_hand"].tracked[-1] and "partial" not in recording.metadata
    for channel in ("left_trigger", "right_trigger", "left_grip", "right_grip"):
        assert not np.any(user.channels[channel])
