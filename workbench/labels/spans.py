"""Spans: labelled stretches of time, as users see them in tables."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real

from workbench.errors import InputError, number_text
from workbench.labels.attitude import EVENT, Attitude


@dataclass(frozen=True)
class Span:
    """A label: a stretch of time in which one person has one value of an attitude.

    Attributes:
        recording: The recording's name.
        actor: The person's name. It may be None if the recording has one person.
        attitude: The attitude's name.
        start: The start, in seconds.
        end: The end, in seconds, which is excluded. For a moment it is the same as `start`.
        value: The value's name.
        annotator: Who made the label, or None if that is unknown.
        mark: How the label was made. `accepted` is a model's answer that `Project.accept` saved.
            `blind` was made without seeing predictions or other labels. `test` is also blind, and
            is kept out of training. An ordinary label has an empty string.
    """

    recording: str
    actor: str | None
    attitude: str
    start: float
    end: float
    value: str
    annotator: str | None
    mark: str = ""

    def __post_init__(self) -> None:
        check_times(self.start, self.end, moments=True)


def event_attitudes(spans: Iterable[Span], known: Mapping[str, Attitude]) -> set[str]:
    """Return which of the spans' attitudes are of events. A new one is if it has a moment."""
    kinds = {name.casefold(): attitude.kind for name, attitude in known.items()}
    return {
        span.attitude
        for span in spans
        if kinds.get(span.attitude.casefold(), span.start == span.end and EVENT) == EVENT
    }


def check_times(start: float, end: float, *, moments: bool = False) -> None:
    """Refuse a start and an end unless they are finite seconds, with 0 <= start < end.

    With `moments`, they may also be the same.
    """
    if not all(isinstance(time, Real) and math.isfinite(time) for time in (start, end)):
        raise InputError(f"A span's start and end must be seconds (found {start!r} and {end!r}).")
    if start < 0:
        raise InputError(f"A span cannot start before 0 s (found {number_text(start)}).")
    if end < start or (end == start and not moments):
        raise InputError(
            f"A span must end after it starts (found {number_text(start)} to {number_text(end)} s)."
        )
