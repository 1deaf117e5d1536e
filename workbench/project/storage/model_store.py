"""A project's models: a row each in the database, and their weights as safetensors."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from safetensors import SafetensorError
from safetensors.numpy import load, save

from workbench.detectors.model import Model, model_title, new_uid
from workbench.detectors.recipe import Weights
from workbench.errors import InputError, StorageError, checked_name, not_found
from workbench.evaluation.folds import Fold
from workbench.project.storage.database import Database, now
from workbench.project.storage.file_store import FileStore

DRAFTS_KEPT = 10
"""For each attitude, not counting those with a star."""
_CHECKSUM = "weights_sha256"
"""safetensors has none of its own. Older models lack it."""
FOLD_SUFFIX = ".fold.safetensors"
"""A fold can be trained again, so a file with this ending and no row is safe to delete."""
_JOINED = "models JOIN attitudes ON attitudes.id = attitude"
_SELECT = (
    f"SELECT models.id, models.name, file, info, attitudes.name, value_names FROM {_JOINED} WHERE "
)


class ModelStore(Mapping[str, Model]):
    """By name, or as `draft-N`, oldest first. A model shows its attitude's present names."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._shelf = FileStore(database.folder, "models")

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids())

    def __len__(self) -> int:
        return len(self._ids())

    def __contains__(self, name: object) -> bool:
        return name in self._ids()

    def __repr__(self) -> str:
        return repr(list(self))

    def __getitem__(self, name: str) -> Model:
        ids = self._ids()
        rows = self._database.rows(_SELECT + "models.id = ?", ids.get(name))
        if not rows:
            raise not_found("model", name, reversed(ids))
        return self._model(rows[0])

    def latest(self, attitude: str, *, before: Model | None = None) -> Model | None:
        """An attitude's newest model, or the one that came just `before` another."""
        rows = self._database.rows(
            _SELECT + "attitudes.name = ? AND models.id < ? ORDER BY models.id DESC LIMIT 1",
            attitude,
            before.id if before else 2**62,
        )
        return self._model(rows[0]) if rows else None

    def present(self, model: Model | str) -> Model:
        """A model, which may be given by name, with its present names if it is ours."""
        if isinstance(model, str):
            return self[model]
        if not isinstance(model, Model):
            raise not_found("model", model, self)
        rows = self._database.rows(_SELECT + "models.id = ?", model.id)
        now = self._model(rows[0], model.weights) if rows else model
        return now if now.uid == model.uid else model

    def described(self, attitude: str) -> list[Model]:
        """An attitude's models, oldest first and without their weights."""
        rows = self._database.rows(_SELECT + "attitudes.name = ? ORDER BY models.id", attitude)
        return [self._model(row, {}) for row in rows]

    def rename(self, model: Model | str, name: str | None) -> None:
        with self._database.writing("models") as connection:
            key = self.key_of(model)
            if name is not None and self._ids().get(checked_name("model", name)) == key:
                return
            name = None if name is None else self.free_name(name)
            connection.execute("UPDATE models SET name = ? WHERE id = ?", (name, key))

    def star(self, model: Model | str, starred: bool) -> None:
        with self._database.writing("models") as connection:
            key = self.key_of(model)
            [(info,)] = connection.execute("SELECT info FROM models WHERE id = ?", (key,))
            info = json.dumps(json.loads(info) | {"starred": bool(starred)})
            connection.execute("UPDATE models SET info = ? WHERE id = ?", (info, key))

    def delete(self, model: Model | str) -> None:
        with self._database.writing("models") as connection:
            files = _delete(connection, [self.key_of(model)])
        self._shelf.remove(files)

    def restore(self, model: Model | str) -> Model:
        """Save a copy, with its folds, as its attitude's newest draft."""
        key = self.key_of(model)
        old = self.present(model)
        [(attitude,)] = self._database.rows("SELECT id FROM attitudes WHERE name = ?", old.attitude)
        folds = self.folds(key)
        copy = replace(old, uid=new_uid(), starred=False, parent=key, restored_from=old.title)
        copy = self.add(copy, attitude, None)
        self.add_folds(copy, folds, instead_of=[])
        return copy

    def free_name(self, name: str) -> str:
        """`name`, if a new model may have it."""
        name = checked_name("model", name)
        if re.fullmatch(r"draft-\d+", name):
            raise InputError(f"Names like {name} are kept for drafts. Choose another.")
        if name in self:
            raise InputError(f"There already is a model called {name}. Choose another name.")
        return name

    def add(self, model: Model, attitude: int, name: str | None) -> Model:
        """Save a model, and prune its attitude's oldest drafts."""
        model = replace(model, created=now())
        with self._shelf.adding(self._files) as shelve:
            file, info = _shelved(model, shelve, ".safetensors")
            with self._database.writing("models") as connection:
                if _saw_the_erased(connection, model):
                    raise InputError("Someone was erased while it was training. Train again.")
                name = None if name is None else self.free_name(name)
                key = connection.execute(
                    "INSERT INTO models (attitude, name, file, info) VALUES (?, ?, ?, ?)",
                    (attitude, name, file, info),
                ).lastrowid
                pruned = _prune(connection, attitude)
        self._shelf.remove(pruned)
        return replace(model, id=key, name=name)

    def folds(self, model_id: int | None) -> list[Fold]:
        """The models that score the model with this id on unseen people, if they can be read."""
        rows = self._database.rows(
            "SELECT held_out, model, NULL, folds.file, folds.info, attitudes.name, value_names "
            f"FROM {_JOINED} JOIN folds ON model = models.id WHERE model = ? ORDER BY folds.rowid",
            model_id,
        )
        try:
            return [Fold(tuple(json.loads(held_out)), self._model(row)) for held_out, *row in rows]
        except StorageError:
            return []

    def nearest_folds(self, model: Model) -> list[Fold]:
        """The folds of the closest ancestor that has any."""
        ancestor = model.parent
        while ancestor is not None:
            if folds := self.folds(ancestor):
                return folds
            rows = self._database.rows("SELECT info FROM models WHERE id = ?", ancestor)
            parent = json.loads(rows[0][0])["parent"] if rows else None
            ancestor = parent if parent is not None and parent < ancestor else None
        return []

    def add_folds(self, model: Model, folds: Sequence[Fold], instead_of: Sequence[Fold]) -> None:
        """Keep a model's folds, unless it was pruned or another process got there first."""
        if self._database.read_only:
            return
        with self._shelf.adding(self._files) as shelve:
            saved = [_shelved(fold.model, shelve, FOLD_SUFFIX) for fold in folds]
            with self._database.writing() as connection:
                present = [fold.model.uid for fold in self.folds(model.id)]
                first = present == [fold.model.uid for fold in instead_of]
                stale = any(_saw_the_erased(connection, fold.model) for fold in folds)
                if first and self.holds(model) and not stale:
                    clear = "DELETE FROM folds WHERE model = ? RETURNING file"
                    unused = [file for (file,) in connection.execute(clear, (model.id,))]
                    rows = [
                        (model.id, json.dumps(fold.held_out), *own)
                        for own, fold in zip(saved, folds, strict=True)
                    ]
                    connection.executemany("INSERT INTO folds VALUES (?, ?, ?, ?)", rows)
                else:
                    unused = [file for file, _ in saved]
        self._shelf.remove(unused)

    def holds(self, model: Model) -> bool:
        """Whether this very model is saved here. Another project's may have the same id."""
        rows = self._database.rows("SELECT info FROM models WHERE id = ?", model.id)
        return any(json.loads(info)["uid"] == model.uid for (info,) in rows)

    def key_of(self, model: Model | str) -> int:
        if isinstance(model, Model):
            if model.id is None or not self.holds(model):
                raise InputError(
                    f"{model.title} is not one of this project's models, or was pruned."
                )
            return model.id
        ids = self._ids()
        if not isinstance(model, str) or model not in ids:
            raise not_found("model", model, reversed(ids))
        return ids[model]

    def damaged_files(self) -> set[str]:
        """Return the files of models and folds whose weights cannot be read."""
        damaged = set()
        query = "SELECT file, info FROM models UNION SELECT file, info FROM folds"
        for file, info in self._database.rows(query):
            try:
                self._weights(file, json.loads(info).get(_CHECKSUM))
            except (OSError, SafetensorError, StorageError):
                damaged.add(file)
        return damaged

    def _weights(self, file: str, checksum: str | None) -> Weights:
        data = self._shelf.path(file).read_bytes()
        if checksum not in (None, hashlib.sha256(data).hexdigest()):
            raise OSError("The checksum differs.")
        return load(data)

    def _files(self) -> list[str]:
        rows = self._database.rows("SELECT file FROM models UNION SELECT file FROM folds")
        return [file for (file,) in rows]

    def _ids(self) -> dict[str, int]:
        rows = self._database.rows("SELECT id, name FROM models ORDER BY id")
        return {model_title(key, name): key for key, name in rows}

    def _model(self, row: Any, weights: Weights | None = None) -> Model:
        key, name, file, info, attitude, values = row
        info = json.loads(info)
        checksum = info.pop(_CHECKSUM, None)
        try:
            weights = self._weights(file, checksum) if weights is None else weights
        except (OSError, SafetensorError) as error:
            raise StorageError(
                f"The weights of the model {model_title(key, name)} ({self._shelf.path(file)}) "
                "are missing or damaged. Train again; the labels are safe."
            ) from error
        for part in weights.values():
            part.flags.writeable = False
        model = Model.from_info(info, weights)
        values = tuple(json.loads(values))[: len(model.values)]
        return replace(model, id=key, name=name, attitude=attitude, values=values)


def _shelved(model: Model, shelve: Callable[[bytes, str], str], suffix: str) -> tuple[str, str]:
    """The name of its weights' new file, and its description for the database."""
    data = save(dict(model.weights))
    info = model.info | {_CHECKSUM: hashlib.sha256(data).hexdigest()}
    return shelve(data, suffix), json.dumps(info)


def _saw_the_erased(connection: sqlite3.Connection, model: Model) -> bool:
    """A recording that is only removed keeps its row."""
    keys = {key for (key,) in connection.execute("SELECT id FROM recordings")}
    return not keys >= {*model.keys, *(key for key, _, _ in model.used)}


def _prune(connection: sqlite3.Connection, attitude: int) -> list[str]:
    """Delete old drafts, and give the files that they leave behind."""
    rows = connection.execute(
        "SELECT id, info FROM models WHERE attitude = ? AND name IS NULL ORDER BY id", (attitude,)
    )
    drafts = [key for key, info in rows if not json.loads(info).get("starred")]
    return _delete(connection, drafts[:-DRAFTS_KEPT])


def _delete(connection: sqlite3.Connection, keys: Sequence[int]) -> list[str]:
    deletions = "folds WHERE model", "models WHERE id"
    return [
        file
        for key in keys
        for rows in deletions
        for (file,) in connection.execute(f"DELETE FROM {rows} = ? RETURNING file", (key,))
    ]
