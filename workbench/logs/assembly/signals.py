"""Builds a take's text channels and eye gaze, on the take's own clock."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from workbench.formats.table import is_number
from workbench.logs.columns.rotations import multiply_quaternions, rotate_vectors
from workbench.logs.findings import Findings
from workbench.motion.signals import MAX_TEXTS, text_channel
from workbench.motion.track import Track

_FORWARD = np.array([0.0, 0, -1])
_FURTHEST_GAZE_DEGREES = 45


def is_text(cells: Sequence[str]) -> bool:
    """Return whether cells are mostly words, and so are not numbers with a mistake among them."""
    filled = [cell for cell in cells if cell]
    return 2 * sum(map(is_number, filled)) < len(filled)


def text_channels(
    name: str, logged: np.ndarray, cells: Sequence[str], times: np.ndarray, findings: Findings
) -> dict[str, np.ndarray]:
    """Return a channel [frames] for each text of `ACTOR.CHANNEL`. It is 1 while that text lasts.

    `cells` were logged at the times `logged`. Each lasts until the next. An empty one is no text.
    """
    actor, _, channel = name.partition(".")
    names = {text: f"{actor}.{text_channel(channel, text)}" for text in {*cells} if text.strip()}
    # Texts that differ only in case are one, under the commonest spelling.
    spellings = {
        n.casefold(): n
        for n, _ in Counter(names[c] for c in cells if c in names).most_common()[::-1]
    }
    shown = [spellings[names[cell].casefold()] if cell in names else "" for cell in cells]
    counts = Counter(filter(None, shown))
    if len(counts) > MAX_TEXTS:
        findings.note(
            f"{name} has {len(counts):,} texts, and only the commonest {MAX_TEXTS} were kept."
        )
    current = np.array(["", *shown])[logged.searchsorted(times + 1e-6, "right")]
    return {text: (current == text).astype(float) for text, _ in counts.most_common(MAX_TEXTS)}


def gaze_in_room(
    actor: str, logged: np.ndarray, head: Track, relative_to: str | None, findings: Findings
) -> Track:
    """Return the eyes' track, at the head, from rotations [frames, 4] in the head's or room's axes.

    Eyes look roughly where the head points, which shows the axes if `relative_to` does not.
    """
    options = {"room": logged, "head": multiply_quaternions(head.rotation, logged)}
    if relative_to is None:
        angles = {frame: _median_angle(turn, head.rotation) for frame, turn in options.items()}
        relative_to = min(angles, key=angles.__getitem__)
        if np.isfinite(angle := angles[relative_to]):
            evidence = (
                f"read this way, the gaze is usually {angle:.0f} degrees from where the head points"
            )
            findings.guessed(
                "gaze", f"The gaze of {actor} is relative to the {relative_to}", evidence
            )
        if _FURTHEST_GAZE_DEGREES < angle < np.inf:
            findings.warn(
                f"The gaze of {actor} points far from the head's direction. Check whether the eye "
                "tracker uses different axes."
            )
    return Track(head.position, options[relative_to])


def _median_angle(first: np.ndarray, second: np.ndarray) -> float:
    """Return the usual degrees between where two rotations point, or infinity if unknown."""
    cosines = (rotate_vectors(first, _FORWARD) * rotate_vectors(second, _FORWARD)).sum(axis=1)
    known = cosines[np.isfinite(cosines)]
    return float(np.degrees(np.arccos(np.clip(np.median(known), -1, 1)))) if len(known) else np.inf
