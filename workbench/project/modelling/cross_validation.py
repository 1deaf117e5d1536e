"""Cross-validates recipes and saved models on a project's labels."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Self

from workbench.detectors.model import Model, training_recipe
from workbench.detectors.registry import BASELINES, recipe_named
from workbench.detectors.training_set import DAMAGE_NOTE, TrainingSet
from workbench.errors import Cancelled, TrainingError, WorkbenchError, case_warnings, listing
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.comparison_run import ComparisonRun, TrainingOptions
from workbench.evaluation.contender import Contender
from workbench.evaluation.contender_result import ContenderResult
from workbench.evaluation.folds import (
    Answer,
    Fold,
    answers_of,
    example_score,
    fit_folds,
    score_of,
    scoring_models,
    shares_people,
    split,
)
from workbench.evaluation.parallel import Workers
from workbench.evaluation.scoring import DetectorScore
from workbench.features.feature_set import FeatureSet
from workbench.features.registry import feature_set
from workbench.labels.attitude import EVENT
from workbench.progress import Progress, with_progress
from workbench.project.modelling.examples import training_set
from workbench.project.modelling.feature_cache import score_table
from workbench.project.modelling.feature_inputs import check_inputs
from workbench.project.storage.stores import Stores

THIS_MODEL, LAST_MODEL = "this model", "last model"


class Scorer:
    """Scores any number of recipes and models against one revision of an attitude's labels.

    Accepted guesses are neither scored on nor learned from, as they carry what another model saw.
    """

    def __init__(
        self, stores: Stores, attitude: str, annotator: str | None, progress: Progress
    ) -> None:
        self._read = partial(training_set, stores, attitude, progress=progress, accepted=False)
        self._check_inputs = partial(check_inputs, stores)
        self._listings = stores.recordings.listings()
        self._present = {(one.key, one.digest, one.participant) for one in self._listings.values()}
        self._models = stores.models
        self._annotator = annotator
        self._progress = progress
        self._revision: int | None = None
        self._sets: dict[FeatureSet, TrainingSet] = {}
        self._notes: list[str] = []

    @classmethod
    def for_model(cls, stores: Stores, model: Model, progress: Progress) -> Self:
        """Return a scorer for a model's attitude and annotator. Raise if the model cannot run."""
        model.features_and_recipe()
        return cls(stores, model.attitude, model.annotator, progress)

    def compare(
        self,
        recipes: Mapping[str, Contender],
        models: Iterable[Model],
        by: str,
        seed: int,
        workers: Workers,
    ) -> Comparison:
        """Score recipes, saved models and the baselines on the same folds, split `by` a field."""
        first = [*(str(contender.features) for contender in recipes.values()), "social"][0]
        held_out = split(self.current_data(first), by, seed)
        run, taken = ComparisonRun(held_out, by), {*recipes, *BASELINES}
        for name, contender in recipes.items():
            self._check_inputs(feature_set(str(contender.features)))
            training = TrainingOptions(recipe_named(contender.recipe), contender.settings, seed)
            run.enter(name, training, self.current_data(str(contender.features)))
        for model in models:
            name = model.title
            while name in taken:
                name += " (saved)"
            taken.add(name)
            with self._failure_as_note(f"No score for {name}."), self._blaming_old_labels(model):
                training = TrainingOptions(training_recipe(model), model.settings, model.seed)
                now, then = self.current_data(model.features), self._data_seen_by(model)
                run.enter(name, training, now, learns_from=then)
        results = run.run(workers, self._progress)
        for name, result in results.items():
            fits = [*result.models, *filter(None, [result.overall_model])]
            for note, count in Counter(note for fit in fits for note in fit.notes).items():
                if not note.startswith(DAMAGE_NOTE):
                    where = "" if count == len(fits) else f", in {count} of {len(fits)} fits"
                    self._notes.append(f"{name}{where}: {note}")
        return self._with_baselines(results, held_out, by, run.shares_people)

    def score(self, model: Model) -> Comparison:
        """Score a saved model's folds, beside the previous model's and the baselines."""
        folds = self.folds(model)
        results = {THIS_MODEL: self._result(folds, saved=True)}
        note = "The last model has no score, so the two models cannot be compared."
        with self._failure_as_note(note, with_reason=False):
            if last := self._models.latest(model.attitude, before=model):
                results[LAST_MODEL] = self._result(self._earlier_folds(last), saved=True)
        # Anyone labelled since the model was trained needs a fold too, for the baselines.
        held_out = [fold.held_out for fold in folds]
        new = sorted(self.current_data(model.features).participants.difference(*held_out))
        held_out = [(*group, *new[n :: len(folds)]) for n, group in enumerate(held_out)]
        return self._with_baselines(results, held_out, "participant")

    def rescore(self, model: Model) -> DetectorScore:
        """Score the folds of an earlier model against the current labels.

        Each example's share of the score is kept, so a later call runs only those that changed.
        """
        folds = self._earlier_folds(model)
        data, parts = self.current_data(model.features), []
        known = score_table((data.attitude, *(fold.model.uid for fold in folds)))
        pairs = list(zip(data.examples, scoring_models(data, folds), strict=True))
        for example, scorer in with_progress(pairs, "Scoring", self._progress):
            uid, part = known.get(example, ("", None))
            if uid != scorer.uid:
                part = example_score(data, example, Answer.of(scorer, scorer.run(example.source)))
                known[example] = scorer.uid, part
            parts.append(part)
        return score_of(data, parts)

    def _earlier_folds(self, model: Model) -> list[Fold]:
        """Return `folds` for a model that may no longer run, or may have seen too few people."""
        model.features_and_recipe()
        with self._blaming_old_labels(model):
            return self.folds(model)

    def folds(self, model: Model) -> list[Fold]:
        """Return models that were trained as `model` was, each with some participants held out.

        They learn from the labels that `model` saw, and are saved for the next call.
        """
        saved = self._models.folds(model.id)
        if saved and all(self._recordings_unchanged(fold.model) for fold in saved):
            return saved
        data = self._data_seen_by(model)
        folds = fit_folds(
            data,
            training_recipe(model),
            split(data),
            settings=model.settings,
            seed=model.seed,
            earlier=self._models.nearest_folds(model),
            progress=self._progress,
        )
        self._models.add_folds(model, folds, instead_of=saved)
        return folds

    def current_data(self, features: str) -> TrainingSet:
        """Return the current labels with these features. The first call fixes the revision."""
        chosen = feature_set(features)
        if chosen not in self._sets:
            self._sets[chosen], self._revision = self._read(
                chosen, annotator=self._annotator, revision=self._revision
            )
        return self._sets[chosen]

    def _data_seen_by(self, model: Model) -> TrainingSet:
        """Return the labels as they were when `model` was trained, with its features."""
        features = feature_set(model.features)
        return self._read(features, annotator=model.annotator, revision=model.revision)[0]

    def _result(
        self, folds: list[Fold], by: str = "participant", *, saved: bool = False
    ) -> ContenderResult:
        """Run each fold's model on its held-out part of the current data."""
        data = self.current_data(folds[0].model.features)
        answers = answers_of(data, folds, by, self._progress)
        return ContenderResult(data, [fold.model for fold in folds], answers, saved=saved)

    def _recordings_unchanged(self, model: Model) -> bool:
        """Return whether `model`'s recordings are all here, with the same poses and participant."""
        if model.used:
            return self._present.issuperset(map(tuple, model.used))
        return all(
            (found := self._listings.get(name))
            and found.participant in model.people
            and found.digest in model.digests
            for name in model.recordings
        )

    def _with_baselines(
        self,
        results: dict[str, ContenderResult],
        held_out: list[tuple[str, ...]],
        by: str,
        shared: bool = False,
    ) -> Comparison:
        """Return a comparison of `results` and the baselines, with notes on what may bias it.

        `shared` says that some people are already known to be in both training and test data.
        """
        data = next(iter(self._sets.values()))
        # For events, neither rule ever gives one, so there is nothing to beat.
        for recipe in map(recipe_named, () if data.attitude.kind == EVENT else BASELINES):
            data = self.current_data(recipe.features)
            try:
                folds = fit_folds(data, recipe, held_out, by=by, progress=self._progress)
                results[recipe.name] = self._result(folds, by)
            except TrainingError as error:
                if recipe.name == BASELINES[-1] and not results:
                    raise
                self._notes.append(f"No score for {recipe.name}. {error}")
        if not results:
            raise TrainingError(" ".join(self._notes) or "There is nothing to compare.")
        if shared := shared or (by != "participant" and shares_people(data, held_out, by)):
            self._notes.append(
                "The same people are in the training and the test data, so scores may be too high."
            )
        if rare := data.values_of_one_participant:
            self._notes.insert(
                0,
                f"Only one person has an example of {listing(rare)}. Each person is scored by a "
                "model that was trained on other people, so label an example for another person "
                "too.",
            )
        names = {example.subject.recording for example in data.examples}
        if unnamed := [n for n in names if "participant" not in self._listings[n].metadata]:
            self._notes.append(
                f"Each of the recordings with no participant ({len(unnamed)}) counts as a "
                "different person. If one person is in several recordings, the scores may be too "
                "high. Give the participants on the Import page, under “In the project”."
            )
        everyone = [one.participant for one in self._listings.values()]
        self._notes += [*case_warnings("participant", everyone, data.participants), *data.notes]
        return Comparison(by, held_out, shared, results, data, tuple(self._notes))

    @contextmanager
    def _failure_as_note(self, note: str, with_reason: bool = True) -> Iterator[None]:
        """Turn a `WorkbenchError` in the block into a note on the comparison."""
        try:
            yield
        except Cancelled:
            raise
        except WorkbenchError as error:
            self._notes.append(f"{note} {error}" if with_reason else note)

    @contextmanager
    def _blaming_old_labels(self, model: Model) -> Iterator[None]:
        """Reword a `TrainingError` in the block if more people were labelled after `model`.

        The usual advice is to label more, which cannot help a model that keeps to its old labels.
        """
        try:
            yield
        except TrainingError:
            if self.current_data(model.features).participants <= set(model.people):
                raise
            raise TrainingError(
                f"This model learned from too little data ({listing(model.people, 3)}) to be "
                "scored, because scoring sets some data aside. Train a new model, and score that "
                "model."
            ) from None
