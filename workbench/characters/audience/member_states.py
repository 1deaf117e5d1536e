"""What each member thinks and feels, as the operator's settings reach them."""

from statistics import NormalDist

import numpy as np

from workbench.characters.audience.attributes import ATTITUDE, ATTRIBUTES, MIDDLE, MOOD, PERSONALITY

_SPREADS = np.r_[[0.7] * 5, [1.5] * 5, [0.8] * 4]
_DRIFT, _DRIFT_SECONDS = 0.9, (240, 720)
"""How far a mood strays from its course, and how long a swing takes."""
_WARM = np.array([4.0, 4, 4, -2, -4])
_DISTRACTED = np.array([-4.0, -1, -3, 0, 4])


class MemberStates:
    """`settings` [members, attributes] are the operator's. `curves` give some over time."""

    def __init__(self, count: int, neighbours: np.ndarray, random: np.random.Generator) -> None:
        self.settings = np.full((count, len(ATTRIBUTES)), MIDDLE)
        self.curves: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        self.variety, self.influence, self.warmth = 1.0, 0.15, 0.0
        self.distracted = np.zeros(count, dtype=bool)
        self._own = np.zeros(self.settings.shape, dtype=bool)
        # Evenly spread and then dealt out, so that a small audience's mean is its setting too.
        even = [NormalDist().inv_cdf((n + 0.5) / count) for n in range(count)]
        self._quirks = _SPREADS * random.permuted(np.tile(even, (len(_SPREADS), 1)), axis=1).T
        self._quickness = np.minimum(
            0.15 + random.permutation(np.arange(1, count + 1) / count) ** 4, 1
        )
        self._neighbours = np.where(neighbours < 0, np.arange(count)[:, None], neighbours)
        self._periods = random.uniform(*_DRIFT_SECONDS, self.settings[:, MOOD].shape)
        self._phases = random.random(self._periods.shape)
        self._at_once = np.ones(count, dtype=bool)
        self.attributes = self.settings.copy()

    def set(self, values: dict[int, float], members: np.ndarray | None) -> None:
        """Members who are named take it at once, and leave that attribute's curve."""
        chosen = slice(None) if members is None else members
        for place, value in values.items():
            self.settings[chosen, place], self._own[chosen, place] = value, members is not None
            if members is None:
                self.curves.pop(place, None)
        if members is not None:
            self._at_once[members] = True

    def follow_curves(self, curves: dict[int, tuple[np.ndarray, np.ndarray]]) -> None:
        self.curves = curves
        self._own[:, list(curves)] = False

    def think(self, time: float) -> np.ndarray:
        """Moves on a step, and gives how far each member's attributes have moved."""
        for place, curve in self.curves.items():
            self.settings[~self._own[:, place], place] = np.interp(time, *curve)
        drift = _DRIFT * np.sin(2 * np.pi * (time / self._periods + self._phases))
        aims = self.settings + self.variety * self._quirks * ~self._own
        aims[:, MOOD] += self.variety * drift
        aims[:, ATTITUDE] += self.warmth * _WARM + self.distracted[:, None] * _DISTRACTED
        aims = np.clip(aims, 0, 10)
        around = (self.attributes if time else aims)[self._neighbours, ATTITUDE].mean(axis=1)
        aims[:, ATTITUDE] += self.influence * (around - aims[:, ATTITUDE])
        moves = (aims - self.attributes) * np.where(self._at_once, 1, self._quickness)[:, None]
        moves[:, PERSONALITY] = (aims - self.attributes)[:, PERSONALITY]
        self.attributes, self._at_once = self.attributes + moves, np.zeros_like(self._at_once)
        return np.asarray(np.abs(moves).max(axis=1))
