"""Videos show their frame number, and these tests read it from the page's pixels."""

import http.client
import statistics
import subprocess
import sys
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.designer import until
from tests.browser.launching import served, write_notebook
from tests.browser.own_server import TOKEN
from tests.recordings import glancing, label_glances
from tests.videos import RATE, READ_FRAME_NUMBER, click_wav, write_video
from workbench import Project
from workbench.motion.context import Audio
from workbench_jupyter.grants import VideoGrants

_FRAMES = f"[...document.querySelectorAll('.wb-video canvas')].map({READ_FRAME_NUMBER})"
_NOTE_VIDEOS = """const make = document.createElement;
document.createElement = function (tag, ...rest) {
  const element = make.call(this, tag, ...rest);
  return tag === "video" ? (window.video = element) : element;
};"""
# Each reading is the replay's time and the frame that is on the screen with it.
_WATCH = f"""async (count) => {{
  const readings = [];
  while (readings.length < count) {{
    await new Promise(requestAnimationFrame);
    readings.push([document.querySelector("input[aria-label=Time]").valueAsNumber, {_FRAMES}[0]]);
  }}
  return readings;
}}"""
_NOTE_PAIRS = f"""window.pairs = [];
(function note() {{
  pairs.push([document.querySelector(".wb-replay").dataset.recording, {_FRAMES}[0]]);
  requestAnimationFrame(note);
}})()"""
_GRANT_AND_DIE = """import os, pathlib, sys, workbench_jupyter.grants as grants
print((kept := grants.VideoGrants()).address_of(pathlib.Path(sys.argv[1])), flush=True)
os._exit(0)"""


@pytest.fixture
def own_server(forked_python, tmp_path, monkeypatch):
    """The options of `served` for a user's own server, whose grants are this process's too."""
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    return {
        "command": [*forked_python.command, "-m", "tests.browser.own_server"],
        "environment": forked_python.environment
        | {"JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime")},
    }


def fetch(address, part="bytes=0-", token=TOKEN):
    url = urlsplit(address)
    connection = http.client.HTTPConnection(url.netloc)
    headers = {"Range": part} | ({"Authorization": f"token {token}"} if token else {})
    connection.request("GET", url.path, headers=headers)
    with connection.getresponse() as answer:
        return answer.status, answer.getheader("Content-Range"), answer.read()


def shows_frame(designer, *numbers):
    designer.page.wait_for_function(f"(all) => String({_FRAMES}) === String(all)", arg=numbers)


def lag(designer, offset, count=60):
    """The usual seconds between the middle of the frame on show and the replay's time."""
    readings = designer.page.evaluate(_WATCH, count)
    return statistics.median(abs((n + 0.5) / RATE - time - offset) for time, n in readings)


def check_who_is_served(folder, own_server):
    """A Jupyter server whose root is elsewhere sends only granted videos, to its own user."""
    project = Project.create(folder / "other")
    project.add_recordings([glancing(name, seconds=1, participant=name) for name in "ab"])
    large = write_video(folder / "large.mp4")
    large.write_bytes(data := large.read_bytes() + bytes(5_000_000))
    first, second = (project.set_video(name, large).path for name in "ab")
    grants, size = VideoGrants(), len(data)
    with served(**own_server) as server:
        address, other = (server.address + grants.address_of(file) for file in (first, second))
        assert fetch(address, "bytes=10-19") == (206, f"bytes 10-19/{size}", data[10:20])
        assert fetch(address)[1:] == (f"bytes 0-3999999/{size}", data[:4_000_000])
        assert fetch(address, "bytes=-7")[1] == f"bytes {size - 7}-{size - 1}/{size}"
        assert fetch(address, f"bytes={size}-")[:2] == (416, f"bytes */{size}")
        for token in (None, "wrong"):
            assert fetch(address, token=token)[::2] == (302, b"")
        assert fetch(address[:-8] + "0" * 8)[0] == 404
        for file in (large, project.path / "project.sqlite"):
            assert fetch(server.address + grants.address_of(file))[0] == 404
        gone = subprocess.check_output([sys.executable, "-c", _GRANT_AND_DIE, first], text=True)
        assert fetch(server.address + gone.strip())[0] == 404
        # An erasure that is cut short has deleted the row, and not yet the file.
        project.erase_participant("a")
        first.write_bytes(data)
        assert (fetch(address)[0], fetch(other)[0]) == (404, 206)
        grants.close()
        assert fetch(other)[0] == 404


def test_video_and_replay_agree_after_a_seek_and_after_a_minute(tmp_path, serve, visit, own_server):
    project, offset = Project.create(tmp_path / "study"), -2.5
    project.add_recordings([glancing("walk", seconds=90, participant="P1")])
    project.set_video("walk", write_video(tmp_path / "walk.mp4", 80, clicks=[10]), offset=offset)
    (tmp_path / "root").mkdir()
    write_notebook(
        tmp_path / "root",
        f"session = Session(Project.open({str(project.path)!r}))",
        "display(Replay(session, height=200), Replay(session, height=200), Timeline(session))",
    )
    server = serve(tmp_path / "root/workbench.ipynb", **own_server)
    designer = visit(server, lambda page: page.add_init_script(_NOTE_VIDEOS))
    page = designer.page
    slider, status = page.get_by_label("Time", exact=True).first, designer.find(".wb-video-status")
    expect(status).to_have_text("The video starts at 0:02.5.")
    for time in (41.27, 3, 77.02, 12.5):
        slider.fill(str(time))
        shows_frame(designer, *[int((time + offset) * RATE)] * 2)
    designer.button("Forward one frame (→)").click()
    shows_frame(designer, 303, 303)
    designer.reads(12.5 / 89.9, "in the video", "sound")
    slider.fill("85")
    expect(status).to_have_text("The video has ended.")
    shows_frame(designer, None, None)

    slider.fill("2")
    designer.button("Play or pause (Space)").click()
    designer.wait_until_past(5)
    designer.wait_for_silence()
    check_who_is_served(tmp_path, own_server)
    for is_muted in (True, False):
        designer.button("Sound").click()
        assert page.evaluate("[video.muted, video.paused]") == [is_muted, False]
    page.wait_for_timeout(max(1000 * (62 - designer.playhead()), 0))
    designer.wait_until_past(62)
    assert lag(designer, offset) < 0.1
    assert designer.messages == 0

    slider.fill("5")
    for speed in (0.25, 8):
        page.get_by_label("Speed").first.select_option(str(speed))
        page.wait_for_function(
            "(speed) => Math.abs(video.playbackRate / speed - 1) < 0.3", arg=speed
        )
    page.get_by_label("Speed").first.select_option("1")
    designer.drag(20 / 90, 21.5 / 90)
    designer.button("Loop (L)").click()
    for shown in ("n > 550 && n < 580", "n < 540", "n > 550"):
        page.wait_for_function(f"{_FRAMES}.every((n) => n && {shown})")

    address = page.evaluate("video.src")
    assert fetch(address, token=None)[0] == 206
    project.erase_participant("P1")
    assert fetch(address, token=None)[0] == 404
    shows_frame(designer, None, None)
    assert page.evaluate("video.paused && !video.src")
    # Plain Voila's own page asks the internet for style sheets.
    designer.complaints[:] = [text for text in designer.complaints if "fontawesome" not in text]


def test_a_designer_imports_lines_up_and_labels_with_video(tmp_path, serve, visit):
    project, folder = Project.create(tmp_path / "study"), tmp_path / "logs"
    sound = Audio(click_wav(8, 4), "audio/wav")
    heard = glancing("heard", participant="P0")
    project.add_recordings([replace(heard, context=replace(heard.context, audio=sound))])
    project.add_attitude("engagement")
    label_glances(project, "heard")
    for number, name in enumerate(["Ann", "Bo"]):
        write_video(folder / f"{name.upper()}.MP4", 10, first=1000 * number)
        glancing(name, number + 1, seconds=9).to_frame().to_csv(folder / f"{name}.csv", index=False)
    write_video(folder / "holiday.mp4", 0.1)
    designer = visit(serve(project.path), page="Import")
    page = designer.page

    def click(name):
        page.get_by_role("button", name=name, exact=True).filter(visible=True).first.click()

    designer.find("input[data-chooses=Folder]").set_input_files(folder)
    page.get_by_label("Engine").first.select_option("openxr")
    click("Import 2 of 2")
    expect(designer.find(".wb-outcome")).to_contain_text("no log has their name: holiday.mp4")
    expect(designer.find(".wb-video-sending")).to_contain_text("Added the video of Ann, Bo.")

    designer.find("input[data-chooses=Files]").set_input_files(folder / "holiday.mp4")
    expect(page.get_by_role("dialog")).to_contain_text("Is holiday.mp4 the video of heard?")
    click("Leave it out")
    click("Line up a moment…")
    page.get_by_label("Time in the sound").fill("4")
    click("These are the same moment")
    until(lambda: project.sound_offset("heard") == 4)
    page.locator(".wb-video-list .wb-recording", has_text="Bo").click()
    expect(page.get_by_label("Offset of the video")).to_be_visible()
    click("Line up a moment…")
    page.get_by_label("Time in the video").fill("0.5")
    click("Forward one frame (→)")
    page.wait_for_function(f"{_FRAMES}.includes(1015)")
    click("These are the same moment")
    expect(page.get_by_label("Offset of the video")).to_have_value("0.4")
    click("Play the video a frame earlier")
    page.wait_for_function(f"{_FRAMES}.includes(1016)")
    page.get_by_label("Offset of the video").fill("0.25")
    designer.press("Enter")
    until(lambda: project.videos["Bo"].offset == 0.25)

    click("Large")
    page.route("**/workbench/video/*", lambda route: route.fulfill(body="Some other page"))
    page.goto(designer.address + "#Label")
    page.reload()
    expect(designer.find(".wb-video-large .wb-video")).to_contain_text("cannot stream video")
    page.unroute("**/workbench/video/*")
    click("Try again")
    shows_frame(designer, 1007)

    page.evaluate(_NOTE_PAIRS)
    click("Label next")

    def seen():
        return {(name, n // 1000) for name, n in page.evaluate("pairs") if n is not None}

    for _ in range(40):
        if len(seen()) > 1:
            break
        page.wait_for_timeout(700)
        designer.press("s")
    assert seen() == {("Ann", 0), ("Bo", 1)}
