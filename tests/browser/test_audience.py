import json
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.headset import NO_EMULATOR, Wearer, has_emulator, plug_in
from workbench import Project

SMALL = {"width": 760, "height": 480}
# Each head's furthest turn either way, in degrees to its left, as it is drawn from now on.
WATCH_HEADS = """() => {
  const { content: show } = document.querySelector(".wb-audience .wb-tags").actorView;
  const yaws = () => show.members.map(({ yaw }) => yaw * 57.3);
  Object.assign(window, { most: yaws(), least: yaws() });
  const watch = () => {
    most = yaws().map((yaw, n) => Math.max(most[n], yaw));
    least = yaws().map((yaw, n) => Math.min(least[n], yaw));
    requestAnimationFrame(watch);
  };
  watch();
}"""


def downloaded(designer, name, read=pd.read_csv):
    with designer.page.expect_download() as download:
        designer.button(name).click()
    return read(download.value.path())


def test_the_operator_changes_the_preset_and_slams_the_door_and_heads_turn_to_it(
    tmp_path, serve, visit
):
    project = Project.create(tmp_path / "talks")
    designer = visit(serve(project.path), page="Audience")
    page = designer.page
    page.set_viewport_size(SMALL)
    designer.button("New run…").click()
    page.get_by_label("Members", exact=True).fill("4")
    designer.button("Begin").click()
    expect(page.locator(".wb-seats button")).to_have_count(4)
    page.get_by_label("Seating plan").focus()
    designer.press("ArrowLeft", "Tab", "ArrowRight", " ")
    expect(page.get_by_label("Where")).to_have_value("the marked place")
    expect(page.get_by_label("For", exact=True).last).to_have_value("Member 2")
    designer.press("Escape")
    designer.button("extremely positive").click()
    page.get_by_label("impatience").fill("3")
    page.wait_for_function("document.querySelector('.wb-elapsed').textContent >= '0:08'")

    for place, turned in (
        ("its usual place", "most.filter((y) => y > 40)"),
        ("left", "least.filter((y) => y < -35)"),
    ):
        page.get_by_label("Where").select_option(place)
        page.evaluate(WATCH_HEADS)
        assert page.evaluate(f"{turned}.length") == 0 or place == "left"
        designer.button("D Door" if place != "left" else "P Phone").click()
        page.wait_for_function(f"{turned}.length >= 2")

    designer.button("Pause").click()
    designer.find(".wb-audience").get_by_text("Save", exact=True).click()
    log, postures = downloaded(designer, "Log"), downloaded(designer, "Postures")
    assert log.query("kind == 'event'").name.tolist() == ["door", "phone"]
    assert log.query("name == 'impatience'").value.iloc[-1] in ("3", "3.0")
    assert float(log.query("name == 'interest'").value.iloc[-1]) > 8
    assert len(log.query("name == 'head'")) > 10
    assert "T2" in set(postures.query("time == 8").torso) - set(postures.query("time == 0").torso)
    schedule = json.loads(downloaded(designer, "Schedule", Path.read_text))
    clips = downloaded(designer, "Clips", Path.read_bytes)
    played = {entry["clip"] for member in schedule["members"] for entry in member["clips"]}
    assert len(played) > 10 and all(f'"name":"{name}"'.encode() in clips for name in played)
    designer.button("Save as a recording").dblclick()
    messages = designer.find(".wb-audience .wb-messages")
    expect(messages).to_contain_text("audience 1")
    assert len(project.recordings["audience 1"].people) == 4

    address = page.get_by_label("Send over OSC to")
    address.evaluate("(field) => field.closest('details').open = true")
    for text, errors in (("0:0:0", 1), ("", 0)):
        address.fill(text)
        designer.press("Enter")
        expect(messages.locator(".wb-error:not(:empty)")).to_have_count(errors)
    assert list(project.recordings) == ["audience 1"]


@pytest.mark.draws_3d
def test_a_speaker_in_a_headset_is_logged_and_the_microphone_tells_of_silence(
    tmp_path, serve, visit, unavailable
):
    if not has_emulator():
        unavailable(NO_EMULATOR)

    def prepare(page):
        plug_in(page)
        page.add_init_script(
            "navigator.mediaDevices.getUserMedia = async () => "
            "new AudioContext().createMediaStreamDestination().stream"
        )

    designer = visit(serve(Project.create(tmp_path / "talks").path), prepare, "Audience")
    designer.page.set_viewport_size(SMALL)
    designer.page.get_by_label("Detect silence by microphone").check()
    expect(designer.button("S The speaker is silent")).to_have_attribute("aria-pressed", "true")
    designer.find(".wb-audience").get_by_text("Save", exact=True).click()
    designer.button("New run…").click()
    designer.page.get_by_label("Members", exact=True).fill("2")
    designer.button("Begin").click()
    wearer = Wearer(designer)
    wearer.enter()
    designer.page.wait_for_function(
        "document.querySelector('.wb-elapsed').textContent >= '0:04'", polling=200
    )
    wearer.press("right trigger")
    assert wearer.sight().std() > 20
    designer.page.evaluate("wearer.headset.leave()")
    log = downloaded(designer, "Log")
    assert "silence" in log.name.tolist() and len(log.query("name == 'head'")) > 3
