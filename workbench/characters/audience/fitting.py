"""Fits an audience model to a corpus, by the method of Kang and others."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score
from sklearn.model_selection import GroupKFold

from workbench.characters.audience.attributes import ATTRIBUTES, MIDDLE
from workbench.characters.audience.codes import CLUSTERED, CODES, PARTS, STEP_SECONDS, name_of
from workbench.characters.audience.corpus import KEYS, Corpus
from workbench.characters.audience.fit_report import CUT, SCALE, AudienceFit
from workbench.characters.audience.model import (
    MOST_POSTURES,
    AudienceModel,
    default_model,
    event_rows,
    with_intercept,
)
from workbench.errors import TrainingError, check_seed
from workbench.labels.agreement import cohens_kappa
from workbench.progress import Progress, Update, silent, with_progress

LEAST_ENTRIES = 6
_HELD_OUT, _FOLDS, _MOST_SAMPLES, _LEAST_REACTIONS = 0.2, 5, 1000, 5
_NEVER = -12.0
"""These are the log odds of a gaze that the corpus never shows with a head code."""


def fit_corpus(corpus: Corpus, seed: int = 0, progress: Progress = silent) -> AudienceFit:
    """Cluster a corpus's postures, and fit the regressions that choose among them.

    `seed` decides the class-balanced samples and the hold-outs.
    """
    check_seed(seed)
    random, notes = np.random.default_rng(seed), []
    progress(Update("Clustering", 0))
    rows = corpus.postures.drop_duplicates([*KEYS, "time"]).sort_values([*KEYS, "time"])
    coded, attributes = rows[list(PARTS)].to_numpy(int), corpus.attributes_at(rows)
    same = (rows[KEYS].to_numpy()[1:] == rows[KEYS].to_numpy()[:-1]).all(axis=1)
    follows = same & (np.abs(np.diff(rows.time) - STEP_SECONDS) < 0.25)
    if len(rows) > 1 and follows.mean() < 0.3:
        raise TrainingError(
            "Few postures are 2 s after the one before. Give a row every 2 s, with time in seconds."
        )
    postures, numbers = common_postures(coded[:, CLUSTERED], follows)
    if not 2 <= len(postures) <= MOST_POSTURES:
        raise TrainingError(
            f"{len(postures)} postures are entered {LEAST_ENTRIES} times or more, and a model "
            f"takes 2 to {MOST_POSTURES}. Code more members, or longer talks."
        )
    kept, transitions = numbers >= 0, transitions_of(numbers, follows, len(postures))
    notes.append(f"The common postures cover {kept.mean():.0%} of {len(rows):,} samples.")
    tree, categories = clustered(transitions)
    x, y, members = attributes[kept], categories[numbers[kept]], rows.member.to_numpy()[kept]
    accuracy = _accuracy(x, y, members, random, progress)
    names = [" ".join(map(name_of, postures[categories == n])) for n in np.unique(y)]
    accuracy.insert(0, "postures", names)
    model = AudienceModel(
        postures,
        categories,
        np.bincount(numbers[kept]),
        transitions,
        _fit_categories(x, y, categories.max() + 1, random),
        _fit_gaze(coded, attributes, notes),
        _fit_reactions(corpus, random, notes),
        corpus.simulated,
    )
    if corpus.simulated:
        notes.append("The corpus is simulated, so none of this says anything about real listeners.")
    return AudienceFit(model, accuracy, coder_agreement(corpus.postures), tree, tuple(notes))


def common_postures(coded: np.ndarray, follows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the postures that members enter at least `LEAST_ENTRIES` times.

    Args:
        coded: The posture [samples, parts] of each sample.
        follows: Whether sample n + 1 comes straight after sample n, as [samples - 1].

    Returns:
        Those postures, and each sample's index among them, which is -1 for a rare posture.
    """
    postures, numbers = np.unique(coded, axis=0, return_inverse=True)
    entries = np.r_[True, ~follows | (np.diff(numbers) != 0)][: len(numbers)]
    common = np.bincount(numbers[entries], minlength=len(postures)) >= LEAST_ENTRIES
    return postures[common], np.where(common, common.cumsum() - 1, -1)[numbers]


def transitions_of(numbers: np.ndarray, follows: np.ndarray, count: int) -> np.ndarray:
    """Return the matrix [count, count] of probabilities that one posture follows another.

    Staying in a posture counts as a transition. `numbers` and `follows` are as in
    `common_postures`.
    """
    pairs = follows & (numbers[:-1] >= 0) & (numbers[1:] >= 0)
    counts = np.zeros((count, count))
    np.add.at(counts, (numbers[:-1][pairs], numbers[1:][pairs]), 1)
    counts += np.diag(counts.sum(axis=1) == 0)
    return counts / counts.sum(axis=1, keepdims=True)


def clustered(transitions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cluster the rows of `transitions` by Ward's method, and return the tree and categories.

    A merge's height is the sum of squares within all clusters so far, as SPSS draws it. Ward's own
    distances would all lie above the cut, since every posture mostly leads to itself.
    """
    tree = linkage(transitions, "ward")
    within = np.cumsum(tree[:, 2] ** 2 / 2)
    tree[:, 2] = SCALE * within / max(within[-1], 1e-12)
    return tree, np.unique(fcluster(tree, CUT, "distance"), return_inverse=True)[1]


def coder_agreement(postures: pd.DataFrame) -> pd.DataFrame:
    """Return Cohen's kappa for each part and pair of coders, on the samples that both coded."""
    found = []
    for (one, first), (other, second) in combinations(postures.groupby("coder", sort=False), 2):
        if len(both := first.merge(second, on=[*KEYS, "time"])):
            columns = (both[[f"{part}_x", f"{part}_y"]].to_numpy().T for part in PARTS)
            kappas = [cohens_kappa(*pair) for pair in columns]
            found.append([f"{one} and {other}", len(both), *kappas])
    return pd.DataFrame(found, columns=["coders", "samples", *PARTS]).set_index("coders")


def _shuffled_classes(y: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
    """Return the indices of the samples of each class of `y`, in random order."""
    return [random.permutation(np.flatnonzero(y == n)) for n in np.unique(y)]


def _balanced(y: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Return sample indices with equal counts of each class of `y`.

    The count is the median class's size, up to `_MOST_SAMPLES`. A smaller class is repeated.
    """
    groups = _shuffled_classes(y, random)
    size = min(int(np.median([len(group) for group in groups])), _MOST_SAMPLES)
    return np.concatenate([np.resize(group, size) for group in groups])


def _fit_logistic(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Fit a logistic regression, and return its weights [classes, 1 + features].

    The intercept comes first. With two classes there is only one row.
    """
    found = LogisticRegression(max_iter=2000).fit(x, y)
    return np.column_stack([found.intercept_, found.coef_])


def _fit_categories(
    x: np.ndarray, y: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Fit each category against the rest, and return the weights [count, 1 + attributes]."""
    weights, sample = np.zeros((count, 1 + x.shape[1])), _balanced(y, random)
    weights[:, 0] = -100
    for n in (present := np.unique(y)):
        weights[n] = _fit_logistic(x[sample] - MIDDLE, y[sample] == n) if len(present) > 1 else 0
    return weights


def _accuracy(
    x: np.ndarray,
    y: np.ndarray,
    members: np.ndarray,
    random: np.random.Generator,
    progress: Progress,
) -> pd.DataFrame:
    """Return each category's recall, on a random hold-out and on held-out members."""
    count, people = y.max() + 1, len(set(members))

    def predict(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        weights = _fit_categories(x[train], y[train], count, random)
        return (with_intercept(x[test]) @ weights.T).argmax(axis=1)

    held = np.zeros(len(y), dtype=bool)
    for group in _shuffled_classes(y, random):
        held[group[: round(_HELD_OUT * len(group))]] = True
    paper, unseen = recall_score(y[held], predict(~held, held), average=None), np.nan
    if people > 1:
        predicted, folds = np.zeros_like(y), GroupKFold(min(_FOLDS, people)).split(x, y, members)
        for train, test in with_progress(list(folds), "Testing on unseen members", progress):
            predicted[test] = predict(train, test)
        unseen = recall_score(y, predicted, average=None)
    columns = {"samples": np.bincount(y), "paper's hold-out": paper, "unseen members": unseen}
    return pd.DataFrame(columns, pd.RangeIndex(1, count + 1, name="category"))


def _fit_gaze(coded: np.ndarray, attributes: np.ndarray, notes: list[str]) -> np.ndarray:
    """Fit the gaze for each head code, and return the weights [heads, gazes, 1 + attributes].

    A head code that has no coded gaze takes the default model's weights, and a note says so.
    """
    heads, gazes = coded[:, 0], coded[:, 1]
    weights, borrowed = np.zeros((len(CODES["head"]), len(CODES["gaze"]), 1 + len(ATTRIBUTES))), []
    for head, code in enumerate(CODES["head"]):
        samples = (heads == head) & (gazes >= 0)
        if not len(seen := np.unique(gazes[samples])):
            weights[head] = default_model().gazing[head]
            borrowed += [code] * bool((heads == head).any())
            continue
        weights[head, :, 0] = _NEVER
        weights[head, seen] = 0
        if len(seen) > 1:
            rows = _fit_logistic(attributes[samples] - MIDDLE, gazes[samples])
            weights[head, seen[-len(rows) :]] = rows
    if borrowed:
        heads_named = ", ".join(borrowed)
        notes.append(f"No gaze is coded with {heads_named}, so that is the simulated model's.")
    return weights


def _fit_reactions(corpus: Corpus, random: np.random.Generator, notes: list[str]) -> np.ndarray:
    """Fit whether a member reacts to an event, and return the weights [attributes + 3].

    With too few events, return the default model's weights. Either way, add a note.
    """
    events = corpus.events
    y = events.reacted.to_numpy(int)
    if np.bincount(y, minlength=2).min() < _LEAST_REACTIONS:
        notes.append(
            f"Reactions need {_LEAST_REACTIONS} events that drew one and {_LEAST_REACTIONS} that "
            "did not, so they are the simulated model's."
        )
        return default_model().reacting
    x = event_rows(corpus.attributes_at(events), events.duration, events.direction)
    groups = _shuffled_classes(y, random)
    sample = np.column_stack([group[: min(map(len, groups))] for group in groups])
    test, train = (part.ravel() for part in np.split(sample, [round(_HELD_OUT * len(sample))]))
    right = (with_intercept(x[test], 0) @ _fit_logistic(x[train], y[train])[0] >= 0) == y[test]
    share = right.mean()
    notes.append(f"Reactions are right for {share:.0%} of {len(test)} balanced, held-out events.")
    return _fit_logistic(x[sample.ravel()], y[sample.ravel()])[0]
