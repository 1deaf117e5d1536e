"""Plans where a simulated person looks, and when they nod."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from workbench.motion.angles import direction_angles
from workbench.simulation.curves import RATE, between, frame
from workbench.simulation.participants.activities import REACHING, Handling
from workbench.simulation.participants.attitudes import Attitudes
from workbench.simulation.participants.traits import Person
from workbench.simulation.participants.walker import WalkPath
from workbench.simulation.scenarios.scenario import Line, look_point
from workbench.simulation.scene import ScenarioLayout


def plan_gaze(
    rng: np.random.Generator,
    scene: ScenarioLayout,
    person: Person,
    attitudes: Attitudes,
    walk_path: WalkPath,
    handlings: Sequence[Handling],
) -> np.ndarray:
    """Return the yaw and pitch [frames, 2] that the head turns towards, before smoothing.

    They are radians in the room's axes.
    """
    eyes = np.insert(walk_path.position, 1, person.height - walk_path.stoop, axis=1)
    at_focus = direction_angles(walk_path.focus - eyes)
    at_character = direction_angles(scene.character_head - eyes)
    gaze = _glances(rng, person, attitudes, walk_path, at_character, at_focus)
    for line in scene.scenario.script:
        if line.thing and frame(line.start) < len(gaze):
            probability = 0.85 if attitudes.engaged[frame(line.start)] else 0.2
            if rng.random() < probability * (1 if line.points else 0.5):
                start = line.start + rng.uniform(0.7, 1.4)
                where = between(start, start + rng.uniform(1.8, 4.5))
                thing = _position_of(scene, line.thing, handlings, where.start)
                gaze[where] = direction_angles(thing - eyes[where])
    for handling in handlings:
        for touch in (handling.grasp, handling.release):
            where = between(touch / RATE - 1.2 * REACHING, touch / RATE + 0.3)
            gaze[where] = at_focus[where]
    # The eyes do a good part of looking up and down.
    gaze[:, 1] = np.clip(0.8 * gaze[:, 1] + person.tilt, -1.0, 0.6)
    return gaze


def nods(
    rng: np.random.Generator, person: Person, engaged: np.ndarray, script: Sequence[Line]
) -> tuple[np.ndarray, list[float]]:
    """Return the radians of pitch [frames] that nodding adds, and each nod's middle in seconds.

    Engaged people nod as the character ends a line. Others do so rarely, to be polite.
    """
    pitch, middles = np.zeros(len(engaged)), []
    nod_probability = 0.15 + 0.65 * person.nodding
    for line in script:
        for time, weight in ((line.end, 1), ((line.start + line.end) / 2, 0.3)):
            start = frame(time + rng.normal(0, 0.4))
            if start >= len(pitch):
                continue
            if rng.random() < weight * nod_probability * (1 if engaged[start] else 0.12):
                hertz, dips = rng.uniform(1.4, 2.2), rng.integers(1, 4)
                cycles = np.arange(frame(dips / hertz))[: len(pitch) - start] * hertz / RATE
                depth = np.radians(rng.uniform(6, 10) + 4 * person.nodding) * 0.8**cycles
                pitch[start : start + len(cycles)] -= depth * np.sin(np.pi * cycles) ** 2
                middles.append((start + len(cycles) / 2) / RATE)
    return pitch, middles


def _glances(
    rng: np.random.Generator,
    person: Person,
    attitudes: Attitudes,
    walk_path: WalkPath,
    at_character: np.ndarray,
    at_focus: np.ndarray,
) -> np.ndarray:
    """Return the yaw and pitch [frames, 2] of a series of random looks.

    Engaged people and others look at the same targets, but in different proportions.
    """
    frames = len(at_character)
    ahead = np.column_stack([walk_path.facing, np.full(frames, -0.2)])
    walking = np.gradient(walk_path.position, axis=0).any(axis=1).tolist()
    targets = {"character": at_character, "focus": at_focus, "ahead": ahead, "aside": ahead}
    gaze = np.empty((frames, 2))
    now = 0
    while now < frames:
        looks = _look_options(person, engaged=attitudes.engaged[now], walking=walking[now])
        edges = list(accumulate(weight for _, weight, _ in looks))
        target, _, seconds = looks[bisect_left(edges, rng.uniform(0, edges[-1]))]
        seconds *= rng.lognormal(0, 0.45) * (0.7 if attitudes.restless[now] else 1)
        where = slice(now, now + frame(max(seconds, 0.7)))
        # The eyes finish each turn, so the head never points quite at its target.
        miss = rng.normal(0, (0.11, 0.06))
        if target == "aside":
            miss += (np.copysign(rng.uniform(0.2, 1.0), miss[0]), rng.uniform(-0.45, 0.35))
        gaze[where] = targets[target][where] + miss
        now = where.stop
    return gaze


def _look_options(
    person: Person, *, engaged: bool, walking: bool
) -> list[tuple[str, float, float]]:
    """Return each possible target, with its weight and the typical seconds of a look at it."""
    ahead = ("ahead", 1.2 * walking, 1.2)
    if engaged:
        aside = ("aside", 0.25 + 0.7 * person.looking_away, 1.5 + person.looking_away)
        return [("character", 1, 3.4), aside, ("focus", 0.2, 1.5), ahead]
    stare = ("character", 0.04 + 0.14 * person.staring, 3.5)
    return [("focus", 1, 2.4), ("aside", 0.7, 1.5), ("character", 0.15, 1.0), stare, ahead]


def _position_of(
    scene: ScenarioLayout, thing: str, handlings: Sequence[Handling], now: int
) -> np.ndarray:
    """Return the position [3] of a piece of furniture, or where a prop last rested by `now`."""
    scenario = scene.scenario
    if thing in scenario.furniture:
        return np.array(look_point(scenario.furniture[thing]))
    moves = [h.destination for h in handlings if h.prop.name == thing and h.release <= now]
    return moves[-1] if moves else np.array(scenario.props[thing].centre)
