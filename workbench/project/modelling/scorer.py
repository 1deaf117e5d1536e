"""Scores recipes, and saved models, on a project's unseen people."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from workbench.detectors.model import Model
from workbench.detectors.registry import BASELINES, recipe_named
from workbench.detectors.training_set import DAMAGE_NOTE, TrainingSet
from workbench.errors import Cancelled, TrainingError, WorkbenchError, case_warnings, listing
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.comparison_run import ComparisonRun, Training
from workbench.evaluation.contender import Contender
from workbench.evaluation.contender_result import ContenderResult
from workbench.evaluation.folds import Fold, answers_of, fit_folds, shares_people, split
from workbench.evaluation.parallel import Workers
from workbench.features.feature_set import FeatureSet
from workbench.features.registry import feature_set
from workbench.progress import Progress
from workbench.project.modelling.examples import Examples
from workbench.project.storage.model_store import ModelStore
from workbench.project.storage.recording_rows import Listing

THIS_MODEL, LAST_MODEL = "this model", "last model"


class Scorer:
    """Everything that it scores is scored on the same labels: those in force now.

    Accepted guesses are neither scored on nor learned from, as they carry what another model saw.
    """

    def __init__(
        self,
        examples: Examples,
        listings: Mapping[str, Listing],
        store: ModelStore,
        attitude: str,
        annotator: str | None,
        progress: Progress,
    ) -> None:
        self._examples = examples
        self._listings = listings
        self._store = store
        self._attitude = attitude
        self._annotator = annotator
        self._progress = progress
        self._revision: int | None = None
        self._sets: dict[FeatureSet, TrainingSet] = {}
        self._notes: list[str] = []

    def compare(
        self,
        recipes: Mapping[str, Contender],
        models: Sequence[Model],
        by: str,
        seed: int,
        workers: Workers,
    ) -> Comparison:
        held_out = split(self._data("social"), by, seed)
        contest, taken = ComparisonRun(held_out, by), {*recipes, *BASELINES}
        for name, one in recipes.items():
            training = Training(recipe_named(one.recipe), one.settings, seed)
            contest.enter(name, training, self._data(str(one.features)))
        for model in models:
            name = model.title
            while name in taken:
                name += " (saved)"
            taken.add(name)
            with self._noting(f"No score for {name}."), self._on_old_labels(model):
                training = Training(model.parts()[1], model.settings, model.seed)
                now, then = self._data(model.features), self._seen_by(model)
                contest.enter(name, training, now, learns_from=then)
        entries = contest.run(workers, self._progress)
        for name, entry in entries.items():
            fits = [*entry.models, *filter(None, [entry.whole])]
            for note, count in Counter(note for fit in fits for note in fit.notes).items():
                if note.startswith(DAMAGE_NOTE):
                    continue
                where = "" if count == len(fits) else f", in {count} of {len(fits)} fits"
                self._notes.append(f"{name}{where}: {note}")
        return self._with_baselines(entries, held_out, by, contest.shares_people)

    def of_model(self, model: Model) -> Comparison:
        folds = self._folds(model)
        entries = {THIS_MODEL: self._entry(folds, saved=True)}
        with self._noting("The last model cannot be scored on people it has not seen.", why=False):
            if last := self._store.latest(model.attitude, before=model):
                entries[LAST_MODEL] = self.rescored(last)
        # Anyone labelled since the model was trained needs a fold too, for the baselines.
        held_out = [fold.held_out for fold in folds]
        new = sorted(self._data(model.features).participants.difference(*held_out))
        held_out = [(*group, *new[n :: len(folds)]) for n, group in enumerate(held_out)]
        return self._with_baselines(entries, held_out, "participant")

    def rescored(self, model: Model) -> ContenderResult:
        model.parts()
        with self._on_old_labels(model):
            folds = self._folds(model)
        return self._entry(folds, saved=True)

    def folds_with_data(self, model: Model) -> tuple[list[Fold], TrainingSet]:
        return self._folds(model), self._data(model.features)

    def _entry(
        self, folds: list[Fold], by: str = "participant", *, saved: bool = False
    ) -> ContenderResult:
        data = self._data(folds[0].model.features)
        answers = answers_of(data, folds, by, self._progress)
        return ContenderResult(data, [fold.model for fold in folds], answers, saved=saved)

    def _folds(self, model: Model) -> list[Fold]:
        """Models trained just as `model` was, on the labels that it saw, less some people."""
        kept = self._store.folds(model.id)
        if kept and all(self._still_stands(fold.model) for fold in kept):
            return kept
        data = self._seen_by(model)
        folds = fit_folds(
            data,
            recipe_named(model.recipe),
            split(data),
            settings=model.settings,
            seed=model.seed,
            earlier=self._store.nearest_folds(model),
            progress=self._progress,
        )
        self._store.add_folds(model, folds, instead_of=kept)
        return folds

    def _still_stands(self, model: Model) -> bool:
        """False once a recording that it learned from is swapped, removed or given to another."""
        now = {(found.key, found.digest, found.participant) for found in self._listings.values()}
        if model.used:
            return all(tuple(used) in now for used in model.used)
        return all(
            (found := self._listings.get(name))
            and found.participant in model.people
            and found.digest in model.digests
            for name in model.recordings
        )

    def _with_baselines(
        self,
        entries: dict[str, ContenderResult],
        held_out: list[tuple[str, ...]],
        by: str,
        shared: bool = False,
    ) -> Comparison:
        for recipe in map(recipe_named, BASELINES):
            data = self._data(recipe.features)
            try:
                folds = fit_folds(data, recipe, held_out, by=by, progress=self._progress)
                entries[recipe.name] = self._entry(folds, by)
            except TrainingError as error:
                if recipe.name == BASELINES[-1] and not entries:
                    raise
                self._notes.append(f"No score for {recipe.name}. {error}")
        if shared := shared or (by != "participant" and shares_people(data, held_out, by)):
            self._notes.append("The same people are on both sides of these folds, which flatters.")
        names = {example.subject.recording for example in data.examples}
        if unnamed := [n for n in names if "participant" not in self._listings[n].metadata]:
            self._notes.append(
                f"Recordings with no participant ({len(unnamed)}) each count as another person. "
                "If someone is in several, import an index, or these scores flatter."
            )
        everyone = [found.participant for found in self._listings.values()]
        self._notes += [*case_warnings("participant", everyone, data.participants), *data.notes]
        return Comparison(by, held_out, shared, entries, data, tuple(self._notes))

    @contextmanager
    def _noting(self, note: str, why: bool = True) -> Iterator[None]:
        try:
            yield
        except Cancelled:
            raise
        except WorkbenchError as error:
            self._notes.append(f"{note} {error}" if why else note)

    @contextmanager
    def _on_old_labels(self, model: Model) -> Iterator[None]:
        """Advice to label more cannot help a model that learns only from what it saw."""
        try:
            yield
        except TrainingError:
            if self._data(model.features).participants <= set(model.people):
                raise
            raise TrainingError(
                f"It learned from too little ({listing(model.people, 3)}) to be trained again with "
                "some held out. A new model can be scored."
            ) from None

    def _seen_by(self, model: Model) -> TrainingSet:
        return self._examples.training_set(
            self._attitude,
            feature_set(model.features),
            annotator=model.annotator,
            revision=model.revision,
            accepted=False,
            progress=self._progress,
        )[0]

    def _data(self, features: str) -> TrainingSet:
        chosen = feature_set(features)
        if chosen not in self._sets:
            self._sets[chosen], self._revision = self._examples.training_set(
                self._attitude,
                chosen,
                annotator=self._annotator,
                revision=self._revision,
                accepted=False,
                progress=self._progress,
            )
        return self._sets[chosen]
