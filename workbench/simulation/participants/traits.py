"""The traits in which simulated people differ from one another."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Person:
    """The habits that a simulated person keeps through all stages. Those with no unit are 0 to 1.

    Attributes:
        height: The height of the headset, in metres.
        distance: The metres from the character at which they like to listen.
        speed: Their walking speed, in metres a second.
        hand: The hand that they prefer: -1 for the left, and 1 for the right.
        tilt: The radians by which their head points above what they look at.
        interest: How much of the time they tend to be engaged.
        nodding: How often and how deeply they nod.
        gesturing: How often they gesture.
        looking_away: How much they look away while engaged.
        staring: How much they look at the character while not engaged.
        fidgeting: How often and how strongly they are restless.
    """

    height: float
    distance: float
    speed: float
    hand: int
    tilt: float
    interest: float
    nodding: float
    gesturing: float
    looking_away: float
    staring: float
    fidgeting: float


def draw_person(rng: np.random.Generator) -> Person:
    """Draw a person's traits at random."""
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
