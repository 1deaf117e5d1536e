import numpy as np
from playwright.sync_api import expect

from tests.browser.launching import write_notebook
from tests.scenarios import write_scenario
from workbench import Project


def test_someone_records_themselves_with_mouse_and_keyboard_labels_it_and_trains(
    tmp_path, front_end, serve, visit
):
    project = Project.create(tmp_path / "study")
    if not front_end:
        project.add_attitude("from another study")
    else:
        write_notebook(project.path, "Record(Project.open('.'))", "Studio(Project.open('.'))")
    designer = visit(serve(project.path, *front_end))
    page = designer.page
    if not front_end:
        designer.button("Record").click()

    problem, files = (
        designer.find(".wb-record-page .wb-source"),
        page.locator("[data-chooses=Files]"),
    )
    files.set_input_files(write_scenario(tmp_path, seconds=1))
    expect(problem).to_contain_text("brief.toml: stages[1].seconds must be a number from 10")
    files.set_input_files(write_scenario(tmp_path, seconds=14))
    expect(page.get_by_label("Scenario", exact=True)).to_have_value("brief")
    designer.button("Enter VR").click()
    expect(page.get_by_role("dialog")).to_contain_text("No headset was found")
    designer.button("Close").click()
    designer.button("Start with mouse and keyboard").click()
    expect(problem).to_contain_text("Give the participant a code")

    page.get_by_label("Participant").fill("me")
    for name in ("Start with mouse and keyboard", "I do not agree"):
        designer.button(name).click()
    for name in ("Start with mouse and keyboard", "I agree", "I am ready", "Start"):
        designer.button(name).click()
    expect(designer.find(".wb-run .wb-subtitle")).to_have_text("Good morning.")
    page.keyboard.press("a", delay=500)
    page.wait_for_timeout(3000)
    box = designer.find(".wb-run").bounding_box()
    page.mouse.move(box["x"] + 50, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 370, box["y"] + 190, steps=3)
    page.mouse.up()
    page.keyboard.down("w")
    expect(designer.find(".wb-run-hint")).to_have_text("E: pick up the cup")
    designer.press("e")
    page.keyboard.up("w")
    for name in ("Odd", "Finish"):
        designer.button(name).click()

    [recording] = project.recordings.values()
    head = recording.actors["user"].parts["head"]
    assert recording.name == "me_hello" and recording.metadata["answer mood"] == "Odd"
    assert np.allclose(head.position[0], [1.5, 1.65, 1]) and head.position[:, 2].max() > 1.3
    assert "picked up cup" in [event.name for event in recording.events]

    designer.run_cell(1) if front_end else designer.button("Label it").click()
    expect(designer.find(".wb-studio .wb-replay")).to_have_attribute("data-recording", "me_hello")
    expect(designer.find(".wb-studio [aria-label=Attitude]")).not_to_have_value(
        "from another study"
    )
    for start, end, key in ((0.02, 0.22, "2"), (0.7, 0.98, "1")):
        designer.drag(start, end)
        designer.press(key)
        designer.saved()
    designer.press("t")
    designer.reads(0.1, "says high", lane="model")
    designer.reads(0.85, "says low", lane="model")
