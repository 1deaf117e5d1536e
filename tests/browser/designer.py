"""Does in a page what a designer would, and notes what the browser complains of."""

import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import (
    Browser,
    BrowserContext,
    ConsoleMessage,
    Locator,
    Request,
    WebSocket,
    expect,
)

from tests.browser.launching import LAPTOP

PATIENCE_MS = 60_000
_RULER_MIDDLE = 11
_MIDDLE = """(selector) => {
  const box = document.querySelector(selector)?.getBoundingClientRect();
  return box?.height && box.y + box.height / 2;
}"""
expect.set_options(timeout=PATIENCE_MS)
# Drawing in software takes most of a core. The scene is still built, posed and sent to WebGL.
SKIP_DRAWING = """
for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext])
  prototype.drawElements = prototype.drawArrays = prototype.clear = () => {};
const { getExtension } = WebGLRenderingContext.prototype;
WebGLRenderingContext.prototype.getExtension = function (name) {
  const found = getExtension.call(this, name);
  if (name === "ANGLE_instanced_arrays")
    found.drawElementsInstancedANGLE = found.drawArraysInstancedANGLE = () => {};
  return found;
};
"""


class Designer:
    """One tab. `complaints` holds console errors, uncaught exceptions and requests to other hosts.

    `messages` counts what has crossed the kernel's `socket`. Tabs of one `BrowserContext` share
    its storage and cache, and a tab of a `Browser` has its own.
    """

    def __init__(self, browser: Browser | BrowserContext, address: str) -> None:
        is_context = isinstance(browser, BrowserContext)
        self.page = browser.new_page(**{} if is_context else {"viewport": LAPTOP})
        self.page.set_default_timeout(PATIENCE_MS)
        self.complaints: list[str] = []
        self.messages = 0
        self.address = address
        self.page.on("console", self._note_console)
        self.page.on("pageerror", lambda error: self.complaints.append(str(error)))
        self.page.on("request", self._note_request)
        self.page.on("websocket", self._listen)

    def arrive(self, page: str | None = None) -> None:
        """In JupyterLab, this runs the notebook's first cell of code."""
        self.page.goto(self.address + (f"#{page}" if page else ""), wait_until="commit")
        if "/lab" in self.address:
            expect(self.find("#jp-main-statusbar")).to_contain_text("(ipykernel) | Idle")
            self.run_cell(0)
        self.find(".wb-replay canvas:visible").wait_for()

    def run_cell(self, number: int) -> None:
        self.page.locator(".jp-CodeCell .cm-content").nth(number).click()
        self.press("Control+Enter")

    def leave(self) -> None:
        self.page.close()

    def find(self, selector: str) -> Locator:
        return self.page.locator(selector).first

    def button(self, name: str) -> Locator:
        return self.page.locator(".wb").get_by_role("button", name=name, exact=True).first

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def watch(self, recording: str) -> None:
        self.page.locator(".wb-recording", has_text=recording).first.click()
        self.sees(recording)

    def sees(self, recording: str) -> None:
        expect(self.find(".wb-replay")).to_have_attribute("data-recording", recording)

    def playhead(self) -> float:
        minutes, seconds = self.find(".wb-time").inner_text().split(":")
        return 60 * int(minutes) + float(seconds)

    def wait_until_past(self, seconds: float) -> None:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while self.playhead() < seconds:
            assert time.monotonic() < deadline, f"Playback never reached {seconds} s."
            self.page.wait_for_timeout(50)

    def wait_for_silence(self) -> None:
        """Returns with `messages` at 0, once none has crossed for half a second."""
        deadline, self.messages = time.monotonic() + PATIENCE_MS / 1000, 1
        while self.messages:
            assert time.monotonic() < deadline, "The kernel's messages never stopped."
            self.messages = 0
            self.page.wait_for_timeout(500)

    def click(self, share: float, lane: str = "labels") -> None:
        """`share` is how far along the timeline."""
        self.page.mouse.click(*self._spot(share, lane))

    def drag(self, start: float, end: float, lane: str = "labels") -> None:
        self.page.mouse.move(*self._spot(start, lane))
        self.page.mouse.down()
        self.page.mouse.move(*self._spot(end, lane), steps=4)
        self.page.mouse.up()

    def reads(self, share: float, text: str, lane: str = "labels") -> None:
        """Points at the timeline until its tip has `text` in it."""
        deadline = time.monotonic() + PATIENCE_MS / 1000
        self.page.mouse.move(0, 0)
        while text not in (tip := self.find(".wb-tip").text_content() or ""):
            assert time.monotonic() < deadline, f"The tip says {tip!r}, not {text!r}."
            x, y = self._spot(share, lane)
            self.page.mouse.move(x + 1, y)
            self.page.mouse.move(x, y)

    def saved(self) -> None:
        expect(self.find(".wb-saved")).to_have_text("Saved")

    def _spot(self, share: float, lane: str) -> tuple[float, float]:
        lanes = self.find(".wb-lanes")
        lanes.scroll_into_view_if_needed()
        box = lanes.bounding_box()
        assert box
        x = box["x"] + share * box["width"]
        if lane == "ruler":
            return x, box["y"] + _RULER_MIDDLE
        # A handle would be lost as the names are drawn afresh, so the page measures.
        return x, self.page.wait_for_function(_MIDDLE, arg=f".wb-lane-{lane}").json_value()

    def _note_console(self, message: ConsoleMessage) -> None:
        if message.type == "error":
            self.complaints.append(f"{message.text} ({message.location['url']})")

    def _note_request(self, request: Request) -> None:
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            self.complaints.append(f"Asked for {request.url}")

    def _listen(self, socket: WebSocket) -> None:
        def count(_: object) -> None:
            self.messages += 1

        if "/api/kernels/" in socket.url:
            self.socket = socket
            socket.on("framesent", count)
            socket.on("framereceived", count)


def until(condition: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found
