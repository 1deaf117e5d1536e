"""A project ten times the paper's size, a very long recording, and a very long history."""

import math
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.dashboard import (
    READY,
    TIME_KEY,
    later_load_seconds,
    load_seconds,
    plain_load_seconds,
)
from benchmarks.figure import Figure
from tests.browser.designer import Designer, until
from tests.browser.launching import launched_browser, served
from tests.recordings import glancing, small_project
from workbench import Project
from workbench.project.importing.imports import import_study
from workbench.simulation.study import simulate_study

_ATTITUDE, _TABS, _TOGETHER_SECONDS = "engagement", 8, 300
_COLD = """
import sys, time
from workbench import Project
began = time.perf_counter()
Project.open(sys.argv[1]).train("engagement")
print(time.perf_counter() - began, open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def studies(folder: Path, count: int) -> Project:
    """Create a project of `count` simulated studies, each with its own people."""
    project = Project.create(folder)
    for seed in range(count):
        study = simulate_study(seed)
        recordings = [
            replace(
                r,
                name=f"{seed}{r.name}",
                metadata={**r.metadata, "participant": f"{seed}{r.metadata['participant']}"},
            )
            for r in study.recordings
        ]
        spans = [replace(span, recording=f"{seed}{span.recording}") for span in study.spans]
        import_study(
            project._stores,
            replace(study, recordings=tuple(recordings), spans=tuple(spans), gestures=()),
        )
    return project


def measure(scratch: Path) -> Iterator[Figure]:
    """Measure training and the dashboard on a project of ten studies."""
    small, large = studies(scratch / "small", 1), studies(scratch / "large", 10)
    yield Figure(
        "frames, in millions", sum(f.duration for f in large.recordings.listings().values()) / 1e5
    )
    costs = [
        np.array(subprocess.check_output([sys.executable, "-c", _COLD, p.path]).split(), float)
        for p in (small, large)
    ]
    yield Figure("cold training at ten times the size, s", costs[1][0])
    yield Figure("  as a ratio to the sample's", costs[1][0] / costs[0][0], at_most=12)
    yield Figure("  its peak memory, as a ratio", costs[1][1] / costs[0][1], at_most=12)
    yield from _in_use("380 recordings", large, most_ratio=1.3)


def measure_extremes(scratch: Path) -> Iterator[Figure]:
    """Measure the dashboard on a very long recording and on a very long history."""
    long = small_project(scratch / "long")
    long.add_recordings(glancing("A long one", seconds=7200, participant="long"))
    long.edit(
        "A long one",
        _ATTITUDE,
        [(t, t + 5, ("high", "low")[t // 5 % 2]) for t in range(0, 7200, 5)],
    )
    long.train(_ATTITUDE)
    yield from _in_use("a recording of two hours", long)

    edited, random = studies(scratch / "edited", 1), np.random.default_rng(0)
    spans = edited.spans(_ATTITUDE)
    for name in edited.recordings:
        own = [span for span in spans if span.recording == name]
        again = [own[n] for n in random.integers(len(own), size=100_000 // 38 + 1)]
        edited.edit(name, _ATTITUDE, [(span.start, span.end, span.value) for span in again])
    edited.train(_ATTITUDE)
    yield from _in_use("100,000 edits", edited)


def _in_use(title: str, project: Project, most_ratio: float = math.inf) -> Iterator[Figure]:
    visits = [
        (load_seconds(served(project.path), READY), plain_load_seconds(project.path.parent))
        for _ in range(3)
    ]
    opening, peer = np.median(visits, axis=0)
    yield Figure(f"{title}: page request to first 3D frame, median of 3, s", opening, at_most=5)
    yield Figure("  as a ratio to plain Voila with one slider", opening / peer, at_most=most_ratio)
    yield Figure(
        "  a later visit to the server, s", later_load_seconds(served(project.path), READY)
    )
    with launched_browser() as browser, served(project.path) as server:
        designer, times = Designer(browser, server.address), []
        designer.arrive()
        designer.find(".wb-scores[aria-busy=false] .wb-score-lead").wait_for(timeout=300_000)
        designer.page.get_by_label("Auto").check()
        for edit in range(8):
            designer.drag(0.1 * edit + 0.1, 0.1 * edit + 0.11)
            times.append(designer.page.evaluate(TIME_KEY, ["12"[edit % 2], ".wb-status", None]))
            designer.press("Escape")
    yield Figure("  label key to fresh predictions, median of 8, s", np.median(times), at_most=2)
    yield Figure("  the slowest", max(times))


def measure_together(scratch: Path) -> Iterator[Figure]:
    """Count the edits lost while eight tabs label at once.

    Each tab labels a recording of its own, so that no edit covers another tab's.
    """
    project = studies(scratch / "shared", 1)
    first, names = project.train(_ATTITUDE), list(project.recordings)
    with launched_browser() as browser, served(project.path) as server:
        tabs = [Designer(browser, server.address) for _ in range(_TABS)]
        for number, tab in enumerate(tabs):
            tab.page.set_viewport_size({"width": 1000, "height": 560})
            tab.arrive()
            tab.page.get_by_label("Labelling as").fill(f"tab {number}")
            tab.press("Enter")
            tab.watch(names[number])
        tabs[0].page.get_by_label("Auto").check()
        end, rounds = time.monotonic() + _TOGETHER_SECONDS, 0
        while time.monotonic() < end:
            for tab in tabs:
                # In the labels' lane a drag may catch a span's edge, which is one more edit.
                tab.drag(0.05 + rounds * 0.037 % 0.85, 0.07 + rounds * 0.037 % 0.85, "model")
                tab.press("12"[rounds % 2], "Escape")
            rounds += 1
        for tab in tabs:
            tab.saved()
        complaints = sum(len(tab.complaints) for tab in tabs)
        for tab in tabs:
            tab.leave()
        closed = time.monotonic()
        until(lambda: not server.kernels())
        yield Figure(
            "seconds from closing until no kernel is left", time.monotonic() - closed, at_most=60
        )
    kept = project.label_history(_ATTITUDE).author.value_counts()
    off = sum(abs(rounds - kept.get(f"tab {number}", 0)) for number in range(_TABS))
    yield Figure(f"edits made in {_TABS} tabs", _TABS * rounds)
    yield Figure("  lost or doubled", off, at_most=0)
    yield Figure(
        "  trainings in the meantime",
        getattr(project.models.latest(_ATTITUDE), "id", 0) - (first.id or 0),
        at_least=2,
    )
    yield Figure("  console errors", complaints, at_most=0)
