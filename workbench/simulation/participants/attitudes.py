"""The hidden attitudes, which drive a person's behaviour and become the labels."""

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
    """Whether a person is `engaged` and whether they are `restless`, each [frames]."""

    engaged: np.ndarray
    restless: np.ndarray


def engaged_shares(rng: np.random.Generator, people: Sequence[Person], mean: float) -> np.ndarray:
    """[people], the share of a stage for which each is engaged. They vary, and average `mean`."""
    if not people or mean in (0, 1):
        return np.full(len(people), mean)
    leaning = np.array([3 * person.interest + rng.normal(0, 0.7) for person in people])
    shift = brentq(lambda shift: expit(leaning + shift).mean() - mean, -1000, 1000)
    return expit(leaning + shift)


def draw_attitudes(
    rng: np.random.Generator, person: Person, frames: int, share: float
) -> Attitudes:
    engaged = _engagement(rng, frames, share)
    return Attitudes(engaged, _restlessness(rng, person, engaged))


def _engagement(rng: np.random.Generator, frames: int, share: float) -> np.ndarray:
    """Bouts of the rarer value, scattered through the commoner one, that add up to `share`."""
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
    """Random lengths that add up to `total`, none under `shortest` if there is room."""
    shortest = min(shortest, total // parts)
    spare = rng.multinomial(total - parts * shortest, rng.dirichlet(np.full(parts, 2.0)))
    return (shortest + spare).tolist()


def _restlessness(rng: np.random.Generator, person: Person, engaged: np.ndarray) -> np.ndarray:
    """Bouts that start more readily in someone who is not engaged, but come in both states."""
    restless = np.zeros(len(engaged), dtype=bool)
    time = rng.uniform(0, 25)
    while frame(time) < len(engaged):
        if rng.random() < (0.3 + 0.3 * person.fidgeting) * (0.6 if engaged[frame(time)] else 1):
            end = time + rng.uniform(12, 32)
            restless[between(time, end)] = True
            time = end
        time += rng.uniform(12, 24)
    return restless
