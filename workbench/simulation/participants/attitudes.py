"""Draws the hidden attitudes that drive a simulated person's behaviour and become the labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from workbench.simulation.curves import between, frame
from workbench.simulation.participants.traits import Person

SHORTEST_BOUT = 6.0


@dataclass(frozen=True, eq=False)
class Attitudes:
    """Whether a person is `engaged` and whether they are `restless`, each as [frames]."""

    engaged: np.ndarray
    restless: np.ndarray


def engaged_shares(rng: np.random.Generator, people: Sequence[Person], mean: float) -> np.ndarray:
    """Draw the share [people] of a stage for which each is engaged. The shares average `mean`."""
    if not people or mean in (0, 1):
        return np.full(len(people), mean)
    log_odds = np.array([3 * person.interest + rng.normal(0, 0.7) for person in people])
    shift = brentq(lambda shift: expit(log_odds + shift).mean() - mean, -1000, 1000)
    return expit(log_odds + shift)


def draw_attitudes(
    rng: np.random.Generator, person: Person, frames: int, share: float
) -> Attitudes:
    """Draw a person's attitudes over `frames`, engaged for about `share` of them."""
    engaged = _engagement(rng, frames, share)
    return Attitudes(engaged, _restlessness(rng, person, engaged))


def _engagement(rng: np.random.Generator, frames: int, share: float) -> np.ndarray:
    """Return a mask [frames] that is true for `share` of them, in bouts of the rarer value."""
    shortest = frame(SHORTEST_BOUT)
    rare = round(frames * min(share, 1 - share))
    if rare < shortest / 2:
        return np.full(frames, share > 0.5)
    rare = max(rare, shortest)
    count = int(np.clip(round(rare / frame(rng.uniform(18, 36))), 1, rare // shortest))
    # Either end of the recording may fall in a bout of the rarer value.
    lead, tail = (rng.random(2) > rare / frames).tolist()
    lead = lead or (count == 1 and not tail)
    common = _split(rng, frames - rare, count - 1 + lead + tail, shortest)
    lengths = np.zeros(2 * count + 1, dtype=int)
    lengths[1::2] = _split(rng, rare, count, shortest)
    lengths[::2] = [0] * (not lead) + common + [0] * (not tail)
    return np.repeat(np.arange(len(lengths)) % 2 == (share <= 0.5), lengths)


def _split(rng: np.random.Generator, total: int, parts: int, shortest: int) -> list[int]:
    """Return random lengths that add up to `total`, none under `shortest` if there is room."""
    shortest = min(shortest, total // parts)
    spare = rng.multinomial(total - parts * shortest, rng.dirichlet(np.full(parts, 2.0)))
    return (shortest + spare).tolist()


def _restlessness(rng: np.random.Generator, person: Person, engaged: np.ndarray) -> np.ndarray:
    """Return a mask [frames] of restless bouts, which start more often when not engaged."""
    restless = np.zeros(len(engaged), dtype=bool)
    time = rng.uniform(0, 25)
    while frame(time) < len(engaged):
        if rng.random() < (0.3 + 0.3 * person.fidgeting) * (0.6 if engaged[frame(time)] else 1):
            end = time + rng.uniform(12, 32)
            restless[between(time, end)] = True
            time = end
        time += rng.uniform(12, 24)
    return restless
