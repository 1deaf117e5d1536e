"""Pictures of the Label, Compare and Crowd pages, on the simulated samples."""

from collections.abc import Iterator

from PIL.Image import Image
from playwright.sync_api import expect

from docs.scripts.pictures.workspace import Workspace
from workbench import Project


def sample_pages(workspace: Workspace) -> Iterator[Image]:
    """Yield the Label page for a state and for gestures, Label next, and the Compare page."""
    tab = workspace.open(workspace.sample("labelling"))
    tab.button("Train").click()
    tab.wait_for_model("draft-1")
    tab.seek(26)
    yield tab.picture()

    tab.button("Hide the steps").click()
    tab.field("Attitude").select_option("gesture")
    expect(tab.find(".wb-status")).not_to_contain_text("draft-1")
    tab.button("Train").click()
    tab.wait_for_model("draft-2")
    yield tab.picture()

    tab.field("Attitude").select_option("restlessness")
    expect(tab.find(".wb-values")).to_contain_text("restless")
    tab.button("Label next").click()
    tab.page.get_by_role("button", name="Skip").wait_for()
    yield tab.picture()

    tab.field("Back to the recordings").click()
    tab.go_to("Compare")
    tab.field("Attitude").select_option("engagement")
    tab.field("paper on derived").uncheck()
    tab.find(".wb-compare").get_by_role("button", name="Compare", exact=True).click()
    tab.find(".wb-chart .point").wait_for()
    yield tab.picture()


def crowd(workspace: Workspace) -> Iterator[Image]:
    """Yield the Crowd page, at a moment when five people are at the reception desk."""
    tab = workspace.open(Project.create(workspace.home / "crowd", sample="reception"), "Crowd")
    page = tab.find(".wb-crowd-page")
    page.locator(".wb-recording", has_text="reception_5").click()
    expect(page.locator(".wb-lane-names")).to_contain_text("person7")
    tab.wait_for_silence()
    tab.seek(33)
    expect(page.locator(".wb-gaze-caption")).to_contain_text("person")
    yield tab.picture()
