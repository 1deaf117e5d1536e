"""Spans: labelled stretches of time, as users see them in tables."""

import math
from dataclasses import dataclass
from numbers import Real

from workbench.errors import InputError


@dataclass(frozen=True)
class Span:
    """A stretch of one person's time that has one value of an attitude.

    Attributes:
        recording: The recording's name.
        actor: The person's name. It may be None if the recording has one person.
        attitude: The attitude's name.
        start: The start, in seconds.
        end: The end, in seconds, which is excluded.
        value: The value's name.
        annotator: Who made the label, or None if that is unknown.
        mark: `accepted`, `blind`, `test` or empty.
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
        check_times(self.start, self.end)


def check_times(start: float, end: float) -> None:
    """Refuse a start and an end unless they are finite seconds, with 0 <= start < end."""
    if not all(isinstance(time, Real) and math.isfinite(time) for time in (start, end)):
        raise InputError(f"A span's start and end must be seconds (found {start!r} and {end!r}).")
    if start < 0:
        raise InputError(f"A span cannot start before 0 s (found {start:g}).")
    if end <= start:
        raise InputError(f"A span must end after it starts (found {start:g} to {end:g} s).")
