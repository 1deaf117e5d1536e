"""The gaze paper's models on a real crowd, the gaze controller, and how smoothly a crowd plays."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.cafe import REAL_DATA
from benchmarks.figure import Figure
from tests.browser.designer import Designer
from tests.browser.launching import launched_browser, served
from workbench import Project
from workbench.simulation.reception.sample import ATTITUDE

_TARGETS = {"quick": 0.74, "weighted-cues": 0.63, "published-cues": -1, "equal-cues": -1}
# Frames a second, and the median milliseconds of a frame's JavaScript, three.js included.
_TIME_PLAYING = """(seconds) => new Promise((done) => {
  const [request, work] = [requestAnimationFrame, new Map()];
  requestAnimationFrame = (call) => request((time) => {
    const began = performance.now();
    call(time);
    work.set(time, (work.get(time) ?? 0) + performance.now() - began);
  });
  setTimeout(() => {
    requestAnimationFrame = request;
    done([work.size / seconds, [...work.values()].sort((a, b) => a - b)[work.size >> 1]]);
  }, 1000 * seconds);
})"""


def crowd_project(folder: Path) -> Project:
    """Create a project with the real crowd's recordings and labels."""
    project, crowd = Project.create(folder, rate=0.3333333333), REAL_DATA / "crowd"
    project.import_recordings(crowd / "recordings", axes="unity", index=crowd / "index.csv")
    project.import_labels(crowd / "labels.csv")
    return project


def measure_models(scratch: Path) -> Iterator[Figure]:
    """Measure how well each recipe's scores correlate with the real crowd's labels."""
    scores = crowd_project(scratch / "crowd").compare("engagement", recipes=list(_TARGETS))
    for recipe, target in _TARGETS.items():
        found = scores.entries[recipe].correlation
        yield Figure(f"{recipe}: correlation at the other event", found, at_least=target)


def measure_gaze(scratch: Path) -> Iterator[Figure]:
    """Compare the gaze controller with the plain rule, on the reception sample."""
    desk = Project.create(scratch / "desk", sample="reception")
    folds = desk.compare(ATTITUDE, recipes=["weighted-cues"], by="each-recording")
    models = folds.entries["weighted-cues"].models
    each = zip(models, folds.folds, strict=True)
    ours, plain = np.sum([desk.compare_gaze(m, ATTITUDE, recordings=out) for m, out in each], 0)
    for name, mine, theirs, least, most in zip(
        ("switches", "seconds on engaged people", "seconds on others"),
        ours,
        plain,
        (-np.inf, 1, -np.inf),
        (0.5, np.inf, np.inf),
        strict=True,
    ):
        yield Figure(f"{name}: the controller", mine)
        yield Figure("  the plain rule", theirs)
        yield Figure("  the ratio", mine / theirs, at_least=least, at_most=most)


def measure_playing(scratch: Path) -> Iterator[Figure]:
    """Compare the replay's frame rate for a crowd with that for one person."""
    project = crowd_project(scratch / "crowd")
    whole = project.recordings["event_a_around_01"]
    pair = {name: whole.actors[name] for name in ("character", whole.people[0])}
    project.add_recordings([replace(whole, name="lone", actors=pair)])
    with launched_browser() as browser, served(project.path) as server:
        designer = Designer(browser, server.address)
        designer.arrive()
        designer.button("Views").click()
        turns = []
        for name in ["lone", whole.name] * 3:
            designer.watch(name)
            designer.press(" ")
            designer.page.wait_for_timeout(1000)
            turns.append(designer.page.evaluate(_TIME_PLAYING, 4))
    (one, one_ms), (all_, all_ms) = np.median(np.reshape(turns, (3, 2, 2)), axis=0)
    yield Figure("frames a second with one person", one)
    yield Figure("with eighteen", all_)
    yield Figure("  the ratio", all_ / one, at_least=0.9)
    yield Figure("JavaScript in a frame with one, ms", one_ms)
    yield Figure("with eighteen", all_ms)
