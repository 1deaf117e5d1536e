"""Moves each member's attributes towards the operator's settings, with individual variation."""

from statistics import NormalDist

import numpy as np

from workbench.characters.audience.attributes import ATTITUDE, ATTRIBUTES, MIDDLE, MOOD

_SPREADS = np.r_[[0.7] * 5, [1.5] * 5, [0.8] * 4]
_DRIFT, _DRIFT_SECONDS = 0.9, (240, 720)
"""A mood drifts this far from its setting, with a period in this range of seconds."""
_WARM = np.array([4.0, 4, 4, -2, -4])
"""These are the changes of attitude when the speaker is fully engaged."""
_DISTRACTED = np.array([-4.0, -1, -3, 0, 4])


class MemberStates:
    """The attributes of every member of an audience.

    Attributes:
        settings: The values [members, attributes] that the operator has set.
        curves: The times and values of a planned course, by the index of the attribute.
        variety: How far members differ from their settings.
        influence: How far a member's attitude moves towards the neighbours', from 0 to 1.
        warmth: The response to the speaker's engagement, from -1 to 1.
        distracted: Whether a silence has distracted each member, as [members].
        attributes: The values [members, attributes] that the members have now.
    """

    def __init__(self, count: int, neighbours: np.ndarray, random: np.random.Generator) -> None:
        self.settings = np.full((count, len(ATTRIBUTES)), MIDDLE)
        self.curves: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        self.variety, self.influence, self.warmth = 1.0, 0.15, 0.0
        self.distracted = np.zeros(count, dtype=bool)
        self._pinned = np.zeros(self.settings.shape, dtype=bool)
        # Shuffled quantiles, unlike random draws, keep a small audience's mean at its setting.
        quantiles = [NormalDist().inv_cdf((n + 0.5) / count) for n in range(count)]
        self._offsets = _SPREADS * random.permuted(np.tile(quantiles, (len(_SPREADS), 1)), axis=1).T
        ranks = random.permutation(np.arange(1, count + 1) / count)
        self._rates = np.minimum(0.15 + ranks**4, 1)
        self._neighbours = np.where(neighbours < 0, np.arange(count)[:, None], neighbours)
        self._periods = random.uniform(*_DRIFT_SECONDS, self.settings[:, MOOD].shape)
        self._phases = random.random(self._periods.shape)
        self._at_once = np.ones(count, dtype=bool)
        self.attributes = self.settings.copy()

    def set(self, values: dict[int, float], members: np.ndarray | None) -> None:
        """Set attributes for some members or for everyone.

        Args:
            values: The new value of each attribute, by the attribute's index.
            members: The indices of the members, who take the values at once and from then on ignore
                those attributes' curves and their own random offsets. None means everyone, and
                removes those attributes' curves.
        """
        chosen = slice(None) if members is None else members
        for index, value in values.items():
            self.settings[chosen, index], self._pinned[chosen, index] = value, members is not None
            if members is None:
                self.curves.pop(index, None)
        if members is not None:
            self._at_once[members] = True

    def follow_curves(self, curves: dict[int, tuple[np.ndarray, np.ndarray]]) -> None:
        """Replace the planned curves, and make every member follow them."""
        self.curves = curves
        self._pinned[:, list(curves)] = False

    def update(self, time: float) -> np.ndarray:
        """Advance one step, and return the largest change [members] in each one's attributes."""
        for index, curve in self.curves.items():
            self.settings[~self._pinned[:, index], index] = np.interp(time, *curve)
        drift = _DRIFT * np.sin(2 * np.pi * (time / self._periods + self._phases))
        goals = self.settings + self.variety * self._offsets * ~self._pinned
        goals[:, MOOD] += self.variety * drift
        goals[:, ATTITUDE] += self.warmth * _WARM + self.distracted[:, None] * _DISTRACTED
        goals = np.clip(goals, 0, 10)
        around = (self.attributes if time else goals)[self._neighbours, ATTITUDE].mean(axis=1)
        goals[:, ATTITUDE] += self.influence * (around - goals[:, ATTITUDE])
        moves = goals - self.attributes
        rates = np.where(self._at_once, 1, self._rates)[:, None]
        # Attitude and mood change gradually, but personality takes its new value at once.
        moves[:, ATTITUDE] *= rates
        moves[:, MOOD] *= rates
        self.attributes, self._at_once = self.attributes + moves, np.zeros_like(self._at_once)
        return np.abs(moves).max(axis=1)
