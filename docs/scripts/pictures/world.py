"""Pictures of the Import page's tabs for zones, a video, a level and an avatar."""

from collections.abc import Iterator
from pathlib import Path

from PIL.Image import Image
from playwright.sync_api import expect

from docs.scripts.pictures.workspace import Workspace
from tests.browser.test_importing import press
from tests.gltf_files import GltfFile, png
from tests.videos import write_video


def import_tabs(workspace: Workspace) -> Iterator[Image]:
    """Yield each tab, and then the Teach page's dialog for the avatar's clips."""
    project, home = workspace.sample("world"), workspace.home
    project.add_zone(
        "conversation", [(-0.4, -1.3), (1.7, -1.3), (1.7, 0.1), (0.9, 0.7), (-0.4, 0.1)]
    )
    project.add_zone("by the counter", [(2.1, -1.4), (2.9, -1.4), (2.9, 0.7), (2.1, 0.7)])
    project.add_object("table", "table 2")
    tab = workspace.tab(project)
    tab.page.goto(f"{tab.address}#Import")
    tab.button("Hide the steps").click()
    tabs = tab.find(".wb-import .wb-tabs")
    press(tabs, "Zones")
    tab.find(".wb-heat-legend[data-state=current]:visible").wait_for()
    tab.field("Trails").uncheck()
    tab.field("Heatmap").select_option("stood")
    tab.field("Recordings to count").select_option("All recordings")
    tab.field("Time to count").select_option(index=1)
    tab.zoom_out(3)
    tab.page.get_by_title("Select conversation").click()
    expect(tab.find(".wb-heat-legend[data-state=current]:visible")).to_contain_text("38 recordings")
    yield tab.picture()

    for zone in list(project.zones):
        project.remove_zone(zone)
    video = write_video(home / "P01_S1.mp4", 30, clicks=[12.5, 13.2, 22], first=1000)
    project.set_video("P01_S1", video, 2.5)
    press(tabs, "Video")
    tab.find(".wb-import .wb-video:visible").wait_for()
    tab.seek(10)
    tab.button("Line up a moment…").click()
    tab.field("Time in the video").fill("12.5")
    expect(tab.page.locator(".wb-video-waiting:visible")).to_have_count(0)
    yield tab.picture()

    project.remove_video("P01_S1")
    project.set_level(_write_cafe(home / "cafe.glb"))
    press(tabs, "Level")
    tab.button("Put its floor under the people").wait_for()
    tab.wait_for_silence()
    tab.zoom_out(4)
    yield tab.picture()

    project.teach().export(home / "waiter.glb")
    project.set_avatar(home / "waiter.glb")
    press(tabs, "Avatar")
    tab.find(".wb-replay[data-avatar=waiter]:visible").wait_for()
    yield tab.picture()

    tab.go_to("Teach")
    tab.button("Teach with the avatar's clips…").click()
    tab.field("Name").fill("Waiter")
    tab.button("None").click()
    for clip in ("arms-explain", "arms-open_arms", "arms-shrug", "arms-wave"):
        tab.page.get_by_role("checkbox", name=clip, exact=True).check()
    yield tab.picture()


def _write_cafe(path: Path) -> Path:
    """Write a level of boxes: a room with a tiled floor, a counter, a menu board and tables."""
    x, z, height = 4.2, 3.8, 2.9
    wall, wood, dark = (0.78, 0.72, 0.6), (0.3, 0.15, 0.06), (0.02, 0.03, 0.03)
    shades = [(226, 219, 205), (196, 184, 166)]
    tiles = [[shades[(row // 16 + n // 16) % 2] for n in range(256)] for row in range(256)]
    cafe = GltfFile().box("Floor", (-x, -0.1, -z), (x, 0, z), texture=png(*tiles))
    cafe.box("Ceiling", (-x, height, -z), (x, height + 0.1, z))
    for side in (-1, 1):
        cafe.box("Wall", (side * x - 0.08, 0, -z), (side * x + 0.08, height, z), wall)
        cafe.box("Wall", (-x, 0, side * z - 0.08), (x, height, side * z + 0.08), wall)
    cafe.box("Counter", (-3.4, 0, -3.2), (0.4, 0.9, -2.6), (0.05, 0.2, 0.2))
    cafe.box("Counter top", (-3.45, 0.9, -3.25), (0.45, 0.94, -2.55), wood)
    cafe.box("Menu", (-2.6, 1.5, -3.72), (-0.6, 2.5, -3.68), dark)
    for x, z in ((3, -2.6), (3.1, 2.6), (-3.1, 2.6)):
        cafe.box("Table", (x - 0.4, 0.7, z - 0.4), (x + 0.4, 0.74, z + 0.4), wood)
        cafe.box("Leg", (x - 0.04, 0, z - 0.04), (x + 0.04, 0.7, z + 0.04), dark)
        for left in (x - 0.87, x + 0.53):
            cafe.box(
                "Stool", (left, 0, z - 0.17), (left + 0.34, 0.45, z + 0.17), (0.55, 0.16, 0.08)
            )
    return cafe.save(path)
