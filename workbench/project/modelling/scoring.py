"""`Project`'s calls that score models on people whom they have not seen."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.detectors.model import Model
from workbench.detectors.registry import DEFAULT_RECIPE
from workbench.errors import Cancelled, WorkbenchError
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.contender import Contender, contenders
from workbench.evaluation.parallel import Workers
from workbench.progress import Progress, Update, silent
from workbench.project.modelling.scorer import Scorer
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    import pandas as pd


class ScoreCalls(Stores):
    def score(self, model: Model | str, *, progress: Progress = silent) -> Comparison:
        """How `model`'s training does on unseen people, beside the last model and the baselines."""
        model = self._own(model)
        model.parts()
        return self._scorer(model.attitude, model.annotator, progress).of_model(model)

    def compare(
        self,
        attitude: str,
        *,
        recipes: Sequence[str | Contender] | None = None,
        features: str | Sequence[str] | None = None,
        models: Sequence[Model | str] = (),
        by: str = "participant",
        seed: int = 0,
        annotator: str | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> Comparison:
        """Score recipes, saved models and the baselines on the same folds and the same labels.

        Each recipe is entered on each of `features`, or on its own. With no recipes and no models,
        it is `quick`. A saved model is trained again for each fold, on the labels that it saw.
        Folds hold out a `participant`, `recording`, `batch` or `stage`, or `each-recording` in
        turn. They run in `jobs` processes or on the Dask cluster at `scheduler`.
        """
        self.attitudes.find(attitude)
        saved = {m.id: m for m in (self._own(one, attitude) for one in _several(models))}
        recipes = [DEFAULT_RECIPE] if recipes is None and not saved else _several(recipes)
        entered, workers = contenders(recipes, _several(features)), Workers(jobs, scheduler)
        scorer = self._scorer(attitude, annotator, progress)
        return scorer.compare(entered, list(saved.values()), by, seed, workers)

    def model_history(self, attitude: str, *, progress: Progress = silent) -> "pd.DataFrame":
        """A row for each saved model, oldest first, with F1 on today's labels of unseen people.

        Where a model cannot be scored, `note` says why.
        """
        import pandas as pd

        values, models = self.attitudes[attitude].values, self.models.described(attitude)
        rows: list[list[Any]] = []

        def overall(update: Update) -> None:
            progress(Update("Scoring the models", len(rows) / len(models)))

        scorer = self._scorer(attitude, None, overall)
        for m in models:
            try:
                f1, note = list(scorer.rescored(m).score.f1.values()), ""
            except Cancelled:
                raise
            except WorkbenchError as error:
                f1, note = [np.nan] * len(values), str(error)
            made = m.recipe, m.features, m.created, m.starred, m.labelled_seconds / 60
            rows.append([m.title, *made, *f1, note])
        about = ["model", "recipe", "features", "created", "starred", "minutes labelled"]
        columns = [*about, *(f"F1 {value}" for value in values), "note"]
        return pd.DataFrame(rows, pd.Index([m.id for m in models], name="id"), columns)

    def _scorer(self, attitude: str, annotator: str | None, progress: Progress) -> Scorer:
        listings = self.recordings.listings()
        return Scorer(self._examples, listings, self.models, attitude, annotator, progress)


def _several(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
