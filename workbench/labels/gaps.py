"""Labels the time between spans as `low`, for annotators who marked only what they saw."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.labels.attitude import NONE, ORDERED_PAIRS, Attitude
from workbench.labels.spans import Span, event_attitudes

GAPS = ("unlabelled", "low", "low-throughout")
"""The ways to read gaps. `low-throughout` also fills before the first span and after the last."""


def with_gaps_low(
    spans: Sequence[Span],
    gaps: str,
    attitudes: Mapping[str, Attitude],
    durations: Mapping[str, float],
) -> list[Span]:
    """Return `spans` with the gaps in each annotator's track filled by the low value.

    The new spans come first, so that they never cover a span that an annotator made. For an event
    attitude, the gaps count as watched.

    Args:
        spans: The imported spans.
        gaps: One of `GAPS`.
        attitudes: The existing attitudes, by name.
        durations: Each recording's length in seconds, by name.
    """
    if gaps == "unlabelled":
        return list(spans)
    tracks: dict[tuple[str | None, ...], list[Span]] = defaultdict(list)
    values: dict[str, list[str]] = defaultdict(list)
    for span in spans:
        tracks[span.recording, span.actor, span.attitude, span.annotator].append(span)
        values[span.attitude].append(span.value)
    lows = {name: _low_value(attitudes.get(name), used) for name, used in values.items()}
    filled = []
    events = event_attitudes(spans, attitudes)
    for track in tracks.values():
        track.sort(key=lambda span: span.start)
        first, throughout = track[0], gaps == "low-throughout"
        reached, last = (0.0, durations.get(first.recording, 0)) if throughout else (first.start, 0)
        if first.attitude in events:
            if (last := max(last, *(span.end for span in track))) > reached:
                filled.append(replace(first, start=reached, end=last, value=NONE))
            continue
        for start, end in [*((span.start, span.end) for span in track), (last, last)]:
            if start > reached:
                filled.append(replace(first, start=reached, end=start, value=lows[first.attitude]))
            reached = max(reached, end)
    return [*filled, *spans]


def _low_value(attitude: Attitude | None, used: list[str]) -> str:
    """Return the value for gaps: the first of an attitude's two, or one like `no` for `yes`."""
    if attitude and len(attitude.values) == 2:
        return attitude.values[0]
    folded = {value.casefold() for value in (*(attitude.values if attitude else ()), *used)}
    return next((low for low, high in ORDERED_PAIRS if folded & {low, high}), "low")
