"""`Project`: everything that a page or a command does, as calls that a script can make too."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from workbench.detectors.model import Model
from workbench.detectors.registry import DEFAULT_RECIPE, recipe_named
from workbench.detectors.training import fit_model
from workbench.errors import InputError, listing, not_found
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.scoring import disagreements
from workbench.features.registry import feature_set
from workbench.formats.delimited import write_table
from workbench.formats.label_table import labels_frame, read_labels
from workbench.labels.attitude import DEFAULT_VALUES, Attitude
from workbench.labels.history import Subject, values_at
from workbench.labels.spans import Span
from workbench.motion.recording import Recording, choose_person
from workbench.progress import Progress, each, silent
from workbench.project import editing, importing
from workbench.project.attitude_store import AttitudeStore
from workbench.project.database import Database, Topic
from workbench.project.examples import Examples
from workbench.project.folder import DEFAULT_RATE, new_database, open_database
from workbench.project.importing import ImportReport, PathLike
from workbench.project.label_store import LabelStore, annotator_or_default
from workbench.project.model_store import ModelStore
from workbench.project.recording_store import RecordingStore
from workbench.project.scores import Scorer

if TYPE_CHECKING:
    import pandas as pd


class Project:
    """One folder of recordings, labels and models. Get one from `open` or `create`.

    Every change is on disk when its call returns, and any number of processes may have the
    project open. `recordings`, `attitudes` and `models` are mappings by name.
    """

    def __init__(self, database: Database) -> None:
        if not isinstance(database, Database):
            raise InputError("Use Project.open(path), or Project.create(path) for a new one.")
        self._database = database
        [(rate, title)] = database.rows("SELECT rate, title FROM project")
        self.path: Path = database.folder
        self.rate: float = rate
        self.title: str = title or self.path.resolve().name
        self.recordings = RecordingStore(database)
        self.attitudes = AttitudeStore(database)
        self.models = ModelStore(database)
        self._labels = LabelStore(database)
        self._examples = Examples(self.recordings, self.attitudes, self._labels, rate)

    def __repr__(self) -> str:
        return f"<Project {self.title}: {len(self.recordings)} recordings, at {self.path}>"

    @classmethod
    def open(cls, path: PathLike) -> Self:
        return cls(open_database(Path(path).expanduser()))

    @classmethod
    def create(
        cls,
        path: PathLike,
        *,
        rate: float = DEFAULT_RATE,
        sample: bool = False,
        progress: Progress = silent,
    ) -> Self:
        """Make a project whose models run at `rate` Hz: empty, or with the simulated `sample`."""
        with new_database(Path(path).expanduser(), rate) as database:
            if sample:
                from workbench.simulation.study import simulate_study

                study, project = simulate_study(progress=progress), cls(database)
                project.add_recordings(each(study.recordings, "Saving", progress))
                for name, values in study.attitudes.items():
                    project.add_attitude(name, values)
                project._import_spans(study.spans)
                with database.writing() as connection:
                    connection.execute("UPDATE project SET title = ?", (study.title,))
        return cls.open(path)

    @property
    def read_only(self) -> bool:
        return self._database.read_only

    def changes(self) -> dict[Topic, int]:
        """A count for each kind of content, which rises whenever any process changes it."""
        return self._database.changes()

    # Recordings

    def import_recordings(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        axes: str = "openxr",
        index: PathLike | None = None,
        sensor_height: float = 0.0,
        sensor_tilt: float = 0.0,
        replace: bool = False,
        progress: Progress = silent,
    ) -> ImportReport:
        """Add plain tables, or folders of them, with metadata from `index`. All or nothing."""
        return importing.import_recordings(
            self.recordings,
            _as_list(paths),
            axes=axes,
            index=index,
            sensor_height=sensor_height,
            sensor_tilt=sensor_tilt,
            replacing=replace,
            progress=progress,
        )

    def add_recordings(
        self, recordings: Recording | Iterable[Recording], *, replace: bool = False
    ) -> None:
        """Add recordings that are already in memory. All or nothing."""
        several = [recordings] if isinstance(recordings, Recording) else recordings
        self.recordings.add(several, replacing=replace)

    def features(
        self, recording: str, features: str = "social", *, actor: str | None = None
    ) -> np.ndarray:
        """What a model sees of one person: [model frames, features]."""
        found = self.recordings.listing(recording)
        person = choose_person(recording, found.people, actor)
        return self._examples.features(found, person, feature_set(features))[0]

    # Attitudes and labels

    def add_attitude(self, name: str, values: Sequence[str] = DEFAULT_VALUES) -> None:
        self.attitudes.save(Attitude(name, values))

    def change_attitude(
        self, attitude: str, *, name: str | None = None, values: Sequence[str] | None = None
    ) -> None:
        """Rename an attitude, rename its values where they stand, or add values at the end."""
        key, old = self.attitudes.find(attitude)
        new = Attitude(old.name if name is None else name, old.values if values is None else values)
        self.attitudes.save(new, key)

    def label(
        self,
        recording: str,
        attitude: str,
        start: float,
        end: float,
        value: str | None,
        *,
        annotator: str | None = None,
        actor: str | None = None,
    ) -> None:
        """Give `start` up to `end` seconds a value, or clear it with None.

        Labelling `low` or `high` makes the attitude if it is new, and is no likely misspelling.
        """
        self.edit(recording, attitude, [(start, end, value)], annotator=annotator, actor=actor)

    def edit(
        self,
        recording: str,
        attitude: str,
        changes: Sequence[editing.Change],
        *,
        annotator: str | None = None,
        actor: str | None = None,
        continues: int | None = None,
    ) -> int:
        """Make several changes as one step to undo. Gives the step, which `continues` can join."""
        found, annotator = self.recordings.listing(recording), annotator_or_default(annotator)
        subject = Subject(recording, choose_person(recording, found.people, actor))
        if attitude not in self.attitudes and self._is_new_attitude(attitude, changes):
            editing.check_changes(changes, Attitude(attitude), found)
            self.add_attitude(attitude)
        key, described = self.attitudes.find(attitude)
        editing.check_changes(changes, described, found)

        def predicted() -> np.ndarray | None:
            model = self.models.latest(attitude)
            if model is None:
                return None
            return model.decision(self.probabilities(model, recording, actor=actor))

        with self._labels.reading() as history:
            # A step that grows is judged against what was there before it began.
            before = history.pieces(key, subject, revision=continues and continues - 1)
        edits = editing.as_edits(changes, key, described, subject, annotator)
        edits = editing.with_corrections_marked(edits, before, self.rate, predicted)
        return self._labels.append(edits, annotator, continues)

    def undo(self, annotator: str | None = None) -> list[editing.Reversed]:
        """Take back the annotator's latest step. Gives its changes; none if there was no step."""
        edits = self._labels.reverse("undo", annotator_or_default(annotator))
        return editing.as_reversed(edits, self.attitudes.by_id())

    def redo(self, annotator: str | None = None) -> list[editing.Reversed]:
        edits = self._labels.reverse("redo", annotator_or_default(annotator))
        return editing.as_reversed(edits, self.attitudes.by_id())

    def can(self, action: Literal["undo", "redo"], annotator: str | None = None) -> bool:
        with self._labels.reading() as history:
            return history.next_step(action, annotator_or_default(annotator)) is not None

    def labels(
        self,
        attitude: str | None = None,
        *,
        recording: str | None = None,
        annotator: str | None = None,
    ) -> "pd.DataFrame":
        """The spans in force, or one annotator's own, as the Labels table."""
        several = any(len(found.people) > 1 for found in self.recordings.listings().values())
        spans = self.spans(attitude, recording=recording, annotator=annotator)
        return labels_frame(spans, with_actor=several)

    def spans(
        self,
        attitude: str | None = None,
        *,
        recording: str | None = None,
        annotator: str | None = None,
    ) -> list[Span]:
        """The rows of `labels`, by attitude, recording, person and time."""
        if recording is not None:
            self.recordings.listing(recording)
        with self._labels.reading() as history:
            found = (
                self.attitudes.by_id()
                if attitude is None
                else dict([self.attitudes.find(attitude)])
            )
            return [
                Span(*subject, a.name, p.start, p.end, a.values[p.value], p.annotator)
                for key, a in found.items()
                for subject in sorted(history.subjects(key))
                if recording in (None, subject.recording)
                for p in history.pieces(key, subject, annotator=annotator)
            ]

    def import_labels(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        recording: str | None = None,
        annotator: str | None = None,
        add_values: bool = False,
    ) -> ImportReport:
        """Add Labels tables, as one step to undo. All or nothing.

        `recording` and `annotator` stand in where a file names none, and `recording` also leaves
        out other recordings' rows. New attitudes are made; new values need `add_values`.
        """
        if recording is not None:
            self.recordings.listing(recording)
        files = _as_list(paths)
        spans = [span for file in files for span in read_labels(file, recording)]
        spans = [span for span in spans if recording in (None, span.recording)]
        if not spans:
            whose = f" for {recording}" if recording else ""
            raise InputError(f"There are no spans{whose} in {listing(files)}.")
        return self._import_spans(spans, annotator, add_values)

    def export_labels(self, path: PathLike, *, recording: str | None = None) -> int:
        """Write the labels in force, in the format of `path`'s ending. Gives how many."""
        table = self.labels(recording=recording)
        write_table(table, path)
        return len(table)

    # Models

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
        progress: Progress = silent,
    ) -> Model:
        """Train on the labels in force, and save the model; with no `name`, as a draft.

        `start_from` carries on from a model, and lends it whatever options are not given.
        Otherwise the recipe is `quick` and the seed 0.
        """
        key, _ = self.attitudes.find(attitude)
        self._database.check_writable()
        name = None if name is None else self.models.free_name(name)
        if start_from is not None:
            start_from = self._checked(start_from, attitude)
            seed = start_from.seed if seed is None else seed
            annotator = annotator or start_from.annotator
            if recipe in (None, start_from.recipe):
                recipe, features = start_from.recipe, features or start_from.features
                settings = {**start_from.settings, **(settings or {})}
        chosen = recipe_named(recipe or DEFAULT_RECIPE)
        data, revision = self._examples.training_set(
            attitude,
            feature_set(features or chosen.features),
            annotator=annotator,
            progress=progress,
        )
        model = fit_model(
            data,
            chosen,
            settings=settings,
            seed=seed or 0,
            start_from=start_from,
            progress=progress,
        )
        parent = model.parent if start_from and self.models.holds(start_from) else None
        model = replace(model, revision=revision, annotator=annotator, parent=parent)
        return self.models.add(model, key, name)

    def probabilities(
        self, model: Model, recording: str, *, actor: str | None = None
    ) -> np.ndarray:
        """[model frames, values] for one person, from features that the project keeps at hand."""
        model = model if isinstance(model, Model) else self._checked(model)
        features, _ = model.parts()
        if model.rate != self.rate:
            return model.probabilities(features.of(self.recordings[recording], model.rate, actor))
        return model.probabilities(self.features(recording, model.features, actor=actor))

    def predict(self, model: Model, *, progress: Progress = silent) -> "pd.DataFrame":
        """The Predictions table for every recording. The model may be another project's."""
        import pandas as pd

        listings = list(self.recordings.listings().values())
        if not listings:
            raise InputError(f"The project at {self.path} has no recordings to predict on.")
        model = self._checked(model)
        tables = [
            model.predict(self.recordings.motion(found))
            for found in each(listings, "Predicting", progress)
        ]
        return pd.concat(tables, ignore_index=True)

    def score(self, model: Model, *, progress: Progress = silent) -> Comparison:
        """How `model`'s training does on unseen people, beside the last model and the baselines."""
        model = self._checked(model)
        if not self.models.holds(model):
            raise InputError(f"{model.title} is not one of this project's models, or was pruned.")
        model.parts()
        scorer = self._scorer(model.attitude, model.annotator, progress)
        return scorer.of_model(model, self.models, saving=not self.read_only)

    def compare(
        self,
        attitude: str,
        *,
        recipes: Sequence[str] = (DEFAULT_RECIPE,),
        features: str | None = None,
        by: str = "participant",
        seed: int = 0,
        annotator: str | None = None,
        progress: Progress = silent,
    ) -> Comparison:
        """Score recipes and the baselines on the same folds, of participants or of recordings."""
        names = [recipes] if isinstance(recipes, str) else list(dict.fromkeys(recipes))
        return self._scorer(attitude, annotator, progress).of_recipes(names, features, by, seed)

    def disagreements(
        self, model: Model, recording: str, *, actor: str | None = None
    ) -> list[tuple[float, float]]:
        """The stretches, as start and end, where the model's smoothed answer is not the label."""
        model = self._checked(model)
        person = choose_person(recording, self.recordings.listing(recording).people, actor)
        said = model.decision(self.probabilities(model, recording, actor=person))
        key, _ = self.attitudes.find(model.attitude)
        with self._labels.reading() as history:
            pieces = history.pieces(key, Subject(recording, person))
        labels = values_at(pieces, np.arange(len(said)) / model.rate)
        return disagreements(labels, said, len(model.values), model.rate)

    def is_current(self, model: Model) -> bool:
        """Whether its attitude's labels, and their recordings, are as `model` saw them."""
        model = self._checked(model)
        key, _ = self.attitudes.find(model.attitude)
        with self._labels.reading() as history:
            untouched = max(history.subjects(key).values(), default=0) <= model.revision
            labelled = {s.recording for s in history.subjects(key) if history.pieces(key, s)}
        listings = self.recordings.listings()
        return untouched and all(listings[name].digest in model.digests for name in labelled)

    def _scorer(self, attitude: str, annotator: str | None, progress: Progress) -> Scorer:
        return Scorer(self._examples, self.recordings.listings(), attitude, annotator, progress)

    def _checked(self, model: Model | str, attitude: str | None = None) -> Model:
        """A model, which may be given by name, with its attitude's present names."""
        if not isinstance(model, Model | str):
            raise not_found("model", model, self.models)
        if isinstance(model, str) or self.models.holds(model):
            model = self.models[model if isinstance(model, str) else model.title]
        if attitude not in (None, model.attitude):
            raise InputError(f"{model.title} is a model of {model.attitude}, not of {attitude}.")
        return model

    def _is_new_attitude(self, name: str, changes: Sequence[editing.Change]) -> bool:
        alike = get_close_matches(
            str(name).lower(), [a.lower() for a in self.attitudes], cutoff=0.8
        )
        return not alike and all(change[-1] in DEFAULT_VALUES for change in changes)

    def _import_spans(
        self, spans: Sequence[Span], annotator: str | None = None, add_values: bool = False
    ) -> ImportReport:
        stores = self._database, self.recordings, self.attitudes, self._labels
        return importing.import_spans(*stores, spans, annotator=annotator, add_values=add_values)


def _as_list(paths: PathLike | Iterable[PathLike]) -> list[PathLike]:
    import pandas as pd

    if isinstance(paths, pd.DataFrame):
        raise InputError("Give the path of a file. Save a table with its to_csv() first.")
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)
