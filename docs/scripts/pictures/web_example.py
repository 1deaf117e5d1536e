"""Opens the web example from the Export dialog, and holds its recording at chosen times."""

from playwright.sync_api import Page, expect

from docs.scripts.pictures.tab import Tab

# The recording's own clock is stopped, and the view catches up with the person at once.
_HOLD_AT = """async (seconds) => {
  const { player, scene } = (await import("example/main.js")).replay;
  player.move = () => {};
  const slider = document.getElementById("replay-time");
  slider.valueAsNumber = seconds;
  slider.dispatchEvent(new Event("input"));
  scene.update(60);
}"""


def open_example(tab: Tab) -> Page:
    """Press the button in the Export dialog, which must be open, and return the new tab."""
    with tab.page.expect_popup() as opened:
        tab.button("Try it in the web example").click()
    expect(opened.value.locator("#self-test")).to_contain_text("passed")
    return opened.value


def hold_at(example: Page, seconds: float) -> None:
    """Play the recording up to a time, and stay there."""
    example.evaluate(_HOLD_AT, seconds)
