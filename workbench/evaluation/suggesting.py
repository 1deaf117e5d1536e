"""Suggests what to label next: clips that represent much of what the model is unsure of."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from workbench.detectors.model import Model
from workbench.evaluation.windows import Moment, Windows, margins, squared_distances, window_means
from workbench.labels.history import Subject
from workbench.labels.pieces import UNLABELLED

_MAX_CANDIDATES = 800
_UNSURE_SHARE = 0.2
_LOOKING = "looking at her"
_EPSILON = 1e-3
_SAME_PERSON_PENALTY = 0.5
"""How much a clip is marked down when its person has more clips than the least labelled one."""


def suggestions(
    windows: Windows,
    model: Model | None,
    count: int,
    skip: Sequence[Sequence],
    seed: int,
    steady: bool = False,
) -> list[Moment]:
    """Choose clips to label. Each in turn best covers what no labelled or chosen clip resembles.

    Args:
        windows: The candidate clips.
        model: The model whose uncertainty guides the choice, or None to go by variety alone.
        count: The most clips to return.
        skip: Rows that start with a recording, an actor, a start and an end, to leave out.
        seed: The seed for sampling the candidates.
        steady: Whether to prefer clips that one value can label.

    Returns:
        The clips, the most useful first.
    """
    examples, random = windows.data.examples, np.random.default_rng(seed)
    skipped = _skipped(windows, skip)
    free = np.setdiff1d(windows.free, skipped)
    if not len(free):
        return []
    uncertainty, reasons = np.ones(len(windows.value)), None
    if model:
        uncertainty, reasons = _uncertainty(windows, model, steady)
        most = max(round(_UNSURE_SHARE * len(free)), 10 * count)
        free = free[np.argsort(-uncertainty[free], kind="stable")[:most]]
    pool = random.choice(free, min(len(free), max(_MAX_CANDIDATES, count)), replace=False)
    # A skipped clip is about to be labelled or is unwanted. Either way, similar ones can wait.
    known = np.union1d(np.flatnonzero(windows.value != UNLABELLED), skipped)
    candidates, weights = windows.standardised[pool], uncertainty[pool]
    distances = squared_distances(candidates, candidates)
    width = 0.5 * float(np.median(distances)) + 1e-9
    similarity = np.exp(-distances / width)
    done = windows.standardised[known[:: len(known) // (4 * _MAX_CANDIDATES) + 1]]
    covered = np.exp(-squared_distances(candidates, done).min(axis=1, initial=np.inf) / width)

    people = [examples[index].participant for index in windows.example[pool]]
    seen = Counter(examples[index].participant for index in windows.example[known])
    looking = _most_looking(windows, pool) if model is None else np.zeros(len(pool), bool)
    available, clips = np.ones(len(pool), dtype=bool), list[Moment]()
    while len(clips) < count and available.any():
        shares = np.array([seen[person] for person in people], dtype=float)
        fairness = 1 / (1 + _SAME_PERSON_PENALTY * (shares - shares.min()) / max(shares.mean(), 1))
        benefit = (np.maximum(similarity - covered, 0) @ weights + 1e-6) * weights * fairness
        wants_looking = len(clips) % 2 == 1 and (available & looking).any()
        best = int(
            np.where(available & looking if wants_looking else available, benefit, -1).argmax()
        )
        new = "" if seen[people[best]] else " This person has no labels yet."
        reason = reasons[pool[best]] if reasons else "This clip is unlike any labelled so far."
        reason = "The person looks at the character more than usual." if wants_looking else reason
        clips.append(windows.moment(pool[best], reason + new))
        covered, available[best] = np.maximum(covered, similarity[best]), False
        seen[people[best]] += 1
    return clips


def _most_looking(windows: Windows, pool: np.ndarray) -> np.ndarray:
    """Return a mask [pool] of the few windows with the most looking at the character, if any.

    Variety alone can take many rounds to meet a rare value. Until there is a model, the simplest
    rule about attention is the best guess at where one is.
    """
    names = windows.data.feature_set.names
    if _LOOKING not in names:
        return np.zeros(len(pool), bool)
    looking = windows.standardised[pool, names.index(_LOOKING)]
    return (looking >= np.quantile(looking, 0.97)) & (looking > 0)


def _skipped(windows: Windows, skip: Sequence[Sequence]) -> np.ndarray:
    """Return the indices of the windows that overlap any span in `skip`."""
    indices = {example.subject: index for index, example in enumerate(windows.data.examples)}
    mask = np.zeros(len(windows.value), dtype=bool)
    for recording, actor, start, end, *_ in skip:
        frames = (round(time * windows.data.rate) for time in (start, end))
        mask |= windows.near(indices.get(Subject(recording, actor), -1), *frames)
    return np.flatnonzero(mask)


def _uncertainty(windows: Windows, model: Model, steady: bool) -> tuple[np.ndarray, list[str]]:
    """Return how much each window's label would teach, from 0 to 1, and the reason in words.

    A label teaches most where the answer swings across the threshold, as the two sides then differ
    in little but what matters. One value cannot label such a clip, so `steady` prefers clips that
    stay near the threshold. It also prefers the model's rarer answers, since a value that fills
    less than half of a clip is lost when one key labels it.
    """
    parts = [margins(model.run(e.source), model.offsets) for e in windows.data.examples]
    spread = np.concatenate([margin[::10] for margin in parts]).std(axis=0) + 1e-6
    rarity = 1 / (np.mean([(margin > 0).mean(axis=0) for margin in parts], axis=0) + 0.01)
    sharpness, scores, reasons = 1 if steady else 3, [], []
    for index, margin in enumerate(part / spread for part in parts):
        first = windows.first[windows.example == index]
        mean, square, share = (
            window_means(x, first, windows.frames)
            for x in (margin, margin**2, 0.5 + 0.5 * np.tanh(sharpness * margin))
        )
        split, swing = 4 * share * (1 - share), np.sqrt(np.maximum(square - mean**2, 0))
        if steady:
            score = (split / (swing + 0.1)).max(axis=1) * rarity[share.argmax(axis=1)]
        else:
            score = (split * (swing + _EPSILON)).max(axis=1)
        scores.append(_EPSILON + score)
        for top_two, evenness in zip(np.argsort(mean)[:, -2:], split.max(axis=1), strict=True):
            a, b = (model.values[n] for n in sorted(top_two))
            verb = "cannot decide" if steady else "keeps switching"
            generic = "This is one of the clips that the model is least sure about."
            reasons.append(f"The model {verb} between {a} and {b}." if evenness > 0.4 else generic)
    uncertainty = np.concatenate(scores)
    return uncertainty / uncertainty.max(), reasons
