"""Finds what the latest corrections did to a model, and what it only remembers of them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.detectors.corrections import without_corrections
from workbench.detectors.decision import SMOOTHING_SECONDS, smoothed
from workbench.detectors.model import Model
from workbench.detectors.training_set import Example, TrainingSet
from workbench.errors import DamagedRecording, number_text
from workbench.evaluation.scoring import runs
from workbench.evaluation.windows import Moment, Windows
from workbench.labels.attitude import EVENT
from workbench.labels.differences import differences
from workbench.labels.history import Subject
from workbench.labels.pieces import ACCEPTED, TEST, Piece, values_at
from workbench.progress import Progress, with_progress
from workbench.project.modelling.examples import make_example
from workbench.project.modelling.models import probabilities, saved_model
from workbench.project.plurals import counted
from workbench.project.storage.stores import Stores

OTHER_RECORDINGS = 20
"""How many recordings are checked at most, besides the corrected ones."""
_USUAL_CHANGE = 0.01
"""A training with no new label can change the answers on about this share of the time."""
_CONTRADICTIONS = 3
_SEARCHED_CORRECTIONS = 10
"""Contradicting labels are looked for only for this many corrections, the longest ones."""
_WINDOW_SECONDS = 2
_NEAREST_SHARE, _SHARE_OF_MEDIAN = 0.05, 0.7
"""A close moment is among this share of the nearest, and within this share of the usual distance.

The second limit is for a correction that resembles nothing, since some moments are always nearest.
"""


@dataclass(frozen=True)
class CorrectionEffect:
    """How a model changed after you corrected the answers of the previous model.

    Print this object to read the effect in plain words.

    Attributes:
        corrections: The number of corrected stretches.
        learned: The share of the corrected time that the model gets right from the general pattern
            that it learned, without having to memorise those moments.
        remembered: The share of the corrected time that the model gets right only because it has
            memorised those moments.
        changed_moments: The number of stretches, outside the corrections, where this model and the
            previous model answer differently. Only stretches of half a second or more count.
        changed_share: The share of the checked time in which the two models' answers differ.
        changed_recordings: How many recordings contain one of the `changed_moments`.
        checked_recordings: How many recordings were checked.
        recordings: How many recordings the project has.
        contradictions: Up to three labelled moments that look very like a correction but have a
            different label, the most similar first. Each has `recording`, `actor`, `start`, `end`
            and `reason`. Pass one to `Session.show` to see the moment.
        other_causes: What else differs between the two trainings: `labels`, `settings`, or both.
    """

    corrections: int
    learned: float
    remembered: float
    changed_moments: int
    changed_share: float
    changed_recordings: int
    checked_recordings: int
    recordings: int
    contradictions: tuple[Moment, ...]
    other_causes: tuple[str, ...]

    def __str__(self) -> str:
        lines = [
            f"{one.recording}, {one.actor}, {number_text(one.start)} to {number_text(one.end)} s: "
            f"{one.reason}"
            for one in self.contradictions
        ]
        return "\n".join([self.text, *lines])

    @property
    def followed(self) -> float:
        """The share of the corrected time that the model gets right: `learned` + `remembered`."""
        return self.learned + self.remembered

    @property
    def text(self) -> str:
        """The effect in plain words."""
        it = "it" if self.corrections == 1 else "them"
        one = "your correction" if self.corrections == 1 else "one of your corrections"
        sentences = [self._following(it), self._changes()]
        if self.other_causes and self.changed_moments:
            names = {"labels": "other labels", "settings": "the training choices"}
            causes = " and ".join(names[cause] for cause in self.other_causes)
            sentences.append(f"{causes.capitalize()} changed too, and may be the cause.")
        if len(self.contradictions) == 1:
            sentences.append(f"The label of a similar moment contradicts {one}.")
        elif self.contradictions:
            plural = "" if self.corrections == 1 else "s"
            sentences.append(f"Labels of similar moments contradict your correction{plural}.")
        return " ".join(sentences)

    def _following(self, it: str) -> str:
        which = "the correction" if self.corrections == 1 else f"the {self.corrections} corrections"
        followed, learned = round(100 * self.followed), round(100 * self.learned)
        if not followed:
            return f"The model does not follow {which}."
        start = f"The model follows {'' if followed == 100 else f'{followed}% of '}{which}"
        part = it if followed == 100 else "that part"
        if learned == followed:
            return f"{start}, and has learned a general rule from {part}."
        if not learned:
            return f"{start}, but only remembers {part} and has learned no general rule."
        return (
            f"{start}. The model has learned a general rule for {learned}% of the corrected time, "
            f"and only remembers another {followed - learned}%."
        )

    def _changes(self) -> str:
        is_all = self.checked_recordings == self.recordings
        checked = f"the {counted(self.checked_recordings, 'recording')} checked"
        if not self.changed_moments:
            return f"The answer changed at no other moment{'' if is_all else f' in {checked}'}."
        moments = counted(self.changed_moments, "other moment")
        count = self.changed_recordings
        where = counted(count, "recording") if is_all else f"{count} of {checked}"
        if count == self.checked_recordings and not is_all:
            where = checked
        changed = f"The answer changed at {moments}, in {where}."
        if self.changed_share < _USUAL_CHANGE:
            return f"{changed} A change this small is normal after any training."
        return f"{changed} The changes cover {self.changed_share:.0%} of the time."


class _Correction(NamedTuple):
    """One corrected stretch: its example's index, its value and its tracked frames' indices."""

    example: int
    value: int
    frames: np.ndarray


def correction_effect(
    stores: Stores, model: Model | str, progress: Progress
) -> CorrectionEffect | None:
    """Return what the corrections since the previous model did. See `Project.correction_effect`."""
    model = saved_model(stores, model)
    previous = None if model.kind == EVENT else stores.models.latest(model.attitude, before=model)
    if previous is None or {model.rate, previous.rate} != {stores.rate}:
        return None
    corrected, labels_changed = _edits_between(stores, previous, model)
    if not corrected:
        return None
    data = _checked_data(stores, model, {subject.recording for subject in corrected}, progress)
    corrections: list[_Correction] = []
    changed: dict[str, int] = {}
    followed = learned = differing = tracked = 0
    for index, example in enumerate(with_progress(data.examples, "Comparing answers", progress)):
        answers = _answers(stores, model, example.subject)
        own = list(_corrections(index, example, corrected.get(example.subject, []), data.rate))
        without = learned_answers(stores, model, example.subject) if own else None
        for _, value, frames in own:
            follows = answers[frames] == value
            has_learned = follows if without is None else follows & (without[frames] == value)
            followed, learned = followed + int(follows.sum()), learned + int(has_learned.sum())
        corrections += own
        differs = example.tracked & (answers != _answers(stores, previous, example.subject))
        differing += int(differs.sum()) - sum(int(differs[one.frames].sum()) for one in own)
        tracked += int(example.tracked.sum())
        recording = example.subject.recording
        changed[recording] = changed.get(recording, 0) + _count_moments(differs, own, data.rate)
    if not corrections:
        return None
    total = sum(len(one.frames) for one in corrections)
    causes = {"labels": labels_changed, "settings": _choices(previous) != _choices(model)}
    return CorrectionEffect(
        corrections=len(corrections),
        learned=learned / total,
        remembered=(followed - learned) / total,
        changed_moments=sum(changed.values()),
        changed_share=differing / tracked,
        changed_recordings=sum(map(bool, changed.values())),
        checked_recordings=len(changed),
        recordings=len(stores.recordings.listings()),
        contradictions=_contradictions(data, corrections),
        other_causes=tuple(cause for cause, applies in causes.items() if applies),
    )


def learned_answers(stores: Stores, model: Model, subject: Subject) -> np.ndarray | None:
    """Return a model's smoothed answers [frames] without its memory, or None if it has none."""
    weights = without_corrections(model.weights)
    if len(weights) == len(model.weights):
        return None
    return _answers(stores, replace(model, weights=weights), subject)


def _answers(stores: Stores, model: Model, subject: Subject) -> np.ndarray:
    """Return the index of the value that the timeline shows on each frame, [frames]."""
    decisions = model.decision(probabilities(stores, model, *subject))
    return smoothed(decisions, len(model.values), model.rate)


def _choices(model: Model) -> tuple[object, ...]:
    """Return all that a training depends on, apart from the labels."""
    return model.recipe, model.learner, model.features, model.settings, model.seed, model.annotator


def _read_by(model: Model) -> set[tuple[int, str]]:
    """Return the key and the digest of each recording that a model's training read."""
    return {(key, digest) for key, digest, _ in model.used}


def _edits_between(
    stores: Stores, previous: Model, model: Model
) -> tuple[dict[Subject, list[Piece]], bool]:
    """Return the corrections that only `model` saw, and whether any other label differs too."""
    key, _ = stores.attitudes.find(model.attitude)
    listings, corrected = stores.recordings.listings(), {}
    # A recording that was removed or replaced took its labels with it.
    others = not _read_by(previous) <= _read_by(model)
    with stores.labels.reading() as history:
        for subject, changed_at in history.subjects(key).items():
            is_listed = subject.recording in listings
            if changed_at <= min(previous.revision, model.revision) or not is_listed:
                continue
            old, new = (
                [piece for piece in pieces if piece.mark != TEST]
                for revision in (previous.revision, model.revision)
                for pieces in [
                    history.pieces(key, subject, annotator=model.annotator, revision=revision)
                ]
            )
            known = {piece.revision for piece in old}
            # A restored correction has a new revision, but is the same label.
            same = {piece[:3] for piece in old if piece.correction}
            fresh = [
                p for p in new if p.correction and p.revision not in known and p[:3] not in same
            ]
            if fresh:
                corrected[subject] = fresh
            others = others or any(
                not _is_covered(start, end, fresh) for start, end, *_ in differences(old, new)
            )
    return corrected, others


def _is_covered(start: float, end: float, pieces: Sequence[Piece]) -> bool:
    """Return whether `pieces` cover all the time from `start` to `end`."""
    covered = sum(max(min(end, piece.end) - max(start, piece.start), 0) for piece in pieces)
    return covered >= end - start - 1e-6


def _checked_data(
    stores: Stores, model: Model, corrected: Collection[str], progress: Progress
) -> TrainingSet:
    """Return everyone in the recordings to check, with the labels that people gave the model.

    The test set's frames count as neither labelled nor tracked. Damaged recordings are left out.
    """
    key, definition = stores.attitudes.find(model.attitude)
    features, listings = model.features_and_recipe()[0], stores.recordings.listings()
    used = {recording_key for recording_key, _ in _read_by(model)}
    is_labelled = {name: one.key in used for name, one in listings.items() if name not in corrected}
    names, examples = sorted([*corrected, *_other_recordings(is_labelled)]), []
    subjects = [Subject(name, actor) for name in names for actor in listings[name].people]
    for subject in with_progress(subjects, "Reading the recordings", progress):
        with stores.labels.reading() as history:
            seen = history.pieces(key, subject, annotator=model.annotator, revision=model.revision)
            hidden = history.test_set(key, subject)
        pieces = [piece for piece in seen if piece.mark not in (TEST, ACCEPTED)]
        listing = listings[subject.recording]
        try:
            examples.append(make_example(stores, listing, subject, features, pieces, hidden))
        except DamagedRecording:
            continue
    return TrainingSet(definition, features, stores.rate, examples)


def _other_recordings(is_labelled: Mapping[str, bool]) -> list[str]:
    """Choose recordings from all over the project.

    Half are labelled ones if there are enough, since only those can contradict a correction.
    """

    def spread(names: list[str], count: int) -> list[str]:
        count = min(count, len(names))
        return [names[n * len(names) // count] for n in range(count)]

    first = spread([name for name in is_labelled if is_labelled[name]], OTHER_RECORDINGS // 2)
    rest = [name for name in is_labelled if name not in first]
    return first + spread(rest, OTHER_RECORDINGS - len(first))


def _corrections(
    index: int, example: Example, pieces: Sequence[Piece], rate: float
) -> Iterator[_Correction]:
    """Yield the stretches that `pieces` correct. Those that touch and agree count as one."""
    for value in sorted({piece.value for piece in pieces}):
        values = values_at(pieces, np.arange(len(example.tracked)) / rate)
        for first, last in runs(values == value):
            if len(frames := first + np.flatnonzero(example.tracked[first:last])):
                yield _Correction(index, value, frames)


def _count_moments(differs: np.ndarray, corrections: Sequence[_Correction], rate: float) -> int:
    """Count the runs of `differs` [frames] that are long enough to see, outside the corrections."""
    outside, shortest = differs.copy(), round(SMOOTHING_SECONDS * rate)
    for *_, frames in corrections:
        # Smoothing spreads a correction a little past its own ends.
        outside[max(frames[0] - shortest, 0) : frames[-1] + 1 + shortest] = False
    return sum(last - first >= shortest for first, last in runs(outside))


def _contradictions(data: TrainingSet, corrections: Sequence[_Correction]) -> tuple[Moment, ...]:
    """Return the labelled moments that are close to a correction but have another value."""
    windows = Windows.of(data, _WINDOW_SECONDS, overlap=2)
    closest = np.full(len(windows.value), np.inf)
    longest = sorted(corrections, key=lambda one: -len(one.frames))[:_SEARCHED_CORRECTIONS]
    for example, value, frames in longest:
        distances = windows.distances(data.examples[example].rows(frames))
        # What comes just before and after is always alike, on both sides of any change.
        apart = ~windows.near(example, frames[0] - windows.frames, frames[-1] + 1 + windows.frames)
        if apart.any():
            nearest, median = np.quantile(distances[apart], (_NEAREST_SHARE, 0.5))
            is_close = apart & (distances <= min(nearest, _SHARE_OF_MEDIAN * median))
            rivals = is_close & (windows.value >= 0) & (windows.value != value)
            closest[rivals] = np.minimum(closest, distances)[rivals]
    return tuple(
        windows.moment(row, f"Labelled {data.attitude.values[windows.value[row]]}")
        for row in windows.nearest(closest, _CONTRADICTIONS)
    )
