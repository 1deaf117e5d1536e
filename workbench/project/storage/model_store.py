"""Stores a project's models, each as a database row and a safetensors file of weights."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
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
"""How many unnamed models are kept for each attitude, not counting those with a star."""
_CHECKSUM = "weights_sha256"
"""The key of the weights' checksum, since safetensors has none. Older models lack this key."""
FOLD_SUFFIX = ".fold.safetensors"
"""A fold can be trained again, so a file with this ending and no row is safe to delete."""
_MUTABLE_PARTS = "settings", "effort", "learner", "picking"
_DESCRIPTIONS_KEPT = 64
_JOINED = "models JOIN attitudes ON attitudes.id = attitude"
_SELECT = (
    f"SELECT models.id, models.name, file, info, attitudes.name, value_names FROM {_JOINED} WHERE "
)


class ModelStore(Mapping[str, Model]):
    """A read-only mapping from a model's name, or `draft-N`, to the `Model`, oldest first.

    Each model carries the current names of its attitude and values, even if they were renamed.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._files = FileStore(database.folder, "models")
        self._described = lru_cache(_DESCRIPTIONS_KEPT)(_described)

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
        return self._from_row(rows[0])

    def latest(self, attitude: str, *, before: Model | None = None) -> Model | None:
        """Return an attitude's newest model.

        Args:
            attitude: The attitude's name.
            before: If given, only models that are older than this one count.

        Returns:
            The model, or None if there is none.
        """
        rows = self._database.rows(
            _SELECT + "attitudes.name = ? AND models.id < ? ORDER BY models.id DESC LIMIT 1",
            attitude,
            before.id if before else 2**62,
        )
        return self._from_row(rows[0]) if rows else None

    def with_current_names(self, model: Model | str) -> Model:
        """Return a model, given as itself or by name, with its current names.

        A model from another project is returned unchanged.
        """
        if isinstance(model, str):
            return self[model]
        if not isinstance(model, Model):
            raise not_found("model", model, self)
        rows = self._database.rows(_SELECT + "models.id = ?", model.id)
        stored = self._from_row(rows[0], model.weights) if rows else model
        return stored if stored.uid == model.uid else model

    def without_weights(self, attitude: str | None) -> list[Model]:
        """Return an attitude's models without their weights, oldest first. None has no models."""
        rows = self._database.rows(_SELECT + "attitudes.name = ? ORDER BY models.id", attitude)
        return [self._from_row(row, {}) for row in rows]

    def rename(self, model: Model | str, name: str | None) -> None:
        """Give a model a new name, or make it a draft if `name` is None."""
        with self._database.writing("models") as connection:
            key = self.id_of(model)
            if name is not None and self._ids().get(checked_name("model", name)) == key:
                return
            name = None if name is None else self.free_name(name)
            connection.execute("UPDATE models SET name = ? WHERE id = ?", (name, key))

    def star(self, model: Model | str, starred: bool) -> None:
        """Add or remove a model's star. A draft with a star is never pruned."""
        with self._database.writing("models") as connection:
            key = self.id_of(model)
            set_model_info(connection, key, self._info(key) | {"starred": bool(starred)})

    def delete(self, model: Model | str) -> None:
        """Delete a model, its folds and their files."""
        with self._database.writing("models") as connection:
            files = _delete(connection, [self.id_of(model)])
        self._files.remove(files)

    def restore(self, model: Model | str) -> Model:
        """Save and return a copy of a model, with its folds, as its attitude's newest draft."""
        key = self.id_of(model)
        old = self.with_current_names(model)
        [(attitude,)] = self._database.rows("SELECT id FROM attitudes WHERE name = ?", old.attitude)
        folds = self.folds(key)
        copy = replace(old, uid=new_uid(), starred=False, parent=key, restored_from=old.title)
        copy = self.add(copy, attitude, None)
        self.add_folds(copy, folds, instead_of=[])
        return copy

    def free_name(self, name: str) -> str:
        """Return `name` trimmed, or raise `InputError` if a new model may not have it."""
        name = checked_name("model", name)
        if re.fullmatch(r"draft-\d+", name):
            raise InputError(f"Names like {name} are kept for drafts. Choose another.")
        if name in self:
            raise InputError(f"There already is a model called {name}. Choose another name.")
        return name

    def add(self, model: Model, attitude: int, name: str | None) -> Model:
        """Save a model and prune its attitude's oldest drafts. Return the model with its id."""
        model = replace(model, created=now())
        with self._files.adding(self._used_files) as store_file:
            file, info = _store_weights(model, store_file, ".safetensors")
            with self._database.writing("models") as connection:
                if _saw_erased_recording(connection, model):
                    raise InputError("Someone was erased while it was training. Train again.")
                name = None if name is None else self.free_name(name)
                key = connection.execute(
                    "INSERT INTO models (attitude, name, file, info) VALUES (?, ?, ?, ?)",
                    (attitude, name, file, info),
                ).lastrowid
                pruned = _prune(connection, attitude)
        self._files.remove(pruned)
        return replace(model, id=key, name=name)

    def folds(self, model_id: int | None) -> list[Fold]:
        """Return a model's cross-validation folds, or [] if any of them cannot be read."""
        rows = self._database.rows(
            "SELECT held_out, model, NULL, folds.file, folds.info, attitudes.name, value_names "
            f"FROM {_JOINED} JOIN folds ON model = models.id WHERE model = ? ORDER BY folds.rowid",
            model_id,
        )
        try:
            return [
                Fold(tuple(json.loads(held_out)), self._from_row(row)) for held_out, *row in rows
            ]
        except StorageError:
            return []

    def nearest_folds(self, model: Model) -> list[Fold]:
        """Return the folds of the model's closest ancestor that has any, or []."""
        ancestor = model.parent
        while ancestor is not None:
            if folds := self.folds(ancestor):
                return folds
            parent = self._info(ancestor).get("parent")
            ancestor = parent if parent is not None and parent < ancestor else None
        return []

    def add_folds(self, model: Model, folds: Sequence[Fold], instead_of: Sequence[Fold]) -> None:
        """Save a model's folds in the place of `instead_of`, the folds that it had before.

        Nothing is saved if the project is read-only, the model has been pruned, another process has
        saved folds first, or a fold saw a recording that has since been erased.
        """
        if self._database.read_only:
            return
        with self._files.adding(self._used_files) as store_file:
            saved = [_store_weights(fold.model, store_file, FOLD_SUFFIX) for fold in folds]
            with self._database.writing() as connection:
                present = [fold.model.uid for fold in self.folds(model.id)]
                unchanged = present == [fold.model.uid for fold in instead_of]
                stale = any(_saw_erased_recording(connection, fold.model) for fold in folds)
                if unchanged and self.holds(model) and not stale:
                    clear = "DELETE FROM folds WHERE model = ? RETURNING file"
                    unused = [file for (file,) in connection.execute(clear, (model.id,))]
                    for fold, (file, info) in zip(folds, saved, strict=True):
                        row = model.id, json.dumps(fold.held_out), file, info
                        connection.execute("INSERT INTO folds VALUES (?, ?, ?, ?)", row)
                else:
                    unused = [file for file, _ in saved]
        self._files.remove(unused)

    def holds(self, model: Model) -> bool:
        """Return whether this model is saved here. Another project's may have the same id."""
        info = self._info(model.id)
        return bool(info) and info["uid"] == model.uid

    def id_of(self, model: Model | str) -> int:
        """Return the id of a model given as itself or by name. It must be saved in this project."""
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
                self._read_weights(file, json.loads(info).get(_CHECKSUM))
            except (OSError, SafetensorError, StorageError):
                damaged.add(file)
        return damaged

    def _read_weights(self, file: str, checksum: str | None) -> Weights:
        data = self._files.path(file).read_bytes()
        if checksum not in (None, hashlib.sha256(data).hexdigest()):
            raise OSError("The checksum differs.")
        return load(data)

    def _info(self, key: int | None) -> dict[str, Any]:
        """Return the stored description of the model with this id, or {} if there is none."""
        rows = self._database.rows("SELECT info FROM models WHERE id = ?", key)
        return json.loads(rows[0][0]) if rows else {}

    def _used_files(self) -> list[str]:
        rows = self._database.rows("SELECT file FROM models UNION SELECT file FROM folds")
        return [file for (file,) in rows]

    def _ids(self) -> dict[str, int]:
        rows = self._database.rows("SELECT id, name FROM models ORDER BY id")
        return {model_title(key, name): key for key, name in rows}

    def _from_row(self, row: Any, weights: Weights | None = None) -> Model:
        """Build a model from its row, reading its weights from disk unless they are given."""
        key, name, file, info, attitude, values = row
        model, checksum = self._described(info)
        try:
            weights = self._read_weights(file, checksum) if weights is None else weights
        except (OSError, SafetensorError) as error:
            raise StorageError(
                f"The weights of the model {model_title(key, name)} ({self._files.path(file)}) "
                "are missing or damaged. Train again; the labels are safe."
            ) from error
        for part in weights.values():
            part.flags.writeable = False
        values = tuple(json.loads(values))[: len(model.values)]
        # The description is shared, so each model gets its own copy of the parts that can change.
        own = {part: deepcopy(getattr(model, part)) for part in _MUTABLE_PARTS}
        return replace(
            model, id=key, name=name, attitude=attitude, values=values, weights=weights, **own
        )


def set_model_info(connection: sqlite3.Connection, key: int, info: Mapping[str, Any]) -> None:
    """Replace the stored description of the model whose id is `key`."""
    connection.execute("UPDATE models SET info = ? WHERE id = ?", (json.dumps(info), key))


def _described(info: str) -> tuple[Model, str | None]:
    """Return the model that a row's JSON describes, without weights, and the weights' checksum."""
    fields = json.loads(info)
    return Model.from_info(fields, {}), fields.get(_CHECKSUM)


def _store_weights(
    model: Model, store: Callable[[bytes, str], str], suffix: str
) -> tuple[str, str]:
    """Store a model's weights. Return the file's name and the model's description as JSON."""
    data = save(dict(model.weights))
    info = model.info | {_CHECKSUM: hashlib.sha256(data).hexdigest()}
    return store(data, suffix), json.dumps(info)


def _saw_erased_recording(connection: sqlite3.Connection, model: Model) -> bool:
    """Return whether a model was trained on a recording that has since been erased.

    Only erasing deletes a recording's row. Removing a recording keeps it.
    """
    keys = {key for (key,) in connection.execute("SELECT id FROM recordings")}
    return not keys >= {*model.keys, *(key for key, _, _ in model.used)}


def _prune(connection: sqlite3.Connection, attitude: int) -> list[str]:
    """Delete the rows of an attitude's oldest drafts, and return the names of their files."""
    rows = connection.execute(
        "SELECT id, info FROM models WHERE attitude = ? AND name IS NULL ORDER BY id", (attitude,)
    )
    drafts = [key for key, info in rows if not _is_starred(info)]
    return _delete(connection, drafts[:-DRAFTS_KEPT])


def _is_starred(info: str) -> bool:
    """Return whether a model's JSON has a star. It is long, so it is parsed only if it may."""
    return '"starred": true' in info and bool(json.loads(info).get("starred"))


def _delete(connection: sqlite3.Connection, keys: Sequence[int]) -> list[str]:
    """Delete the rows of models and their folds, and return the names of their files."""
    deletions = "folds WHERE model", "models WHERE id"
    return [
        file
        for key in keys
        for rows in deletions
        for (file,) in connection.execute(f"DELETE FROM {rows} = ? RETURNING file", (key,))
    ]
