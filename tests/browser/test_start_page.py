"""A newcomer's way from `workbench open` to an exported detector, with no terminal."""

import re
import shutil

from playwright.sync_api import expect

from tests.browser.designer import SKIP_DRAWING, Designer
from workbench import Project

NAME = "<b>Café</b>: playtest"


def test_from_the_start_page_to_an_exported_detector(
    browser, serve, forked_python, sample, tmp_path
):
    folders = {"WORKBENCH_PROJECTS": tmp_path / "projects", "WORKBENCH_SAMPLE": sample.path}
    environment = forked_python.environment | {name: str(path) for name, path in folders.items()}
    server = serve(command=[*forked_python.command, "-m", "workbench"], environment=environment)
    designer = Designer(browser, server.address)
    page, steps = designer.page, designer.page.get_by_role("region", name="Steps")
    page.add_init_script(SKIP_DRAWING)
    page.goto(f"{server.address}?project=gone")
    expect(page.get_by_role("alert").first).to_contain_text("no longer among your recent projects")

    with page.expect_download() as logs:
        designer.button("Download example logs").click()
    shutil.copy(logs.value.path(), tmp_path / logs.value.suggested_filename)
    designer.button("Make a project").click()
    expect(designer.find(".wb-problem")).to_have_text("The project needs a name.")
    page.get_by_label("Name of the project").fill(NAME)
    designer.press("Enter")
    expect(steps).to_contain_text("Import logs")
    designer.find("[data-chooses=Files]").set_input_files(next(tmp_path.glob("*.zip")))
    page.get_by_label("Engine").select_option("openxr")
    page.locator(".wb-logs").get_by_role("button", name=re.compile("^Import")).click()

    designer.button("Choose what to detect").click()
    dialog = page.get_by_role("dialog", name="What do you want to detect?")
    dialog.get_by_text("A state").click()
    expect(dialog.get_by_label("Name", exact=True)).to_be_focused()
    page.keyboard.type("interest")
    designer.press("Enter")
    expect(steps).to_contain_text("a few seconds of “high”")
    designer.drag(0.02, 0.12)
    designer.press("2")
    expect(steps).to_contain_text("a few seconds of “low”")
    designer.drag(0.2, 0.3)
    designer.press("1")
    designer.button("Train now").click()
    designer.button("It looks right").click()
    designer.button("Put it in a game").click()
    with page.expect_download():
        page.get_by_role("dialog").get_by_role("button", name="Export", exact=True).click()
    designer.press("Escape")
    expect(steps).to_contain_text("You have tried or exported this model")
    project = Project.open(next((tmp_path / "projects").iterdir()))
    assert (project.title, len(project.recordings), len(project.models)) == (NAME, 4, 1)

    files = page.evaluate_handle(
        "() => { const d = new DataTransfer(); d.items.add(new File([], 'a.csv')); return d; }"
    )
    designer.find(".wb-replay").dispatch_event("drop", {"dataTransfer": files})
    expect(page.get_by_text("drop the files there")).to_be_visible()

    designer.button("Hide the steps").click()
    page.reload()
    expect(designer.find(".wb-title")).to_have_text(NAME)
    expect(steps).to_be_hidden()
    designer.button("Steps").click()
    expect(steps).to_contain_text("You have tried or exported this model")

    page.get_by_role("link", name="Projects").click()
    expect(designer.find(".wb-recent b")).to_have_text(NAME)
    designer.button("Try the sample").click()
    designer.sees("P01_S1")
    page.go_back()
    expect(designer.button("Try the sample")).to_be_visible()
    page.go_forward()
    designer.sees("P01_S1")
    designer.button("Train now").click()
    expect(designer.find(".wb-score-lead")).to_contain_text(
        re.compile(r"It finds \d in 10 of the “high” moments, and is right \d times in 10")
    )
    designer.leave()
    assert not designer.complaints
