"""What a whole level and an avatar cost the replay, in a headless browser."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from benchmarks.cafe import REAL_DATA, cafe_project
from benchmarks.figure import Figure
from tests.browser.designer import SKIP_DRAWING, Designer
from tests.browser.launching import launched_browser, served
from tests.gltf_files import GltfFile
from workbench import Project
from workbench.errors import InputError

_ASSETS = REAL_DATA / "assets"
_FRAMES = 150
# For each frame: the milliseconds in all of its animation callbacks, and those inside three.js.
_TIME_FRAMES = """(count) => new Promise((done) => {
  const { bridge } = document.querySelector(".wb-replay").layerHost;
  const [request, rows] = [window.requestAnimationFrame, new Map()];
  let [row, isTiming] = [[0, 0], false];
  const timed = (place, call) => {
    const began = performance.now();
    call();
    row[place] += performance.now() - began;
  };
  bridge.on("afterRender", (_, renderer) => {
    if (isTiming) return;
    isTiming = true;
    const { render } = renderer;
    renderer.render = (...given) => timed(1, () => render.apply(renderer, given));
    window.requestAnimationFrame = (call) => request((time) => {
      if (!rows.has(time)) rows.set(time, (row = [0, 0]));
      timed(0, () => call(time));
      const drawn = [...rows.values()].slice(0, -1).filter(([, drawing]) => drawing > 0);
      if (drawn.length >= count) done(drawn);
    });
  });
})"""


def measure(scratch: Path) -> Iterator[Figure]:
    """Measure each frame's time and messages, and what a change of recording sends."""
    project = cafe_project(scratch / "cafe")
    project.set_level(_ASSETS / "levels/zdm2.glb")
    project.fit_level()
    project.set_avatar(_ASSETS / "characters/human-male.glb")
    first, second = list(project.recordings)[:2]
    with launched_browser() as browser, served(project.path) as server:
        designer = Designer(browser, server.address)
        designer.arrive()
        designer.sees(first)
        designer.wait_for_silence()
        received: list[bytes | str] = []
        designer.socket.on("framereceived", lambda frame: received.append(frame))
        designer.watch(second)
        designer.wait_for_silence()
        poses = sum(len(a.parts) for a in project.recordings[second].actors.values()) * 28 + 8
        poses *= len(project.recordings[second].time)
        other = (sum(map(len, received)) - poses) / 1000
        yield Figure("a change of recording sends, besides its poses, kB", other, at_most=100)
        yield Figure("  the level's file, kB", (_ASSETS / "levels/zdm2.glb").stat().st_size / 1000)

        yield from _frames(designer, "drawn in software")
        designer.leave()

        # A graphics card would leave the cores free, and the browser would not be interrupted.
        designer = Designer(browser, server.address)
        designer.page.add_init_script(SKIP_DRAWING)
        designer.arrive()
        designer.watch(second)
        yield from _frames(designer, "with the draw calls skipped")
    yield from _refusals(project, scratch)


def _frames(designer: Designer, mode: str) -> Iterator[Figure]:
    designer.wait_for_silence()
    designer.press(" ")
    designer.wait_for_silence()
    whole, drawing = np.transpose(designer.page.evaluate(_TIME_FRAMES, _FRAMES))
    ours = whole - drawing
    yield Figure(f"{mode}: our JavaScript, median ms a frame", np.median(ours), at_most=4)
    yield Figure("  its 95th percentile", np.percentile(ours, 95), at_most=4)
    yield Figure("  three.js's own work, median ms", np.median(drawing))
    yield Figure("  ours as a share of that", np.median(ours) / np.median(drawing))
    yield Figure("  kernel messages", designer.messages, at_most=0)
    yield Figure("  console errors", len(designer.complaints), at_most=0)


def _refusals(project: Project, scratch: Path) -> Iterator[Figure]:
    """Measure how soon a level past each limit is refused, against adding `zdm2.glb`."""
    dense = GltfFile()
    dense.mesh({"attributes": {"POSITION": dense.accessor(np.zeros((3_300_000, 3)))}})
    with (huge := scratch / "huge.glb").open("wb") as file:
        file.truncate(1_000_000_000)
    seconds = []
    for path in (_ASSETS / "levels/zdm2.glb", dense.save(scratch / "dense.glb"), huge):
        began = time.perf_counter()
        with suppress(InputError):
            project.set_level(path)
        seconds.append(time.perf_counter() - began)
    yield Figure("adding zdm2.glb and checking its floor, s", seconds[0])
    yield Figure("  refusing 1.1 million triangles, as a ratio to that", seconds[1] / seconds[0])
    yield Figure("  refusing 1 GB, as a ratio to that", seconds[2] / seconds[0])
    yield Figure("  levels that were wrongly added", len(project.levels) - 1, at_most=0)
