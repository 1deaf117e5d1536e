"""The tutorial's pictures, from the start page to a detector in the web example."""

import re
from collections.abc import Iterator

from PIL.Image import Image
from playwright.sync_api import expect

from docs.scripts.pictures.tab import screenshot
from docs.scripts.pictures.web_example import hold_at, open_example
from docs.scripts.pictures.workspace import Workspace

VALUES = ("away", "attending")
STRETCHES = {
    "P02_S1": [(5, 25, "away"), (35, 60, "attending"), (100, 120, "away"), (130, 150, "attending")],
    "P01_S1": [
        (10, 40, "attending"),
        (46, 55, "away"),
        (115, 135, "attending"),
        (220, 240, "away"),
    ],
}
"""The labels that the tutorial asks for. Each agrees with the simulator's true engagement."""


def first_detector(workspace: Workspace) -> Iterator[Image]:
    """Do what the tutorial says, and yield a picture of each step."""
    tab = workspace.tab()
    page = tab.page
    page.goto(tab.address)
    tab.field("Name of the project").fill("My first detector")
    yield tab.picture()

    with page.expect_download() as download:
        tab.button("Download example logs").click()
    download.value.save_as(logs := workspace.home / download.value.suggested_filename)
    tab.button("Make a project").click()
    tab.find("[data-chooses=Files]").set_input_files(logs)
    tab.field("Engine").select_option("openxr")
    start = page.locator(".wb-logs").get_by_role("button", name=re.compile("^Import"))
    expect(start).to_be_enabled()
    tab.wait_for_silence()
    tab.field("Time").fill("20")
    yield tab.picture()

    start.click()
    tab.button("Choose what to detect").click()
    tab.field("Name").fill("attention")
    for number, value in enumerate(VALUES, 1):
        tab.field(f"Value {number}").fill(value)
    yield tab.picture()

    tab.button("Create").click()
    expect(tab.find(".wb-values")).to_contain_text(VALUES[1])
    for recording, stretches in STRETCHES.items():
        tab.watch(recording)
        for first, last, value in stretches:
            tab.label(first, last, str(VALUES.index(value) + 1))
    tab.seek(33)
    yield tab.picture()

    tab.button("Train").click()
    tab.wait_for_model("draft-1")
    yield tab.picture()

    tab.button("It looks right").click()
    tab.button("Put it in a game").click()
    yield tab.picture()

    example = open_example(tab)
    hold_at(example, 250)
    expect(example.locator("#answer-value")).to_have_text("attending")
    yield screenshot(example)
