"""Scores a detector of events, event by event. See docs/reference/methods.md."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.detectors.event_matching import Outcome
from workbench.evaluation.scoring import DetectorScore
from workbench.labels.events import TOLERANCE_SECONDS
from workbench.labels.pieces import WATCHED


def confusion_cells(outcomes: Sequence[Outcome]) -> list[tuple[int, int, float]]:
    """Return the label, the answer and the time of each event, where `WATCHED` stands for none.

    A miss with a false alarm of another value beside it is one event, which was taken for another.
    """
    cells: list[tuple[int, int, float]] = []
    for one in outcomes:
        label, answer = (part.value if part else WATCHED for part in (one.mark, one.detection))
        if cells and one.time - cells[-1][2] <= TOLERANCE_SECONDS and label != answer:
            last_label, last_answer, time = cells[-1]
            is_pair = WATCHED in {label + last_answer, answer + last_label}
            if is_pair and label + last_label != answer + last_answer:
                cells[-1] = label + last_label, answer + last_answer, time
                continue
        cells.append((label, answer, one.time))
    return cells


def event_confusion(outcomes: Sequence[Outcome], count: int) -> np.ndarray:
    """Count events by label (rows) and answer (columns). As for states, the last row is Mix."""
    matrix = np.zeros((count + 1, count + 1), dtype=int)
    for label, answer, _ in confusion_cells(outcomes):
        matrix[label, answer] += 1
    return matrix


def overall_f1(matrix: np.ndarray) -> float:
    """Return the F1 of all the events in a confusion matrix together."""
    return float(2 * np.trace(matrix) / max(matrix[1:].sum() + matrix[:, 1:].sum(), 1))


@dataclass(frozen=True, eq=False)
class EventScore(DetectorScore):
    """How well a detector finds the events that annotators marked.

    A detection is correct if it is within 0.5 s of a marked event.

    Attributes:
        values: The attitude's values, starting with `none`.
        matrices: The confusion matrix of events for each recording, by name. The `none` row counts
            false alarms, and the `none` column counts missed events.
        minutes: How many minutes the annotators watched for events.
        delays: For each event that was found, the seconds from the marked time until the detector
            reported the event.
    """

    minutes: float
    delays: tuple[float, ...]

    @property
    def f1(self) -> dict[str, float]:
        """The F1 of each kind of event."""
        return dict(list(super().f1.items())[1:])

    @property
    def headline_values(self) -> list[int]:
        """The indices in `values` of the events that were ever marked. Their F1 ranks models."""
        return (np.flatnonzero(self.pooled[1:-1].sum(axis=1)) + 1).tolist()

    @property
    def counts(self) -> Mapping[str, int]:
        """A dict that counts the `marked` events, the `found` events and the `false alarms`."""
        found, detections = int(np.trace(self.pooled)), int(self.pooled[:, 1:].sum())
        marked = int(self.pooled[1:].sum())
        return {"marked": marked, "found": found, "false alarms": detections - found}

    @property
    def recall(self) -> float:
        """The share of the marked events that were found."""
        return self.counts["found"] / self.counts["marked"]

    @property
    def precision(self) -> float:
        """The share of the detections that were right, or NaN if there were none."""
        detections = self.counts["found"] + self.counts["false alarms"]
        return self.counts["found"] / detections if detections else math.nan

    @property
    def false_alarms_per_minute(self) -> float:
        """The number of false alarms per minute of the time that annotators watched."""
        return self.counts["false alarms"] / self.minutes

    @property
    def delay(self) -> float:
        """The median of `delays`, in seconds, or NaN if nothing was found."""
        return float(np.median(self.delays)) if self.delays else math.nan

    @property
    def measures(self) -> dict[str, float]:
        """The main scores, as a dict from each score's name to its value."""
        return {
            "mean F1": self.headline,
            "precision": self.precision,
            "recall": self.recall,
            "false alarms a minute": self.false_alarms_per_minute,
            "delay s": self.delay,
        }

    def in_words(self) -> str:
        """Say what the scores mean.

        Returns:
            A few sentences for someone who does not know precision and recall.
        """
        marked, found, false = self.counts.values()
        text = f"It finds {found} of the {marked} marked events ({self.recall:.0%})"
        if found + false:
            text += f", and is right {self.precision:.0%} of the times that it reports one"
        alarms = f"{self.false_alarms_per_minute:.2f} false alarms a minute"
        text += f". It gives {alarms if false else 'no false alarm'}"
        return text + (f", and reports events {self.delay:.1f} s late." if found else ".")

    def summary(self) -> dict[str, Any]:
        """Collect the scores and the numbers of events.

        Returns:
            A dict for JSON. It may contain NaN, which you must replace to get valid JSON.
        """
        return {
            "f1": self.f1,
            "mean_f1": self.headline,
            "precision": self.precision,
            "recall": self.recall,
            "false_alarms_per_minute": self.false_alarms_per_minute,
            "delay_seconds": self.delay,
            "events": self.counts["marked"],
        }
