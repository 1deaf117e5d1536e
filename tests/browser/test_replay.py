import io
import wave
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.browser.launching import LAPTOP
from workbench import Project
from workbench.motion.context import Audio


def picture(designer):
    """The middle of the replay, clear of its buttons."""
    designer.page.evaluate("new Promise((r) => requestAnimationFrame(() => setTimeout(r, 200)))")
    box = designer.find(".wb-replay").bounding_box()
    return designer.page.screenshot(clip=box | {"y": box["y"] + 60, "height": box["height"] - 130})


def test_the_dashboard_fits_a_laptop_and_says_that_the_sample_is_simulated(sample, serve, visit):
    designer = visit(serve(sample.path))
    expect(designer.find(".wb-header")).to_contain_text("Simulated")
    for part in (".wb-replay", ".wb-lanes", ".wb-train-panel"):
        box = designer.find(part).bounding_box()
        assert box["x"] + box["width"] <= LAPTOP["width"]
        assert box["y"] + box["height"] <= LAPTOP["height"]

    designer.press("?")
    expect(designer.page.get_by_role("dialog")).to_contain_text("where the model disagrees")
    designer.press("Escape")
    expect(designer.page.get_by_role("dialog")).to_be_hidden()


@pytest.mark.draws_3d
def test_time_cameras_and_switches_each_change_the_picture(sample, serve, visit):
    designer = visit(serve(sample.path))
    designer.sees("P01_S1")
    pictures = [picture(designer)]
    assert picture(designer) == pictures[0]
    designer.click(0.3, "ruler")
    pictures.append(picture(designer))
    for name in ("Top", "Gaze", "Distance", "Views", "Follow", "Room"):
        designer.button(name).click()
        pictures.append(picture(designer))
    designer.press("ArrowDown", "ArrowDown")
    designer.sees("P01_S3")
    pictures.append(picture(designer))
    assert len(set(pictures)) == len(pictures)


def test_playing_shows_subtitles_and_sends_the_kernel_nothing(sample, serve, visit):
    line = sample.recordings["P01_S1"].context.subtitles[0]
    designer = visit(serve(sample.path))
    designer.find(".wb-train").click()
    designer.find(".wb-scores[aria-busy=false] .wb-score-lead").wait_for()
    designer.page.wait_for_timeout(1500)
    assert designer.messages > 0

    designer.press(" ")
    expect(designer.find(".wb-subtitle")).to_have_text(line.text)
    designer.press("]", "]", "]")
    designer.wait_for_silence()
    designer.wait_until_past(designer.playhead() + 10)
    assert designer.messages == 0


def test_audio_plays_along_with_the_clock(sample, serve, visit):
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes([128]) * 8000 * 120)
    silent = sample.recordings["P01_S2"]
    context = replace(silent.context, audio=Audio(sound.getvalue(), "audio/wav"))
    sample.add_recordings([replace(silent, context=context)], replace=True)
    designer = visit(serve(sample.path))
    expect(designer.button("Sound")).to_be_hidden()
    designer.page.evaluate(
        "const Real = Audio; window.Audio = class extends Real "
        "{ constructor(url) { super(url); window.heard = this; } }; null"
    )

    designer.watch("P01_S2")
    designer.click(0.2, "ruler")
    designer.press(" ")
    designer.page.wait_for_function("!heard.paused && heard.currentTime > 57")
    assert designer.playhead() > 56
    designer.button("Sound").click()
    assert designer.page.evaluate("heard.paused")


def test_an_empty_project_says_what_to_do_and_shows_recordings_as_they_come(
    tmp_path, sample_original, serve, visit
):
    project = Project.create(tmp_path / "empty")
    designer = visit(serve(project.path))
    expect(designer.find(".wb-empty")).to_contain_text("Import recordings")
    project.add_recordings([sample_original.recordings["P03_S2"]])
    designer.sees("P03_S2")
    expect(designer.find(".wb-empty")).to_be_hidden()


def test_parts_that_share_a_session_in_a_notebook_play_together(sample, serve, visit):
    designer = visit(serve(sample.path, "--lab"))
    designer.run_cell(2)
    replay = designer.find(".wb-replay-alone")
    replay.get_by_role("slider").fill("100")
    expect(designer.page.locator(".wb-time")).to_have_text(["0:00.0", "1:40.0", "1:40.0"])
    designer.find(".wb-narrow .wb-train").click()
    expect(designer.page.locator(".wb-lane-model").last).to_contain_text("trained on this")
