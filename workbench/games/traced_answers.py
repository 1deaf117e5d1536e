"""Traces what follows a model's probabilities: its answer, smoothing, scores and triggers.

It is `TriggerEvaluator` as arithmetic without branches, so that a runtime needs no code for it.
The conformance tests compare the two. Every array here is traced, and is [1, 1] unless stated.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.detectors.decision import MIN_PROBABILITY, Decision
from workbench.detectors.model import Model
from workbench.features.onnx_step import TracedMemory
from workbench.games.program import delayed
from workbench.labels.pieces import WATCHED
from workbench.live.graph import TracedModel
from workbench.live.rules import Rule, Score, Trigger, counted_values
from workbench.live.trigger_evaluator import SLACK, frames_in, smoothing_frames

AVERAGE_SECONDS = 5


@dataclass(frozen=True)
class TracedTrigger:
    """Whether a trigger fires on this frame, and whether it is released. Each is 1 or 0."""

    fired: Any
    released: Any


class TracedAnswers:
    """One frame of a person's answers.

    Args:
        model: The model.
        traced: Its traced outputs.
        tracked: 1 if the person's head is tracked, and otherwise 0.
        rules: The triggers and scores.
        memory: What holds the state.

    Attributes:
        value: The index of the smoothed value, or -1 if there is none.
        event: The probability of the event that this frame reports, whose index is `value`, or 0.
        average: The last value's mean probability over the last `AVERAGE_SECONDS`.
        scores: Each score's points, by name.
        triggers: Each trigger's changes, by name.
    """

    def __init__(
        self,
        model: Model,
        traced: TracedModel,
        tracked: Any,
        rules: Sequence[Rule],
        memory: TracedMemory,
    ) -> None:
        self._model, self._memory, self._tracked = model, memory, tracked
        self._counted = counted_values(model.values, model.kind)
        if (peaks := traced.further.get("event")) is not None:
            self.event = peaks.max(axis=1, keepdims=True)
            self.value = np.where(self.event > 0, _argmax(peaks), np.where(tracked, WATCHED, -1))
        else:
            self.event = 0 * tracked
            self.value = np.where(tracked, self._smoothed(traced.probabilities), -1)
        last, frames = traced.probabilities[:, -1:], frames_in(AVERAGE_SECONDS, model.rate)
        total, count = (self._recent_sum(x, frames) for x in (last * tracked, tracked))
        self.average = np.where(count > 0.5, np.clip(total / np.maximum(count, 1), 0, 1), last)
        self.scores = {rule.name: self._score(rule) for rule in rules if isinstance(rule, Score)}
        self.triggers = {
            rule.name: self._counting(rule) if rule.when in self._counted else self._lasting(rule)
            for rule in rules
            if isinstance(rule, Trigger)
        }

    def _smoothed(self, probabilities: Any) -> Any:
        """Return the index of the commonest answer of the last half second."""
        answer = _answer(probabilities, self._model.decision)
        chosen = (answer == np.arange(len(self._model.values))) * 1.0
        return _argmax(self._recent_sum(chosen, smoothing_frames(self._model.rate)))

    def _score(self, score: Score) -> Any:
        """Return a score's points."""
        rate = self._model.rate
        gain = score.gain if score.when in self._counted else score.gain / rate
        change = np.where(self._is(score.when), gain, -score.loss / rate)
        started = self._memory.previous(0 * self._tracked + 1)
        before = np.where(started, self._memory.recall(1), score.start)
        points = np.where(self._tracked, np.clip(before + change, 0, score.most), before)
        self._memory.next.append(points)
        return points

    def _lasting(self, trigger: Trigger) -> TracedTrigger:
        """Trace a trigger that follows a score, or the share of the time that a value has."""
        if trigger.when in self.scores:
            level = self.scores[trigger.when]
        else:
            frames = frames_in(trigger.seconds, self._model.rate)
            level = self._recent_sum(self._is(trigger.when), frames) / frames
        was_on, wait = self._memory.recall(1), self._memory.recall(1)
        released = was_on * (level <= (trigger.release or 0) + SLACK)
        fired = (1 - was_on) * (wait <= 1) * (level >= trigger.reaches - SLACK)
        self._memory.next += [was_on - released + fired, self._next_wait(trigger, wait, fired)]
        return TracedTrigger(fired, released)

    def _counting(self, trigger: Trigger) -> TracedTrigger:
        """Trace a trigger that counts the events within its seconds and since it last fired."""
        happened = self._is(trigger.when)
        total, at_firing, was_on, wait = (self._memory.recall(1) for _ in range(4))
        total = total + happened
        too_old = delayed(total, math.floor((trigger.seconds + SLACK) * self._model.rate) + 1)
        level = total - np.maximum(too_old, at_firing)
        fired = happened * (wait <= 1) * (level >= trigger.reaches - SLACK)
        at_firing = np.where(fired, total, at_firing)
        self._memory.next += [total, at_firing, fired, self._next_wait(trigger, wait, fired)]
        return TracedTrigger(fired, was_on)

    def _next_wait(self, trigger: Trigger, wait: Any, fired: Any) -> Any:
        """Return in how many frames a trigger's cool-down ends."""
        frames = math.ceil((trigger.cooldown - SLACK) * self._model.rate)
        return np.where(fired, frames, np.maximum(wait - 1, 0))

    def _is(self, value: str) -> Any:
        """Return 1 if `value` is this frame's, and otherwise 0."""
        return (self.value == self._model.values.index(value)) * 1.0

    def _recent_sum(self, values: Any, frames: int) -> Any:
        """Return the sum of `values` [1, columns] over the last `frames`."""
        total = self._memory.recall(values.shape[1]) + (values - delayed(values, frames))
        self._memory.next.append(total)
        return total


def _answer(probabilities: Any, decision: Decision) -> Any:
    """Return the index of the value that `decision` chooses."""
    if decision.threshold is not None:
        return (probabilities[:, 1:] >= decision.threshold) * 1.0
    return _argmax(np.log(np.maximum(probabilities, MIN_PROBABILITY)) + np.array(decision.offsets))


def _argmax(values: Any) -> Any:
    """Return the index of the first largest of `values` [1, columns]."""
    best = values[:, :1]
    index = 0 * best
    for column in range(1, values.shape[1]):
        value = values[:, column : column + 1]
        index, best = np.where(value > best, column, index), np.maximum(value, best)
    return index
