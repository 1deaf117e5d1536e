"""What a frame costs in the emulated headset, while labelling and while recording."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.figure import Figure
from tests.browser.designer import Designer
from tests.browser.headset import Wearer, plug_in
from tests.browser.launching import launched_browser, served
from workbench import Project

_FRAMES = 200
# For each frame: its milliseconds in all, those inside three.js, and the messages that it sent.
_TIME_FRAMES = """(count) => new Promise((done) => {
  const { session, stereo: { renderer } } = wearer.headset;
  const [request, render] = [session.requestAnimationFrame, renderer.render];
  const [send, rows] = [WebSocket.prototype.send, []];
  let row = [];
  const timed = (place, call) => {
    const began = performance.now();
    call();
    row[place] += performance.now() - began;
  };
  renderer.render = (...given) => timed(1, () => render.apply(renderer, given));
  WebSocket.prototype.send = function (data) { row[2] += 1; send.call(this, data); };
  session.requestAnimationFrame = (frame) => request.call(session, (...given) => {
    rows.push((row = [0, 0, 0]));
    timed(0, () => frame(...given));
    row = [];
    if (rows.length === count) done(rows.slice());
  });
})"""


def measure(scratch: Path) -> Iterator[Figure]:
    """Measure the time and the kernel messages of each frame in the emulated headset."""
    project = Project.create(scratch / "sample", sample=True)
    project.train("engagement", name="first")
    with launched_browser() as browser, served(project.path) as server:
        designer = Designer(browser, server.address)
        plug_in(designer.page)
        designer.arrive()
        designer.find(".wb-scores[aria-busy=false] .wb-score-lead").wait_for()
        designer.page.set_viewport_size({"width": 1000, "height": 560})
        wearer = Wearer(designer)
        wearer.enter()
        for key in ("A", "B", "Y", "left trigger"):
            wearer.press(key)
        yield from _figures("labelling, with both views", wearer)
        wearer.choose("Leave VR")

        designer.button("Record").click()
        designer.page.get_by_label("Scenario", exact=True).select_option("lost-property")
        designer.page.get_by_label("Participant").fill("me")
        designer.page.get_by_label("Live model").select_option("first")
        wearer.enter()
        for answer in ("I agree", "I am ready", "Start"):
            wearer.choose(answer)
        wearer.reads("engagement:")
        yield from _figures("recording, with a live model", wearer)


def _figures(mode: str, wearer: Wearer) -> Iterator[Figure]:
    whole, drawing, sent = np.transpose(wearer.page.evaluate(_TIME_FRAMES, _FRAMES))
    ours = whole - drawing
    yield Figure(f"{mode}: our JavaScript, median ms a frame", np.median(ours), at_most=3)
    yield Figure("  its 95th percentile", np.percentile(ours, 95), at_most=3)
    yield Figure("  three.js's own work, median ms", np.median(drawing))
    yield Figure("  ours as a share of that", np.median(ours) / np.median(drawing))
    yield Figure("  kernel messages sent from a frame", sent.sum(), at_most=0)
