from playwright.sync_api import expect

from tests.browser.test_guide import use
from tests.recordings import small_project

# Keeps every text that the page ever has, however briefly.
WATCH_TEXT = """
window.everShown = new Set();
new MutationObserver(() => {
  for (const part of document.querySelectorAll(".wb")) everShown.add(part.textContent);
}).observe(document, { childList: true, subtree: true, characterData: true });
"""


def give_name(designer, name):
    designer.find(".wb-header input").fill(name)
    designer.press("Enter")
    expect(designer.find(".wb-header")).to_contain_text("Labelling as")


def assert_was_always_blind(designer):
    shown = " ".join(designer.page.evaluate("[...everShown]"))
    assert "6 recordings" in shown
    expect(designer.button("Export…")).to_be_disabled()
    assert not [text for text in ("P1_S", "P2_S", "Disagreements", "example") if text in shown]


def test_two_annotators_label_the_same_recording_blind_in_two_tabs(tmp_path, serve, visit):
    project = small_project(tmp_path / "study")
    codes, server = project.blind_list("engagement"), serve(project.path)
    code, recording = codes.code[3], codes.recording[3]
    before = project.labels(recording=recording)

    ann = visit(server, lambda page: page.add_init_script(WATCH_TEXT))
    give_name(ann, "ann")
    ann.page.get_by_label("Find a recording").fill("P2_")
    use(ann, "Blind mode")
    ann.button("Start").click()
    expect(ann.page.locator(".wb-recording:visible > :first-child")).to_have_text(list(codes.code))
    ann.page.locator(".wb-recording", has_text=code).click()
    ann.sees(recording)
    ann.drag(0.2, 0.4)
    ann.press("2")
    ann.saved()

    bo = visit(server, lambda page: page.add_init_script(WATCH_TEXT))
    expect(bo.find(".wb-header")).to_contain_text("Your name, please")
    expect(bo.find(".wb-list")).not_to_contain_text("by you")
    bo.drag(0.1, 0.2)
    bo.press("1")
    expect(bo.find(".wb-messages")).to_contain_text("Type your name")
    give_name(bo, "bo")
    expect(bo.page.locator(".wb-recording > :first-child")).to_have_text(list(codes.code))
    bo.button("Next to label").click()
    bo.sees(recording)
    bo.drag(0.25, 0.6)
    bo.press("1")
    current = ".wb-recording[aria-current=true]"
    expect(bo.find(current)).to_contain_text("labelled 3 times, once by you")
    assert project.agreement("engagement").annotators == ["ann", "bo", "example"]
    bo.press("Delete")
    expect(bo.find(current)).to_contain_text("labelled twice")
    assert_was_always_blind(bo)
    bo.page.close()

    ann.page.reload()
    ann.sees(recording)
    expect(ann.find(".wb-header input")).to_have_value("ann")
    ann.reads(0.3, "labelled in blind mode by ann")
    assert_was_always_blind(ann)
    ann.press("Control+z")
    expect(ann.find(current)).to_contain_text("labelled once")
    assert project.labels(recording=recording).equals(before)
