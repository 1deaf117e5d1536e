import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.designer import until
from tests.browser.headset import NO_EMULATOR, Wearer, has_emulator, plug_in
from tests.browser.test_importing import open_import, press
from tests.gltf_files import closed_room
from tests.recordings import small_project

RED, GREEN, BLUE = range(3)


def pixels(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("RGB"), int)


def share(picture, channel):
    """The share of the pixels that are of one pure colour, as the room's surfaces are."""
    others = np.delete(picture, channel, axis=2).max(axis=2)
    return ((picture[..., channel] > 90) & (others < 25)).mean()


def person_pixels(picture):
    red, green, blue = picture.transpose(2, 0, 1)
    return ((red < 40) & (green > 80) & (np.abs(green - blue) < 25)).sum()


@pytest.mark.draws_3d
def test_a_closed_room_hides_nobody_and_is_whole_in_the_insets_and_the_headset(
    tmp_path, serve, visit, unavailable
):
    if not has_emulator():
        unavailable(NO_EMULATOR)
    project = small_project(tmp_path / "study")
    designer = visit(serve(project.path), prepare=plug_in)
    designer.page.set_viewport_size({"width": 1000, "height": 560})
    designer.sees("P1_S1")
    view = designer.find(".wb-replay")
    until(lambda: person_pixels(pixels(view)) > 20)
    bare = person_pixels(pixels(view))
    project.set_level(closed_room(half=2.5).save(tmp_path / "room.glb"))
    until(lambda: share(pixels(view), GREEN) > 0.1)
    assert person_pixels(pixels(view)) > 0.7 * bare and share(pixels(view), BLUE) > 0.1
    assert share(pixels(designer.find(".wb-inset")), RED) > 0.02

    received = []
    designer.socket.on("framereceived", received.append)
    designer.watch("P1_S2")
    designer.wait_for_silence()
    assert received and not any(b"Geometry" in frame or b"IPY_MODEL" in frame for frame in received)

    wearer = Wearer(designer)
    wearer.enter()
    sight = wearer.sight()
    assert share(sight, RED) > 0.02 and share(sight, GREEN) > 0.02


def test_a_dropped_level_is_lined_up_on_the_page(tmp_path, front_end, serve, visit):
    project = small_project(tmp_path / "study")
    designer = visit(serve(project.path, *front_end))
    page = open_import(designer)
    path = closed_room(floor=1).save(tmp_path / "<b>room.glb")
    page.locator("[data-chooses=Files]").first.set_input_files(path)
    form = page.locator(".wb-level-form")
    expect(form).to_contain_text("footsteps are on the floor of <b>room")
    press(form, "Put its floor under the people")
    expect(form.get_by_label("Move up")).to_have_value("-1")
    expect(form).not_to_contain_text("footsteps")

    press(page, "Top")
    press(page, "Move")
    box = page.locator(".wb-replay:visible").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    designer.page.mouse.move(x, y)
    designer.page.mouse.down()
    designer.page.mouse.move(x + 60, y, steps=2)
    designer.page.mouse.up()
    until(lambda: project.levels["<b>room"].placement.move[0] > 0.3)
    assert project.levels["<b>room"].placement.move[1:] == pytest.approx((-1, 0), abs=0.01)

    (tmp_path / "broken.glb").write_bytes(path.read_bytes()[:500])
    page.locator(".wb-tab-body:visible [data-chooses=Files]").set_input_files(
        tmp_path / "broken.glb"
    )
    expect(page).to_contain_text("broken.glb is damaged")
    page.locator(".wb-tab-body:visible [data-chooses=Files]").set_input_files(
        closed_room(half=4).save(path)
    )
    press(designer.page.get_by_role("dialog"), "Replace it")
    expect(form).to_contain_text("8.4 by 8.4 m")
    expect(form.get_by_label("Move up")).to_have_value("-1")
    press(form, "Remove…")
    press(designer.page.get_by_role("dialog"), "Remove")
    expect(page.get_by_text("Drop your level here")).to_be_visible()
    assert not project.levels
