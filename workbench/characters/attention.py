"""Chooses whom the character looks at, from each person's engagement score."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Real

import numpy as np

from workbench.errors import InputError, range_text

ENGAGED = 0.5
IDLE, ATTENDING, SHARING, GLANCING = REASONS = ("idle", "attending", "sharing", "glancing")
_SMOOTHING_SECONDS = 0.2
_DROPOUT_SECONDS, _FORGET_SECONDS = 0.5, 5.0
"""An untracked person keeps their score for the first, and is a newcomer after the second."""
_NEWCOMER_SECONDS, _GLANCE_GAP_SECONDS, _BOREDOM_SECONDS = 2.0, 12.0, 2.5
_DWELL_WAIVED = 0.7
"""This share of the dwell is waived when the target loses interest and another is engaged."""
_SHARING_SCORE = 0.8
"""The character shares its attention only with people who score at least this."""
_MAX_SECONDS = 60


@dataclass(frozen=True)
class GazeStyle:
    """Settings for how the character chooses whom to look at.

    The model gives each person a score from 0 to 1, which says how engaged the person is. The
    settings `dwell`, `share` and `glance` are times, from 0 to 60 seconds.

    Attributes:
        margin: The character turns to another person if that person's score beats the current
            person's score by more than this amount.
        dwell: How many seconds the character looks at a person before it may turn away.
        share: If several people are strongly engaged, the character looks at each in turn, for this
            many seconds. With 0, the character does not take turns.
        glance: How many seconds the character glances at a person who has just arrived. With 0, the
            character does not glance.
        interest: The lowest score that attracts the character's gaze. If every score is lower, the
            character looks at nobody.
        plain: Whether to ignore the other settings and always look at the person with the highest
            score.

    Example:
        project.gaze(model, "reception_2", GazeStyle(dwell=2))
    """

    margin: float = 0.2
    dwell: float = 1.2
    share: float = 9.0
    glance: float = 0.7
    interest: float = 0.05
    plain: bool = False

    def __post_init__(self) -> None:
        for name in (field.name for field in fields(self) if field.type is float):
            value = getattr(self, name)
            most, unit = (1, "") if name in ("margin", "interest") else (_MAX_SECONDS, "seconds")
            if not isinstance(value, Real) or not 0 <= float(value) <= most:
                raise InputError(
                    f"The gaze's {name} must be {range_text(0, most, unit)} (found {value!r})."
                )


def checked_style(style: object) -> GazeStyle:
    """Return `style`, or raise an `InputError` if it is not a `GazeStyle`."""
    if not isinstance(style, GazeStyle):
        raise InputError(f"Give a style such as GazeStyle(plain=True) (found {style!r:.60}).")
    return style


def engagement_scores(probabilities: np.ndarray, offsets: Sequence[float]) -> np.ndarray:
    """Convert a model's probabilities [frames, values] to engagement scores [frames].

    A score runs from 0 to 1. It is above 0.5 exactly where the model, with its decision `offsets`,
    answers with its last value.
    """
    weighted = np.maximum(probabilities.astype(float), 1e-30) * np.exp(offsets)
    return weighted[:, -1] / (weighted[:, -1] + weighted[:, :-1].max(axis=1))


class Attention:
    """Chooses the character's gaze target, one frame after another.

    Args:
        style: The settings for the choice.
        target: A person whom the character is already looking at. It may look away from them at
            once.
    """

    def __init__(self, style: GazeStyle, target: str | None = None) -> None:
        self._style, self._target, self._reason = style, target, ATTENDING
        self._time = self._since = self._interested = self._glanced = -math.inf
        self._scores: dict[str, float] = {}
        self._seen: dict[str, float] = {}
        self._looked: dict[str, float] = {}
        self._arrivals: dict[str, float] = {}
        self._newcomer: str | None = None

    def step(self, time: float, scores: Mapping[str, float]) -> tuple[str | None, str]:
        """Advance to `time`, given the `scores` of the people who are tracked.

        Returns:
            The person to look at, or None, and one of `REASONS`.
        """
        if self._style.plain:
            best = max(scores, key=scores.__getitem__, default=None)
            return best, ATTENDING if best else IDLE
        self._update_scores(time, scores)
        if self._newcomer not in self._scores or time - self._glanced >= self._style.glance - 1e-6:
            self._newcomer = None
            self._choose_target(time)
            self._glance_at_newcomer(time)
        if self._newcomer:
            return self._newcomer, GLANCING
        return (self._target, self._reason) if self._target else (None, IDLE)

    def _update_scores(self, time: float, scores: Mapping[str, float]) -> None:
        """Smooth the scores, note who has arrived, and drop people who are no longer tracked."""
        weight = 1 - math.exp((self._time - time) / _SMOOTHING_SECONDS)
        first = self._time == -math.inf
        for name, score in scores.items():
            if name not in self._seen and not first:
                self._arrivals[name] = time
            before = self._scores.get(name, score)
            self._scores[name], self._seen[name] = before + weight * (score - before), time
        if len(self._seen) > len(scores):
            for name, seen in list(self._seen.items()):
                if time - seen > _DROPOUT_SECONDS:
                    self._scores.pop(name, None)
                if time - seen > _FORGET_SECONDS and name not in scores:
                    del self._seen[name]
                    self._looked.pop(name, None)
        self._time = time

    def _choose_target(self, time: float) -> None:
        """Change the target if the style's rules call for it."""
        style, scores, target = self._style, self._scores, self._target
        best = max(scores, key=scores.__getitem__, default=None)
        candidate = best if best and scores[best] >= style.interest else None
        if target is None or target not in scores:
            self._set_target(candidate, time, ATTENDING)
            return
        current, self._looked[target] = scores[target], time
        if current >= style.interest / 2:
            self._interested = time
        held = time - self._since
        abandoned = current < style.interest and candidate and scores[candidate] >= ENGAGED
        if held < style.dwell * (1 - _DWELL_WAIVED * bool(abandoned)) - 1e-6:
            return
        others = [n for n, score in scores.items() if score >= _SHARING_SCORE and n != target]
        overtaken = candidate and scores[candidate] > current + style.margin
        if overtaken or time - self._interested >= _BOREDOM_SECONDS:
            self._set_target(candidate, time, ATTENDING)
        elif others and 0 < style.share <= held < math.inf:
            longest_waiting = min(others, key=lambda name: self._looked.get(name, -math.inf))
            self._set_target(longest_waiting, time, SHARING)

    def _set_target(self, target: str | None, time: float, reason: str) -> None:
        """Make `target` the person looked at, and restart the dwell if that is a change."""
        if target != self._target:
            self._target, self._reason = target, reason
            self._since = self._interested = time

    def _glance_at_newcomer(self, time: float) -> None:
        """Start a glance at a newcomer, if one is due.

        While the character is attending to someone, it glances only at a newcomer who is engaged
        too.
        """
        if not self._arrivals:
            return
        scores, target = self._scores, self._target
        self._arrivals = {n: t for n, t in self._arrivals.items() if n in scores and n != target}
        busy = target is not None and scores[target] >= self._style.interest
        settled = target is None or time - self._since >= self._style.dwell
        if not (self._style.glance and settled and time - self._glanced >= _GLANCE_GAP_SECONDS):
            return
        for name, arrived in self._arrivals.items():
            if scores[name] >= ENGAGED or (not busy and time - arrived <= _NEWCOMER_SECONDS):
                self._newcomer, self._glanced = name, time
                del self._arrivals[name]
                return
