"""Simulates the corpus of listeners on which the default audience model is fitted.

Attitudes are drawn from Table 2 of Kang and others. The styles of sitting are our own assumptions.
Their rates of change are calibrated so that a fitted audience shifts as often as the paper's
listeners did.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.characters.audience import codes
from workbench.characters.audience.attributes import ATTITUDE, ATTRIBUTES, MOOD, PRESETS
from workbench.characters.audience.codes import CLUSTERED, GAZE, HEAD, PARTS, STEP_SECONDS
from workbench.characters.audience.corpus import AFTER, Corpus
from workbench.characters.audience.model import draw_indices

_TALKS = {
    "positive": ((5.06, 4.94, 4.75, 0.75, 1.00), (1.18, 0.77, 1.61, 1.00, 1.03)),
    "critical": ((4.19, 2.44, 4.50, 3.50, 0.75), (1.68, 1.86, 1.37, 2.37, 1.24)),
    "boring": ((0.69, 1.44, 1.88, 0.88, 4.12), (1.08, 1.75, 1.71, 1.93, 2.13)),
    "neutral": ((3.94, 4.50, 3.00, 1.63, 1.25), (1.34, 1.03, 1.63, 1.67, 1.24)),
}
"""Each talk has the means and standard deviations of the five attitudes, on a scale of 0 to 6."""


class SittingStyle(NamedTuple):
    """A set of postures that one kind of listener moves among.

    Attributes:
        preset: The style suits listeners whose attitude is near this preset's.
        attribute: The further attribute that decides between the preset's two styles.
        sign: 1 if the style suits those who are high in `attribute`, and -1 if low.
        changes_a_minute: How often the listener changes posture.
        postures: The postures' names, separated by spaces.
    """

    preset: str
    attribute: str
    sign: int
    changes_a_minute: float
    postures: str


# Each preset has a style for those who are high in an attribute, and then one for those low in it.
# A style's postures are held equally long, so each takes a tenth of its preset's time. A hand at
# the head is easy to see, and so is in only one of a neutral or a positive listener's ten.
_POSTURES = {
    ("extremely-positive", "extraversion", 1.1): (
        "H1A02T2L1 H5A02T2L1 H1A05T2L1 H1A05T1L1 H1A02T2L2",
        "H1A06T2L1 H5A06T2L1 H1A06T1L1 H1A11T2L1 H1A07T2L1",
    ),
    ("positive", "arousal", 1.4): (
        "H1A11T1L2 H5A11T1L2 H1A11T3L2 H1A14T1L2 H2A11T1L2",
        "H1A01T1L1 H5A01T1L1 H3A01T1L1 H1A06T3L1 H1A01T1L2",
    ),
    ("neutral", "valence", 1.6): (
        "H1A09T3L2 H2A01T3L2 H1A01T3L2 H2A15T3L2 H1A01T3L3",
        "H1A10T1L1 H3A06T1L1 H1A02T1L1 H3A17T1L1 H1A11T1L1",
    ),
    ("bored", "arousal", 1.8): (
        "H2A17T3L1 H1A17T3L1 H2A17T3L3 H2A11T3L1 H1A11T3L3",
        "H4A08T5L1 H3A08T5L1 H3A13T5L1 H4A08T5L3 H1A12T5L1",
    ),
    ("extremely-bored", "extraversion", 2.7): (
        "H2A04T4L3 H3A17T4L3 H2A17T4L3 H2A15T4L3 H1A04T4L3",
        "H3A08T5L3 H3A13T5L3 H3A17T5L3 H3A13T4L3 H2A13T5L3",
    ),
    ("critical", "dominance", 1.5): (
        "H1A03T3L2 H6A03T3L2 H4A03T3L2 H1A03T4L2 H2A03T3L2",
        "H1A07T1L2 H6A07T1L2 H4A07T1L2 H1A03T1L2 H1A16T1L2",
    ),
}
STYLES = tuple(
    SittingStyle(preset, attribute, sign, rate, postures)
    for (preset, attribute, rate), pair in _POSTURES.items()
    for sign, postures in zip((1, -1), pair, strict=True)
)
_ATTRIBUTE_WEIGHT, _NOISE_SD, _NOISE_MEMORY, _CODER_ERROR = 2.0, 3.0, 0.99, 0.02
_GAZE_ODDS = (
    (8, 0.5, 0.7, 0.7),
    (0.02, 0.3, 0.3, 8),
    (0.02, 0.02, 8, 0.4),
    (5, 1, 0.7, 1),
    (20, 0.1, 0.5, 0.1),
    (9, 0.2, 1, 0.6),
)
"""Each head code has these relative frequencies of the four gaze codes."""
_GAZE_WEIGHTS = np.array([0.22, 0.07, 0.08, 0.03, -0.1])
"""Each point of an attitude adds these log odds of looking at the speaker."""
_REACTION_WEIGHTS = np.array([-0.12, 0, -0.04, 0, 0.1, 0, -0.05, 0.06, 0, 0.08, 0, 0.08, 0, 0])
"""Each point of an attribute adds these log odds of reacting to an event."""


def simulate_listeners(members: int = 160, minutes: float = 5, seed: int = 0) -> Corpus:
    """Simulate a corpus in which `members` listeners each hear four talks of `minutes` each.

    A second coder, who makes occasional mistakes, codes the first talk's first eight members again.
    """
    random, steps = np.random.default_rng(seed), round(minutes * 60 / STEP_SECONDS)
    personalities = np.clip(random.normal(5, 2.5, (members, 5)), 0, 10)
    names, done = [f"listener{n + 1}" for n in range(members)], np.linspace(0, 1, steps)
    postures, scores, events = [], [], []
    for talk, (means, spreads) in _TALKS.items():
        attitudes = np.clip(random.normal(means, spreads, (members, 5)), 0, 6).round()
        before = np.clip(random.normal(5, 2.3, (members, 4)), 0, 10)
        after = np.clip(before + random.normal(0, 1.2, before.shape), 0, 10)
        history = np.tile(np.hstack([attitudes * 10 / 6, personalities, before]), (steps, 1, 1))
        history[:, :, MOOD] += done[:, None, None] * (after - before)
        answers = np.hstack([attitudes, personalities * 9.9, before * 0.6, after * 0.6]).round(1)
        columns = dict(zip((*ATTRIBUTES, *AFTER), answers.T, strict=True))
        scores.append(pd.DataFrame({"talk": talk, "member": names} | columns))
        coded = _simulate_postures(history, random).transpose(1, 0, 2).reshape(-1, len(PARTS))
        times = np.tile(np.arange(steps) * STEP_SECONDS, members)
        keys = pd.DataFrame({"talk": talk, "member": np.repeat(names, steps), "time": times})
        postures.append(keys.assign(**dict(zip(PARTS, coded.T, strict=True)), coder="simulator"))
        events += [_simulate_event(talk, names, history, random) for _ in range(3)]
    second = postures[0].iloc[: 8 * steps].assign(coder="second simulator")
    for part, known in codes.CODES.items():
        mistakes = random.random(len(second)) < _CODER_ERROR
        wrong = random.integers(len(known), size=len(second))
        second[part] = np.where(mistakes, wrong, second[part])
    postures.append(second)
    tables = (pd.concat(parts, ignore_index=True) for parts in (postures, scores, events))
    return Corpus(*tables, simulated=True)  # type: ignore[misc]


def suitability(attributes: np.ndarray) -> np.ndarray:
    """Return how well each style suits listeners with `attributes` [..., 14], as [..., styles]."""
    ideals = np.array([list(PRESETS[style.preset].values())[ATTITUDE] for style in STYLES])
    apart = ((attributes[..., None, ATTITUDE] - ideals) ** 2).sum(axis=-1)
    deviations = attributes[..., [ATTRIBUTES.index(style.attribute) for style in STYLES]] - 5
    return _ATTRIBUTE_WEIGHT * deviations * [style.sign for style in STYLES] - apart


def _simulate_postures(history: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Simulate the codes [steps, members, parts] for attributes [steps, members, 14]."""
    postures = [[codes.posture_named(name) for name in style.postures.split()] for style in STYLES]
    sizes, every = np.array(list(map(len, postures))), np.concatenate(postures)
    rates = np.array([style.changes_a_minute for style in STYLES]) * STEP_SECONDS / 60
    members = history.shape[1]
    coded = np.zeros((*history.shape[:2], len(PARTS)), int)
    noise = random.normal(0, _NOISE_SD, (members, len(STYLES)))
    style, posture = np.full(members, -1), np.zeros(members, int)
    for step, attributes in enumerate(history):
        innovation = random.normal(0, _NOISE_SD * np.sqrt(1 - _NOISE_MEMORY**2), noise.shape)
        noise = _NOISE_MEMORY * noise + innovation
        habit = _NOISE_SD * (style[:, None] == np.arange(len(STYLES)))
        last, style = style, (suitability(attributes) + noise + habit).argmax(axis=1)
        moves, picks, gazes = random.random((3, members))
        other = posture + 1 + (picks * (sizes[style] - 1)).astype(int)
        posture = np.where(moves < rates[style], other, posture)
        first = (picks * sizes[style]).astype(int)
        posture = np.where(style == last, posture, first) % sizes[style]
        coded[step][:, CLUSTERED] = every[sizes.cumsum()[style] - sizes[style] + posture]
        log_odds = np.log(_GAZE_ODDS)[coded[step, :, HEAD]]
        log_odds[:, 0] += (attributes[:, ATTITUDE] - 5) @ _GAZE_WEIGHTS
        coded[step, :, GAZE] = draw_indices(np.exp(log_odds), gazes)
    return coded


def _simulate_event(
    talk: str, names: list[str], history: np.ndarray, random: np.random.Generator
) -> pd.DataFrame:
    """Simulate one noise near each member, mostly a brief one, and whether the member reacts."""
    count = len(names)
    steps = random.integers(len(history), size=count)
    direction = random.uniform(-180, 180, count)
    duration = np.minimum(random.lognormal(-0.1, 0.7, count), 8)
    readiness = (history[steps, np.arange(count)] - 5) @ _REACTION_WEIGHTS
    log_odds = readiness + 1.8 * duration + 0.4 * np.abs(direction) / 90 - 2.5
    events = pd.DataFrame({"talk": talk, "member": names, "time": steps * STEP_SECONDS})
    reacted = (random.logistic(log_odds) > 0).astype(int)
    return events.assign(direction=direction.round(), duration=duration.round(1), reacted=reacted)
