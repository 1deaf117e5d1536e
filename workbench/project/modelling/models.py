"""`Project`'s calls that train, use and keep models."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.detectors.model import Model
from workbench.detectors.registry import DEFAULT_RECIPE, recipe_named
from workbench.detectors.training import fit_model
from workbench.errors import InputError, TrainingError
from workbench.evaluation.scoring import disagreements
from workbench.features.registry import feature_set, name_without
from workbench.labels.differences import differences
from workbench.labels.history import Subject
from workbench.labels.pieces import Piece, values_at
from workbench.motion.recording import choose_person
from workbench.progress import Progress, each, silent
from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    import pandas as pd

    from workbench.detectors.paper.environment import ReplayEnv


class ModelCalls(Stores):
    def train(
        self,
        attitude: str,
        *,
        recipe: str | None = None,
        features: str | None = None,
        name: str | None = None,
        seed: int | None = None,
        start_from: Model | None = None,
        annotator: str | None = None,
        settings: Mapping[str, Any] | None = None,
        without: str | Sequence[str] = (),
        progress: Progress = silent,
    ) -> Model:
        """Train on the labels in force, and save the model; with no `name`, as a draft.

        `start_from` carries on from a model, and lends it whatever options are not given.
        Otherwise the recipe is `quick` and the seed 0. `annotator` may be `majority`, and
        `without` switches off cues, as `what_matters` names them.
        """
        key, _ = self.attitudes.find(attitude)
        self._database.check_writable()
        name = None if name is None else self.models.free_name(name)
        if start_from is not None:
            start_from = self._of_attitude(start_from, attitude)
            seed = start_from.seed if seed is None else seed
            annotator = annotator or start_from.annotator
            if recipe in (None, start_from.recipe):
                recipe, features = start_from.recipe, features or start_from.features
                settings = recipe_named(recipe).settings_with(settings, start_from.settings)
        chosen = recipe_named(recipe or DEFAULT_RECIPE)
        data, revision = self._examples.training_set(
            attitude,
            feature_set(name_without(features or chosen.features, without)),
            annotator=annotator,
            progress=progress,
        )
        if annotator is not None and chosen.learns and not data.examples:
            raise TrainingError(
                f"This training is on the labels of {annotator}, who has none for {attitude}. "
                "Train on everyone's labels instead."
            )
        model = fit_model(
            data,
            chosen,
            settings=settings,
            seed=seed or 0,
            start_from=None if start_from and start_from.saw_erased else start_from,
            progress=progress,
        )
        parent = model.parent if start_from and self.models.holds(start_from) else None
        model = replace(model, revision=revision, annotator=annotator, parent=parent)
        return self.models.add(model, key, name)

    def predict(self, model: Model, *, progress: Progress = silent) -> "pd.DataFrame":
        """The Predictions table for every recording. The model may be another project's.

        A damaged recording is left out, with a warning.
        """
        import pandas as pd

        listings = list(self.recordings.listings().values())
        if not listings:
            raise InputError(f"The project at {self.path} has no recordings to predict on.")
        model = self.models.present(model)
        recordings = self.recordings.readable(each(listings, "Predicting", progress))
        return pd.concat(map(model.predict, recordings), ignore_index=True)

    def disagreements(
        self, model: Model, recording: str, *, actor: str | None = None
    ) -> list[tuple[float, float]]:
        """The stretches, as start and end, where the model's smoothed answer is not the label."""
        model = self.models.present(model)
        person = choose_person(recording, self.recordings.listing(recording).people, actor)
        said = model.decision(self.probabilities(model, recording, actor=person))
        key, _ = self.attitudes.find(model.attitude)
        with self._labels.reading() as history:
            pieces = history.pieces(key, Subject(recording, person))
        labels = values_at(pieces, np.arange(len(said)) / model.rate)
        return disagreements(labels, said, len(model.values), model.rate)

    def is_current(self, model: Model) -> bool:
        """Whether its attitude's labels, and their recordings, are as `model` saw them."""
        model = self.models.present(model)
        key, _ = self.attitudes.find(model.attitude)
        if model.saw_erased or model.saw_lost_edits:
            return False
        if not model.labelled_seconds:
            # Its weights were set by hand, so no label can make it out of date.
            return True
        with self._labels.reading() as history:
            if max(history.subjects(key).values(), default=0) > model.revision:
                return False
        listings = self.recordings.listings()
        if not {found.key for found in listings.values()} >= {key for key, *_ in model.used}:
            return False
        labelled = {who.recording for who in self._examples.labelled(key, model.annotator, None)}
        unseen = (
            f for f in listings.values() if f.name in labelled and f.digest not in model.digests
        )
        # A recording that is still damaged would be left out of a new model too.
        return not any(map(self.recordings.is_whole, unseen))

    def rename_model(self, model: Model | str, name: str | None) -> None:
        """A named model is never pruned. None makes it a draft again."""
        self.models.rename(model, name)

    def star_model(self, model: Model | str, starred: bool = True) -> None:
        """A starred draft is never pruned."""
        self.models.star(model, starred)

    def restore_model(self, model: Model | str) -> Model:
        """Copy a model to be the latest, which the page shows and carries on from. Labels stay.

        The page's Train button then uses this model's recipe, features and annotator.
        """
        restored = self.models.restore(model)
        self.save_choices(restored.attitude, training=None, annotator=restored.annotator)
        return restored

    def delete_model(self, model: Model | str) -> None:
        self.models.delete(model)

    def label_changes(self, old: Model | str, new: Model | str | None = None) -> "pd.DataFrame":
        """Where the labels that `new` saw, or else today's, differ from those that `old` saw."""
        import pandas as pd

        first = self._own(old)
        second = None if new is None else self._own(new, first.attitude)
        key, described = self.attitudes.find(first.attitude)
        names: dict[int | None, str] = dict(enumerate(described.values))
        with self._labels.reading() as history:

            def seen(by: Model | None, subject: Subject) -> list[Piece]:
                annotator, revision = (by.annotator, by.revision) if by else (None, None)
                return history.pieces(key, subject, annotator=annotator, revision=revision)

            rows = [
                (*subject, start, end, names.get(before), names.get(after))
                for subject in sorted(history.subjects(key))
                for start, end, before, after in differences(
                    seen(first, subject), seen(second, subject)
                )
            ]
        return pd.DataFrame(rows, columns=["recording", "actor", "start", "end", "before", "after"])

    def environment(
        self, attitude: str, features: str = "derived", *, annotator: str | None = None
    ) -> "ReplayEnv":
        """A Gymnasium environment that replays the labelled recordings, in order of name."""
        from workbench.detectors.paper.environment import ReplayEnv

        data, _ = self._examples.training_set(attitude, feature_set(features), annotator=annotator)
        data.check()
        episodes = [(example.features, example.values) for example in data.examples]
        about = [example.subject._asdict() for example in data.examples]
        return ReplayEnv(episodes, len(data.attitude.values), about)
