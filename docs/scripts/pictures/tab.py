"""A browser tab that can be driven by the times of a recording, and can take screenshots."""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import BrowserContext, FloatRect, Locator, Page, expect

from tests.browser.designer import Designer

_PATIENCE_MS = 180_000
_REPLACE_TEXT = """([old, replacement]) => {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode())
    if (texts.currentNode.data.includes(old))
      texts.currentNode.data = texts.currentNode.data.replaceAll(old, replacement);
}"""
_TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
_RULER_MIDDLE = 11


def screenshot(page: Page, area: FloatRect | None = None) -> Image.Image:
    """Return what a page shows once it has drawn its latest changes."""
    page.evaluate(_TWO_FRAMES)
    return Image.open(io.BytesIO(page.screenshot(clip=area))).convert("RGB")


def area_of(element: Locator) -> FloatRect:
    """Return an element's place in the window."""
    area = element.bounding_box()
    if area is None:
        raise RuntimeError(f"{element} is not on show.")
    return area


class Tab(Designer):
    """A tab in which the folder `home` is shown as "~"."""

    def __init__(self, browser: BrowserContext, address: str, home: Path) -> None:
        super().__init__(browser, address)
        self.page.set_default_timeout(_PATIENCE_MS)
        self._home = home

    def picture(self, area: FloatRect | None = None, *, is_playing: bool = False) -> Image.Image:
        """Return a screenshot with no tooltip, no focus ring and no path of this machine.

        Unless something is playing, this first waits until the kernel has nothing more to send.
        """
        self.page.mouse.move(0, 0)
        if not is_playing:
            self.wait_for_silence()
        self.page.evaluate("document.activeElement.blur()")
        self.page.evaluate(_REPLACE_TEXT, [str(self._home), "~"])
        text = self.page.inner_text("body")
        for folder in (self._home.parent, Path(__file__).parents[3], Path(sys.prefix)):
            if f"{folder}/" in text:
                raise RuntimeError(f"The page shows the path {folder}.")
        return screenshot(self.page, area)

    def go_to(self, page: str) -> None:
        """Open one of the dashboard's pages."""
        self.find(".wb-header").get_by_role("button", name=page, exact=True).click()

    def field(self, label: str) -> Locator:
        """Return the field on show that has this label."""
        return self.page.get_by_label(label, exact=True).locator("visible=true").first

    def place_of(self, seconds: float, lane: str = "ruler") -> tuple[float, float]:
        """Return the point of a time in a lane of the timeline, which must not be zoomed."""
        lanes = self.find(".wb-lanes:visible")
        minutes, rest = self.find(".wb-clock:visible").inner_text().split("/")[1].split(":")
        area = area_of(lanes)
        x = area["x"] + area["width"] * seconds / (60 * int(minutes) + float(rest))
        if lane == "ruler":
            return x, area["y"] + _RULER_MIDDLE
        return x, self._spot(0, lane)[1]

    def seek(self, seconds: float) -> None:
        """Move the playhead by clicking the timeline's ruler."""
        self.page.mouse.click(*self.place_of(seconds))

    def label(self, start: float, end: float, key: str) -> None:
        """Drag over a stretch of time, and press a value's key."""
        self.page.mouse.move(*self.place_of(start, "labels"))
        self.page.mouse.down()
        self.page.mouse.move(*self.place_of(end, "labels"), steps=2)
        self.page.mouse.up()
        self.press(key)
        self.saved()

    def wait_for_model(self, name: str) -> None:
        """Wait until the Train panel shows this model, with its scores."""
        expect(self.find(".wb-status:visible")).to_contain_text(name, timeout=_PATIENCE_MS)
        self.find(".wb-scores[aria-busy=false] .wb-score-lead:visible").wait_for()

    def zoom_out(self, notches: int) -> None:
        """Turn the mouse's wheel over the 3D view."""
        self.find(".wb-replay:visible").hover()
        for _ in range(notches):
            self.page.mouse.wheel(0, 100)
            self.page.evaluate(_TWO_FRAMES)
