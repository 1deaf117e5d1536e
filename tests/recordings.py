"""Small made-up recordings, projects and training sets, whose right answers are known."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from workbench import Actor, Project, Recording, Track
from workbench.detectors.training_set import Example, TrainingSet
from workbench.features.feature_set import FeatureSet
from workbench.labels.attitude import Attitude
from workbench.labels.history import Subject

EXAMPLES = Path(__file__).parents[1] / "sample_data" / "formats"
LOOKING_SECONDS = 5


def track(frames, position=(0, 1.6, 0), yaw=0.0, pitch=0.0):
    """Return a track from arguments that are each constant or have a row for each frame.

    Angles are in degrees: `yaw` to the left, and `pitch` upwards.
    """
    angles = np.column_stack([np.broadcast_to(angle, frames) for angle in (yaw, pitch)])
    rotation = Rotation.from_euler("YX", angles, degrees=True).as_quat()
    return Track(np.broadcast_to(position, (frames, 3)), rotation)


def untracked(part, frames):
    position = part.position.copy()
    position[frames] = np.nan
    return Track(position, part.rotation)


def meeting(head, character=None, *, time=None, parts=None, channels=None, metadata=None):
    """Return a 10 Hz recording of one person and the character.

    Unless its head is given, the character stands 2 m along -Z and faces the origin.
    """
    character = character or track(len(head), (0, 1.6, -2), yaw=180)
    actors = {
        "user": Actor({"head": head, **(parts or {})}, channels or {}),
        "character": Actor({"head": character}),
    }
    time = np.arange(len(head)) / 10 if time is None else time
    return Recording("meeting", time, actors, metadata=metadata or {})


def wandering(seed=0, frames=120, rate=10):
    """Return a recording of every part that features read, moving at random and sometimes lost."""
    random = np.random.default_rng(seed)

    def part(centre, lost=()):
        position = centre + random.normal(0, 0.03, (frames, 3)).cumsum(axis=0)
        drift = Rotation.from_rotvec(random.normal(0, 0.08, (frames, 3)).cumsum(axis=0))
        turn = Rotation.from_rotvec([0, random.uniform(-np.pi, np.pi), 0]) * drift
        return untracked(Track(position, turn.as_quat()), list(lost))

    user = {
        "head": part([0, 1.6, 0], [*range(3), *range(40, 50)]),
        "torso": part([0, 1.2, 0], range(60, 70)),
        "left_hand": part([-0.3, 1.1, -0.2], range(30)),
        "right_hand": part([0.3, 1.1, -0.2], range(75, 90)),
    }
    character = {
        "head": part([0.5, 1.5, -1.5]),
        "torso": part([0.5, 1.2, -1.5]),
        "hips": part([0.5, 0.9, -1.5]),
        "left_hand": part([0.9, 1.2, -1.3]),
        "right_hand": part([0.1, 1.2, -1.3]),
    }
    actors = {
        "user": Actor(user, {"trigger": random.random(frames)}),
        "character": Actor(character, {"speaking": random.integers(0, 2, frames) * 1.0}),
    }
    return Recording("wandering", np.arange(frames) / rate, actors, metadata={"height": 1.7})


def is_looking(time):
    """Return whether the first person in `glancing` looks at the character: 5 s on, 5 s off."""
    return np.asarray(time) // LOOKING_SECONDS % 2 == 0


def glancing(name, seed=0, *, people=("user",), seconds=30, **metadata):
    """Return a recording of people who look at the character and away by turns.

    A second person does the opposite of the first.
    """
    random = np.random.default_rng(seed)
    time = np.arange(seconds * 10) / 10
    actors = {"character": Actor({"head": track(len(time), (0, 1.6, -2), yaw=180)})}
    for number, person in enumerate(people):
        away = is_looking(time) == bool(number % 2)
        position = random.normal([0, 1.6, 0], 0.01, (len(time), 3))
        yaw = 80 * away + random.normal(0, 3, len(time))
        actors[person] = Actor({"head": track(len(time), position, yaw)})
    return Recording(name, time, actors, metadata=metadata)


def bursts(name="bursts", *, count=13, apart=3580, source=None):
    """Return a recording that is cut into `count` equal bursts, with `apart` seconds of no rows.

    It is `source`, or else ten seconds of `glancing` for each burst.
    """
    source = source or glancing(name, seconds=10 * count)
    burst = np.arange(len(source.time)) * count // len(source.time)
    return replace(source, name=name, time=source.time + apart * burst)


def label_glances(project, recording, *, actor=None, values=("high", "low"), annotator="example"):
    changes = [(start, start + 5, values[start // 5 % 2]) for start in range(0, 30, 5)]
    project.edit(recording, "engagement", changes, annotator=annotator, actor=actor)


def small_project(folder, *, labelled=True):
    """Create a project with participants P1 to P3 in stages S1 and S2.

    Engagement is high exactly while they look at the character.
    """
    project = Project.create(folder)
    project.add_recordings(
        glancing(f"P{person}_S{stage}", 2 * person + stage, participant=f"P{person}")
        for person in (1, 2, 3)
        for stage in (1, 2)
    )
    project.add_attitude("engagement")
    for name in project.recordings if labelled else ():
        label_glances(project, name)
    return project


def contents(folder):
    """Return the bytes of every file under a folder, by path."""
    return {file: file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def toy_task(rule, *, values=("low", "high"), names=("a", "b", "c"), people=4, frames=600, seed=0):
    """Return a training set of standard normal features, with the labels that `rule` gives."""
    random = np.random.default_rng(seed)
    features = FeatureSet("toy", lambda scene: {name: scene.user.channel(name) for name in names})
    examples = []
    for person in range(people):
        x = random.standard_normal((frames, len(names))).astype(np.float32)
        examples.append(
            Example(
                Subject(f"take{person}", "user"),
                f"P{person}",
                x,
                np.ones(frames, dtype=bool),
                np.asarray(rule(x)).astype(np.int8),
                np.zeros(frames, dtype=np.int32),
            )
        )
    return TrainingSet(Attitude("engagement", values), features, 10.0, examples)
