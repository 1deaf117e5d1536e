"""Plays the web package's example in Chromium, straight from the exported folder."""

import json
import threading
import warnings
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import Error, expect

from tests.browser.designer import Designer, until
from tests.recordings import small_project
from workbench import Project, Server, Trigger, read_recording

THREE = Path(__file__).parents[2] / "widgets/node_modules/three"
CDN = "https://cdn.jsdelivr.net/npm/three@"
SPELL = 10
"""The scripted player looks away for this many seconds, then attends for as long, and so on."""

# The page's frames and its clock move only in `play`. Nothing is drawn, which would be slow.
_DRIVE_FRAMES = """
let now = 0, waiting = [];
performance.now = () => now;
window.requestAnimationFrame = (callback) => waiting.push(callback);
window.play = async (seconds) => {
  const { room } = await import("./main.js");
  room.renderer.render = () => {};
  for (let n = 0; n < Math.round(20 * seconds); n++) {
    now += 50;
    for (const callback of waiting.splice(0)) callback(now);
  }
};
"""
_DEGREES_FROM_PLAYER = """async () => {
  const [{ shown, avatar }, { Vector3 }] = [await import("./main.js"), await import("three")];
  const { face } = shown.figure;
  const way = avatar.head.position.clone().sub(face.getWorldPosition(new Vector3()));
  return (face.getWorldDirection(new Vector3()).angleTo(way) * 180) / Math.PI;
}"""
_WRIST_HEIGHT = """async () => {
  const [{ shown }, { Vector3 }] = [await import("./main.js"), await import("three")];
  return shown.figure.root.getObjectByName("RightHand").getWorldPosition(new Vector3()).y;
}"""


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Game(Designer):
    """A tab with the example in it. three.js comes from widgets/node_modules."""

    def __init__(self, browser, address):
        super().__init__(browser, address)
        self.page.add_init_script(_DRIVE_FRAMES)
        self.page.route(
            f"{CDN}*/**",
            lambda route: route.fulfill(path=THREE / route.request.url.split("/", 5)[-1]),
        )

    def load(self):
        self.page.goto(self.address)
        expect(self.find("#notice")).to_have_count(0)
        return self

    def play(self, seconds):
        self.page.evaluate("play", seconds)

    def play_until(self, selector, text):
        """Plays slowly enough for answers to come over the live link."""
        until(lambda: self.play(0.2) or text in self.find(selector).inner_text())

    def button(self, name):
        return self.page.get_by_role("button", name=name).first

    def record(self, seconds):
        self.button("Record").click()
        self.wait_for_storage()
        self.play(seconds)

    def wait_for_storage(self):
        self.page.evaluate("import('./main.js').then(({ recorder }) => recorder.recordings())")

    def download(self, folder):
        with self.page.expect_download() as download:
            self.button("Download").click()
        download.value.save_as(file := folder / download.value.suggested_filename)
        return file

    def delete(self):
        self.page.once("dialog", lambda dialog: dialog.accept())
        self.button("Delete").click()

    def logged(self):
        return self.page.locator("#events li").all_inner_texts()[::-1]

    def events(self):
        return [line for line in self.logged() if not line.startswith("Changed")]


@pytest.fixture
def package(tmp_path):
    return tmp_path / "body-language"


@pytest.fixture
def new_tab(browser, package, unavailable):
    """Opens tabs on a static server of the package. An uncaught error fails the test."""
    if not THREE.is_dir():
        unavailable("The web example's tests need `npm ci` in widgets/.")
    errors, games = [], []

    def open_tab():
        games.append(game := Game(browser, f"http://127.0.0.1:{server.server_port}/example/"))
        game.page.on("pageerror", errors.append)
        return game

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=package)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield open_tab
        for game in games:
            game.leave()
        server.shutdown()
    assert not errors


def test_a_recorded_player_trains_a_detector_that_fires_in_the_same_scene(
    tmp_path, package, new_tab
):
    project = Project.create(tmp_path / "study")
    project.export_package(None, package, engine="web")
    game = new_tab().load()
    expect(game.find("#detector-problem")).to_contain_text("There is no ../detector.json")
    game.page.get_by_label("Participant").fill("=P/1")
    game.record(6 * SPELL)
    game.button("Stop").click()
    file = game.download(tmp_path)
    assert file.name.startswith("P_1_example_")

    with warnings.catch_warnings(action="error"):
        project.import_recordings(file)
    [recording] = project.recordings.values()
    assert recording.metadata["participant"] == "=P/1"
    assert recording.duration == pytest.approx(6 * SPELL, abs=0.1)
    assert set(np.unique(recording.actors["user"].channels["speaking"])) == {0, 1}
    events = [event for event in recording.events if event.time < 6 * SPELL - 1]
    assert [event.name for event in events] == ["walked off", "came over"] * 3
    project.add_attitude("attention")
    for event in events:
        value = "high" if event.name == "came over" else "low"
        project.label(recording.name, "attention", event.time + 2, event.time + SPELL - 0.5, value)
    model = project.train("attention")
    project.set_triggers("attention", [Trigger("greets", "high", 0.8, seconds=2, cooldown=0)])
    project.save_choices("attention", crowd={"style": {"interest": 0.6}})
    project.export_package(model, package, engine="web")

    game.load()
    expect(game.find("#self-test")).to_contain_text("passed")
    # These are later visits than the recorded ones, and the player moves differently in each.
    game.page.evaluate(f"import('./main.js').then(({{ loop }}) => loop.time = {8 * SPELL + 2})")
    game.play(SPELL - 2)
    assert game.events() == [] and game.find("#value").inner_text() == "low"
    for visit in (1, 2):
        game.play(SPELL)
        assert len(game.events()) == 2 * visit - 1 and "Trigger: greets" in game.events()[-1]
        assert game.find("#value").inner_text() == "high"
        assert game.page.evaluate(_DEGREES_FROM_PLAYER) < 5
        game.play(SPELL)
        assert len(game.events()) == 2 * visit and "Released: greets" in game.events()[-1]
        assert game.page.evaluate(_DEGREES_FROM_PLAYER) > 25
    assert sum(line.startswith("Changed to high") for line in game.logged()) == 2
    expect(game.page.get_by_label("Your recording")).to_be_hidden()
    expect(game.find("#player-problem")).to_be_empty()

    text = (package / "detector.json").read_text("utf-8")
    game.page.route("**/detector.json", lambda route: route.fulfill(body=text[:-99]))
    expect(game.load().find("#detector-problem")).to_contain_text("damaged")


def test_a_crash_or_a_closed_tab_loses_at_most_a_second(tmp_path, package, new_tab):
    Project.create(tmp_path / "study").export_package(None, package, engine="web")
    game = new_tab().load()
    game.record(3.4)
    game.wait_for_storage()
    with game.page.expect_event("crash"), suppress(Error):
        game.page.goto("chrome://crash")
    game = new_tab().load()
    expect(game.find("#recordings")).to_contain_text("unfinished")
    assert 2.4 <= read_recording(game.download(tmp_path)).duration <= 3.4

    game.record(5.4)
    game.wait_for_storage()
    game.leave()
    game = new_tab().load()
    rows = game.page.locator("#recordings li")
    expect(rows).to_have_count(2)
    assert 4.4 <= read_recording(game.download(tmp_path)).duration <= 5.4
    game.delete()
    expect(rows).to_have_count(1)


def test_a_full_or_refused_store_is_explained_and_keeps_what_was_saved(tmp_path, package, new_tab):
    Project.create(tmp_path / "study").export_package(None, package, engine="web")
    game = new_tab()
    quota = {"origin": game.address.removesuffix("/example/"), "quotaSize": 60_000}
    game.page.context.new_cdp_session(game.page).send("Storage.overrideQuotaForOrigin", quota)
    game.load().record(2)
    game.wait_for_storage()
    game.play(60)
    game.play_until("#recording-problem", "storage is full")
    expect(game.find("#record")).to_have_text("Record")
    assert read_recording(game.download(tmp_path)).duration >= 1
    game.delete()
    expect(game.page.locator("#recordings li")).to_have_count(0)

    game.page.add_init_script("indexedDB.open = () => { throw new DOMException('', 'Denied'); }")
    game.load().button("Record").click()
    expect(game.find("#recording-problem")).to_contain_text("refused to store recordings (Denied)")


def test_the_live_link_follows_a_swapped_model_and_a_restarted_server(
    tmp_path, package, new_tab, monkeypatch
):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    project = small_project(tmp_path / "study")
    first = project.train("engagement")
    project.add_attitude("mood", ["calm", "lively"])
    for span in project.spans("engagement"):
        value = "lively" if span.value == "high" else "calm"
        project.label(span.recording, "mood", span.start, span.end, value)
    second = project.train("mood")
    project.export_package(None, package, engine="web")
    game = new_tab().load()
    game.page.get_by_label("Participant").fill("P7")

    def rules(model):
        return [Trigger(f"is_{value}", value, 0.5, seconds=1) for value in model.values]

    with Server(port=0, websocket_port=0) as server:
        address = server.websocket_address
        game.page.get_by_label("Address").fill(address)
        game.button("Connect").click()
        game.play_until("#link-status", "no model is answering")
        server.use(first, rules(first))
        game.play_until("#events", "Trigger: is_low")
        assert server.intake.about == {"participant": "P7", "simulated": True}
        server.use(second, rules(second))
        game.play_until("#events", "Trigger: is_lively")
        assert game.find("#value").inner_text() in second.values
        assert not server.warnings() and not server.counts["late"]
    game.play_until("#value", "No answer")
    expect(game.find("#link-status")).to_contain_text("Waiting for the workbench")
    with Server(first, port=0, websocket_port=urlsplit(address).port):
        game.play_until("#link-status", "The model in the workbench is answering")


def test_a_taught_character_plays_the_clips_of_its_situation(tmp_path, package, new_tab):
    project = Project.create(tmp_path / "study")
    character = project.teach("shy")
    character.rate(character.next(), 5)
    project.export_package(None, package, engine="web")
    policy = json.loads((file := package / "characters/shy.json").read_text("utf-8"))
    for row in policy["policy"]:
        arms = "wave" if row["state"]["distance"] == "he is far" else "none"
        row["actions"] = [dict.fromkeys(policy["actions"], "none") | {"arms": arms}]
    file.write_text(json.dumps(policy))
    game = new_tab()
    game.address += "?character=shy"
    game.load().play_until("#behaviours", "arms: none")
    assert game.page.evaluate(_WRIST_HEIGHT) < 1
    game.page.get_by_label("distance").select_option("he is far")
    game.play(4)
    assert game.page.evaluate(_WRIST_HEIGHT) > 1.3

    game.page.get_by_label("Character", exact=True).fill("bold")
    game.button("Load").click()
    expect(game.find("#taught-problem")).to_contain_text("There is no ../characters/bold.json")
    game.page.route(f"{CDN}*/**", lambda route: route.abort())
    game.page.reload()
    expect(game.find("#notice")).to_contain_text("three.js could not be loaded")
