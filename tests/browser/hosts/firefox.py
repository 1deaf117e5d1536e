"""Drives an ordinary Firefox through Marionette, which is Mozilla's own protocol.

Playwright needs a Firefox of its own making, or commands that Firefox ESR lacks.
"""

import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
from marionette_driver import By, errors
from marionette_driver.marionette import Marionette, WebElement

from tests.browser.designer import PATIENCE_MS
from tests.browser.launching import LAPTOP, end_with_children, free_port

NO_FIREFOX = "This test needs Firefox and Xvfb. On Debian, install firefox-esr and xvfb."
_PREFERENCES = {
    # Without names, neither the page nor Firefox's own services can reach the internet.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.startup.page": 0,
    "browser.preonboarding.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    # Firefox would refuse Mesa's software renderer.
    "webgl.force-enabled": True,
    # Everything is drawn in software, so there are few frames a second.
    "layout.frame_rate": 10,
    "devtools.console.stdout.content": True,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}
_FIND = """const [selector, pattern] = arguments;
return [...document.querySelectorAll(selector)].find(
  (element) => element.checkVisibility() && !element.disabled &&
    new RegExp(pattern).test(element.innerText.trim()),
) ?? null;"""
_ADD_FILE_INPUT = """const input = document.createElement("input");
return document.body.appendChild(Object.assign(input, { type: "file", multiple: true }));"""
_DROP = """const [input, area] = arguments, dataTransfer = new DataTransfer();
for (const file of input.files) dataTransfer.items.add(file);
input.remove();
area.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));"""


class Firefox:
    """A window of Firefox. Each method waits until what it names is shown and enabled."""

    def __init__(self, driver: Marionette, folder: Path) -> None:
        self.driver, self._folder = driver, folder

    def run(self, script: str, *arguments: object):
        """Run the body of a function in the page, and return its result."""
        return self.driver.execute_script(script, arguments, sandbox=None)

    def wait(self, condition, wanted: str):
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not (found := condition()):
            assert time.monotonic() < deadline, (
                f"There is no {wanted} in:\n{self.run('return document.body.innerText')}"
            )
            time.sleep(0.1)
        return found

    def find(self, selector: str, pattern: str = "") -> WebElement:
        """`pattern` is a regular expression for the element's text."""
        return self.wait(lambda: self.run(_FIND, selector, pattern), f"{selector} /{pattern}/")

    def click(self, selector: str, pattern: str = "") -> None:
        def clicked():
            try:
                self.find(selector, pattern).click()
            except errors.StaleElementException:
                return False
            return True

        self.wait(clicked, f"lasting {selector}")

    def button(self, name: str) -> None:
        self.click("button", f"^{name}$")

    def choose(self, label: str, value: str) -> None:
        box = self.find(f"select[aria-label='{label}']")
        box.find_element(By.CSS_SELECTOR, f"option[value='{value}']").click()

    def type(self, keys: str, holding: str | None = None) -> None:
        keyboard = self.driver.actions.sequence("key", "keyboard")
        if holding:
            keyboard.key_down(holding)
        keyboard.send_keys(keys).perform()
        self.driver.actions.release()

    def drop(self, selector: str, files: list[str]) -> None:
        chooser = self.run(_ADD_FILE_INPUT)
        chooser.send_keys("\n".join(files))
        self.run(_DROP, chooser, self.find(selector))

    def drag(self, start: float, end: float, lane: str = "labels") -> None:
        """`start` and `end` say how far along the timeline, from 0 to 1."""
        lanes, name = self.find(".wb-lanes").rect, self.find(f".wb-lane-{lane}").rect
        first, last = (round(lanes["x"] + share * lanes["width"]) for share in (start, end))
        y = round(name["y"] + name["height"] / 2)
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(first, y).pointer_down().pointer_move(
            last, y, 100
        ).pointer_up().perform()

    def downloaded(self, pattern: str) -> Path:
        """Firefox makes an empty file first, and replaces it when the download is whole."""
        files = (self._folder / "downloads").glob
        return self.wait(lambda: [f for f in files(pattern) if f.stat().st_size], pattern)[0]

    def complaints(self) -> list[str]:
        """Return the pages' console errors and uncaught exceptions, without Firefox's own."""
        log = (self._folder / "firefox.log").read_text("utf-8", "replace")
        errors = re.findall(r"^(?:console\.error|JavaScript error): .*(?:\n  .*)*", log, re.M)
        return [error for error in errors if not re.search("(resource|chrome|moz-src)://", error)]


def find_firefox() -> str | None:
    return shutil.which("Xvfb") and (shutil.which("firefox-esr") or shutil.which("firefox"))


@contextmanager
def launched_firefox(folder: Path) -> Iterator[Firefox]:
    """Launch Firefox on a virtual screen, since it has no WebGL when it is headless."""
    (folder / "downloads").mkdir(parents=True)
    port = free_port()
    own = {"marionette.port": port, "browser.download.dir": str(folder / "downloads")}
    lines = (f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in (_PREFERENCES | own).items())
    (folder / "user.js").write_text("".join(lines))
    with ExitStack() as stack:
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1920x1200x24"]
        screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(screen.terminate)
        display = f":{screen.stdout.readline().strip()}"
        log = stack.enter_context((folder / "firefox.log").open("wb"))
        process = psutil.Popen(
            [find_firefox(), "--marionette", "--no-remote", "--profile", folder],
            env={**os.environ, "DISPLAY": display, "HOME": str(folder), "MOZ_ENABLE_WAYLAND": "0"},
            stdout=log,
            stderr=log,
        )
        stack.callback(end_with_children, process)
        driver = Marionette("127.0.0.1", port)
        driver.start_session(timeout=120)
        stack.callback(driver.delete_session, send_request=False)
        bars = driver.execute_script("return outerHeight - innerHeight")
        driver.set_window_rect(0, 0, width=LAPTOP["width"], height=LAPTOP["height"] + bars)
        yield Firefox(driver, folder)
