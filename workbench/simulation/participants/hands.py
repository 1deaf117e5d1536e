"""Simulates a person's hands: resting, swinging, gesturing, fidgeting and holding things."""

from collections.abc import Sequence

import numpy as np

from workbench.motion.context import Room
from workbench.motion.track import Track
from workbench.simulation.curves import blend, bouts, drift, frame, runs, smooth, wave
from workbench.simulation.geometry import hand_pose, mirror, rotate_yaw, track
from workbench.simulation.participants.activities import REACHING, Handling
from workbench.simulation.participants.attitudes import Attitudes
from workbench.simulation.participants.body import BodyMotion
from workbench.simulation.participants.props import grip_angles, hand_at
from workbench.simulation.participants.traits import Person
from workbench.simulation.scenarios.floor import kept_outside

# The poses are those of a person whose headset is at this height.
POSED_HEIGHT = 1.65
HANGING = hand_pose(0.24, 0.82, -0.05, 0, -70, -85)
READY = hand_pose(0.21, 0.98, -0.22, 10, -20, -75)
CLASPED = hand_pose(0.06, 0.95, -0.19, 50, -30, -70)
FOLDED = hand_pose(0.08, 1.16, -0.19, 80, 5, -80)
OFFERING = hand_pose(0.25, 1.15, -0.34, -15, 10, -140)
RUBBING = hand_pose(0.055, 1.1, -0.27, 25, 10, -90)
SCRATCHING = hand_pose(0.17, 1.55, -0.08, 20, 75, -90)
HOLDING = hand_pose(0.13, 1.22, -0.34, 15, 0, 0)

# Each way of fidgeting has the hand's pose, the size of its swing, and the swings a second.
FIDGETS = (
    (RUBBING, hand_pose(0.01, 0.02, 0.045, 0, 15, 15), 1.7),
    (HANGING, hand_pose(0.035, 0.03, 0.02, 0, 25, 0), 2.1),
    (HANGING, hand_pose(0.02, 0.03, -0.17, 0, 25, 0), 0.8),
    (READY, hand_pose(0.04, 0.04, 0.02, 10, 10, 40), 1.4),
)
PALM_DEPTH = 0.02


def move_hands(
    rng: np.random.Generator,
    room: Room,
    person: Person,
    attitudes: Attitudes,
    body: BodyMotion,
    handlings: Sequence[Handling],
) -> dict[int, Track]:
    """Return each hand's track by its side (-1 left, 1 right), with no gaps in tracking."""
    frames = len(body.yaw)
    resting = _resting(rng, frames)
    resting += body.walking[:, None] * 0.85 * (HANGING - resting)
    fidget, swing = _fidgets(rng, person, attitudes.restless)
    restless = smooth(attitudes.restless, 0.3)[:, None]
    hands = {}
    for side in (-1, 1):
        pose = resting.copy()
        _gesture(rng, pose, person, attitudes.engaged, side)
        pose += restless * (1 - 0.4 * body.walking[:, None]) * (fidget + side * swing - pose)
        if side == person.hand:
            _scratch(rng, pose, attitudes.restless)
        pose += side * body.stride[:, None] * hand_pose(0, 0, -0.13, 0, 14, 0)
        pose += drift(rng, (frames, 6), 0.7) * hand_pose(0.007, 0.008, 0.008, 4, 4, 5)
        pose[:, :3] *= person.height / POSED_HEIGHT
        held_by_hand = [handling for handling in handlings if handling.side == side]
        hands[side] = _hand_track(rng, room, body, pose * mirror(side), held_by_hand, person.height)
    return hands


def trigger(rng: np.random.Generator, restless: np.ndarray, holding: np.ndarray) -> np.ndarray:
    """Return a trigger's level [frames]: 1 while `holding`, with occasional idle squeezes."""
    frames = len(holding)
    idle = bouts(rng, frames, 70, 0.5) | (restless & bouts(rng, frames, 7, 0.4))
    return np.where(holding, 1.0, np.round(smooth(idle, 0.08) * rng.uniform(0.4, 0.9), 2))


def with_dropouts(rng: np.random.Generator, hand: Track, holding: np.ndarray) -> Track:
    """Return `hand` with its tracking lost now and then, except while it holds a prop."""
    lost = bouts(rng, len(hand), 90, 0.8) & ~holding
    return Track(np.where(lost[:, None], np.nan, hand.position), hand.rotation)


def _resting(rng: np.random.Generator, frames: int) -> np.ndarray:
    """Return the hands' resting pose [frames, 6], a habit that depends on neither attitude."""
    poses = np.array([HANGING, READY, CLASPED, FOLDED])
    changes = np.cumsum(rng.random(frames) < 1 / frame(30))
    chosen = rng.choice(len(poses), changes[-1] + 1, p=rng.dirichlet([3, 2, 1.5, 0.7]))
    return smooth(poses[chosen[changes]], 0.35)


def _fidgets(
    rng: np.random.Generator, person: Person, restless: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the pose [frames, 6] that a restless hand would hold, and its swing [frames, 6]."""
    frames = len(restless)
    changes = np.cumsum(rng.random(frames) < 1 / frame(9))
    chosen = rng.choice(len(FIDGETS), changes[-1] + 1, p=rng.dirichlet([3] * len(FIDGETS)))[changes]
    poses, swings, paces = (np.array(column) for column in zip(*FIDGETS, strict=True))
    vigour = (0.75 + 0.5 * person.fidgeting) * (1 + 0.25 * drift(rng, frames, 1))
    rhythm = vigour * wave(rng, frames, paces[chosen])
    return smooth(poses[chosen], 0.3), smooth(swings[chosen], 0.3) * rhythm[:, None]


def _gesture(
    rng: np.random.Generator, pose: np.ndarray, person: Person, engaged: np.ndarray, side: int
) -> None:
    """Blend open-hand gestures into `pose` [frames, 6] in place, mostly while engaged."""
    gap = (70 - 52 * person.gesturing) * (1 if side == person.hand else 2.5)
    moments = bouts(rng, len(pose), gap, 1.4)
    moving = OFFERING + drift(rng, (len(pose), 6), 0.25) * hand_pose(0.03, 0.035, 0.02, 8, 8, 10)
    for start, end in runs(moments):
        if moments[start] and (engaged[start] or rng.random() < 0.25):
            blend(pose, moving, start, end, 0.7)


def _scratch(rng: np.random.Generator, pose: np.ndarray, restless: np.ndarray) -> None:
    """Blend scratches of the head into `pose` [frames, 6] in place, mostly while restless."""
    moments = bouts(rng, len(pose), 16, 1.5)
    moving = SCRATCHING + wave(rng, len(pose), 2.3)[:, None] * hand_pose(0, 0.015, 0.01, 0, 8, 0)
    for start, end in runs(moments):
        if moments[start] and (restless[start:end].all() or rng.random() < 0.03):
            blend(pose, moving, start, end, 0.9)


def _hand_track(
    rng: np.random.Generator,
    room: Room,
    body: BodyMotion,
    pose: np.ndarray,
    handlings: Sequence[Handling],
    height: float,
) -> Track:
    """Return a hand's track in the room from its `pose` [frames, 6], with reaches for props."""
    wobble = drift(rng, (len(pose), 6), 0.6) * hand_pose(0.02, 0.03, 0.02, 18, 12, 22)
    for handling in handlings:
        grip = np.concatenate([np.zeros(3), grip_angles(handling)])
        held = HOLDING * mirror(handling.side) + grip
        held[:3] *= height / POSED_HEIGHT
        blend(pose, held + wobble, handling.grasp, handling.release, REACHING)
        for touch in (handling.grasp, handling.release):
            blend(pose[:, 3:], grip[3:], touch, touch, REACHING)
    position = body.root + rotate_yaw(pose[:, :3], body.yaw)
    # In a stoop the arms bend, and do not sink as far as the head.
    position[:, 1] -= 0.4 * body.root[:, 1]
    for handling in handlings:
        ends = ((handling.grasp, handling.origin), (handling.release, handling.destination))
        for touch, centre in ends:
            blend(position, hand_at(handling, centre, body.yaw[touch]), touch, touch, REACHING)
    angles = pose[:, 3:].copy()
    angles[:, 0] += body.yaw
    return track(kept_outside(room, position, PALM_DEPTH), angles)
