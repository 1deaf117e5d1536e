import json

from playwright.sync_api import expect

from tests.browser.test_teaching import next_action
from tests.characters.animated_avatar import (
    BOW,
    CLIPS,
    IDLE,
    NODES,
    T_POSE,
    WAVE,
    write_animated_avatar,
)
from workbench import Project

BOWED = """(view) => {
  const { content } = document.querySelector(`${view} .wb-tags`).actorView;
  if (!content) return false;
  const { figure } = content.body ?? content.conversations[0].pair[0];
  return figure.nodes?.[SPINE].quaternion.x > 0.7;
}""".replace("SPINE", str(NODES["Spine"]))


def test_an_avatar_s_clips_are_ticked_previewed_rated_and_missed(tmp_path, serve, visit):
    project = Project.create(tmp_path / "studio")
    project.set_avatar(write_animated_avatar(tmp_path / "robot.gltf"))
    designer = visit(serve(project.path), page="Teach")
    page, doing = designer.page, designer.find(".wb-doing span")
    page.set_viewport_size({"width": 900, "height": 500})
    designer.button("Teach with the avatar's clips…").click()
    page.get_by_label("Name", exact=True).fill("robot")
    expect(page.get_by_role("checkbox", name=T_POSE)).not_to_be_checked()
    designer.button("None").click()
    for name in (IDLE, WAVE, BOW):
        page.get_by_role("checkbox", name=name, exact=True).check()
    page.wait_for_function(BOWED, arg=".wb-teach-preview")
    designer.button("Save").click()
    expect(designer.find(".wb-doing small")).to_have_text("animation")
    expect(doing).not_to_be_empty()
    assert project.teach("robot").vocabulary.clips == {IDLE: True, WAVE: True, BOW: False}

    for count in range(1, 21):
        is_bow = doing.inner_text() == BOW
        designer.press("5" if is_bow else "1")
        expect(designer.find(".wb-covered")).to_contain_text(f"{count} rating")
        if is_bow:
            break
        next_action(designer)
    page.wait_for_function(BOWED, arg=".wb-middle")

    project.set_avatar(
        write_animated_avatar(tmp_path / "robot.gltf", [c for c in CLIPS if c[0] != BOW])
    )
    expect(designer.find(".wb-teach-missing")).to_contain_text("3 clips is missing: “bow”")
    expect(designer.find(".wb-rating")).to_be_disabled()
    next_action(designer)
    expect(designer.find(".wb-rating")).to_be_enabled()
    with page.expect_download() as download:
        designer.button("Policy as JSON").click()
    assert json.loads(download.value.path().read_text())["ratings"] == count
