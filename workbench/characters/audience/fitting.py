"""The paper's pipeline, from a corpus to a model and an account of how well it holds."""

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score
from sklearn.model_selection import GroupKFold

from workbench.characters.audience.attributes import ATTRIBUTES, MIDDLE
from workbench.characters.audience.codes import CLUSTERED, CODES, PARTS, STEP_SECONDS, name_of
from workbench.characters.audience.corpus import KEYS, Corpus
from workbench.characters.audience.model import (
    MOST_POSTURES,
    AudienceModel,
    event_rows,
    usual_model,
    with_intercept,
)
from workbench.errors import TrainingError, check_seed
from workbench.formats.files import PathLike, check_place
from workbench.formats.outputs import write_output
from workbench.labels.agreement import cohens_kappa
from workbench.progress import Progress, Update, each, silent

LEAST_ENTRIES, CUT, SCALE = 6, 20, 25
_HELD_OUT, _FOLDS, _MOST_SAMPLES, _LEAST_REACTIONS = 0.2, 5, 1000, 5
_NEVER = -12.0


@dataclass(frozen=True, eq=False)
class AudienceFit:
    """`accuracy` has each category's recall, both ways. `tree` is on the scale of 0 to 25."""

    model: AudienceModel
    accuracy: pd.DataFrame
    agreement: pd.DataFrame
    tree: np.ndarray
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        paper, unseen = self.accuracy[["paper's hold-out", "unseen members"]].mean()
        others = (
            "there is one member only" if np.isnan(unseen) else f"{unseen:.0%} on unseen members"
        )
        return "\n".join([
            f"{len(self.model.postures)} postures in {len(self.accuracy)} categories.",
            f"The category is right for {paper:.0%} of the paper's hold-out, and {others}. "
            f"Chance is {1 / len(self.accuracy):.0%}.",
            *self.notes,
        ])  # fmt: skip

    def coefficients(self) -> pd.DataFrame:
        """Log odds for each point of an attribute. The intercept is at 5 in all of them."""
        return pd.DataFrame(self.model.choosing, self.accuracy.index, ["intercept", *ATTRIBUTES])

    def to_html(self, path: PathLike) -> None:
        from workbench.characters.audience.fit_report import report

        check_place(path, [".html"])
        write_output(Path(path), report(self).encode())


def fit_corpus(corpus: Corpus, seed: int = 0, progress: Progress = silent) -> AudienceFit:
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
    notes.append(
        f"The postures that are not rare cover {kept.mean():.0%} of {len(rows):,} samples."
    )
    tree, categories = clustered(transitions)
    x, y, members = attributes[kept], categories[numbers[kept]], rows.member.to_numpy()[kept]
    accuracy = _accuracy(x, y, members, random, progress)
    accuracy.insert(
        0, "postures", [" ".join(map(name_of, postures[categories == n])) for n in np.unique(y)]
    )
    model = AudienceModel(
        postures,
        categories,
        np.bincount(numbers[kept]),
        transitions,
        _choosing(x, y, categories.max() + 1, random),
        _gazing(coded, attributes, notes),
        _reacting(corpus, random, notes),
        corpus.simulated,
    )
    if corpus.simulated:
        notes.append("The corpus is simulated, so none of this says anything about real listeners.")
    return AudienceFit(model, accuracy, coder_agreement(corpus.postures), tree, tuple(notes))


def common_postures(coded: np.ndarray, follows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those entered often enough, and each sample's place among them, or -1.

    `follows[n]` is whether sample n + 1 comes straight after sample n.
    """
    postures, numbers = np.unique(coded, axis=0, return_inverse=True)
    entries = np.r_[True, ~follows | (np.diff(numbers) != 0)][: len(numbers)]
    common = np.bincount(numbers[entries], minlength=len(postures)) >= LEAST_ENTRIES
    return postures[common], np.where(common, common.cumsum() - 1, -1)[numbers]


def transitions_of(numbers: np.ndarray, follows: np.ndarray, count: int) -> np.ndarray:
    """Each row adds up to 1, and staying counts as a transition."""
    pairs = follows & (numbers[:-1] >= 0) & (numbers[1:] >= 0)
    counts = np.zeros((count, count))
    np.add.at(counts, (numbers[:-1][pairs], numbers[1:][pairs]), 1)
    counts += np.diag(counts.sum(axis=1) == 0)
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def clustered(transitions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ward's tree, and each row's category.

    A merge's height is the sum of squares within all clusters so far, as SPSS draws it. Ward's own
    distances would all lie above the cut, since every posture mostly leads to itself.
    """
    tree = linkage(transitions, "ward")
    within = np.cumsum(tree[:, 2] ** 2 / 2)
    tree[:, 2] = SCALE * within / max(within[-1], 1e-12)
    return tree, np.unique(fcluster(tree, CUT, "distance"), return_inverse=True)[1]


def coder_agreement(postures: pd.DataFrame) -> pd.DataFrame:
    """Cohen's kappa for each part and each pair of coders, on the samples that both coded."""
    found = []
    for (one, first), (other, second) in combinations(postures.groupby("coder", sort=False), 2):
        if len(both := first.merge(second, on=[*KEYS, "time"])):
            kappas = [
                cohens_kappa(both[f"{p}_x"].to_numpy(), both[f"{p}_y"].to_numpy()) for p in PARTS
            ]
            found.append([f"{one} and {other}", len(both), *kappas])
    return pd.DataFrame(found, columns=["coders", "samples", *PARTS]).set_index("coders")


def _balanced(y: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """As many samples of each class as the middle one has. A smaller class is drawn from again."""
    groups = [random.permutation(np.flatnonzero(y == n)) for n in np.unique(y)]
    size = min(int(np.median([len(group) for group in groups])), _MOST_SAMPLES)
    return np.concatenate([np.resize(group, size) for group in groups])


def _logistic(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """[classes, or one row for two; intercept and weights]."""
    found = LogisticRegression(max_iter=2000).fit(x, y)
    return np.column_stack([found.intercept_, found.coef_])


def _choosing(x: np.ndarray, y: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    weights, some = np.zeros((count, 1 + x.shape[1])), _balanced(y, random)
    weights[:, 0] = -100
    for n in (present := np.unique(y)):
        weights[n] = _logistic(x[some] - MIDDLE, y[some] == n) if len(present) > 1 else 0
    return weights


def _accuracy(
    x: np.ndarray,
    y: np.ndarray,
    members: np.ndarray,
    random: np.random.Generator,
    progress: Progress,
) -> pd.DataFrame:
    count, people = y.max() + 1, len(set(members))

    def guessed(learn: np.ndarray, test: np.ndarray) -> np.ndarray:
        weights = _choosing(x[learn], y[learn], count, random)
        return np.asarray((with_intercept(x[test]) @ weights.T).argmax(axis=1))

    held = np.zeros(len(y), dtype=bool)
    for n in range(count):
        own = random.permutation(np.flatnonzero(y == n))
        held[own[: round(_HELD_OUT * len(own))]] = True
    paper, unseen = recall_score(y[held], guessed(~held, held), average=None), np.nan
    if people > 1:
        guesses, folds = np.zeros_like(y), GroupKFold(min(_FOLDS, people)).split(x, y, members)
        for learn, test in each(list(folds), "Testing on unseen members", progress):
            guesses[test] = guessed(learn, test)
        unseen = recall_score(y, guesses, average=None)
    columns = {"samples": np.bincount(y), "paper's hold-out": paper, "unseen members": unseen}
    return pd.DataFrame(columns, pd.RangeIndex(1, count + 1, name="category"))


def _gazing(coded: np.ndarray, attributes: np.ndarray, notes: list[str]) -> np.ndarray:
    heads, gazes = coded[:, 0], coded[:, 1]
    weights, borrowed = np.zeros((len(CODES["head"]), len(CODES["gaze"]), 1 + len(ATTRIBUTES))), []
    for head, code in enumerate(CODES["head"]):
        own = (heads == head) & (gazes >= 0)
        if not len(seen := np.unique(gazes[own])):
            weights[head] = usual_model().gazing[head]
            borrowed += [code] * bool((heads == head).any())
            continue
        weights[head, :, 0] = _NEVER
        weights[head, seen] = 0
        if len(seen) > 1:
            rows = _logistic(attributes[own] - MIDDLE, gazes[own])
            weights[head, seen[-len(rows) :]] = rows
    if borrowed:
        notes.append(
            f"No gaze is coded with {', '.join(borrowed)}, so that is the simulated model's."
        )
    return weights


def _reacting(corpus: Corpus, random: np.random.Generator, notes: list[str]) -> np.ndarray:
    events = corpus.events
    y = events.reacted.to_numpy(int)
    if np.bincount(y, minlength=2).min() < _LEAST_REACTIONS:
        notes.append(
            f"Reactions need {_LEAST_REACTIONS} events that drew one and {_LEAST_REACTIONS} that "
            "did not, so they are the simulated model's."
        )
        return usual_model().reacting
    x = event_rows(
        corpus.attributes_at(events), events.duration.to_numpy(), events.direction.to_numpy()
    )
    groups = [random.permutation(np.flatnonzero(y == n)) for n in (0, 1)]
    some = np.column_stack([group[: min(map(len, groups))] for group in groups])
    test, learn = (part.ravel() for part in np.split(some, [round(_HELD_OUT * len(some))]))
    right = (with_intercept(x[test], 0) @ _logistic(x[learn], y[learn])[0] >= 0) == y[test]
    notes.append(
        f"Balanced, reactions are right for {right.mean():.0%} of {len(test)} held-out events."
    )
    return np.asarray(_logistic(x[some.ravel()], y[some.ravel()])[0])
