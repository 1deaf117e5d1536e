"""The dashboard on the café project, in a headless browser that shares the machine's cores."""

import json
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import numpy as np
import psutil

from benchmarks.cafe import cafe_project
from benchmarks.figure import Figure
from benchmarks.training import yardstick_seconds
from tests.browser.designer import Designer
from tests.browser.launching import PLAIN_VOILA, Server, launched_browser, served
from workbench.resources import resource_folder

VISITS = 5
EDITS = 30
_SCORED = ".wb-scores[aria-busy=false] .wb-score-lead"
READY = ".wb-replay[data-recording]"
_PEER = ".widget-slider"
# Timed in the page, from a key to the frame after `selector` first reads differently.
TIME_KEY = """([key, selector, attribute]) => new Promise((done, fail) => {
  const element = document.querySelector(selector);
  const read = () => attribute ? element.getAttribute(attribute)
    : element.textContent.match(/draft-\\d+/)?.[0];
  const [before, began] = [read(), performance.now()];
  const check = () => read() && read() !== before
    ? requestAnimationFrame(() => done((performance.now() - began) / 1000))
    : setTimeout(check, 5);
  element.closest(".wb").dispatchEvent(new KeyboardEvent("keydown", { key }));
  setTimeout(() => fail(new Error(`The key ${key} changed nothing.`)), 60_000);
  check();
})"""


_WATCHING_MS = 2000
_TIME_CLIP = """(key) => new Promise((done, fail) => {
  const [clip, replay] = [".wb-clip", ".wb-replay"].map((s) => () => document.querySelector(s));
  const [before, began] = [clip().textContent, performance.now()];
  const isDrawn = (text) => text && text !== before && text.startsWith(replay().dataset.recording);
  const check = () => isDrawn(clip()?.textContent)
    ? requestAnimationFrame(() => done((performance.now() - began) / 1000))
    : setTimeout(check, 5);
  replay().closest(".wb").dispatchEvent(new KeyboardEvent("keydown", { key }));
  setTimeout(() => fail(new Error("No next clip came.")), 60_000);
  check();
})"""


def measure(scratch: Path) -> Iterator[Figure]:
    """Measure how soon the dashboard opens, changes recording and shows fresh predictions."""
    project = cafe_project(scratch / "cafe")
    yardstick = yardstick_seconds()
    visits = [
        (
            load_seconds(served(project.path), READY),
            plain_load_seconds(scratch),
        )
        for _ in range(VISITS)
    ]
    (ours, peer), slowest = np.median(visits, axis=0), max(visits)[0]
    yield Figure(f"page request to first 3D frame, median of {VISITS}, s", ours, at_most=5)
    yield Figure("page request to first 3D frame, the slowest, s", slowest, at_most=5)
    yield Figure("that median, as a ratio to plain Voila with one slider", ours / peer)

    with launched_browser() as browser, served(project.path) as server:
        designer = Designer(browser, server.address)
        designer.arrive()
        yield from _working(designer, yardstick)
        yield Figure("the kernel's peak memory, GB", _peak(server.kernels()[0]), at_most=1)
        yield Figure("console errors", len(designer.complaints), at_most=0)


def measure_queue(scratch: Path) -> Iterator[Figure]:
    """Measure how soon Label next shows the next clip after a key."""
    project = cafe_project(scratch / "cafe")
    project.add_attitude("new")
    with launched_browser() as browser, served(project.path) as server:
        designer = Designer(browser, server.address)
        designer.arrive()
        designer.page.get_by_label("Attitude", exact=True).select_option("new")
        designer.button("Label next").click()
        designer.find(".wb-clip").wait_for()
        times = []
        for clip in range(EDITS):
            designer.page.wait_for_timeout(_WATCHING_MS)
            times.append(designer.page.evaluate(_TIME_CLIP, "2" if clip % 3 else "1"))
        yield Figure("key to the next clip drawn, median, s", float(np.median(times)))
        yield Figure("the same, 95th percentile, s", float(np.percentile(times, 95)), at_most=0.3)
        yield Figure("console errors", len(designer.complaints), at_most=0)


def _working(designer: Designer, yardstick: float) -> Iterator[Figure]:
    def timed(key: str, selector: str, attribute: str | None = None) -> float:
        return float(designer.page.evaluate(TIME_KEY, [key, selector, attribute]))

    yield Figure(
        "Train pressed at once to first predictions, s", timed("t", ".wb-status"), at_most=3
    )
    designer.find(_SCORED).wait_for()

    designer.page.get_by_label("Auto").check()
    changes, retrainings = [], []
    for edit in range(EDITS):
        changes.append(timed("ArrowDown", ".wb-replay", "data-recording"))
        designer.drag(0.4, 0.5)
        retrainings.append(timed("1" if edit % 4 == 3 else "2", ".wb-status"))
    yield Figure("changing recording, median, s", np.median(changes).item(), at_most=0.5)
    yield Figure("changing recording, 95th percentile, s", np.percentile(changes, 95), at_most=0.5)
    slow = float(np.percentile(retrainings, 95))
    yield Figure("label key to fresh predictions, median, s", np.median(retrainings).item())
    yield Figure("label key to fresh predictions, 95th percentile, s", slow, at_most=1)
    yield Figure("that percentile: times sooner than the yardstick", yardstick / slow, at_least=5)

    designer.find(_SCORED).wait_for()
    designer.page.wait_for_timeout(1000)
    designer.press("Escape", "Home", " ")
    # Python is told that playing has begun.
    designer.wait_for_silence()
    designer.wait_until_past(designer.playhead() + 10)
    yield Figure("kernel messages in 10 s of playing", designer.messages, at_most=0)


def load_seconds(serving: AbstractContextManager[Server], ready: str) -> float:
    """Time a first visit, with a server and a browser that have both just started."""
    with launched_browser() as browser, serving as server:
        page = Designer(browser, server.address).page
        began = time.perf_counter()
        page.goto(server.address, wait_until="commit")
        page.wait_for_function("(ready) => document.querySelector(ready)", arg=ready)
        return time.perf_counter() - began


def later_load_seconds(serving: AbstractContextManager[Server], ready: str) -> float:
    """Time a visit from a second browser, whose kernel could not be started ahead of it."""
    with serving as server:
        load_seconds(nullcontext(server), ready)
        return load_seconds(nullcontext(server), ready)


def plain_load_seconds(folder: Path) -> float:
    """Time a first visit to plain Voila, showing one slider."""
    notebook = json.loads((resource_folder("notebooks") / "dashboard.ipynb").read_text())
    notebook["cells"][0]["source"] = "import ipywidgets\nipywidgets.IntSlider()"
    (folder / "slider.ipynb").write_text(json.dumps(notebook))
    return load_seconds(served(folder / "slider.ipynb", command=PLAIN_VOILA), _PEER)


def _peak(process: psutil.Process) -> float:
    """Return a process's peak memory, or its present memory if the system keeps no peak."""
    status = Path(f"/proc/{process.pid}/status")
    if not status.exists():
        return float(process.memory_info().rss / 1e9)
    return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e9
