"""Pictures of poses as they arrive, on the Live and Record pages, and of labelling in a headset."""

from collections.abc import Iterator

from PIL.Image import Image
from playwright.sync_api import expect

from docs.scripts.pictures.tab import screenshot
from docs.scripts.pictures.workspace import Workspace
from tests.browser.headset import NO_EMULATOR, Wearer, has_emulator, plug_in
from workbench import Trigger

_TRIGGER = "she_opens_up"
"""The scenario `first-meeting` reacts to a trigger of this name."""


def live_and_record(workspace: Workspace) -> Iterator[Image]:
    """Yield the Live page as a trigger fires, and the first stage of a scenario."""
    project = workspace.sample("live")
    project.train("engagement")
    project.set_triggers("engagement", [Trigger(_TRIGGER, "high", 0.8, seconds=5, release=0.5)])
    tab = workspace.tab(project)
    tab.page.goto(f"{tab.address}#Live")
    tab.button("Hide the steps").click()
    tab.field("Recording to play").select_option("P02_S1")
    tab.field("Speed of playing").select_option("4")
    tab.button("Play as a stream").click()
    expect(tab.find(".wb-fired")).to_contain_text(_TRIGGER)
    yield tab.picture(is_playing=True)

    tab.button("Stop playing").click()
    tab.button("Stop listening").click()
    tab.go_to("Record")
    tab.field("Scenario").select_option("first-meeting")
    tab.field("Participant").fill("P20")
    tab.field("Live model").select_option(index=1)
    for name in ("Start with mouse and keyboard", "I agree", "I am ready", "Start"):
        tab.button(name).click()
    expect(tab.find(".wb-run .wb-subtitle")).to_contain_text("Good morning")
    yield tab.picture(is_playing=True)


def headset(workspace: Workspace) -> Iterator[Image]:
    """Yield what both eyes see while labelling in an emulated headset."""
    if not has_emulator():
        raise RuntimeError(NO_EMULATOR)
    project = workspace.sample("headset")
    project.train("engagement")
    tab = workspace.tab(project)
    plug_in(tab.page)
    tab.arrive()
    tab.wait_for_model("draft-1")
    tab.seek(86)
    tab.page.set_viewport_size({"width": 1366, "height": 683})
    wearer = Wearer(tab)
    wearer.enter()
    wearer.choose("Got it")
    wearer.press("A")
    wearer.press("B")
    wearer.do("put", "left", [-0.12, 1.3, -0.4])
    wearer.do("put", "right", [0.2, 1.3, -0.4])
    wearer.do("frames", 3)
    yield screenshot(tab.page)
