"""Pictures of the Teach and Audience pages, and of every pose that their figures can take."""

from collections.abc import Iterator, Sequence

from PIL.Image import Image
from playwright.sync_api import expect

from docs.scripts.pictures.image_files import side_by_side, stacked
from docs.scripts.pictures.tab import Tab, area_of
from docs.scripts.pictures.workspace import Workspace
from tests.browser.test_importing import press
from workbench import Project

# The run's clock is moved on with no drawing between the steps, and is then paused.
_PLAY_FOR = """async (tags, seconds) => {
  const { content } = tags.actorView;
  const { audienceState } = content;
  const end = audienceState.time + seconds;
  tags.actorView.inHeadset = true;
  while (audienceState.time < end) {
    content.advance(0.2);
    content.pose();
    await new Promise((done) => setTimeout(done));
  }
  tags.actorView.inHeadset = false;
  audienceState.toggle(false);
}"""
_HIDE_TOOLS = ".wb-replay-tools, .wb-subtitle { opacity: 0 }"


def teach(workspace: Workspace) -> Iterator[Image]:
    """Yield a character that has been rated highly for a lowered head, and the standing poses."""
    project = Project.create(workspace.home / "teach", title="A shy character")
    character = project.teach("Shy", seed=0)
    for _ in range(30):
        step = character.next()
        is_low = character.vocabulary.actions.named(step.action)["head"] == "low"
        character.rate(step, 5 if is_low else 2)
    tab = workspace.open(project, "Teach")
    expect(tab.find(".wb-learned")).to_contain_text("head low")
    yield tab.picture()

    press(tab.find(".wb-teach"), "Poses")
    yield _pose_sheets(tab, "Class of poses", [1000, 400, 400, 400, 400])


def audience(workspace: Workspace) -> Iterator[Image]:
    """Yield the Audience page, the two extreme presets side by side, and the seated poses."""
    tab = workspace.open(Project.create(workspace.home / "talk", title="A rehearsal"), "Audience")
    expect(tab.page.locator(".wb-seats button")).to_have_count(12)
    view = tab.find(".wb-audience .wb-tags")

    def play(preset: str) -> None:
        tab.button(preset).click()
        view.evaluate(_PLAY_FOR, 40)

    play("neutral")
    yield tab.picture()

    area, extremes = area_of(view), []
    area["y"], area["height"] = area["y"] + area["height"] - 376, 376
    for preset in ("extremely positive", "extremely bored"):
        play(preset)
        extremes.append(tab.picture(area))
    yield side_by_side(*extremes)

    press(tab.find(".wb-audience"), "Poses")
    yield _pose_sheets(tab, "Part", [340, 400, 1100, 400, 440])


def _pose_sheets(tab: Tab, menu: str, heights: Sequence[int]) -> Image:
    """Return the sheet for each choice in a menu, one above another, at these heights in pixels."""
    tab.page.add_style_tag(content=_HIDE_TOOLS)
    view, sheets = tab.find(".wb-replay:visible"), []
    around = tab.page.evaluate("innerHeight") - round(area_of(view)["height"])
    choices = tab.field(menu).locator("option").all_text_contents()
    for choice, height in zip(choices, heights, strict=True):
        tab.page.set_viewport_size({"width": 1800, "height": height + around})
        tab.field(menu).select_option(label=choice)
        tab.wait_for_silence()
        sheets.append(tab.picture(area_of(view)))
    return stacked(sheets)
