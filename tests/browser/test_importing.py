import tomllib
import zipfile

import numpy as np
from playwright.sync_api import expect

from tests.browser.designer import until
from tests.game_logs import PARTS, assert_is_the_walk, unity_table
from tests.recordings import small_project
from workbench import Project

HOSTILE = "<img src=x onerror=alert(1)>"
_DROP = """(area, [name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  area.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def open_import(designer):
    if "/lab" in designer.address:
        designer.run_cell(4)
    else:
        designer.button("Import").click()
    page = designer.find(".wb-import")
    page.locator(".wb-empty").wait_for()
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def drop(page, name, text):
    page.locator(".wb-tab-body:visible").evaluate(_DROP, [name, text])


def fetch(designer, button):
    with designer.page.expect_download() as download:
        button.click()
    return download.value.path()


def test_from_a_folder_of_logs_to_a_correct_recording(tmp_path, front_end, serve, visit):
    project, table = Project.create(tmp_path / "study"), unity_table(scale=100)
    (tmp_path / "P07_S2").mkdir()
    for part, name in zip(PARTS, ("HMD", "Left", "glove"), strict=True):
        own = table.filter(regex=f"time|{part}").rename(columns=lambda c, p=part: c.removeprefix(p))
        own.to_csv(tmp_path / "P07_S2" / f"{name}.csv", index=False)
    # Larger than one message may be.
    (tmp_path / "P07_S2" / "engine.log").write_text("nothing to report\n" * 700_000)
    designer = visit(serve(project.path, *front_end))
    page = open_import(designer)
    page.locator("[data-chooses=Folder]").first.set_input_files(tmp_path / "P07_S2")
    expect(page.get_by_role("button", name="Choose the engine first")).to_be_disabled()
    expect(page.locator(".wb-replay")).to_have_attribute("data-recording", "P07_S2")
    expect(page.locator(".wb-findings")).to_contain_text("Lengths are in cm (the hands")

    page.get_by_label("Engine").select_option("openxr")
    expect(page.locator("[data-kind=warning]")).to_contain_text("hands behind the head")
    page.get_by_label("Engine").select_option("unity")
    expect(page.locator("[data-kind=warning]")).to_have_count(0)
    page.locator("summary", has_text="Right hand").click()
    page.get_by_label("Right hand position").select_option(label="Glove/_pos_x y z")
    page.get_by_label("Right hand rotation", exact=True).select_option(label="Glove/_rot_x y z w")
    expect(page.get_by_label("Right hand order")).to_be_visible()
    page.locator(".wb-plan").click(position={"x": 40, "y": 85})
    expect(page.get_by_label("Character's head Y")).to_have_value("160")
    press(page, "Fill from names")
    press(page.locator(".wb-logs"), "Import")
    expect(page.locator(".wb-outcome")).to_contain_text("Imported 1 recording.")
    expect(page.locator(".wb-logs .wb-primary")).to_have_text("Label it now")
    page.locator(".wb-logs").get_by_label("Stage of P07_S2").fill("S3")
    designer.press("Tab")
    expect(page.locator(".wb-logs .wb-primary")).to_have_text("Import")

    recording = project.recordings["P07_S2"]
    assert_is_the_walk(recording)
    assert recording.metadata == {"participant": "P07", "stage": "S2"}
    character, user = (recording.actors[a].parts["head"].position for a in ("character", "user"))
    assert character[0, 0] < np.median(user[:, 0]) - 2
    mapping = tomllib.loads(fetch(designer, page.get_by_role("button", name="Save")).read_text())
    assert (mapping["axes"], mapping["unit"], len(mapping["parts"])) == ("unity", "cm", 3)


def test_each_log_of_a_batch_is_checked_first_and_can_be_left_out(tmp_path, serve, visit):
    project, table = Project.create(tmp_path / "study"), unity_table()
    (tmp_path / "logs").mkdir()
    for name, log in (
        ("a", table),
        ("giant", unity_table(scale=3)),
        ("untimed", table.iloc[:, 1:]),
    ):
        log.to_csv(tmp_path / "logs" / f"{name}.csv", index=False)
    (tmp_path / "logs" / "index.csv").write_text("recording,participant\na,P5")
    (tmp_path / "logs" / "scores.csv").write_text("level,score\n1,2\n2,3")
    page = open_import(visit(serve(project.path)))
    page.locator("[data-chooses=Folder]").first.set_input_files(tmp_path / "logs")
    page.get_by_label("Engine").select_option("unity")
    expect(page.locator("[data-log=giant]")).to_contain_text("above the floor")
    expect(page.locator("[data-log=untimed]")).to_contain_text("no time column")
    expect(page.get_by_label("Participant of a")).to_have_attribute("placeholder", "P5")
    for name in ("giant", "untimed"):
        page.get_by_label(f"Import {name}").uncheck()
    press(page, "Import 1 of 4")
    expect(page.locator(".wb-outcome")).to_contain_text("Imported 1 recording.")
    assert {name: found.metadata for name, found in project.recordings.items()} == {
        "a": {"participant": "P5"}
    }


def test_labels_come_in_and_are_undone_and_recordings_are_looked_after(tmp_path, serve, visit):
    project = small_project(tmp_path / "study", labelled=False)
    designer = visit(serve(project.path))
    page = open_import(designer)
    drop(page, "empty.csv", "")
    expect(page.locator("[data-kind=problem]")).to_contain_text("empty.csv is empty")

    press(page, "Labels")
    drop(page, "notes.txt", f"{HOSTILE}\t\t1\t2\t1\thigh\nspare\t\t0\t9\t9\tx\n")
    expect(page.locator("[data-kind=problem]:visible")).to_contain_text("with “Recording”")
    page.get_by_label("Recording", exact=True).select_option("P1_S1")
    page.get_by_label("Take spare").uncheck()
    # The table is built again when the project changes, and must keep the text that is selected.
    attitude = page.get_by_label(f"Attitude of {HOSTILE}")
    expect(designer.button("Import 1 span")).to_be_visible()
    attitude.press("Control+a")
    box = attitude.element_handle()
    project.add_attitude("another")
    until(lambda: not box.evaluate("box => box.isConnected"))
    designer.page.keyboard.insert_text("engagement")
    page.get_by_label("Offset").fill("10")
    designer.press("Enter")
    press(page, "Import 1 span")
    expect(page).to_contain_text("Imported 1 span.")
    assert [(s.attitude, s.start, s.end) for s in project.spans()] == [("engagement", 11, 12)]
    press(page, "Undo")
    expect(page).not_to_contain_text("Imported 1 span.")
    assert not project.spans()

    press(page, "In the project")
    page.get_by_label("Name of P1_S1").fill(HOSTILE)
    designer.press("Enter")
    page.get_by_label(f"Stage of {HOSTILE}").fill("warm-up")
    press(page, "Remove P3_S2")
    expect(page).to_contain_text("5 recordings")
    page.get_by_title("Put back P3_S2").click()
    expect(page).to_contain_text("6 recordings")
    press(page, "Remove P3_S2")
    expect(page).to_contain_text("5 recordings")
    assert project.recordings[HOSTILE].metadata["stage"] == "warm-up"
    with zipfile.ZipFile(
        fetch(designer, page.get_by_role("button", name="All recordings"))
    ) as made:
        assert len(made.namelist()) == 6
    designer.button("Label").click()
    designer.sees(HOSTILE)
