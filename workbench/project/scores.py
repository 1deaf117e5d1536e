"""Scores recipes, and saved models, on a project's unseen people."""

from collections.abc import Mapping, Sequence

from workbench.detectors.model import Model
from workbench.detectors.registry import BASELINES, recipe_named
from workbench.detectors.training_set import TrainingSet
from workbench.errors import Cancelled, TrainingError, WorkbenchError
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.folds import Fold, fit_folds, score_folds, shares_people, split
from workbench.evaluation.scoring import Score
from workbench.features.feature_set import FeatureSet
from workbench.features.registry import feature_set
from workbench.progress import Progress
from workbench.project.examples import Examples
from workbench.project.model_store import ModelStore
from workbench.project.recording_store import Listing

THIS_MODEL, LAST_MODEL = "this model", "last model"


class Scorer:
    """Everything that it scores is scored on the same labels: those in force now."""

    def __init__(
        self,
        examples: Examples,
        listings: Mapping[str, Listing],
        attitude: str,
        annotator: str | None,
        progress: Progress,
    ) -> None:
        self._examples = examples
        self._listings = listings
        self._attitude = attitude
        self._annotator = annotator
        self._progress = progress
        self._revision: int | None = None
        self._sets: dict[FeatureSet, TrainingSet] = {}
        self._scores: dict[str, Score] = {}
        self._notes: list[str] = []

    def of_recipes(
        self, recipes: Sequence[str], features: str | None, by: str, seed: int
    ) -> Comparison:
        chosen = [recipe_named(name) for name in recipes if name not in BASELINES]
        held_out = split(self._data(features or "social"), by, seed)
        for recipe in chosen:
            data = self._data(features or recipe.features)
            folds = fit_folds(data, recipe, held_out, by=by, seed=seed, progress=self._progress)
            self._scores[recipe.name] = score_folds(data, folds, by, self._progress)
        return self._with_baselines(held_out, by)

    def of_model(self, model: Model, store: ModelStore, saving: bool) -> Comparison:
        folds = self._folds(model, store, saving)
        self._scores[THIS_MODEL] = self._of_folds(model, folds)
        try:
            if last := store.latest(model.attitude, before=model):
                self._scores[LAST_MODEL] = self._of_folds(last, self._folds(last, store, saving))
        except Cancelled:
            raise
        except WorkbenchError:
            self._notes.append("The last model cannot be scored on people it has not seen.")
        # Anyone labelled since the model was trained needs a fold too, for the baselines.
        held_out = [fold.held_out for fold in folds]
        new = sorted(self._data(model.features).participants.difference(*held_out))
        held_out = [(*group, *new[n :: len(folds)]) for n, group in enumerate(held_out)]
        return self._with_baselines(held_out, "participant")

    def _of_folds(self, model: Model, folds: list[Fold]) -> Score:
        return score_folds(self._data(model.features), folds, progress=self._progress)

    def _folds(self, model: Model, store: ModelStore, saving: bool) -> list[Fold]:
        """Models trained just as `model` was, on the labels that it saw, less some people."""
        saved = store.folds(model.id)
        if saved and all(self._still_stands(fold.model) for fold in saved):
            return saved
        data, _ = self._examples.training_set(
            self._attitude,
            feature_set(model.features),
            annotator=model.annotator,
            revision=model.revision,
            progress=self._progress,
        )
        folds = fit_folds(
            data,
            recipe_named(model.recipe),
            split(data),
            settings=model.settings,
            seed=model.seed,
            earlier=store.nearest_folds(model),
            progress=self._progress,
        )
        if saving:
            store.add_folds(model, folds, instead_of=saved)
        return folds

    def _still_stands(self, model: Model) -> bool:
        """False once a recording that it learned from has been swapped, or given to another."""
        return all(
            found.participant in model.people and found.digest in model.digests
            for found in map(self._listings.__getitem__, model.recordings)
        )

    def _with_baselines(self, held_out: list[tuple[str, ...]], by: str) -> Comparison:
        for recipe in map(recipe_named, BASELINES):
            data = self._data(recipe.features)
            try:
                folds = fit_folds(data, recipe, held_out, by=by, progress=self._progress)
                self._scores[recipe.name] = score_folds(data, folds, by, self._progress)
            except TrainingError as error:
                if recipe.name == BASELINES[-1] and not self._scores:
                    raise
                self._notes.append(f"No score for {recipe.name}. {error}")
        if shared := by != "participant" and shares_people(data, held_out, by):
            self._notes.append("The same people are on both sides of these folds, which flatters.")
        names = {example.subject.recording for example in data.examples}
        if unnamed := [n for n in names if "participant" not in self._listings[n].metadata]:
            self._notes.append(
                f"Recordings with no participant ({len(unnamed)}) each count as another person. "
                "If someone is in several, import an index, or these scores flatter."
            )
        return Comparison(self._attitude, by, held_out, shared, self._scores, tuple(self._notes))

    def _data(self, features: str) -> TrainingSet:
        chosen = feature_set(features)
        if chosen not in self._sets:
            self._sets[chosen], self._revision = self._examples.training_set(
                self._attitude,
                chosen,
                annotator=self._annotator,
                revision=self._revision,
                progress=self._progress,
            )
        return self._sets[chosen]
