"""How the simulated people differ from one another."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Person:
    """The habits that someone keeps through all their stages. Those with no unit are 0 to 1."""

    height: float
    """Of the headset, in metres."""
    distance: float
    """Metres from her at which they like to listen."""
    speed: float
    """Of their walk, in metres a second."""
    hand: int
    """The hand they prefer: -1 left, 1 right."""
    tilt: float
    """Radians by which their head habitually points above what they look at."""
    interest: float
    nodding: float
    gesturing: float
    looking_away: float
    staring: float
    fidgeting: float


def draw_person(rng: np.random.Generator) -> Person:
    return Person(
        height=round(float(np.clip(rng.normal(1.62, 0.09), 1.42, 1.85)), 2),
        distance=rng.uniform(1.0, 2.1),
        speed=rng.uniform(0.6, 1.05),
        hand=-1 if rng.random() < 0.15 else 1,
        tilt=np.radians(rng.normal(-2, 4)),
        interest=rng.random(),
        nodding=rng.random(),
        gesturing=rng.random(),
        looking_away=rng.random(),
        staring=rng.random(),
        fidgeting=rng.random(),
    )
