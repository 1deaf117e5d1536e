import json
import re

from playwright.sync_api import expect

from tests.browser.designer import Designer
from tests.browser.launching import write_notebook
from workbench import Project

HEAD_DRAWN_LOW = """() => {
  const { content: show } = document.querySelector(".wb-teach .wb-tags").actorView;
  const { x, y, z, w } = show.conversations[0].pair[0].figure.head.quaternion;
  return 2 * (w * x - y * z) < -0.35;
}"""


def next_action(designer: Designer) -> None:
    caption = designer.find(".wb-teach .wb-subtitle")
    before = caption.get_attribute("data-step")
    designer.press("ArrowRight")
    expect(caption).not_to_have_attribute("data-step", before)


def test_rated_for_a_lowered_head_the_character_keeps_it_lowered_in_perform_mode(
    tmp_path, serve, visit
):
    project = Project.create(tmp_path / "studio")
    designer = visit(serve(project.path), page="Teach")
    head, caption = (
        designer.find(".wb-doing button:nth-child(3) span"),
        designer.find(".wb-teach .wb-subtitle"),
    )
    expect(caption).to_have_attribute("data-step", "1")
    headings = designer.page.locator(".wb-map th[scope=col] > button")
    assert headings.evaluate_all("all => all.map(h => h.scrollHeight - h.clientHeight)") == [0] * 13
    designer.page.set_viewport_size({"width": 760, "height": 400})
    for count in range(1, 19):
        designer.press("5" if head.inner_text() == "low" else "1")
        expect(designer.find(".wb-covered")).to_contain_text(f"{count} rating")
        next_action(designer)
    expect(designer.find(".wb-learned")).to_contain_text("The character likes to keep its head low")
    designer.press("Control+z")
    expect(designer.find(".wb-covered")).to_contain_text("17 ratings")
    assert project.teach().rating_count == 17
    designer.press("ArrowLeft")
    given = designer.page.locator(".wb-rating[aria-pressed=true]")
    for redo in ("Control+Shift+z", "Control+y"):
        expect(given).to_have_count(0)
        designer.press(redo)
        expect(designer.find(".wb-covered")).to_contain_text("18 ratings")
        expect(given).to_have_count(1)
        designer.press("Control+z")
    expect(designer.find(".wb-covered")).to_contain_text("17 ratings")
    designer.press(" ")
    expect(designer.find(".wb-news")).to_contain_text("Rate what the character does")
    designer.press(" ")
    expect(designer.find(".wb-news")).to_contain_text("Press Play")

    designer.button("Perform").click()
    expect(caption).to_have_attribute("data-step", "1")
    designer.press(" ")
    for _ in range(4):
        expect(head).to_have_text("low")
        designer.page.wait_for_function(HEAD_DRAWN_LOW)
        next_action(designer)

    designer.find(".wb-teach .wb-segments").get_by_text("Compare").click()
    designer.button("Left is better").dblclick(delay=60)
    expect(designer.find(".wb-news")).to_contain_text(
        re.compile("left.*won 1, lost 0|right.*won 0, lost 1")
    )
    with designer.page.expect_download() as download:
        designer.button("Policy as JSON").click()
    assert json.loads(download.value.path().read_text())["ratings"] == 17
    with designer.page.expect_download() as download:
        designer.button("Clips as glTF").click()
    assert b'"name":"head_gesture-nod"' in download.value.path().read_bytes()
    assert (
        sum(map(int, re.findall(r"(?:won|lost|tied) (\d)", designer.find(".wb-news").inner_text())))
        == 1
    )


def test_in_a_notebook_a_new_character_is_held_in_a_situation_and_rated_on_one_part(
    tmp_path, serve, visit
):
    project = Project.create(tmp_path / "studio")
    write_notebook(project.path, 'Teach(Project.open("."))')
    designer = visit(serve(project.path, "--lab"))
    designer.button("New character").click()
    designer.page.get_by_label("Name", exact=True).fill("<img src=x>")
    designer.page.get_by_label("Vocabulary", exact=True).set_input_files(
        {"name": "v.toml", "mimeType": "text/plain", "buffer": b"moods = 1"}
    )
    designer.button("Save").click()
    expect(designer.find("dialog")).to_contain_text("moods is not a known key")
    designer.page.get_by_label("Vocabulary", exact=True).set_input_files([])
    designer.button("Save").click()
    expect(designer.page.get_by_label("Character", exact=True).last).to_have_value("<img src=x>")
    designer.page.get_by_label("Hold the partner's mood").select_option(
        label="the partner is unhappy"
    )
    expect(designer.find(".wb-subtitle")).to_contain_text("the partner is unhappy")
    designer.find(".wb-doing button").click()
    designer.press("4")
    expect(designer.find(".wb-news")).to_contain_text("rating of 4 for arms")
    [row] = project.teach("<img src=x>").ratings().to_dict("records")
    assert (row["his mood"], row["part"], row["rating"]) == ("he is unhappy", "arms", 4)
