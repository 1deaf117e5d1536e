"""A member's fourteen attributes, each from 0 to 10, and the twelve presets of Kang and others."""

from collections.abc import Mapping
from numbers import Real

import numpy as np

from workbench.errors import InputError, not_found

_TRAITS = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")
GROUPS = {
    "attitude": ("interest", "approval", "eagerness", "criticism", "impatience"),
    "personality": _TRAITS,
    "mood": ("valence", "arousal", "dominance", "energy"),
}
ATTRIBUTES = tuple(name for names in GROUPS.values() for name in names)
ATTITUDE, MOOD = slice(0, 5), slice(10, 14)
LOW, MIDDLE, HIGH = 1.0, 5.0, 9.0


def _preset(high: str = "", low: str = "") -> dict[str, float]:
    """Return a value for every attribute: high or low for those named, and otherwise 5."""
    chosen = dict.fromkeys(high.split(), HIGH) | dict.fromkeys(low.split(), LOW)
    return dict.fromkeys(ATTRIBUTES, MIDDLE) | chosen


PRESETS = {
    "extremely-positive": _preset("interest approval eagerness", "criticism impatience"),
    "positive": _preset("interest approval", "criticism"),
    "neutral": _preset(),
    "bored": _preset("impatience", "interest eagerness criticism"),
    "extremely-bored": _preset("impatience", "interest approval eagerness criticism"),
    "critical": _preset("interest eagerness criticism", "approval impatience"),
    "extrovert": _preset("extraversion"),
    "introvert": _preset(low="extraversion"),
    "positive-valence": _preset("valence"),
    "negative-valence": _preset(low="valence"),
    "high-arousal": _preset("arousal"),
    "low-arousal": _preset(low="arousal"),
}
Setting = str | Mapping[str, float]
"""A setting is the name of a preset, or values for some attributes."""


def values_of(setting: Setting) -> dict[int, float]:
    """Check a setting, and return its values by the index of each attribute."""
    if not isinstance(setting, Mapping):
        if not isinstance(setting, str) or setting not in PRESETS:
            raise not_found("preset", setting, PRESETS, 12)
        setting = PRESETS[setting]
    for name, value in setting.items():
        if name not in ATTRIBUTES:
            raise not_found("attribute", name, ATTRIBUTES, 14)
        if not isinstance(value, Real) or not 0 <= value <= 10:
            raise InputError(f"{name} must be a number from 0 to 10 (found {value!r}).")
    return {ATTRIBUTES.index(name): float(value) for name, value in setting.items()}


def rescaled(scores: np.ndarray) -> np.ndarray:
    """Rescale each column from its observed range to 0 to 10. A constant column becomes 5."""
    low, span = scores.min(axis=0), np.ptp(scores, axis=0)
    return np.where(span > 0, 10 * (scores - low) / np.where(span > 0, span, 1), MIDDLE)
