"""The stores behind a `Project`, and the calls that its other parts build on."""

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from workbench.detectors.model import Model
from workbench.errors import InputError, case_warnings
from workbench.features.registry import feature_set
from workbench.labels.spans import Span
from workbench.logs.readers.sources import Source
from workbench.motion.recording import choose_person
from workbench.project.importing.import_report import ImportReport
from workbench.project.importing.label_import import Merge, import_spans
from workbench.project.modelling.examples import Examples
from workbench.project.storage.attitude_store import AttitudeStore
from workbench.project.storage.database import Database
from workbench.project.storage.label_store import LabelStore
from workbench.project.storage.model_store import ModelStore
from workbench.project.storage.recording_store import RecordingStore
from workbench.project.storage.schema import Topic


class Stores:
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

    @property
    def read_only(self) -> bool:
        return self._database.read_only

    def changes(self) -> dict[Topic, int]:
        """A count for each kind of content, which rises whenever any process changes it."""
        return self._database.changes()

    def saved_choices(self, attitude: str) -> dict[str, Any]:
        """Return what the pages remember for an attitude, such as how Train trains it.

        Only the pages go by these. A call such as `train` goes by its own arguments.
        """
        query = "SELECT name, value FROM choices WHERE attitude = ?"
        rows = self._database.rows_if_table("choices", query, self.attitudes.find(attitude)[0])
        return {name: json.loads(value) for name, value in rows}

    def save_choices(self, attitude: str, /, **choices: Any) -> None:
        """Change some of `saved_choices` to values that JSON can hold. None takes one away."""
        key, _ = self.attitudes.find(attitude)
        with self._database.writing("choices") as connection:
            for name, value in choices.items():
                connection.execute(
                    "DELETE FROM choices WHERE attitude = ? AND name = ?", (key, name)
                )
                if value is not None:
                    row = key, name, json.dumps(value)
                    connection.execute("INSERT INTO choices VALUES (?, ?, ?)", row)

    def features(
        self, recording: str, features: str = "social", *, actor: str | None = None
    ) -> np.ndarray:
        """What a model sees of one person: [model frames, features]."""
        found = self.recordings.listing(recording)
        person = choose_person(recording, found.people, actor)
        return self._examples.features(found, person, feature_set(features))[0]

    def probabilities(
        self, model: Model, recording: str, *, actor: str | None = None
    ) -> np.ndarray:
        """[model frames, values] for one person, from features that the project keeps at hand."""
        model = model if isinstance(model, Model) else self.models.present(model)
        features, _ = model.parts()
        if model.rate != self.rate:
            return model.probabilities(features.of(self.recordings[recording], model.rate, actor))
        return model.probabilities(self.features(recording, model.features, actor=actor))

    def _import_spans(
        self,
        spans: Sequence[Span],
        annotator: str | None = None,
        add_values: bool = False,
        merge: Merge | None = None,
    ) -> ImportReport:
        stores = self._database, self.recordings, self.attitudes, self._labels
        return import_spans(*stores, spans, annotator=annotator, add_values=add_values, merge=merge)

    def _name_warnings(self) -> list[str]:
        """Return a warning for each participant or annotator who is spelt in two ways."""
        with self._labels.reading() as history:
            annotators = case_warnings("annotator", history.annotators)
        return case_warnings("participant", self.recordings.participants().values()) + annotators

    def _of_attitude(self, model: Model | str, attitude: str | None) -> Model:
        model = self.models.present(model)
        if attitude not in (None, model.attitude):
            raise InputError(f"{model.title} is a model of {model.attitude}, not of {attitude}.")
        return model

    def _own(self, model: Model | str, attitude: str | None = None) -> Model:
        """Only a model of this project has a place in its label history."""
        model = self._of_attitude(model, attitude)
        self.models.key_of(model)
        return model


def as_list(paths: Any) -> list[Any]:
    if hasattr(paths, "to_csv"):
        raise InputError("Give the path of a file. Save a table with its to_csv() first.")
    listed = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    if not listed or not all(isinstance(path, str | os.PathLike | Source) for path in listed):
        raise InputError(f"Give the path of a file, or a list of paths (found {paths!r:.60}).")
    return listed
