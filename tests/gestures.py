"""Made-up people who nod, shake their heads and wave at known times."""

import numpy as np

from tests.recordings import track
from workbench import Actor, Project, Recording
from workbench.simulation.participants.gestures import (
    GESTURE_NAMES,
    draw_performance,
    with_gestures,
)

MOMENTS = [(4.0 + 4 * n, GESTURE_NAMES[n % 3]) for n in range(6)]
SECONDS = 30


def swaying_parts(random, time, position=(0, 1.6, 0)):
    """Return the head and hands of someone who stands and sways a little."""

    def sway(size):
        rates, phases = random.uniform(0.3, 1.2, 3), random.uniform(0, 6, 3)
        return size * np.sin(time[:, None] * rates + phases)

    yaw, pitch, _ = sway(12).T
    return {
        "head": track(len(time), position + sway(0.02), yaw, pitch / 3),
        "left_hand": track(len(time), np.add(position, [-0.25, -0.6, -0.1]) + sway(0.04)),
        "right_hand": track(len(time), np.add(position, [0.25, -0.6, -0.1]) + sway(0.04)),
    }


def gesturing(name, seed=0, *, moments=MOMENTS, seconds=SECONDS, rate=30):
    """Return a recording of one person, with no character, who makes a gesture at each moment."""
    random, time = np.random.default_rng(seed), np.arange(seconds * rate + 1) / rate
    performances = [draw_performance(random, value, at) for at, value in moments]
    parts = with_gestures(swaying_parts(random, time), time, performances)
    return Recording(name, time, {"user": Actor(parts)}, metadata={"participant": name})


def mark_gestures(project, recording, annotator="example", late=0.0):
    marks = [(time + late, time + late, value) for time, value in MOMENTS]
    project.edit(recording, "gesture", [(0, SECONDS, "none"), *marks], annotator=annotator)


def gesture_project(folder):
    """Create a project in which P1 to P3 are marked throughout, and P4 is not watched at all."""
    project = Project.create(folder)
    project.add_recordings(gesturing(f"P{n}", n) for n in range(1, 5))
    project.add_attitude("gesture", GESTURE_NAMES, kind="event")
    for name in ("P1", "P2", "P3"):
        mark_gestures(project, name)
    return project


def marks(project, recording, attitude="gesture"):
    return [(s.start, s.end, s.value) for s in project.spans(attitude, recording=recording)]
