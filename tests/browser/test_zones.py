"""Zones are drawn and picked on the Import page, and heatmaps are shown in the replay."""

import pytest
from playwright.sync_api import expect

from tests.browser.designer import until
from tests.browser.test_guide import use
from tests.browser.test_importing import HOSTILE, fetch, press
from tests.gltf_files import closed_room
from tests.recordings import small_project

# Drawing in software is slow, and only picking needs it.
_DRAW_WHILE_PICKING = """
const { drawElements, drawArrays, clear } = WebGLRenderingContext.prototype;
for (const [name, draw] of Object.entries({ drawElements, drawArrays, clear }))
  WebGLRenderingContext.prototype[name] = function (...given) {
    if (document.querySelector("[data-tool=pick]")) draw.apply(this, given);
  };
"""


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


@pytest.mark.draws_3d
def test_a_zone_is_drawn_an_object_is_picked_and_a_heatmap_follows_the_labels(
    tmp_path, serve, visit
):
    project = small_project(tmp_path / "study")
    level = closed_room().box("crate", (0.8, 0, -1.5), (1.8, 0.6, -0.5))
    project.set_level(level.save(tmp_path / "cafe.glb"))
    designer = visit(
        serve(project.path), lambda page: page.add_init_script(_DRAW_WHILE_PICKING), "Import"
    )
    page, tab = designer.page, designer.find(".wb-zone-tab")
    press(designer.find(".wb-import"), "Zones")
    expect(tab.locator(".wb-heat-legend")).to_contain_text("30 s of tracked time in 1 recording")
    box = tab.locator(".wb-replay").bounding_box()

    def at(right, down):
        """The middle of the view is between the person and the character, at z = -1."""
        return box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down

    press(tab, "Draw a zone")
    page.mouse.click(*at(0, 0))
    designer.press("Escape")
    expect(tab.locator(".wb-zone-corner")).to_have_count(0)
    press(tab, "Draw a zone")
    drag(page, at(-60, 30), at(60, 180))
    page.keyboard.insert_text(HOSTILE)
    designer.press("Enter")
    expect(tab.locator(".wb-zone-name")).to_have_text(HOSTILE)
    expect(tab.locator(".wb-zone-times")).to_contain_text("0:29.9100%")
    assert f"P1_S1,user,{HOSTILE},29.9," in fetch(designer, designer.button("CSV")).read_text()
    drag(page, at(-60, 30), at(-100, 0))
    until(lambda: project.zones[HOSTILE].corners[0][1] == pytest.approx(-1, abs=0.03))

    # The ceiling is between the camera and the crate, but is not drawn.
    press(tab, "Pick an object")
    page.mouse.click(*at(140, 0))
    expect(tab.get_by_label("Name of the new zone")).to_have_value("crate")
    press(tab, "Save")
    assert until(lambda: project.zones.get("crate")).heights == pytest.approx((0, 0.6), abs=0.02)
    press(tab, "Delete crate")
    press(tab, "Delete it")
    expect(tab.locator(".wb-zone-name")).to_have_count(1)

    designer.button("Label").click()
    replay, legend = designer.find(".wb-replay"), designer.find(".wb-heat-legend")
    expect(legend).to_be_hidden()
    press(replay, "Maps")
    replay.get_by_label("Time to count").select_option("Labelled high")
    replay.get_by_label("Heatmap").select_option("looked")
    expect(legend).to_contain_text("15 s of labelled time")
    project.label("P1_S1", "engagement", 5, 10, "high")
    expect(legend).to_contain_text("20 s of labelled time")
    use(designer, "Blind mode")
    designer.button("Start").click()
    expect(legend).to_contain_text("30 s of tracked time")
    expect(replay.get_by_label("Time to count")).to_have_text("All of it")
