import pytest
from playwright.sync_api import expect

from tests.browser.designer import until
from tests.browser.test_importing import open_import, press
from tests.recordings import meeting, track
from tests.world.generated_rigs import write_rig
from workbench import Project

# Returns the heights of some bones of each figure that an `ActorView` draws.
_HEIGHTS = """(tags, names) => {
  const { root, content, bridge } = tags.actorView;
  if (!content) return [];
  content.pose();
  root.updateMatrixWorld(true);
  const heightIn = (figure, name) =>
    figure.getObjectByName(name)?.getWorldPosition(new bridge.three.Vector()).y;
  const figures = root.children.filter((child) => child.getObjectByProperty("type", "SkinnedMesh"));
  return figures.map((figure) => names.map((name) => heightIn(figure, name)));
}"""


def heights(page, *names):
    return until(lambda: page.locator(".wb-tags").evaluate(_HEIGHTS, names))


def test_an_avatar_is_dropped_corrected_seated_and_removed(tmp_path, serve, visit):
    project = Project.create(tmp_path / "study")
    project.add_recordings([meeting(track(20, [0, 1.6, 2]))])
    file = write_rig(tmp_path / "waiter.glb", naming="unreal", seed=3, droop=45, scale=0.01)
    designer = visit(serve(project.path))
    page = open_import(designer)
    press(page, "Avatar")
    tab = page.locator(".wb-tab-body:visible")
    tab.locator("[data-chooses=Files]").set_input_files(file)
    expect(tab.locator(".wb-replay")).to_have_attribute("data-avatar", "waiter")
    press(tab, "Stand")
    # It looks from side to side, so one foot may be in the middle of a step.
    [(eye, *ankles)] = heights(tab, "eye_l", "foot_l", "foot_r")
    assert (eye, min(ankles)) == pytest.approx((1.58, 0.078), abs=0.01)

    tab.get_by_label("Head", exact=True).select_option("")
    expect(tab.get_by_role("alert")).to_contain_text("No bone was found for: head")
    press(tab, "Undo corrections")
    tab.get_by_label("The audience", exact=True).check()
    until(lambda: project.avatars["waiter"].actors == ("character", "audience"))

    designer.button("Audience").click()
    members = heights(designer.find(".wb-audience"), "thigh_l", "head")
    assert len(members) == 12
    assert all(0.4 < hip < 0.62 and 0.85 < head < 1.25 for hip, head in members)

    designer.button("Import").click()
    press(tab, "Remove avatar")
    designer.page.get_by_role("dialog").get_by_role("button", name="Remove", exact=True).click()
    expect(tab.get_by_text("Drop an avatar here")).to_be_visible()
    assert not project.avatars
