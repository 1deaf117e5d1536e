"""How well behaviours that depend on a zone are learned, with the zone as an input and without.

No label here comes from the workbench's own geometry. The simulated visitors' labels come from
their script, and those of the café's real paths from a rule, so none is a person's judgement.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.path import Path as Outline
from scipy.ndimage import gaussian_filter1d, uniform_filter1d
from scipy.spatial.transform import Rotation

from benchmarks.cafe import cafe_project
from benchmarks.figure import Figure
from workbench import Actor, Project, Recording, Track
from workbench.evaluation.scoring import runs
from workbench.motion.angles import direction_yaw, wrap_angle
from workbench.motion.resampling import Resampler

QUEUE = ((0, 0), (3, 0), (3, -1.2), (1.2, -1.2), (1.2, -3), (0, -3))
MENU, MENU_HEIGHTS = ((-3.1, -0.6), (-3, -0.6), (-3, 0.6), (-3.1, 0.6)), (1.2, 2.0)
NEEDS = {"waiting": "queue", "reading": "menu"}
"""The zone that each behaviour depends on."""
_RATE, _SEEDS = 10, 8

Truth = Mapping[str, np.ndarray]
"""Whether each behaviour is under way on each frame, by its name."""


def visitor(name: str, seed: Sequence[int], seconds: float = 300) -> tuple[Recording, Truth]:
    """Return someone who walks between random stops in a 6 m room, and stands at each a while.

    They are `waiting` at a stop in the queue, and `reading` at a stop where they face the menu.
    They also walk through the queue, walk towards the menu, and stand and look elsewhere.
    """
    random, queue = np.random.default_rng(seed), Outline(QUEUE)
    here, rows = random.uniform(-2.5, 3, 2), list[tuple[float, ...]]()
    while len(rows) < seconds * _RATE:
        stop, wants_queue = random.uniform(-2.5, 3, 2), random.random() < 0.3
        while wants_queue and not queue.contains_points([stop])[0]:
            stop = random.uniform(-3, 3, 2)
        steps = 1 + round(np.hypot(*(stop - here)) / random.uniform(0.7, 1.3) * _RATE)
        rows += [(*at, direction_yaw(stop - here), 0, 0) for at in np.linspace(here, stop, steps)]
        reads, to_menu = random.random() < 0.35, direction_yaw(np.mean(MENU, axis=0) - stop)
        yaw = to_menu + (0 if reads else np.radians(random.uniform(60, 300)))
        rows += [(*stop, yaw, queue.contains_points([stop])[0], reads)] * random.integers(30, 100)
        here = stop
    x, z, yaws, waiting, reading = np.transpose(rows[: round(seconds * _RATE)])

    def sway(size: float) -> np.ndarray:
        drift = gaussian_filter1d(random.normal(size=len(x)), 6)
        return drift * size / drift.std()

    height = random.uniform(1.5, 1.8)
    position = np.column_stack([x + sway(0.02), height + sway(0.01), z + sway(0.02)])
    angles = np.column_stack([gaussian_filter1d(np.unwrap(yaws), 1.5) + sway(0.07), sway(0.07)])
    actors = {"user": Actor({"head": Track(position, Rotation.from_euler("YX", angles).as_quat())})}
    recording = Recording(name, np.arange(len(x)) / _RATE, actors, metadata={"participant": name})
    return recording, {"waiting": waiting > 0, "reading": reading > 0}


def label(project: Project, recording: str, truth: Truth) -> None:
    """Label the whole of a recording with `no` and `yes` for each behaviour."""
    for attitude, flags in truth.items():
        if attitude not in project.attitudes:
            project.add_attitude(attitude, ["no", "yes"])
        stretches = {"no": runs(~flags[:-1]), "yes": runs(flags[:-1])}
        spans = [(a / _RATE, b / _RATE, value) for value, own in stretches.items() for a, b in own]
        project.edit(recording, attitude, spans)


def shop(folder: Path, seed: int = 0, visitors: int = 2, seconds: float = 300) -> Project:
    """Create a project with the queue, the menu and some labelled visitors."""
    project = Project.create(folder)
    project.add_zone("queue", QUEUE)
    project.add_zone("menu", MENU, MENU_HEIGHTS)
    for number in range(visitors):
        recording, truth = visitor(f"V{number}", (seed, number), seconds)
        project.add_recordings([recording])
        label(project, recording.name, truth)
    return project


def f1(
    project: Project, attitude: str, zones: Sequence[str], tests: Sequence[tuple[Recording, Truth]]
) -> float:
    """Train a model, and return its F1 for `yes` over all the frames of other recordings."""
    model = project.train(attitude, zones=zones)
    said = np.concatenate([model.predict(recording).value == "yes" for recording, _ in tests])
    actual = np.concatenate([truth[attitude] for _, truth in tests])
    return float(2 * (said & actual).sum() / (said.sum() + actual.sum()))


def measure(scratch: Path) -> Iterator[Figure]:
    """Yield the scores on simulated visitors over several seeds, and then on the café's paths."""
    shops = [shop(scratch / f"shop-{seed}", seed) for seed in range(_SEEDS)]
    others = [[visitor("other", (seed, 99))] for seed in range(_SEEDS)]
    for attitude, zone in NEEDS.items():
        pairs = list(zip(shops, others, strict=True))
        scores = [f1(project, attitude, [zone], other) for project, other in pairs]
        yield Figure(f"Simulated, {attitude}: mean F1 with the zone", float(np.mean(scores)))
        yield Figure(f"Simulated, {attitude}: lowest of {_SEEDS} seeds", min(scores), at_least=0.9)
        scores = [f1(project, attitude, [], other) for project, other in pairs]
        yield Figure(f"Simulated, {attitude}: highest without the zone", max(scores))
    yield from _on_real_paths(cafe_project(scratch / "cafe"))


def _on_real_paths(project: Project) -> Iterator[Figure]:
    """Label four of the café's people by rule, and score on the others.

    The queue is an L beside the median place. The menu is 1.5 m from there, well to the left.
    """
    recordings = list(project.recordings.values())
    heads = [Resampler(one, _RATE).track(one.actors["user"].parts["head"]) for one in recordings]
    middle = np.nanmedian(np.vstack([head.position for head in heads]), axis=0)
    rotations = [np.nan_to_num(head.rotation, nan=0.5) for head in heads]
    forwards = [Rotation.from_quat(own).apply([0, 0, -1]) for own in rotations]
    yaws = direction_yaw(np.vstack(forwards))
    ahead = direction_yaw(np.vstack(forwards).mean(axis=0))
    left = Rotation.from_euler("y", ahead + np.percentile(wrap_angle(yaws - ahead), 85))
    menu = middle + left.apply([0, 0, -1.5])
    board = menu + left.apply([[-0.3, 0, 0], [0.3, 0, 0], [0.3, 0, -0.05], [-0.3, 0, -0.05]])
    queue = np.add(QUEUE, middle[::2])
    project.add_zone("queue", queue)
    project.add_zone("menu", board[:, ::2], (menu[1] - 0.3, menu[1] + 0.3))

    people, tests = project.participants()[:4], []
    for recording, head, forward in zip(recordings, heads, forwards, strict=True):
        floor, to_menu = np.nan_to_num(head.position[:, ::2]), menu - head.position
        speed = np.hypot(*uniform_filter1d(np.gradient(floor, axis=0), _RATE, axis=0).T) * _RATE
        cosine = (forward * to_menu).sum(axis=1) / np.linalg.norm(to_menu, axis=1)
        truth = {
            "waiting": Outline(queue).contains_points(floor) & (speed < 0.25),
            "reading": uniform_filter1d(1.0 * (cosine > np.cos(np.radians(20))), _RATE) > 0.5,
        }
        if recording.metadata["participant"] in people:
            label(project, recording.name, truth)
        else:
            tests.append((recording, truth))
    for attitude, zone in NEEDS.items():
        for zones, words in (([zone], "with"), ([], "without")):
            name = f"Real paths with labels by rule, {attitude}: F1 {words} the zone"
            yield Figure(name, f1(project, attitude, zones, tests))
