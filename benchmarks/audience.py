"""What the default audience does under each preset, and what it costs."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.figure import Figure
from tests.browser.designer import Designer
from tests.browser.launching import launched_browser, served
from workbench import Project
from workbench.characters.audience.attributes import PRESETS
from workbench.characters.audience.codes import CLUSTERED, PARTS, facing, fidgeting, touching_head
from workbench.characters.audience.run import VirtualAudience

ATTITUDES = list(PRESETS)[:6]
PAPERS_SHIFTS = (1.26, 1.19, 0.40, 0.34)


def behaviour(preset: str, seed: int, minutes: int = 10, members: int = 12) -> np.ndarray:
    """Return each part's shifts a minute, then the shares facing, fidgeting and head touching."""
    audience = VirtualAudience(preset, members, seed=seed)
    postures = np.array([audience.step() for _ in range(30 * minutes)])
    shifts = 30 * (np.diff(postures[..., CLUSTERED], axis=0) != 0).mean(axis=(0, 1))
    return np.r_[shifts, [does(postures).mean() for does in (facing, fidgeting, touching_head)]]


def measure_behaviour(scratch: Path) -> Iterator[Figure]:
    """Measure how often the members shift, face the speaker and fidget under each preset."""
    found = np.array([[behaviour(preset, seed) for preset in ATTITUDES] for seed in range(20)])
    for part, ours, theirs in zip(CLUSTERED, found.mean(axis=(0, 1)), PAPERS_SHIFTS, strict=False):
        yield Figure(f"{PARTS[part]}: shifts a minute", ours, 0.7 * theirs, 1.3 * theirs)
    for preset, own in zip(ATTITUDES, found.mean(axis=0), strict=True):
        yield Figure(f"{preset}: facing", own[4])
        yield Figure("  fidgeting", own[5])
        yield Figure("  with a hand at the head", own[6])
    steps = np.diff(found[:, :5, 4:6], axis=1) * (-1, 1)
    yield Figure(
        "share of seeds with both in order", (steps > 0).all(axis=(1, 2)).mean(), at_least=1
    )


def measure_speed(scratch: Path) -> Iterator[Figure]:
    """Measure how fast an audience is simulated, and how soon it shows a change."""
    began = time.perf_counter()
    VirtualAudience("bored", 100).run(60)
    yield Figure(
        "100 members: times faster than real time",
        3600 / (time.perf_counter() - began),
        at_least=500,
    )
    differed = []
    for seed in range(100):
        left, moved = (VirtualAudience(seed=seed) for _ in range(2))
        left.run(0.2), moved.run(0.2)
        moved.set({"interest": 2})
        differed.append((left.step() != moved.step()).any())
    yield Figure(
        "runs in which interest from 5 to 2 shows in the next step",
        float(np.mean(differed)),
        at_least=0.95,
    )


# For each frame: the milliseconds of posing and stepping, and how many members were posed.
_TIME_FRAMES = """(count) => new Promise((done) => {
  const { actorView } = document.querySelector(".wb-audience .wb-tags");
  const [{ content: show }, rows] = [actorView, []];
  let spent = 0;
  for (const name of ["advance", "pose"]) {
    const call = show[name].bind(show);
    show[name] = (seconds) => {
      const [began, result] = [performance.now(), call(seconds)];
      spent += performance.now() - began;
      if (name === "pose" && rows.push([spent, show.posed]) === count) done(rows.slice());
      if (name === "pose") spent = 0;
      return result;
    };
  }
})"""


def measure_frame(scratch: Path) -> Iterator[Figure]:
    """Measure the browser's time for each frame of a large audience."""
    with launched_browser() as browser, served(Project.create(scratch / "talks").path) as server:
        designer = Designer(browser, server.address)
        designer.arrive("Audience")
        designer.button("New run…").click()
        designer.page.get_by_label("Room", exact=True).last.select_option("hall")
        designer.button("Begin").click()
        designer.page.locator(".wb-seats button").nth(99).wait_for()
        designer.button("bored").click()
        spent, posed = np.transpose(designer.page.evaluate(_TIME_FRAMES, 80)[20:])
    yield Figure("100 members: our JavaScript, median ms a frame", np.median(spent), at_most=4)
    yield Figure("  its 95th percentile", np.percentile(spent, 95))
    yield Figure("  members posed in a frame, median", np.median(posed))
